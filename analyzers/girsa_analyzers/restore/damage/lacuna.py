"""A lacuna and its context as ink alone, so that no editor's letters reach the restoration."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from girsa import Lacuna, Word
from girsa.corpus.texts import Place
from girsa.text.word import GAP, ILLEGIBLE, LOST, RESTORED, surviving

SHORT_GAP = 8
"""A gap that is estimated at up to this many letters is taken to be one word, or part of one."""

NOWHERE = Place(work="", witness="", ref="", position=0, passage_id=0, revision=0)
"""The place of text that is not in the database."""

_RUN_OF_LOSS = re.compile(f"[{LOST}{GAP}]+")


class LacunaInk(NamedTuple):
    """All that restoration may know about a lacuna."""

    ink: str
    """Its surviving letters, with signs for what is lost."""
    before: list[str]
    """The ink of each word before it, nearest first. A gap of unknown length counts as a word."""
    after: list[str]
    """The same for the words after it."""
    place: Place = NOWHERE
    letters: int = 0
    """About how many letters and spaces the reading has, or 0 if that is not known."""
    lost_letters: int = 0
    """How many of those are an editor's estimate."""
    hidden: tuple[int, int] | None = None
    """The tokens of the index that are no evidence. By default, those of the context itself."""


def ink_of(lacuna: Lacuna) -> LacunaInk:
    """Strips a lacuna and its context of every restoration."""
    word = lacuna.word
    before = _context_inks(reversed(lacuna.before), backwards=True)
    after = _context_inks(lacuna.after, backwards=False)
    lost_letters = _estimated_loss(word)
    if not lost_letters or _shares_its_gap(lacuna):
        return LacunaInk(word.ink(), before, after, lacuna.place)
    ink = _with_open_losses(word)
    letters = len(surviving(ink)) + ink.count(ILLEGIBLE) + lost_letters
    return LacunaInk(ink, before, after, lacuna.place, letters, lost_letters)


def as_one_word(lacuna: LacunaInk) -> LacunaInk:
    """Takes the lacuna for a single word.

    A word that runs into a long gap, or one of unknown length, is cut off from its context on
    that side. The gap's estimated size then says nothing about the word.
    """
    if lacuna.ink == GAP:
        return lacuna._replace(ink=LOST)
    if 0 < lacuna.lost_letters <= SHORT_GAP:
        return lacuna
    if lacuna.ink.startswith(GAP):
        lacuna = lacuna._replace(before=_cut_off(lacuna.before), letters=0, lost_letters=0)
    if lacuna.ink.endswith(GAP):
        lacuna = lacuna._replace(after=_cut_off(lacuna.after), letters=0, lost_letters=0)
    return lacuna


def _cut_off(side: list[str]) -> list[str]:
    return side if side[:1] == [GAP] else [GAP, *side]


def _estimated_loss(word: Word) -> int:
    """The size that an editor gives a loss, as a number or with a dot for each letter, or 0."""
    is_of_unknown_size = LOST in word.signs or (GAP in word.signs and not word.extent)
    if word.proposal or is_of_unknown_size:
        return 0
    dots = sum(
        sign == ILLEGIBLE and bool(mark & RESTORED)
        for sign, mark in zip(word.signs, word.marks, strict=False)
    )
    return dots + (word.extent or 0)


def _with_open_losses(word: Word) -> str:
    """The word's ink, with a gap of any length for each loss.

    Where letters are gone, their number is the editor's guess. That is a soft constraint, unlike
    traces on the page.
    """
    signs = "".join(
        GAP if mark & RESTORED else sign for sign, mark in zip(word.signs, word.marks, strict=True)
    )
    return _RUN_OF_LOSS.sub(GAP, word._replace(signs=signs).ink())


def _shares_its_gap(lacuna: Lacuna) -> bool:
    """A wide gap with letters at both ends is stored as two words. Each is only an edge of it."""
    signs = [word.signs for word in (*lacuna.before[-1:], lacuna.word, *lacuna.after[:1])]
    return any(
        first.endswith(GAP) and second.startswith(GAP) and GAP not in (first, second)
        for first, second in pairwise(signs)
    )


def _context_inks(words: Iterable[Word], backwards: bool) -> list[str]:
    """The inks of one side of the context, going outward. Gaps that touch become one."""
    inks = []
    for word in words:
        if not word.marks:
            inks.append(word.signs)
        elif backwards:
            inks.extend(reversed(_marked_word_inks(word)))
        else:
            inks.extend(_marked_word_inks(word))
    if GAP not in inks:
        return inks
    return [ink for previous, ink in pairwise(["", *inks]) if ink != GAP or previous != GAP]


@lru_cache(maxsize=1 << 16)
def _marked_word_inks(word: Word) -> tuple[str, ...]:
    """What a word with marks adds to a context: its ink, and any long gap that it runs into."""
    ink = word.ink()
    if not ink:
        return ()
    is_short = word.extent and word.extent <= SHORT_GAP
    if ink == GAP:
        return (LOST,) if is_short else (GAP,)
    inks = [ink]
    if ink.startswith(GAP) and not is_short:
        inks.insert(0, GAP)
    if ink.endswith(GAP) and not is_short:
        inks.append(GAP)
    return tuple(inks)
