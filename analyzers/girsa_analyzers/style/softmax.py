"""Softmax regression on sparse rows, by AdaGrad with features dropped at random."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled
from girsa_analyzers.networks.dense import Floats

# AdaGrad divides by the root of a column's summed squared gradients, which start from this.
_FIRST_SQUARES = 0.05

# A linear congruential generator, so that a fit is the same on every machine. It keeps 31 bits,
# of which the lowest eight are not random enough to use.
_MULTIPLIER = 1103515245
_INCREMENT = 12345
_STATE_MASK = (1 << 31) - 1
_UNUSED_BITS = 8
_DRAW_RANGE = 1 << 23


class SparseRows(NamedTuple):
    """The arrays of a SciPy CSR table, which compiled code cannot take as it is."""

    values: Floats
    columns: NDArray[np.int32]
    starts: NDArray[np.int32]
    """Row `n` has the entries from `starts[n]` up to `starts[n + 1]`."""
    width: int


@compiled
def fit_softmax(
    rows: SparseRows,
    labels: NDArray[np.int64],
    class_count: int,
    order: NDArray[np.int64],
    rate: float,
    dropout: float,
) -> Floats:
    """A weight for each column and class, learned by one step on each row in `order`.

    Dropping features keeps the model from leaning on a text's few rare words.
    """
    weights = np.zeros((rows.width, class_count), np.float32)
    squares = np.full(rows.width, _FIRST_SQUARES, np.float32)
    kept = np.empty(np.diff(rows.starts).max(), np.int64)
    random_state = 1
    for row in order:
        kept_count = 0
        for entry in range(rows.starts[row], rows.starts[row + 1]):
            random_state = (random_state * _MULTIPLIER + _INCREMENT) & _STATE_MASK
            if (random_state >> _UNUSED_BITS) >= dropout * _DRAW_RANGE:
                kept[kept_count] = entry
                kept_count += 1
        entries = kept[:kept_count]

        errors = _probabilities(rows, entries, weights)
        errors[labels[row]] -= 1
        squared_error = (errors**2).sum()
        for entry in entries:
            column = rows.columns[entry]
            value = rows.values[entry]
            squares[column] += squared_error * value**2
            step = rate * value / np.sqrt(squares[column])
            for label in range(class_count):
                weights[column, label] -= step * errors[label]
    return weights


@compiled
def _probabilities(rows: SparseRows, entries: NDArray[np.int64], weights: Floats) -> Floats:
    """The probability of each class, from these entries of one row."""
    _, class_count = weights.shape
    scores = np.zeros(class_count, np.float32)
    for entry in entries:
        for label in range(class_count):
            scores[label] += weights[rows.columns[entry], label] * rows.values[entry]
    probabilities: Floats = np.exp(scores - scores.max())
    probabilities /= probabilities.sum()
    return probabilities
