"""Fits the weights of a style model, and calibrates its scores into probabilities.

In both, every class counts the same however much text it has. scikit-learn is slow to load, so it
is imported only where it is used.
"""

import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
lazy from sklearn.exceptions import ConvergenceWarning
lazy from sklearn.linear_model import LogisticRegression

from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.style.features import ModelKind
from girsa_analyzers.style.holding_out import RUN_BLOCKS
from girsa_analyzers.style.levelled_texts import COLUMNS, Numbers
from girsa_analyzers.style.softmax import SparseRows, fit_softmax

_LEARNING_RATE = 0.03
_DROPOUT = 0.65
_EPOCHS = 12
_FEWEST_STEPS = 500

_SCALE_BOUNDS = (0.05, 10)


class ScoreCalibration(NamedTuple):
    """Turns a model's raw scores into logits: `scores @ matrix + bias`."""

    matrix: Floats
    bias: NDArray[np.float64]


def fit_weights(
    kind: ModelKind, rows: sparse.csr_array, labels: Numbers, class_count: int
) -> Floats:
    """A weight for each column and class."""
    if kind == "girsa":
        return _fit_with_dropout(rows, labels, class_count)
    return _fit_as_in_the_paper(rows, labels, class_count)


def _fit_with_dropout(rows: sparse.csr_array, labels: Numbers, class_count: int) -> Floats:
    shares_of_class = 1 / np.bincount(labels)[labels]
    steps = max(_EPOCHS * len(labels), _FEWEST_STEPS)
    random = np.random.default_rng(0)
    order = random.choice(len(labels), steps, p=shares_of_class / shares_of_class.sum())
    arrays = SparseRows(
        values=rows.data,
        columns=rows.indices.astype(np.int32),
        starts=rows.indptr.astype(np.int32),
        width=COLUMNS,
    )
    weights = fit_softmax(arrays, labels, class_count, order, _LEARNING_RATE, _DROPOUT)
    # They were learned on this share of a text's features, and will be used on all of them.
    return weights * np.float32(1 - _DROPOUT)


def _fit_as_in_the_paper(rows: sparse.csr_array, labels: Numbers, class_count: int) -> Floats:
    # Features of a single block are most of the columns, and say nothing of other texts.
    blocks_with_feature = np.bincount(rows.indices, minlength=COLUMNS)
    used = np.flatnonzero(blocks_with_feature >= 2)
    regression = LogisticRegression(fit_intercept=False, class_weight="balanced")
    # It is meant to stop after its 100 steps, converged or not.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        regression.fit(rows[:, used], labels)
    weights = np.zeros((COLUMNS, class_count), np.float32)
    weights[used] = _for_every_class(regression.coef_, class_count).T
    return weights


def _for_every_class(fitted: NDArray[Any], class_count: int) -> NDArray[Any]:
    """Of two classes scikit-learn fits only the second. This gives the first a row of zeros."""
    if len(fitted) == class_count:
        return fitted
    return np.concatenate([np.zeros_like(fitted), fitted])


def calibrate(kind: ModelKind, scores: Floats, labels: Numbers) -> ScoreCalibration:
    """From the scores of held-out blocks. The paper's models are only scaled, to stay its own."""
    smallest_class = np.bincount(labels).min()
    if kind == "girsa" and smallest_class >= RUN_BLOCKS:
        return _calibrate_by_regression(scores, labels)
    return _calibrate_by_scaling(scores, labels)


def _calibrate_by_regression(scores: Floats, labels: Numbers) -> ScoreCalibration:
    """This also undoes the pull of the classes that have most text."""
    _, class_count = scores.shape
    regression = LogisticRegression(class_weight="balanced", max_iter=1000).fit(scores, labels)
    return ScoreCalibration(
        matrix=_for_every_class(regression.coef_, class_count).T.astype(np.float32, order="C"),
        bias=_for_every_class(regression.intercept_, class_count),
    )


def _calibrate_by_scaling(scores: Floats, labels: Numbers) -> ScoreCalibration:
    """This changes how sure the model is, and never which class it prefers."""
    block_count, class_count = scores.shape
    identity = np.eye(class_count, dtype=np.float32)
    class_sizes = np.bincount(labels)[labels]
    # One imagined mistake keeps a small corpus from making the model certain.
    targets = (identity[labels] * block_count + 1 / class_count) / (block_count + 1)

    def loss(scale: float) -> float:
        likelihoods = (log_softmax(scale * scores, axis=1) * targets).sum(axis=1)
        return -float((likelihoods / class_sizes).sum())

    scale = minimize_scalar(loss, bounds=_SCALE_BOUNDS, method="bounded").x
    return ScoreCalibration(matrix=identity * np.float32(scale), bias=np.zeros(class_count))
