"""Small dense networks, stored as JSON and run with NumPy."""

import json
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Layers = Sequence[tuple[Floats, Floats]]


def loads(text: str | bytes) -> Layers:
    return [
        (np.array(weight, np.float32), np.array(bias, np.float32))
        for weight, bias in json.loads(text)["layers"]
    ]


def dumps(layers: Layers, about: str) -> str:
    arrays = [[array.astype(float).round(4).tolist() for array in layer] for layer in layers]
    return json.dumps({"about": about, "layers": arrays}) + "\n"


def scores(layers: Layers, features: Floats) -> NDArray[np.float64]:
    """One number for each row of features."""
    *hidden, (weight, bias) = layers
    for inner_weight, inner_bias in hidden:
        features = np.maximum(features @ inner_weight + inner_bias, 0)
    return (features @ weight + bias)[:, 0].astype(np.float64)
