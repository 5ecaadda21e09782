"""How far apart witnesses are: their variants, weighted by category, for each legible word that they share."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from girsa_analyzers.collate.pairing import DAMAGED, INVERSION, PLUS_MINUS
from girsa_analyzers.collate.similarity import WHOLE
from girsa_analyzers.collate.table import Aligned, WordTable
from girsa_analyzers.variants.comparison import ORTHOGRAPHICAL, Comparison

WEIGHTS = {
    ORTHOGRAPHICAL: 0.05,
    "morphological": 0.5,
    "lexical": 1.0,
    "plus_minus": 1.0,
    "inversion": 1.0,
}
_MOST_BLOCKS, _FEWEST_BLOCKS, _BLOCK = 2000, 50, 10


class Tallies(NamedTuple):
    """For each two witnesses (in the order of `combinations`) and each block of neighbouring columns."""

    variants: NDArray[np.float64]
    shared: NDArray[np.float64]


def overlapping(table: WordTable, fewest: int) -> list[Aligned]:
    """A largest set of rows that could be found, every two of which share this many legible words."""
    columns = [row.columns[table.forms.kinds[row.forms] == WHOLE] for row in table.rows]
    starts = np.cumsum([0, *map(len, columns)])
    inked = sparse.csr_array(
        (np.ones(starts[-1]), np.concatenate(columns), starts), (len(columns), table.width)
    )
    shared = (inked @ inked.T).toarray()
    linked = shared >= fewest
    best: list[int] = []
    for start in range(len(columns)):
        chosen, open_ = [start], linked[start].copy()
        open_[start] = False
        while open_.any():
            options = np.flatnonzero(open_)
            chosen.append(int(options[linked[np.ix_(options, options)].sum(1).argmax()]))
            open_ &= linked[chosen[-1]]
            open_[chosen[-1]] = False
        best = max(
            best, chosen, key=lambda rows: (len(rows), np.log1p(shared[np.ix_(rows, rows)]).sum())
        )
    return sorted((table.rows[at] for at in best), key=lambda row: row.row.siglum)


def tally(table: WordTable, comparisons: Sequence[Comparison]) -> Tallies:
    size = max(min(_BLOCK, table.width // _FEWEST_BLOCKS), table.width // _MOST_BLOCKS + 1)
    tallies = Tallies(*np.zeros((2, len(comparisons), table.width // size + 1)))
    for at, comparison in enumerate(comparisons):
        kinds, blocks = comparison.pairs.kinds, comparison.pairs.columns // size
        labels = zip(comparison.categories, comparison.subcategories, strict=True)
        weights = np.array(
            [
                WEIGHTS.get(ORTHOGRAPHICAL if sub == ORTHOGRAPHICAL else name, 0)
                for name, sub in labels
            ]
        )
        # Several words left out or moved together are one slip.
        weights[1:][(kinds[1:] == kinds[:-1]) & np.isin(kinds[1:], (PLUS_MINUS, INVERSION))] = 0
        tallies.variants[at] = np.bincount(blocks, weights, tallies.variants.shape[1])
        tallies.shared[at] = np.bincount(
            blocks, (kinds != DAMAGED) & (kinds != PLUS_MINUS), tallies.shared.shape[1]
        )
    return tallies


def square(values: NDArray[np.float64], count: int) -> NDArray[np.float64]:
    matrix = np.zeros((count, count))
    for (i, j), value in zip(combinations(range(count), 2), values, strict=True):
        matrix[i, j] = matrix[j, i] = value
    return matrix
