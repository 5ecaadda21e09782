"""Finds some words again in a text that has changed, by aligning the old text with the new.

Take the gap in `ויקם [?] וילך אל [?] העיר`, the second of two.
In `אמר [?] ויקם [?] וילך אל [?] העיר` it is the third gap, since most words agree on each side of
that one. In `ויקם [?] וילך אל [?] [?] העיר` two gaps fit equally, so it is not found. A wrong word
is worse than none.
"""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq, Levenshtein

from girsa.text.word import Word, surviving
from girsa.text.writing import signs_and_marks

NEAR = 8
"""How many words on each side vouch for words that have left their passage."""

# How many of those neighbours must still be there: never fewer than the first number, and a share
# that depends on whether there is other reason to think that the words have moved.
_FEWEST_NEIGHBOURS = 3
_SHARE_IF_EXPECTED = 0.6
_SHARE_IF_UNEXPECTED = 0.95


class Written(NamedTuple):
    """What a decision about a word depends on, which leaves out pointing, punctuation and hands."""

    signs: str
    marks: tuple[int, ...]
    extent: int | None


def written(word: Word) -> Written:
    signs, marks = signs_and_marks(word)
    return Written(signs, marks, word.extent)


class Excerpt(NamedTuple):
    """Words in their running text. The words around them are given by their signs alone."""

    before: Sequence[str]
    words: Sequence[Written]
    after: Sequence[str]
    own_before: int
    """How many of `before` are in the passage of the words, and not in an earlier one."""
    own_after: int
    """How many of `after` are in the passage of the words, and not in a later one."""

    def within_passage(self) -> Excerpt:
        """The same words, with only the rest of their own passage around them."""
        start = len(self.before) - self.own_before
        return self._replace(before=self.before[start:], after=self.after[: self.own_after])


class Sighting(NamedTuple):
    """A place in the new text that has an excerpt's words."""

    start: int
    """Where the words begin in the new text."""
    neighbours: int
    """How many of the `NEAR` words on each side are still beside them."""
    transposed: bool = False
    """Whether they have changed places with other words."""


class _ContextAgreement(NamedTuple):
    """How well old surroundings agree with those of a place in the new text. Greater is better."""

    shared_words: int
    closeness: int
    """The number of edits between the two, negated. It only breaks ties."""


def count_neighbours(excerpt: Excerpt) -> int:
    """How many words could vouch for the excerpt's. There are fewer at the ends of a text."""
    return len(excerpt.before[-NEAR:]) + len(excerpt.after[:NEAR])


def surroundings_left(excerpt: Excerpt, signs: Sequence[str]) -> int:
    """How many of the words' old neighbours a text still has, in their order."""
    neighbours = [*excerpt.before[-NEAR:], *excerpt.after[:NEAR]]
    return LCSseq.similarity(neighbours, signs)


def is_same_passage(excerpt: Excerpt, signs: Sequence[str]) -> bool:
    """Whether a passage is a version of the old one, and not another text under its reference.

    It is if it keeps a third of the other words, rounded down. The third is taken of the shorter
    version, so that a passage may grow or shrink.
    """
    passage = excerpt.within_passage()
    other_words = [*passage.before, *passage.after]
    comparable = min(len(other_words), len(signs) - len(excerpt.words))
    return LCSseq.similarity(other_words, signs) >= comparable // 3


def in_new_version(excerpt: Excerpt, text: Sequence[Written]) -> Sighting | None:
    """The words in a later version of their own running text.

    It is None if they have changed, or could be either of two.
    """
    new_signs = [word.signs for word in text]
    sought = [word.signs for word in excerpt.words]
    old_signs = [*excerpt.before, *sought, *excerpt.after]

    agreements = {}
    for start in _starts(sought, new_signs):
        end = start + len(sought)
        agreements[start] = _agreement(excerpt.before, excerpt.after, new_signs, start, end)
    if not agreements:
        return None
    best = max(agreements.values())
    start, *rivals = [start for start, agreement in agreements.items() if agreement == best]
    end = start + len(sought)
    if rivals or list(text[start:end]) != list(excerpt.words):
        return None

    # The old text may have had the same words twice, and this place may be the other's.
    twins = [twin for twin in _starts(sought, old_signs) if twin != len(excerpt.before)]
    for twin in twins:
        before_twin = old_signs[:twin]
        after_twin = old_signs[twin + len(sought) :]
        if _agreement(before_twin, after_twin, new_signs, start, end) >= best:
            return None

    # If the texts align better without the words in this place, they have changed places.
    transposed = best.shared_words + len(sought) < LCSseq.similarity(old_signs, new_signs)
    sighting = Sighting(start, _neighbours_beside(excerpt, new_signs, start), transposed)
    if any(map(surviving, sought)):
        is_unique = not twins and len(agreements) == 1
        is_certain = is_unique or not transposed
    else:
        is_certain = _is_same_gap(excerpt, sighting, new_signs)
    return sighting if is_certain else None


def _is_same_gap(excerpt: Excerpt, sighting: Sighting, signs: Sequence[str]) -> bool:
    """A gap is like every other gap, so it is known by its neighbours or its place alone."""
    if sighting.transposed:
        return False
    before = signs[: sighting.start]
    after = signs[sighting.start + len(excerpt.words) :]
    if len(before) == len(excerpt.before) and len(after) == len(excerpt.after):
        return True
    follows_same_word = list(before[-1:]) == list(excerpt.before[-1:])
    precedes_same_word = list(after[:1]) == list(excerpt.after[:1])
    return sighting.neighbours > 0 and (follows_same_word or precedes_same_word)


def elsewhere(excerpt: Excerpt, text: Sequence[Written], expected: bool) -> list[Sighting]:
    """The places in another passage where the words stand among their old neighbours.

    Where they are `expected` to have moved, the rest of their own passage is enough.
    """
    signs = [word.signs for word in text]
    sightings = []
    for start in _starts(excerpt.words, text):
        sighting = Sighting(start, _neighbours_beside(excerpt, signs, start))
        moved_with_passage = expected and _has_whole_passage(excerpt, signs, start)
        if moved_with_passage or is_among_neighbours(excerpt, sighting, expected):
            sightings.append(sighting)
    return sightings


def is_among_neighbours(excerpt: Excerpt, sighting: Sighting, expected: bool) -> bool:
    """Whether enough neighbours vouch for words in another passage.

    Fewer will do where the words are `expected` to have moved.
    """
    share = _SHARE_IF_EXPECTED if expected else _SHARE_IF_UNEXPECTED
    return sighting.neighbours >= max(share * count_neighbours(excerpt), _FEWEST_NEIGHBOURS)


def has_been_read(reading: str, old: Excerpt, new: Excerpt) -> bool:
    """Whether a word proposed for a gap has come to stand beside it.

    What is left is then a gap for other words.
    """
    proposed = reading.split()
    if not proposed:
        return False
    reach = len(proposed)
    new_before = set(new.before[-reach:]) - set(old.before[-reach:])
    new_after = set(new.after[:reach]) - set(old.after[:reach])
    return any(word in new_before or word in new_after for word in proposed)


def _starts(sought: Sequence[object], text: Sequence[object]) -> list[int]:
    """Every place where the text has these words in a row."""
    sought = list(sought)
    return [
        start
        for start, word in enumerate(text)
        if word == sought[0] and list(text[start : start + len(sought)]) == sought
    ]


def _agreement(
    before: Sequence[str], after: Sequence[str], signs: Sequence[str], start: int, end: int
) -> _ContextAgreement:
    """Compares old surroundings with what a text has on each side of `start` to `end`."""
    new_before = signs[:start]
    new_after = signs[end:]
    shared_words = LCSseq.similarity(before, new_before) + LCSseq.similarity(after, new_after)
    edits = Levenshtein.distance(before, new_before) + Levenshtein.distance(after, new_after)
    return _ContextAgreement(shared_words, closeness=-edits)


def _neighbours_beside(excerpt: Excerpt, signs: Sequence[str], start: int) -> int:
    """How many of their old neighbours the words would have if they began at `start`."""
    end = start + len(excerpt.words)
    before = LCSseq.similarity(excerpt.before[-NEAR:], signs[max(start - NEAR, 0) : start])
    after = LCSseq.similarity(excerpt.after[:NEAR], signs[end : end + NEAR])
    return before + after


def _has_whole_passage(excerpt: Excerpt, signs: Sequence[str], start: int) -> bool:
    """Whether all the neighbours from the words' own passage are beside them, and are enough."""
    passage = excerpt.within_passage()
    neighbours = count_neighbours(passage)
    if neighbours < _FEWEST_NEIGHBOURS:
        return False
    return _neighbours_beside(passage, signs, start) == neighbours
