"""How far apart witnesses are: their weighted variants, for each legible word that they share."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa_analyzers.collate.pairs import DAMAGED, INVERSION, PLUS_MINUS
from girsa_analyzers.variants.classified_collation import ORTHOGRAPHICAL, Comparison

WEIGHTS = {
    ORTHOGRAPHICAL: 0.05,
    "morphological": 0.5,
    "lexical": 1.0,
    "substitution": 1.0,
    "plus_minus": 1.0,
    "inversion": 1.0,
}

# Neighbouring words tend to vary together, so the bootstrap draws blocks of columns.
_USUAL_BLOCK_WIDTH = 10
_FEWEST_BLOCKS = 50
_MOST_BLOCKS = 2000


class Tallies(NamedTuple):
    """Both arrays have a row for each comparison of two witnesses, and a column for each block."""

    variants: NDArray[np.float64]
    """The sum of their weights."""
    shared_words: NDArray[np.float64]

    def distances(self) -> NDArray[np.float64]:
        """For each comparison."""
        word_counts = self.shared_words.sum(axis=1)
        distances: NDArray[np.float64] = self.variants.sum(axis=1) / np.maximum(word_counts, 1)
        return distances


def tally(comparisons: Sequence[Comparison], table_width: int) -> Tallies:
    block_width = min(_USUAL_BLOCK_WIDTH, table_width // _FEWEST_BLOCKS)
    block_width = max(block_width, table_width // _MOST_BLOCKS + 1)
    block_count = table_width // block_width + 1
    variants = np.zeros((len(comparisons), block_count))
    shared_words = np.zeros((len(comparisons), block_count))
    for number, comparison in enumerate(comparisons):
        kinds = comparison.pairs.kinds
        blocks = comparison.pairs.columns // block_width
        is_shared = (kinds != DAMAGED) & (kinds != PLUS_MINUS)
        variants[number] = np.bincount(blocks, _weights(comparison), minlength=block_count)
        shared_words[number] = np.bincount(blocks, is_shared, minlength=block_count)
    return Tallies(variants, shared_words)


def _weights(comparison: Comparison) -> NDArray[np.float64]:
    """Of each pair. Several words that are left out or moved together are one slip."""
    weights = np.array([WEIGHTS.get(label, 0.0) for label in comparison.labels()])
    kinds = comparison.pairs.kinds
    continues_slip = (kinds[1:] == kinds[:-1]) & np.isin(kinds[1:], (PLUS_MINUS, INVERSION))
    weights[1:][continues_slip] = 0
    return weights


def bootstrap_distances(tallies: Tallies, replicates: int) -> Iterator[NDArray[np.float64]]:
    """The distances again and again, each time from blocks that are drawn with replacement.

    Two witnesses that share no word in the drawn blocks keep their real distance.
    """
    random = np.random.default_rng(0)
    real_distances = tallies.distances()
    block_count = tallies.shared_words.shape[1]
    blocks_with_words = np.flatnonzero(tallies.shared_words.any(axis=0))
    for _ in range(replicates):
        drawn = random.choice(blocks_with_words, len(blocks_with_words))
        times_drawn = np.bincount(drawn, minlength=block_count)
        variants = tallies.variants @ times_drawn
        shared_words = tallies.shared_words @ times_drawn
        yield np.where(shared_words > 0, variants / np.maximum(shared_words, 1), real_distances)


def as_matrix(values: NDArray[np.float64], witness_count: int) -> NDArray[np.float64]:
    """The symmetric matrix of values for every two witnesses, in the order of `combinations`."""
    matrix = np.zeros((witness_count, witness_count))
    first, second = np.triu_indices(witness_count, k=1)
    matrix[first, second] = values
    matrix[second, first] = values
    return matrix
