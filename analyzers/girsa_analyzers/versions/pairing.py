"""Pairs each passage of a version with one of the original, or with none, by Viterbi's algorithm.

Passages mostly follow each other in both. But a version may lack some, add some, divide one in two,
or have whole chapters in another place.
"""

import numpy as np
from numpy.typing import NDArray

UNPAIRED = -1

# All of these are in the unit of the likeness.
_GREATEST_LIKENESS = 6.0
_COST_OF_A_PAIR = 1.6
_GAIN_OF_THE_SAME_REFERENCE = 1.5
_GAIN_BY_STEP = {1: 1.0, 0: -1.5, 2: -0.5, 3: -1.5}
"""By how far on in the original a pair is from the one before it."""
_COST_OF_A_JUMP = 5.0


def pair_up(likeness: NDArray[np.float32], same_reference: list[int]) -> list[int]:
    """For each row of `likeness`, the column that it is paired with, or `UNPAIRED`.

    `same_reference` has the column with each row's reference, or `UNPAIRED`.
    """
    row_count, column_count = likeness.shape
    columns = np.arange(column_count, dtype=np.int32)
    # For each column, the best total of the pairings so far whose last pair is in it.
    totals = np.zeros(column_count, np.float32)
    # The column of the pair before, or UNPAIRED where it is better to leave the row unpaired.
    came_from = np.empty(likeness.shape, np.int32)
    for row in range(row_count):
        best = np.full(column_count, totals.max() - _COST_OF_A_JUMP, np.float32)
        origins = np.full(column_count, totals.argmax(), np.int32)
        for step, gain in _GAIN_BY_STEP.items():
            # The first passage of a book has none before it to step from.
            previous = np.maximum(columns - step, 0)
            stepped = totals[previous] + gain
            origins = np.where(stepped > best, previous, origins)
            best = np.maximum(stepped, best)
        best += likeness[row].clip(0, _GREATEST_LIKENESS) - _COST_OF_A_PAIR
        if same_reference[row] != UNPAIRED:
            best[same_reference[row]] += _GAIN_OF_THE_SAME_REFERENCE
        came_from[row] = np.where(best > totals, origins, UNPAIRED)
        totals = np.maximum(best, totals)

    paired = [UNPAIRED] * row_count
    column = int(totals.argmax())
    for row in reversed(range(row_count)):
        if came_from[row, column] != UNPAIRED:
            paired[row] = column
            column = int(came_from[row, column])
    return paired
