"""Turns each candidate's features into a probability, with two small networks that ship with Girsa."""

from functools import cache
from importlib.resources import files
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from girsa_analyzers.networks import dense as network

Kind = Literal["words", "phrases"]
FOLDER = files("girsa_analyzers.restore")


@cache
def _layers(kind: Kind) -> network.Layers:
    return network.loads((FOLDER / f"{kind}.json").read_bytes())


def normalised(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    odds: NDArray[np.float64] = np.exp(scores - scores.max())
    return odds / float(odds.sum())


def probabilities(kind: Kind, features: network.Floats) -> NDArray[np.float64]:
    """One for each row. The last row stands for everything that is not a candidate."""
    return normalised(network.scores(_layers(kind), features))
