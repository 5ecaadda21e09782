"""What is asked about a lacuna: ink alone, so that no editor's letters reach the answer."""

from collections.abc import Iterable
from typing import NamedTuple

from girsa import Lacuna, Word
from girsa.text.word import GAP, LOST

SHORT_GAP = 8
"""A gap estimated at up to this many letters is taken to be one word, or part of one."""


class Question(NamedTuple):
    ink: str
    before: list[str]
    """The ink of each word, nearest first. A gap of unknown length is a word of its own."""
    after: list[str]
    one_word: bool
    """False for a gap that may hold any number of words."""
    work: str = ""
    ref: str = ""


def _outward(words: Iterable[Word], step: int) -> list[str]:
    inks: list[str] = []
    for word in words:
        ink = word.ink()
        if ink == GAP and _is_short(word):
            inks.append(LOST)
        elif ink == GAP or (ink and _is_short(word)):
            inks.append(ink)
        elif ink:
            inks += [*[GAP] * ink.startswith(GAP), ink, *[GAP] * ink.endswith(GAP)][::step]
    return [ink for at, ink in enumerate(inks) if ink != GAP or inks[at - 1 : at] != [GAP]]


def _is_short(word: Word) -> bool:
    return word.extent is not None and word.extent <= SHORT_GAP


def ask(lacuna: Lacuna) -> Question:
    ink = lacuna.word.ink()
    before, after = _outward(reversed(lacuna.before), -1), _outward(lacuna.after, 1)
    if ink != GAP and not _is_short(lacuna.word):
        before = [GAP] * (ink.startswith(GAP) and before[:1] != [GAP]) + before
        after = [GAP] * (ink.endswith(GAP) and after[:1] != [GAP]) + after
    one_word = ink != GAP or _is_short(lacuna.word)
    return Question(LOST if ink == GAP else ink, before, after, one_word, lacuna.place.work, lacuna.place.ref)
