"""Pairs each passage of a version with one of the original, or with none, by Viterbi's algorithm.

Passages mostly follow each other in both. But a version may lack some, add some, divide one in two,
or have whole chapters in another place.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

UNPAIRED = -1
_JUMPED = -2

# All of these are in nats, as the likeness is.
_GAIN_OF_THE_SAME_REFERENCE = 1.3
_GAIN_BY_STEP = {1: 0.0, 0: -4.0, 2: -3.0, 3: -4.0}
"""By how far on in the original a pair is from the one before it."""
_COST_OF_AN_ADDITION = 3.0
"""For each unpaired passage between two pairs that a step joins."""
_COST_OF_A_JUMP = 24.0
"""To anywhere, over any number of unpaired passages. It is high, since a few verses on
one theme can seem to translate each other."""
_COST_OF_A_JUMP_TO_THE_SAME_REFERENCE = 1.2


class _Cell(NamedTuple):
    row: int
    column: int


def pair_up(
    likeness: NDArray[np.float32], same_reference: list[int], stretches: NDArray[np.int_]
) -> list[int]:
    """For each row of `likeness`, the column that it is paired with, or `UNPAIRED`.

    `same_reference` has the column with each row's reference, or `UNPAIRED`. `stretches` numbers
    each column's unbroken stretch of text. Only a jump crosses what the original has lost.
    """
    column_count = likeness.shape[1]
    steps = list(_steps(stretches))
    # For each column, the best total of the pairings so far whose last pair is in it.
    totals = np.full(column_count, -np.inf, np.float32)
    # The column of the pair before; or _JUMPED; or UNPAIRED if the row is better left so.
    came_from = np.empty(likeness.shape, np.int32)
    best_total = 0.0
    # The last pair of the best pairing before each row, and after the last.
    best_ends = [_Cell(-1, UNPAIRED)]
    for row, own_column in enumerate(same_reference):
        if_paired = np.full(column_count, best_total - _COST_OF_A_JUMP, np.float32)
        if own_column != UNPAIRED:
            if_paired[own_column] = best_total - _COST_OF_A_JUMP_TO_THE_SAME_REFERENCE
        origins = np.full(column_count, _JUMPED, np.int32)
        for previous, gains in steps:
            stepped = totals[previous] + gains
            origins = np.where(stepped > if_paired, previous, origins)
            if_paired = np.maximum(stepped, if_paired)
        if_paired += likeness[row]
        if own_column != UNPAIRED:
            if_paired[own_column] += _GAIN_OF_THE_SAME_REFERENCE

        if_unpaired = totals - _COST_OF_AN_ADDITION
        came_from[row] = np.where(if_paired > if_unpaired, origins, UNPAIRED)
        totals = np.maximum(if_paired, if_unpaired)
        if if_paired.max() > best_total:
            best_total = float(if_paired.max())
            best_ends.append(_Cell(row, int(if_paired.argmax())))
        else:
            best_ends.append(best_ends[-1])
    return _traced_back(came_from, best_ends)


def _steps(stretches: NDArray[np.int_]) -> Iterator[tuple[NDArray[np.int_], NDArray[np.float64]]]:
    """For each size of step: the column that it comes to each column from, and what it gains."""
    columns = np.arange(len(stretches))
    for step, gain in _GAIN_BY_STEP.items():
        previous = (columns - step).clip(0)
        is_possible = (columns >= step) & (stretches[previous] == stretches)
        yield previous, np.where(is_possible, gain, -np.inf)


def _traced_back(came_from: NDArray[np.int32], best_ends: list[_Cell]) -> list[int]:
    paired = [UNPAIRED] * len(came_from)
    row, column = best_ends[-1]
    while row >= 0:
        origin = came_from.item(row, column)
        if origin == UNPAIRED:
            row -= 1
            continue
        paired[row] = column
        row, column = best_ends[row] if origin == _JUMPED else _Cell(row - 1, origin)
    return paired
