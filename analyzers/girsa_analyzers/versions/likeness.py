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

    def likeness(
        self, version: sparse.csr_array, original: sparse.csr_array
    ) -> NDArray[np.float32]:
        """For each passage of the version, how far each of the original stands out as like it.

        The unit is the standard deviation within its row.
        """
        translated = (version @ self._table).sqrt() * self._rarity
        weighed = original * self._rarity
        sizes = np.sqrt(weighed.power(2).sum(axis=1)) + 1
        overlap = (translated @ weighed.T).toarray() / sizes
        overlap -= overlap.mean(axis=1, keepdims=True)
        overlap /= overlap.std(axis=1, keepdims=True) + 1e-6
        return np.asarray(overlap, np.float32)
