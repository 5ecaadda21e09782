"""Turns each candidate's features into a probability, with a small network that ships with Girsa."""

import json
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

WEIGHTS = files("girsa_analyzers.restore") / "weights.json"


@cache
def _layers() -> list[tuple[NDArray[np.float32], NDArray[np.float32]]]:
    layers = json.loads(WEIGHTS.read_text("utf-8"))["layers"]
    return [(np.array(weight, np.float32), np.array(bias, np.float32)) for weight, bias in layers]


def probabilities(features: NDArray[np.float32]) -> NDArray[np.float64]:
    """One for each row. The last row stands for every word that is not a candidate."""
    *hidden, (weight, _) = _layers()
    for layer, bias in hidden:
        features = np.maximum(features @ layer + bias, 0)
    scores = (features @ weight)[:, 0].astype(np.float64)
    odds: NDArray[np.float64] = np.exp(scores - scores.max())
    return odds / float(odds.sum())
