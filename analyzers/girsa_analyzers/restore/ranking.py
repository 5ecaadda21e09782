"""Turns each candidate's features into a probability, with a small network that ships with Girsa."""

from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from girsa_analyzers import network

WEIGHTS = files("girsa_analyzers.restore") / "weights.json"


@cache
def _layers() -> network.Layers:
    return network.loads(WEIGHTS.read_bytes())


def probabilities(features: network.Floats) -> NDArray[np.float64]:
    """One for each row. The last row stands for every word that is not a candidate."""
    scores = network.scores(_layers(), features)
    odds: NDArray[np.float64] = np.exp(scores - scores.max())
    return odds / float(odds.sum())
