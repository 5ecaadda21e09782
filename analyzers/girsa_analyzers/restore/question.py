"""What is asked about a lacuna: ink alone, so that no editor's letters reach the answer."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from girsa import Lacuna, Word
from girsa.corpus.texts import Place
from girsa.text.word import GAP, ILLEGIBLE, LOST, RESTORED, surviving

SHORT_GAP = 8
"""In the context, a gap estimated at up to this many letters is taken to be one word, or part of one."""
NOWHERE = Place("", "", "", 0, 0, 0)

_LOSS = re.compile(f"[{LOST}{GAP}]+")


class Question(NamedTuple):
    ink: str
    before: list[str]
    """The ink of each word, nearest first. A gap of unknown length is a word of its own."""
    after: list[str]
    place: Place = NOWHERE
    letters: int = 0
    """About how many letters and spaces the answer has, or 0 if that is not known."""
    lost_letters: int = 0
    """How many of those are an estimate."""
    hidden: tuple[int, int] | None = None
    """Tokens of the index that are no evidence. By default, those of the context itself."""


def _estimate(word: Word) -> int:
    """The size that an editor gives a loss, as a number or with a dot for each letter."""
    dots = sum(
        sign == ILLEGIBLE and bool(mark & RESTORED)
        for sign, mark in zip(word.signs, word.marks, strict=False)
    )
    if word.proposal or LOST in word.signs or (GAP in word.signs and not word.extent):
        return 0
    return dots + (word.extent or 0)


@lru_cache(maxsize=1 << 16)
def _as_context(word: Word) -> tuple[str, ...]:
    ink = word.ink()
    if GAP not in ink:
        return (ink,) if ink else ()
    if word.extent and word.extent <= SHORT_GAP:
        return (LOST if ink == GAP else ink,)
    return (ink,) if ink == GAP else (*[GAP] * ink.startswith(GAP), ink, *[GAP] * ink.endswith(GAP))


def outward(words: Iterable[Word], step: int) -> list[str]:
    inks = [
        ink
        for word in words
        for ink in (_as_context(word)[::step] if word.marks else (word.signs,))
    ]
    return (
        [ink for at, ink in enumerate(inks) if ink != GAP or inks[at - 1 : at] != [GAP]]
        if GAP in inks
        else inks
    )


def _shares_its_gap(lacuna: Lacuna) -> bool:
    """A wide gap with letters at both ends is stored as two words. Each is only an edge of it."""
    signs = [word.signs for word in (*lacuna.before[-1:], lacuna.word, *lacuna.after[:1])]
    return any(
        first.endswith(GAP) and second.startswith(GAP) and GAP not in (first, second)
        for first, second in pairwise(signs)
    )


def ask(lacuna: Lacuna) -> Question:
    word, before, after = (
        lacuna.word,
        outward(reversed(lacuna.before), -1),
        outward(lacuna.after, 1),
    )
    ink, lost = word.ink(), _estimate(word)
    if not lost or _shares_its_gap(lacuna):
        return Question(ink, before, after, lacuna.place)
    # Where the letters are gone, their number is the editor's guess: a soft constraint, unlike traces on the page.
    signs = "".join(
        GAP if mark & RESTORED else sign for sign, mark in zip(word.signs, word.marks, strict=True)
    )
    ink = _LOSS.sub(GAP, word._replace(signs=signs).ink())
    return Question(
        ink, before, after, lacuna.place, len(surviving(ink)) + ink.count(ILLEGIBLE) + lost, lost
    )


def as_one_word(question: Question) -> Question:
    """A word that runs into a gap of unknown length is cut off from its context on that side."""
    ink, before, after = question[:3]
    if ink != GAP and not 0 < question.lost_letters <= SHORT_GAP:
        before = [GAP] * (ink.startswith(GAP) and before[:1] != [GAP]) + before
        after = [GAP] * (ink.endswith(GAP) and after[:1] != [GAP]) + after
        if ink.strip(GAP) != ink:
            question = question._replace(letters=0, lost_letters=0)
    return question._replace(ink=LOST if ink == GAP else ink, before=before, after=after)
