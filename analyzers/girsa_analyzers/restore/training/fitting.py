"""Fits a ranking network, so that the right candidates of each example become likely."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from girsa_analyzers.networks.dense import Floats, Layers
from girsa_analyzers.networks.fitting import Scorer, Tensor, fresh, train
from girsa_analyzers.restore.training.examples import RankingExample

_WORTH_OF_THE_WORD = 0.6
_WORTH_OF_ITS_SPELLING = 0.4
_LARGEST_SCORE = 40
"""Beyond this, a score's exponential could overflow a sum."""
_EXAMPLES_PER_SAMPLE = 20
"""The features' means and spreads are taken from one example in so many."""

_FRESH_RATE = 0.01
_FRESH_DECAY = 0.05
_FRESH_LEAST_SPREAD = 1e-3

_FURTHER_EPOCHS = 6
_FURTHER_RATE = 0.002
_FURTHER_TETHER = 30
"""Divided by the number of examples, so that a few of them cannot move the weights far."""
_FURTHER_LEAST_SPREAD = 0.5
"""Some features, such as the size of the corpus, hardly vary in one user's examples. Scaling
them up would give them wild weights, which would show when the corpus grew."""


class _Scaling(NamedTuple):
    """Networks learn best from features that are centred on 0 and vary by about 1.

    They are stored with the scaling folded into their first layer, and so read plain features.
    """

    mean: Floats
    spread: Floats

    def folded_into(self, layers: Layers) -> Layers:
        (weight, bias), *later_layers = layers
        plain_weight = weight / self.spread[:, None]
        return [(plain_weight, bias - self.mean @ plain_weight), *later_layers]

    def taken_out_of(self, layers: Layers) -> Layers:
        (weight, bias), *later_layers = layers
        return [(weight * self.spread[:, None], bias + self.mean @ weight), *later_layers]


def fit_afresh(
    examples: Sequence[RankingExample], hidden_sizes: Sequence[int], epochs: int
) -> Layers:
    """Starts from random weights, which takes tens of thousands of examples."""
    scaling = _scaling_of(examples, _FRESH_LEAST_SPREAD)
    start = fresh([len(scaling.mean), *hidden_sizes, 1])
    loss = _RankingLoss(examples, scaling)
    layers = train(start, loss, len(examples), epochs, rate=_FRESH_RATE, decay=_FRESH_DECAY)
    return scaling.folded_into(layers)


def fit_further(start: Layers, examples: Sequence[RankingExample]) -> Layers:
    """Adapts a network that has been fitted before."""
    scaling = _scaling_of(examples, _FURTHER_LEAST_SPREAD)
    layers = train(
        scaling.taken_out_of(start),
        _RankingLoss(examples, scaling),
        len(examples),
        epochs=_FURTHER_EPOCHS,
        rate=_FURTHER_RATE,
        tether=_FURTHER_TETHER / len(examples),
    )
    return scaling.folded_into(layers)


def _scaling_of(examples: Sequence[RankingExample], least_spread: float) -> _Scaling:
    sampled = [example.features for example in examples[::_EXAMPLES_PER_SAMPLE]]
    rows = np.concatenate(sampled).astype(np.float32)
    return _Scaling(mean=rows.mean(axis=0), spread=rows.std(axis=0) + least_spread)


class _RankingLoss:
    """The negative log probability of the right word, and of its right spelling.

    Examples differ in their number of rows, so all the rows are kept in one tensor.
    """

    def __init__(self, examples: Sequence[RankingExample], scaling: _Scaling) -> None:
        self._sizes = torch.tensor([len(example.features) for example in examples])
        self._starts = self._sizes.cumsum(0) - self._sizes
        scaled = np.empty((int(self._sizes.sum()), len(scaling.mean)), np.float16)
        for start, example in zip(self._starts.tolist(), examples, strict=True):
            end = start + len(example.features)
            scaled[start:end] = (example.features - scaling.mean) / scaling.spread
        self._features = torch.from_numpy(scaled)
        self._is_right = torch.from_numpy(np.concatenate([e.is_right for e in examples]))
        self._is_exact = torch.from_numpy(np.concatenate([e.is_exact for e in examples]))

    def __call__(self, network: Scorer, batch: Tensor) -> Tensor:
        sizes = self._sizes[batch]
        example_of_row = torch.repeat_interleave(sizes)
        starts_in_batch = sizes.cumsum(0) - sizes
        row_in_example = torch.arange(len(example_of_row)) - starts_in_batch[example_of_row]
        rows = self._starts[batch][example_of_row] + row_in_example
        scores = network(self._features[rows].float())
        odds = scores.clamp(-_LARGEST_SCORE, _LARGEST_SCORE).exp()

        def sum_by_example(values: Tensor) -> Tensor:
            return torch.zeros(len(batch)).index_add(0, example_of_row, values)

        total = sum_by_example(odds)
        right = sum_by_example(odds * self._is_right[rows]) / total
        exact = sum_by_example(odds * self._is_exact[rows]) / total
        return -(_WORTH_OF_THE_WORD * right.log() + _WORTH_OF_ITS_SPELLING * exact.log()).mean()
