"""The classifier beside the paper's forest, on distinct pairs of held-out chapters."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import precision_recall_fscore_support

from girsa import Context, GirsaError, Report
from girsa_analyzers.held_out import is_held_out
from girsa_analyzers.morphology.annotated import annotated_words, records
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.variants.classifier import (
    LEXICAL,
    MORPHOLOGICAL,
    Classifier,
    Labelled,
    VariantModel,
    key_of,
)
from girsa_analyzers.variants.labels import read_labels, reviewed
from girsa_analyzers.variants.paper import PaperForest


def distinct(rows: Sequence[Labelled]) -> list[Labelled]:
    """One row for each two differing words. Where their labels disagree, the last stands."""
    return list(
        {
            key_of(*row[:2]): row
            for row in rows
            if row.category in (MORPHOLOGICAL, LEXICAL) and all(row[:2])
        }.values()
    )


def evaluate(
    context: Context, gold: Path | None, trained: VariantModel | None, words: Sequence[str]
) -> list[Report]:
    labelled = read_labels(gold) if gold else reviewed(context)
    training, test = (
        distinct([row for ref, row in labelled if is_held_out(ref) == held])
        for held in (False, True)
    )
    if len({row.category for row in test}) < 2:
        raise GirsaError(
            "the held-out chapters need both morphological and lexical pairs: give a table with --gold, or review more"
        )
    lexicon, none = (
        Lexicon(records(w for w in annotated_words(context) if not is_held_out(w.chapter))),
        Lexicon([]),
    )
    pairs = [row[:2] for row in test]

    def by_classifier(model: VariantModel, lexicon: Lexicon) -> list[bool]:
        return [
            verdict.category == LEXICAL for verdict in Classifier(model, lexicon).classify(pairs)
        ]

    answers = {"built-in": by_classifier(VariantModel(), lexicon)} if lexicon else {}
    answers["built-in, without annotated witnesses"] = by_classifier(VariantModel(), none)
    if trained:
        answers["trained"] = by_classifier(trained, lexicon)
    for name, tagger in (
        ("paper's recipe", lexicon),
        ("paper's recipe, without part of speech", none),
    ):
        if tagger or tagger is none:
            answers[name] = (
                PaperForest(training, words, tagger).lexical_chances(pairs) > 0.5
            ).tolist()
    truth = np.array([row.category == LEXICAL for row in test])
    known = {key_of(*row[:2]) for row in (*training, *(trained.labelled if trained else ()))}
    new = np.array([key_of(*pair) not in known for pair in pairs])

    def figures(found: list[bool], chosen: slice | np.ndarray = slice(None)) -> list[float]:
        scores = precision_recall_fscore_support(
            truth[chosen], np.array(found)[chosen], average="binary", zero_division=0
        )
        return [round(float(score), 3) for score in scores[:3]]

    # A trained model remembers its pairs, so it is judged on new ones alone.
    rows = [
        (
            name,
            *([None] * 3 if name == "trained" else figures(found)),
            figures(found, new)[2] if truth[new].any() else None,
        )
        for name, found in answers.items()
    ]
    title = (
        f"Finding the {truth.sum():,} lexical pairs among {len(test):,} distinct pairs of held-out chapters; "
        f"{new.sum():,} pairs occur in no training data"
    )
    return [Report(title, ["model", "precision", "recall", "F1", "F1 on new pairs"], rows)]
