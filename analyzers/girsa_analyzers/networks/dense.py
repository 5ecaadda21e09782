"""Small dense networks, run with NumPy. `weights` stores them, and `fitting` trains them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Layers = Sequence[tuple[Floats, Floats]]
"""The weight matrix and the bias of each layer. The last layer has one output."""


def scores(layers: Layers, features: Floats) -> NDArray[np.float64]:
    """One number for each row of features."""
    *hidden_layers, (weight, bias) = layers
    for hidden_weight, hidden_bias in hidden_layers:
        features = np.maximum(features @ hidden_weight + hidden_bias, 0)
    return (features @ weight + bias)[:, 0].astype(np.float64)
