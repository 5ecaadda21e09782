"""The style models on held-out blocks, runs and works."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray

from girsa import Context, Report, Selection
from girsa_analyzers.morphology.annotated import annotated_words, records
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.style.features import Stream
from girsa_analyzers.style.model import Kind, StyleModel, run_of
from girsa_analyzers.style.preparation import Block, check_enough, labelled_blocks


def one_edition(blocks: Sequence[Block]) -> list[Block]:
    """Leaves out a witness whose text a longer one has, or the test text would be in the training text."""
    witnesses: dict[tuple[str, str], list[Block]] = defaultdict(list)
    for block in blocks:
        witnesses[block.work, block.witness].append(block)
    seen: dict[str, NDArray[np.int64]] = {}
    kept = []
    for (work, _), own in sorted(witnesses.items(), key=lambda entry: -len(entry[1])):
        phrases = np.unique(Stream.of([block.words for block in own]).ngrams(6, width=1 << 31)[1])
        if np.isin(phrases, seen.get(work, phrases[:0])).mean() < 0.25:
            seen[work] = np.union1d(seen.get(work, phrases[:0]), phrases)
            kept += own
    return kept


class _Outcome:
    def __init__(self, model: StyleModel, blocks: Sequence[Block], lexicon: Lexicon | None) -> None:
        blocks = [block for block in blocks if block.style_class in model.classes]
        chances = model.probabilities(Stream.of([block.words for block in blocks]), lexicon)
        truth = np.array([model.classes.index(block.style_class) for block in blocks], int)
        self.confusion = np.zeros((len(model.classes),) * 2)
        np.add.at(self.confusion, (truth, chances.argmax(1)), 1)
        sizes = self.confusion.sum(1)
        self.plain = round(float(self.confusion.trace() / max(len(blocks), 1)), 3)
        self.balanced = round(float((self.confusion.diagonal()[sizes > 0] / sizes[sizes > 0]).mean()), 3)
        sure, weights = chances.max(1), 1 / sizes[truth]
        gaps = np.bincount((sure * 10).astype(int), weights * (sure - (chances.argmax(1) == truth)))
        self.calibration = round(float(np.abs(gaps).sum() / weights.sum()), 3)


def evaluate(context: Context, selection: Selection) -> list[Report]:
    """Trains on the selected collections. Labelled works outside them are the unseen ones."""
    blocks = one_edition(labelled_blocks(context, selection.collections))
    check_enough(blocks)
    lexicon = Lexicon(records(annotated_words(context)))
    kinds: list[Kind] = ["girsa", "paper"]
    if lexicon:
        kinds.append("morphology")
    random, works = Random(0), {block.work for block in blocks}
    unseen = [block for block in labelled_blocks(context) if block.work not in works]
    splits = {
        "random fifth": [random.random() < 0.2 for _ in blocks],
        "runs of 2,000 words": [run_of(b) % 5 == 1 for b in blocks],
    }
    rows, reports = [], []
    for name, held in splits.items():
        training, test = ([b for b, out in zip(blocks, held, strict=True) if out == side] for side in (False, True))
        if not test or {block.style_class for block in training} != {block.style_class for block in blocks}:
            continue
        models = {kind: StyleModel.train(training, kind, lexicon) for kind in kinds}
        outcomes = [_Outcome(model, test, lexicon) for model in models.values()]
        rows.append((name, len(test), *(outcome.balanced for outcome in outcomes), outcomes[0].calibration))
        classes, counts = models["girsa"].classes, outcomes[0].confusion
        shares = (counts / np.maximum(counts.sum(1, keepdims=True), 1)).round(2).tolist()
        matrix = [(label, *row) for label, row in zip(classes, shares, strict=True)]
        reports = [Report(f"Confusion of the default model: {name}", ["true class", *classes], matrix, "matrix")]
    columns = ["held out", "blocks", *kinds, "calibration error"]
    reports.insert(0, Report("Balanced accuracy on single blocks of 50 words", columns, rows))
    if unseen and rows:
        groups: dict[tuple[str, str], list[Block]] = defaultdict(list)
        for block in unseen:
            groups[block.work, block.witness].append(block)
        table = [
            (*key, own[0].style_class, len(own), *(_Outcome(model, own, lexicon).plain for model in models.values()))
            for key, own in groups.items()
            if own[0].style_class in classes
        ]
        reports.append(
            Report(
                "Accuracy on unseen works, by the last models", ["work", "witness", "class", "blocks", *kinds], table
            )
        )
    return reports
