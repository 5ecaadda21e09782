"""Chooses the witnesses of a tree: every two of them must have enough text in common."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from girsa_analyzers.collate.forms import WHOLE
from girsa_analyzers.collate.table import AlignedRow, WordTable

_USUAL_OVERLAP = 100
_LEAST_OVERLAP = 10


def default_overlap(table: WordTable) -> int:
    """How many legible words every two must share, in a table of at least three rows.

    A short work cannot meet the usual demand, so there half of the third longest row is enough.
    """
    third_longest = sorted(len(row.forms) for row in table.rows)[-3]
    return max(min(_USUAL_OVERLAP, third_longest // 2), _LEAST_OVERLAP)


def overlapping_rows(table: WordTable, overlap: int) -> list[AlignedRow]:
    """A set of rows, every two of which share so many legible words, in the order of their sigla.

    To find the largest such set takes too long. So one is grown from each row, and the largest of
    those is taken, or among equals the one whose rows share most.
    """
    shared_words = _shared_words(table)
    overlaps = shared_words >= overlap

    def merit(group: list[int]) -> tuple[int, float]:
        return len(group), np.log1p(shared_words[np.ix_(group, group)]).sum()

    groups = [_grow_group(overlaps, first) for first in range(len(table.rows))]
    rows = [table.rows[number] for number in max(groups, key=merit)]
    return sorted(rows, key=lambda row: row.siglum)


def _shared_words(table: WordTable) -> NDArray[np.float64]:
    """For every two rows, in how many columns both have a whole word."""
    columns_by_row = [row.columns[table.forms.legibility[row.forms] == WHOLE] for row in table.rows]
    columns = np.concatenate(columns_by_row)
    row_starts = np.cumsum([0, *map(len, columns_by_row)])
    has_word = sparse.csr_array(
        (np.ones(len(columns)), columns, row_starts), shape=(len(table.rows), table.width)
    )
    shared_words: NDArray[np.float64] = (has_word @ has_word.T).toarray()
    return shared_words


def _grow_group(overlaps: NDArray[np.bool_], first: int) -> list[int]:
    """Keeps adding the row that overlaps with all so far, and that leaves most others possible."""
    group = [first]
    is_possible = overlaps[first].copy()
    is_possible[first] = False
    while is_possible.any():
        candidates = np.flatnonzero(is_possible)
        partner_counts = overlaps[np.ix_(candidates, candidates)].sum(axis=1)
        chosen = int(candidates[partner_counts.argmax()])
        group.append(chosen)
        is_possible &= overlaps[chosen]
        is_possible[chosen] = False
    return group
