"""Measures the style models on held-out blocks, on held-out runs, and on unseen works."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray

from girsa import Context, Report, Selection
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.style.editions import is_among, one_edition
from girsa_analyzers.style.features import ModelKind, lexicon_for
from girsa_analyzers.style.holding_out import chosen_blocks, for_testing, labels_of
from girsa_analyzers.style.levelled_texts import LevelledTexts
from girsa_analyzers.style.model import StyleModel
from girsa_analyzers.style.preparation import Block, check_enough, classes_of, labelled_blocks

_CONFIDENCE_BINS = 10


class _ModelAnswers:
    """What one model says of some blocks, beside the truth."""

    def __init__(self, model: StyleModel, blocks: Sequence[Block], lexicon: Lexicon | None) -> None:
        probabilities = model.probabilities(LevelledTexts.of_blocks(blocks), lexicon)
        answers = probabilities.argmax(axis=1)
        self._classes = model.classes
        self._labels = labels_of(blocks, model.classes)
        self._is_right = answers == self._labels
        self._confidence = probabilities.max(axis=1)
        # How many blocks of each true class were given each class.
        self._confusion = np.zeros((len(model.classes), len(model.classes)))
        np.add.at(self._confusion, (self._labels, answers), 1)
        self._class_sizes = self._confusion.sum(axis=1)

    def accuracy(self) -> float:
        return round(float(self._is_right.mean()), 3)

    def balanced_accuracy(self) -> float:
        """The mean of the accuracies on each class that has any blocks."""
        is_present = self._class_sizes > 0
        accuracies = self._confusion.diagonal()[is_present] / self._class_sizes[is_present]
        return round(float(accuracies.mean()), 3)

    def calibration_error(self) -> float:
        """How far confidence is from accuracy, among answers that are about as confident."""
        bins = (self._confidence * _CONFIDENCE_BINS).astype(int)
        weights = 1 / self._class_sizes[self._labels]
        overconfidence = np.bincount(bins, weights=weights * (self._confidence - self._is_right))
        return round(float(np.abs(overconfidence).sum() / weights.sum()), 3)

    def confusion_report(self, title: str) -> Report:
        shares = self._confusion / np.maximum(self._class_sizes, 1)[:, None]
        rounded = shares.round(2).tolist()
        rows = [(name, *row) for name, row in zip(self._classes, rounded, strict=True)]
        return Report(title, ["true class", *self._classes], rows, chart="matrix")


@dataclass
class _TrainedModels:
    """A model of each kind, all trained on the same blocks."""

    by_kind: dict[ModelKind, StyleModel]
    lexicon: Lexicon | None

    def answers(self, blocks: Sequence[Block]) -> dict[ModelKind, _ModelAnswers]:
        return {
            kind: _ModelAnswers(model, blocks, self.lexicon) for kind, model in self.by_kind.items()
        }


def evaluate(context: Context, selection: Selection) -> list[Report]:
    """Trains on the selected collections. Labelled works outside them are the unseen ones."""
    blocks = one_edition(labelled_blocks(context, selection.collections))
    check_enough(blocks)
    lexicon = lexicon_for("morphology", context)
    kinds: list[ModelKind] = ["girsa", "paper"]
    if lexicon:
        kinds.append("morphology")

    # The reports after the first are about the models of the last split.
    rows = []
    further_reports = []
    models = None
    for name, is_tested in _splits(blocks).items():
        training = chosen_blocks(blocks, ~is_tested)
        test = chosen_blocks(blocks, is_tested)
        if not test or classes_of(training) != classes_of(blocks):
            continue
        by_kind = {kind: StyleModel.train(training, kind, lexicon) for kind in kinds}
        models = _TrainedModels(by_kind, lexicon)
        answers = models.answers(test)
        accuracies = [answers[kind].balanced_accuracy() for kind in kinds]
        default = answers["girsa"]
        rows.append((name, len(test), *accuracies, default.calibration_error()))
        further_reports = [default.confusion_report(f"Confusion of the default model: {name}")]

    unseen = _unseen_blocks(context, blocks)
    if models and unseen:
        further_reports.append(_unseen_report(context, unseen, blocks, models))
    columns = ["held out", "blocks", *kinds, "calibration error"]
    accuracy = Report("Balanced accuracy on single blocks of 50 words", columns, rows)
    return [accuracy, *further_reports]


def _splits(blocks: Sequence[Block]) -> dict[str, NDArray[np.bool_]]:
    """Two ways to choose test blocks. The first flatters a model, which has seen the neighbours."""
    random = Random(0)
    return {
        "random fifth": np.array([random.random() < 0.2 for _ in blocks], np.bool_),
        "runs of 2,000 words": for_testing(blocks),
    }


def _unseen_blocks(context: Context, selected: Sequence[Block]) -> list[Block]:
    """The labelled blocks of other works than the selected ones, and of the same classes."""
    works = {block.work for block in selected}
    classes = classes_of(selected)
    return [
        block
        for block in labelled_blocks(context)
        if block.work not in works and block.style_class in classes
    ]


def _unseen_report(
    context: Context, unseen: Sequence[Block], selected: Sequence[Block], models: _TrainedModels
) -> Report:
    """By collection and class, with and without the blocks that the selected works have too."""
    first_collections = {
        (row["work"], row["witness"]): row["collections"][0]
        for row in context.sql("SELECT work, witness, collections FROM witnesses")
    }
    groups: dict[tuple[str, str, str], list[Block]] = defaultdict(list)
    for block, is_repeated in zip(unseen, is_among(unseen, selected), strict=True):
        collection = first_collections[block.work, block.witness]
        for style_class in ("(all)", block.style_class):
            groups[collection, style_class, "all"].append(block)
            if not is_repeated:
                groups[collection, style_class, "not in training"].append(block)

    rows = []
    for group, blocks in sorted(groups.items()):
        accuracies = [answers.accuracy() for answers in models.answers(blocks).values()]
        rows.append((*group, len(blocks), *accuracies))
    columns = ["collection", "class", "text", "blocks", *models.by_kind]
    return Report("Accuracy on unseen works, by the last models", columns, rows)
