"""Fits the network to pairs that are known to be lexical or morphological."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray

from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.networks import fitting
from girsa_analyzers.networks.dense import Floats, Layers
from girsa_analyzers.variants.features import features
from girsa_analyzers.variants.pairs import LabelledPair


class PairExamples(NamedTuple):
    """Labelled pairs as the network sees them."""

    rows: Floats
    is_lexical: NDArray[np.bool_]

    @classmethod
    def of(cls, pairs: Sequence[LabelledPair], lexicon: Lexicon) -> Self:
        rows = features([pair.readings for pair in pairs], lexicon)
        return cls(rows, np.array([pair.is_lexical for pair in pairs], np.bool_))

    @classmethod
    def joined(cls, parts: Iterable[PairExamples]) -> Self:
        rows, is_lexical = zip(*parts, strict=True)
        return cls(np.concatenate(rows), np.concatenate(is_lexical))


def fit_pairs(
    start: Layers,
    examples: PairExamples,
    *,
    epochs: int,
    rate: float,
    decay: float = 0.0,
    tether: float = 0.0,
) -> Layers:
    """The options are those of `networks.fitting.train`."""
    rows = torch.from_numpy(examples.rows)
    answers = torch.from_numpy(examples.is_lexical).float()

    def loss(network: Callable[[Any], Any], batch: Any) -> Any:
        logits = network(rows[batch])
        return torch.nn.functional.binary_cross_entropy_with_logits(logits, answers[batch])

    return fitting.train(start, loss, len(rows), epochs, rate, decay=decay, tether=tether)
