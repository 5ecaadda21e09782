"""Finds some words again in a text that has changed, by aligning the old text with the new."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq, Levenshtein

from girsa.text.word import Word, surviving
from girsa.text.writing import essence

NEAR = 8
"""How many words on each side vouch for words that have left their passage."""

_FEWEST_NEIGHBOURS = 3
_MOST_NEIGHBOURS, _NEARLY_ALL = 0.6, 0.9


class Written(NamedTuple):
    """What a decision about a word depends on. Pointing, punctuation and hands are not part of it."""

    signs: str
    marks: tuple[int, ...]
    extent: int | None


def written(word: Word) -> Written:
    ((signs, marks),) = essence([word])
    return Written(signs, marks, word.extent)


class Excerpt(NamedTuple):
    """Words in their running text. The others are given by their signs alone."""

    before: Sequence[str]
    words: Sequence[Written]
    after: Sequence[str]
    own_before: int
    """How many of `before` are in the passage of the words, and not in an earlier one."""
    own_after: int


class Found(NamedTuple):
    start: int
    """Where the words begin in the new text."""
    neighbours: int
    """How many of the `NEAR` words on each side are still beside them."""


def _starts(wanted: Sequence[object], text: Sequence[object]) -> list[int]:
    wanted = list(wanted)
    return [at for at, first in enumerate(text) if first == wanted[0] and list(text[at : at + len(wanted)]) == wanted]


def _fit(before: Sequence[str], after: Sequence[str], text: Sequence[str], start: int, end: int) -> tuple[int, int]:
    """The other words that agree if these lie at `start`, and then how few edits it takes. Higher is better."""
    agreeing = LCSseq.similarity(before, text[:start]) + LCSseq.similarity(after, text[end:])
    edits = Levenshtein.distance(before, text[:start]) + Levenshtein.distance(after, text[end:])
    return agreeing, -edits


def _neighbours(excerpt: Excerpt, signs: Sequence[str], start: int) -> int:
    end = start + len(excerpt.words)
    before = LCSseq.similarity(excerpt.before[-NEAR:], signs[max(start - NEAR, 0) : start])
    after = LCSseq.similarity(excerpt.after[:NEAR], signs[end : end + NEAR])
    return before + after


def _own_words(excerpt: Excerpt) -> tuple[Sequence[str], Sequence[str]]:
    """The other words of the passage, before and after."""
    return excerpt.before[len(excerpt.before) - excerpt.own_before :], excerpt.after[: excerpt.own_after]


def is_same_passage(excerpt: Excerpt, signs: Sequence[str]) -> bool:
    """Whether a passage is a version of the old one, and not another text under its reference."""
    before, after = _own_words(excerpt)
    others = [*before, *after]
    comparable = min(len(others), len(signs) - len(excerpt.words))
    return 3 * LCSseq.similarity(others, signs) >= comparable - 2


def in_new_version(excerpt: Excerpt, text: Sequence[Written]) -> Found | None:
    """The words in a later version of their own running text. None if they have changed, or could be either of two."""
    length = len(excerpt.words)
    signs = [word.signs for word in text]
    own = [word.signs for word in excerpt.words]
    old = [*excerpt.before, *own, *excerpt.after]
    fits = {start: _fit(excerpt.before, excerpt.after, signs, start, start + length) for start in _starts(own, signs)}
    if not fits:
        return None
    best = max(fits.values())
    start, *rivals = [start for start, fit in fits.items() if fit == best]
    if rivals or list(text[start : start + length]) != list(excerpt.words):
        return None
    twins = [at for at in _starts(own, old) if at != len(excerpt.before)]
    if any(_fit(old[:at], old[at + length :], signs, start, start + length) >= best for at in twins):
        return None
    in_their_place = best[0] + length == LCSseq.similarity(old, signs)
    # A gap is like every other gap, so only words with letters can be known again in another order.
    transposed = len(fits) == 1 and not twins and any(map(surviving, own))
    if not (in_their_place or transposed):
        return None
    return Found(start, _neighbours(excerpt, signs, start))


def elsewhere(excerpt: Excerpt, text: Sequence[Written], expected: bool) -> list[Found]:
    """The places in another passage where the words stand among nearly all their old neighbours.

    Where they are `expected` to have moved, most will do, or all those of their own passage.
    """
    signs = [word.signs for word in text]
    around = len(excerpt.before[-NEAR:]) + len(excerpt.after[:NEAR])
    own_before, own_after = _own_words(excerpt)
    own_passage = Excerpt(own_before, excerpt.words, own_after, len(own_before), len(own_after))
    within = len(own_before[-NEAR:]) + len(own_after[:NEAR])
    found = []
    for start in _starts(excerpt.words, text):
        neighbours = _neighbours(excerpt, signs, start)
        among_neighbours = neighbours >= max(
            (_MOST_NEIGHBOURS if expected else _NEARLY_ALL) * around, _FEWEST_NEIGHBOURS
        )
        moved_whole = within >= _FEWEST_NEIGHBOURS and _neighbours(own_passage, signs, start) == within
        if among_neighbours or (moved_whole and expected):
            found.append(Found(start, neighbours))
    return found


def surroundings_left(excerpt: Excerpt, signs: Sequence[str]) -> int:
    """How many of the words' old neighbours a text still has, in their order."""
    return LCSseq.similarity([*excerpt.before[-NEAR:], *excerpt.after[:NEAR]], signs)
