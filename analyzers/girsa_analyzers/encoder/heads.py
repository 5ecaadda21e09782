"""A fine-tuned head that is stored with a non-neural model, and weighed against it."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

MIXING = "mixing.json"


def logits_of(chances: NDArray[Any]) -> NDArray[np.float64]:
    return np.asarray(np.log(chances.clip(1e-9)))


def mixed(weights: Sequence[float], plain: NDArray[Any], head: NDArray[Any]) -> NDArray[np.float64]:
    """From the non-neural model's probabilities and the head's logits."""
    return np.asarray(softmax(weights[0] * logits_of(plain) + weights[1] * head, axis=1))


class JoinedHead:
    def __init__(self, folder: Path) -> None:
        from girsa_analyzers.encoder.inference import Encoder
        from girsa_analyzers.encoder.loading import TEXT_LABELS

        self.encoder, self.weights = (
            Encoder.load(folder, TEXT_LABELS),
            json.loads((folder / MIXING).read_bytes()),
        )


def head_in(folder: Path) -> JoinedHead | None:
    return JoinedHead(folder) if (folder / MIXING).exists() else None
