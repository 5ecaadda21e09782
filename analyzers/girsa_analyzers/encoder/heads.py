"""A fine-tuned head that is stored with a non-neural model, and whose logits are mixed with its."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

lazy from girsa_analyzers.encoder.inference import Encoder
lazy from girsa_analyzers.encoder.loading import TEXT_LABELS

MIXING = "mixing.json"
"""The file with the weight of the non-neural model and then that of the head."""

_LEAST_PROBABILITY = 1e-9


def logits_of(chances: NDArray[Any]) -> NDArray[np.float64]:
    return np.asarray(np.log(chances.clip(_LEAST_PROBABILITY)))


def mixed(weights: Sequence[float], plain: NDArray[Any], head: NDArray[Any]) -> NDArray[np.float64]:
    """The joint probabilities, from the non-neural model's probabilities and the head's logits."""
    plain_weight, head_weight = weights
    logits = plain_weight * logits_of(plain) + head_weight * head
    return np.asarray(softmax(logits, axis=1))


class JoinedHead:
    """The encoder with its head, and the weights for `mixed`, from a stored model's folder."""

    def __init__(self, folder: Path) -> None:
        self.encoder = Encoder.load(folder, TEXT_LABELS)
        self.weights: list[float] = json.loads((folder / MIXING).read_bytes())


def head_in(folder: Path) -> JoinedHead | None:
    return JoinedHead(folder) if (folder / MIXING).exists() else None
