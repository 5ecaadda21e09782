"""Softmax regression on sparse rows, by AdaGrad with features dropped at random."""

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled
from girsa_analyzers.networks.dense import Floats


@compiled
def fit_softmax(
    rows: tuple[Floats, NDArray[np.int32], NDArray[np.int32]],
    labels: NDArray[np.int64],
    order: NDArray[np.int64],
    shape: tuple[int, int],
    rate: float,
    dropout: float,
) -> Floats:
    """Learns from the rows in `order`. Dropping features keeps it from leaning on a text's few rare words."""
    values, columns, starts = rows
    weights, squares = np.zeros(shape, np.float32), np.full(shape[0], 0.05, np.float32)
    scores, kept = np.empty(shape[1], np.float32), np.empty(np.diff(starts).max(), np.int64)
    random = 1
    for row in order:
        count = 0
        scores[:] = 0
        for entry in range(starts[row], starts[row + 1]):
            random = (random * 1103515245 + 12345) & 0x7FFFFFFF
            if random >> 8 >= dropout * (1 << 23):
                kept[count] = entry
                count += 1
                for label in range(shape[1]):
                    scores[label] += weights[columns[entry], label] * values[entry]
        errors = np.exp(scores - scores.max())
        errors /= errors.sum()
        errors[labels[row]] -= 1
        size = (errors**2).sum()
        for entry in kept[:count]:
            squares[columns[entry]] += size * values[entry] ** 2
            step = rate * values[entry] / np.sqrt(squares[columns[entry]])
            for label in range(shape[1]):
                weights[columns[entry], label] -= step * errors[label]
    return weights
