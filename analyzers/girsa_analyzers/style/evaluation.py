"""The style models on held-out blocks, runs and works."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

import numpy as np

from girsa import Context, Report, Selection
from girsa_analyzers.morphology.annotated import annotated_words, records
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.style.editions import is_among, one_edition
from girsa_analyzers.style.features import Stream
from girsa_analyzers.style.model import Kind, StyleModel, run_of
from girsa_analyzers.style.preparation import Block, check_enough, labelled_blocks


def is_tested(block: Block) -> bool:
    return run_of(block) % 5 == 1


class _Outcome:
    def __init__(self, model: StyleModel, blocks: Sequence[Block], lexicon: Lexicon | None) -> None:
        blocks = [block for block in blocks if block.style_class in model.classes]
        chances = model.probabilities(Stream.of([block.words for block in blocks]), lexicon)
        truth = np.array([model.classes.index(block.style_class) for block in blocks], int)
        self.confusion = np.zeros((len(model.classes),) * 2)
        np.add.at(self.confusion, (truth, chances.argmax(1)), 1)
        sizes = self.confusion.sum(1)
        self.plain = round(float(self.confusion.trace() / max(len(blocks), 1)), 3)
        self.balanced = round(
            float((self.confusion.diagonal()[sizes > 0] / sizes[sizes > 0]).mean()), 3
        )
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
        "runs of 2,000 words": [*map(is_tested, blocks)],
    }
    rows, reports = [], []
    for name, held in splits.items():
        training, test = (
            [b for b, out in zip(blocks, held, strict=True) if out == side]
            for side in (False, True)
        )
        if not test or {block.style_class for block in training} != {
            block.style_class for block in blocks
        }:
            continue
        models = {kind: StyleModel.train(training, kind, lexicon) for kind in kinds}
        outcomes = [_Outcome(model, test, lexicon) for model in models.values()]
        rows.append(
            (name, len(test), *(outcome.balanced for outcome in outcomes), outcomes[0].calibration)
        )
        classes, counts = models["girsa"].classes, outcomes[0].confusion
        shares = (counts / np.maximum(counts.sum(1, keepdims=True), 1)).round(2).tolist()
        matrix = [(label, *row) for label, row in zip(classes, shares, strict=True)]
        reports = [
            Report(
                f"Confusion of the default model: {name}",
                ["true class", *classes],
                matrix,
                "matrix",
            )
        ]
    columns = ["held out", "blocks", *kinds, "calibration error"]
    reports.insert(0, Report("Balanced accuracy on single blocks of 50 words", columns, rows))
    if rows and (unseen := [block for block in unseen if block.style_class in classes]):
        reports.append(
            _on_unseen(context, unseen, is_among(unseen, blocks).tolist(), models, lexicon)
        )
    return reports


def _on_unseen(
    context: Context,
    blocks: Sequence[Block],
    repeated: Sequence[bool],
    models: dict[Kind, StyleModel],
    lexicon: Lexicon | None,
) -> Report:
    collections = {
        (row["work"], row["witness"]): row["collections"][0]
        for row in context.sql("TABLE witnesses")
    }
    groups: dict[tuple[str, str, str], list[Block]] = defaultdict(list)
    for block, known in zip(blocks, repeated, strict=True):
        for name in ("(all)", block.style_class):
            for part in ("all", "not in training")[: 2 - known]:
                groups[collections[block.work, block.witness], name, part].append(block)
    table = [
        (*key, len(own), *(_Outcome(model, own, lexicon).plain for model in models.values()))
        for key, own in sorted(groups.items())
    ]
    return Report(
        "Accuracy on unseen works, by the last models",
        ["collection", "class", "text", "blocks", *models],
        table,
    )
