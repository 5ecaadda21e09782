"""How likely one passage is to translate another, from words that the two languages pair.

No dictionary is needed. Most passages that have the same reference do translate each other, and
the words that keep occurring together in those are taken to be equivalents.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from girsa.text.letters import skeleton
from girsa.text.word import is_damaged
from girsa_analyzers.networks.dense import Floats

Grades = NDArray[np.int8]
_GRADES = 11

_STEM_LETTERS = 4
_FEWEST_TIMES_TOGETHER = 3
_LEAST_DICE = 0.1
"""Of two stems: twice the pairs of passages that have both, over the sum of those with each."""
_MOST_COMMON_SHARE = 0.15
"""A stem that more of the passages have says too little."""


def stems_of(inks: Sequence[str]) -> sparse.csr_array:
    """Which stems each passage has, with a column for each stem.

    A word gives its first letters and, in case the first is a prefix, those from its second on.
    """
    columns: dict[str, int] = {}
    columns_of_word: dict[str, list[int]] = {}
    indices: list[int] = []
    starts = [0]
    for ink in inks:
        own: set[int] = set()
        for word in ink.split():
            if word not in columns_of_word:
                stems = _stems_of_word(word)
                columns_of_word[word] = [columns.setdefault(stem, len(columns)) for stem in stems]
            own.update(columns_of_word[word])
        indices += own
        starts.append(len(indices))
    ones = np.ones(len(indices), np.float32)
    return sparse.csr_array((ones, indices, starts), shape=(len(inks), len(columns) + 1))


def _stems_of_word(word: str) -> list[str]:
    if is_damaged(word):
        return []
    letters = skeleton(word)
    stems = [letters[:_STEM_LETTERS], letters[1 : 1 + _STEM_LETTERS]]
    return [stem for stem in stems if len(stem) > 2]


class Equivalents:
    """Which stems of a version stand for which stems of the original."""

    def __init__(self, version: sparse.csr_array, original: sparse.csr_array) -> None:
        """It learns from pairs of passages, which are the rows of the two tables of stems."""
        pair_count = version.shape[0]
        in_version = version.sum(axis=0)
        in_original = original.sum(axis=0)
        together = (version.T @ original).tocoo()
        dice = 2 * together.data / (in_version[together.row] + in_original[together.col])
        most = max(_MOST_COMMON_SHARE * pair_count, _FEWEST_TIMES_TOGETHER)
        is_kept = (together.data >= _FEWEST_TIMES_TOGETHER) & (dice >= _LEAST_DICE)
        is_kept &= (in_version[together.row] <= most) & (in_original[together.col] <= most)

        places = (together.row[is_kept], together.col[is_kept])
        self._table = sparse.csr_array((dice[is_kept], places), shape=together.shape)
        self._rarity = np.log((pair_count + 1) / (in_original + 1)).astype(np.float32)

    def overlap(self, version: sparse.csr_array, original: sparse.csr_array) -> Floats:
        """For each passage of the version, how much of each of the original it accounts for."""
        translated = (version @ self._table).sqrt() * self._rarity
        weighed = original * self._rarity
        sizes = np.sqrt(weighed.power(2).sum(axis=1)) + 1
        return np.asarray((translated @ weighed.T).toarray() / sizes, np.float32)


def grades_of(overlap: Floats) -> Grades:
    """A grade of n puts a passage of the original among the best 1 in 2**n for its row.

    Those that overlap with everything are first marked down.
    """
    usual = overlap.mean(axis=0) + overlap.mean() + 1e-9
    ranks = (-overlap / usual).argsort(axis=1).argsort(axis=1) + 1
    grades = np.log2(overlap.shape[1] / ranks).clip(max=_GRADES - 1)
    return np.where(overlap > 0, grades, 0).astype(np.int8)


class GradeCounts:
    """Learns what each grade is worth, from the grades of passages with the same reference."""

    def __init__(self) -> None:
        self._at_same_reference = np.zeros(_GRADES)
        self._by_chance = np.zeros(_GRADES)

    def add(self, grades: Grades, same_reference: Grades) -> None:
        """`grades` are those of a book, and `same_reference` some of them."""
        self._at_same_reference += np.bincount(same_reference, minlength=_GRADES)
        shares = np.bincount(grades.ravel(), minlength=_GRADES) / grades.size
        self._by_chance += shares * len(same_reference)

    def likeness_by_grade(self) -> Floats:
        """In nats, how much likelier each grade is for a translation than by chance."""
        ratios = (self._at_same_reference + 1) / (self._by_chance + 1)
        return np.asarray(np.log(ratios), np.float32)
