"""Finds some words again in a text that has changed, by aligning the old text with the new.

Take the gap in `ויקם [?] וילך אל [?] העיר`, the second of two. In `אמר [?] ויקם [?] וילך אל [?] העיר` it is the third
gap, since most words agree on each side of that one. In `ויקם [?] וילך אל [?] [?] העיר` two gaps fit equally, so it is
not found. A wrong word is worse than none.
"""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq, Levenshtein

from girsa.text.word import Word, surviving
from girsa.text.writing import essence

NEAR = 8
"""How many words on each side vouch for words that have left their passage."""

_FEWEST_NEIGHBOURS = 3
_MOST_NEIGHBOURS, _NEARLY_ALL = 0.6, 0.95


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


def count_neighbours(excerpt: Excerpt) -> int:
    return len(excerpt.before[-NEAR:]) + len(excerpt.after[:NEAR])


class Found(NamedTuple):
    start: int
    """Where the words begin in the new text."""
    neighbours: int
    """How many of the `NEAR` words on each side are still beside them."""
    transposed: bool = False
    """Whether they have changed places with other words."""


def _starts(wanted: Sequence[object], text: Sequence[object]) -> list[int]:
    wanted = list(wanted)
    return [
        at
        for at, first in enumerate(text)
        if first == wanted[0] and list(text[at : at + len(wanted)]) == wanted
    ]


def _fit(
    before: Sequence[str], after: Sequence[str], text: Sequence[str], start: int, end: int
) -> tuple[int, int]:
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
    return excerpt.before[len(excerpt.before) - excerpt.own_before :], excerpt.after[
        : excerpt.own_after
    ]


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
    fits = {
        start: _fit(excerpt.before, excerpt.after, signs, start, start + length)
        for start in _starts(own, signs)
    }
    if not fits:
        return None
    best = max(fits.values())
    start, *rivals = [start for start, fit in fits.items() if fit == best]
    if rivals or list(text[start : start + length]) != list(excerpt.words):
        return None
    twins = [at for at in _starts(own, old) if at != len(excerpt.before)]
    if any(
        _fit(old[:at], old[at + length :], signs, start, start + length) >= best for at in twins
    ):
        return None
    found = Found(
        start, _neighbours(excerpt, signs, start), best[0] + length < LCSseq.similarity(old, signs)
    )
    if any(map(surviving, own)):
        return None if found.transposed and (twins or len(fits) > 1) else found
    # A gap is like every other gap, so it is known by its neighbours or its place alone.
    in_its_place = (start, len(signs)) == (len(excerpt.before), len(old))
    has_same_before = list(excerpt.before[-1:]) == signs[:start][-1:]
    has_same_after = list(excerpt.after[:1]) == signs[start + length :][:1]
    is_vouched_for = found.neighbours and (has_same_before or has_same_after)
    return found if not found.transposed and (is_vouched_for or in_its_place) else None


def has_been_read(reading: str, old: Excerpt, new: Excerpt) -> bool:
    """Whether a word proposed for a gap has come to stand beside it. What is left is then a gap for other words."""
    proposed = reading.split()
    if not proposed:
        return False
    new_before = set(new.before[-len(proposed) :]) - set(old.before[-len(proposed) :])
    new_after = set(new.after[: len(proposed)]) - set(old.after[: len(proposed)])
    return not (new_before | new_after).isdisjoint(proposed)


def is_among_neighbours(excerpt: Excerpt, found: Found, expected: bool) -> bool:
    """Whether enough vouches for words in another passage. Less does where they are `expected` to have moved."""
    share = _MOST_NEIGHBOURS if expected else _NEARLY_ALL
    return found.neighbours >= max(share * count_neighbours(excerpt), _FEWEST_NEIGHBOURS)


def elsewhere(excerpt: Excerpt, text: Sequence[Written], expected: bool) -> list[Found]:
    """The places in another passage where the words stand among their old neighbours.

    Where they are `expected` to have moved, the rest of their own passage is enough.
    """
    signs = [word.signs for word in text]
    own_before, own_after = _own_words(excerpt)
    own_passage = Excerpt(own_before, excerpt.words, own_after, len(own_before), len(own_after))
    within = count_neighbours(own_passage)
    found = []
    for start in _starts(excerpt.words, text):
        place = Found(start, _neighbours(excerpt, signs, start))
        moved_whole = (
            within >= _FEWEST_NEIGHBOURS and _neighbours(own_passage, signs, start) == within
        )
        if is_among_neighbours(excerpt, place, expected) or (moved_whole and expected):
            found.append(place)
    return found


def surroundings_left(excerpt: Excerpt, signs: Sequence[str]) -> int:
    """How many of the words' old neighbours a text still has, in their order."""
    return LCSseq.similarity([*excerpt.before[-NEAR:], *excerpt.after[:NEAR]], signs)
