"""Compares newly fitted weights with the shipped ones, on examples that were held out."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from girsa_analyzers.networks.dense import Layers, scores
from girsa_analyzers.restore.evaluation.figures import percentage
from girsa_analyzers.restore.features.phrases import PHRASE_FEATURES
from girsa_analyzers.restore.features.words import WORD_FEATURES
from girsa_analyzers.restore.model import RestoreModel, softmax
from girsa_analyzers.restore.training.examples import RankingExample, RankingExamples

COMPARISON_COLUMNS = ["held out", "cases", "weights", "top 1", "top 10", "log loss"]
_LEAST_PROBABILITY = 1e-12


class NetworkFigures(NamedTuple):
    top_1: float
    """The percentage of examples whose first candidate is right, in any spelling."""
    top_10: float
    log_loss: float
    """The mean of minus the log of the right reading's probability. Lower is better."""


class RefitComparison(NamedTuple):
    """The figures of one network on one set of examples."""

    name: str
    cases: int
    shipped: NetworkFigures
    fitted: NetworkFigures

    @property
    def is_worse(self) -> bool:
        fewer_right = self.fitted.top_1 < self.shipped.top_1
        return fewer_right or not self.fitted.log_loss <= self.shipped.log_loss

    def rows(self) -> list[list[Any]]:
        """Two rows under `COMPARISON_COLUMNS`."""
        return [
            [self.name, self.cases, "shipped", *self.shipped],
            [self.name, self.cases, "fitted", *self.fitted],
        ]


def compare(
    name: str, examples: Sequence[RankingExample], shipped: Layers, fitted: Layers
) -> RefitComparison:
    return RefitComparison(
        name, len(examples), _figures(shipped, examples), _figures(fitted, examples)
    )


def _figures(layers: Layers, examples: Sequence[RankingExample]) -> NetworkFigures:
    right_first = []
    right_in_ten = []
    losses = []
    for example in examples:
        chances = softmax(scores(layers, example.features.astype(np.float32)))
        is_right = example.is_right[np.argsort(-chances[:-1], kind="stable")]
        right_first.append(bool(is_right[:1].any()))
        right_in_ten.append(bool(is_right[:10].any()))
        losses.append(-np.log(chances[example.is_right].sum() + _LEAST_PROBABILITY))
    log_loss = round(float(np.mean(losses)), 3)
    return NetworkFigures(percentage(right_first), percentage(right_in_ten), log_loss)


def tell_of_new_features(
    shipped: RestoreModel, examples: RankingExamples, tell: Callable[[str], None]
) -> None:
    """Names the features that the shipped weights lack, and any of them that was never set."""
    for features, layers, of_network in (
        (WORD_FEATURES, shipped.words, examples.words),
        (PHRASE_FEATURES, shipped.phrases, examples.phrases),
    ):
        first_weight, _ = layers[0]
        for column, name in enumerate(features.names):
            if first_weight[column].any():
                continue
            if any(example.features[:, column].any() for example in of_network):
                tell(f"The feature {name} is new. The shipped weights are measured without it.")
            else:
                tell(f"The new feature {name} is 0 in every example. Is it computed?")
