"""Fits the network from scratch, which is also how the shipped weights are made.

The network must serve a database that has many annotated words, few or none. So it is shown each
pair several times, as lexicons of different quality see it. Synthetic pairs add the kinds of
difference that the labelled ones lack. Held-out chapters are used for the figures alone.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from girsa import Context, Girsa, GirsaError
from girsa.analysis import models
from girsa_analyzers.held_out import TRAINING_FOLDS, fold_of
from girsa_analyzers.morphology.annotated import (
    AnnotatedWord,
    annotated_words,
    outside_held_out_chapters,
    records,
)
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.networks import dense
from girsa_analyzers.networks.dense import Layers
from girsa_analyzers.networks.fitting import fresh
from girsa_analyzers.networks.weights import dump_weights, load_weights_leniently
from girsa_analyzers.variants.features import FEATURES
from girsa_analyzers.variants.fitting import PairExamples, fit_pairs
from girsa_analyzers.variants.labels import PairAtRef, read_tables, reviewed, split_by_chapter
from girsa_analyzers.variants.model import MODEL_KIND, SHIPPED_WEIGHTS, VariantModel
from girsa_analyzers.variants.pairs import (
    LEXICAL,
    MORPHOLOGICAL,
    LabelledPair,
    distinct,
    has_both_categories,
)
from girsa_analyzers.variants.scoring import classified_as_lexical, lexical_scores
from girsa_analyzers.variants.synthetic import Synthesis, sample_of_words
from girsa_analyzers.variants.training import training_details

_HIDDEN_UNITS = 32
_EPOCHS = 25
_RATE = 0.01
_WEIGHT_DECAY = 0.15

# These are for each fold.
_WORDS_OF_A_POOR_LEXICON = 3000
_WORDS_FOR_SYNTHESIS = 5000
_SYNTHETIC_MORPHOLOGICAL_PAIRS = 1600
_SYNTHETIC_LEXICAL_PAIRS = 40
_PAIRS_OF_UNRELATED_WORDS = 150

_ABOUT_SHIPPED = (
    "Fitted by girsa train variants --refit --shipped on the data credited in docs/benchmarks.md. "
    "Holds none of its text."
)


class _PairFold(NamedTuple):
    """The examples that one fold of chapters gives."""

    training: PairExamples
    validation: PairExamples
    """Its labelled pairs alone, as a lexicon of the other folds sees them."""


class _VariantsRefit(NamedTuple):
    layers: Layers
    scores: dict[str, float]


def refit_variants(
    girsa: Girsa,
    tables: Sequence[Path],
    name: str = "variants-refit",
    tell: Callable[[str], None] = print,
) -> models.Model:
    """Stores a network that is fitted on the tables and the reviews, and makes it the default."""
    models.check_name(name)
    context = Context(girsa.database, tell)
    labels = read_tables(tables) + reviewed(context)
    layers, scores = _refit(context, labels)
    pairs = distinct(label.pair for label in labels)
    files = VariantModel(layers, pairs).to_files()
    details = training_details(pairs, tables) | {"scores": scores}
    with girsa.database.connect() as connection:
        models.save_model(connection, MODEL_KIND, name, files, details=details, use=True)
        return models.named_model(connection, name, MODEL_KIND)


def refit_shipped_weights(
    girsa: Girsa, tables: Sequence[Path], tell: Callable[[str], None] = print
) -> dict[str, float]:
    """Replaces the weights in the package, and returns their scores. Reviews are left out."""
    context = Context(girsa.database, tell)
    if not annotated_words(context):
        raise GirsaError(
            "the shipped weights must learn to use lemmas; import the Leningrad Codex first"
        )
    layers, scores = _refit(context, read_tables(tables))
    Path(str(SHIPPED_WEIGHTS)).write_text(dump_weights(layers, FEATURES, _ABOUT_SHIPPED), "utf-8")
    return scores


def _refit(context: Context, labels: Sequence[PairAtRef]) -> _VariantsRefit:
    split = split_by_chapter(labels)
    test_pairs = split.unseen
    if not has_both_categories(split.training) or not has_both_categories(test_pairs):
        raise GirsaError(
            "a refit needs enough morphological and lexical pairs to hold some of each out; "
            "give more, or leave out --refit to adjust the shipped network"
        )
    # Sorted, so that the same words are drawn from them every time.
    annotated = sorted(outside_held_out_chapters(annotated_words(context)), key=repr)
    lexicon = Lexicon(records(annotated))
    if not lexicon:
        context.notice("No witness has lemmas, so the network will judge by letters alone.")

    context.notice(f"Fitting on {len(split.training):,} pairs, and on synthetic ones.")
    folds = _folds(context, labels, annotated, lexicon)
    layers = _fit(folds)

    # Read leniently, since a developer may just have changed the features.
    shipped = load_weights_leniently(SHIPPED_WEIGHTS.read_bytes(), FEATURES)
    scores = {
        "lexical F1, shipped": _f1(shipped, lexicon, test_pairs),
        "lexical F1, refitted": _f1(layers, lexicon, test_pairs),
        "lexical F1, cross-validated": _cross_validated_f1(folds),
    }
    return _VariantsRefit(layers, scores)


def _folds(
    context: Context,
    labels: Sequence[PairAtRef],
    annotated: Sequence[AnnotatedWord],
    whole_lexicon: Lexicon,
) -> list[_PairFold]:
    random = Random(0)
    folds = []
    for fold in TRAINING_FOLDS:
        pairs = distinct(pair for ref, pair in labels if fold_of(ref) == fold)
        of_other_folds = [word for word in annotated if fold_of(word.chapter) != fold]
        fair_lexicon = Lexicon(records(of_other_folds))
        further_lexicons = []
        if whole_lexicon:
            few_words = random.sample(
                of_other_folds, min(len(of_other_folds), _WORDS_OF_A_POOR_LEXICON)
            )
            further_lexicons = [Lexicon([]), whole_lexicon, Lexicon(records(few_words))]

        words = [word.word for word in of_other_folds] or sample_of_words(context)
        synthetic = _synthetic_pairs(words, fair_lexicon, random, seed=fold)

        validation = PairExamples.of(pairs, fair_lexicon)
        parts = [validation]
        parts += [PairExamples.of(pairs, lexicon) for lexicon in further_lexicons]
        for lexicon in (fair_lexicon, *further_lexicons):
            parts.append(PairExamples.of(synthetic, lexicon))
        folds.append(_PairFold(PairExamples.joined(parts), validation))
    return folds


def _synthetic_pairs(
    words: Sequence[str], lexicon: Lexicon, random: Random, seed: int
) -> list[LabelledPair]:
    if len(words) < 2:
        raise GirsaError("a refit makes synthetic pairs from the database's words; import a text")
    sample = random.sample(words, min(len(words), _WORDS_FOR_SYNTHESIS))
    synthesis = Synthesis(sample, lexicon, labelled=[], seed=seed)
    pairs = synthesis.pairs(MORPHOLOGICAL, _SYNTHETIC_MORPHOLOGICAL_PAIRS)
    pairs += synthesis.pairs(LEXICAL, _SYNTHETIC_LEXICAL_PAIRS)
    for _ in range(_PAIRS_OF_UNRELATED_WORDS):
        first, second = random.sample(sample, 2)
        pairs.append(LabelledPair(first, second, LEXICAL))
    return pairs


def _fit(folds: Sequence[_PairFold]) -> Layers:
    examples = PairExamples.joined(fold.training for fold in folds)
    start = fresh([len(FEATURES), _HIDDEN_UNITS, 1])
    layers = fit_pairs(start, examples, epochs=_EPOCHS, rate=_RATE, decay=_WEIGHT_DECAY)
    # A feature that was 0 in every example still has its random weights. They would spoil the
    # answers once it is not, as when a witness with lemmas is imported later.
    input_weights, _ = layers[0]
    input_weights[~examples.rows.any(axis=0)] = 0
    return layers


def _f1(layers: Layers, lexicon: Lexicon, pairs: Sequence[LabelledPair]) -> float:
    readings = [pair.readings for pair in pairs]
    answers = classified_as_lexical(VariantModel(layers), lexicon, readings)
    return lexical_scores([pair.is_lexical for pair in pairs], answers).f1


def _cross_validated_f1(folds: Sequence[_PairFold]) -> float:
    """The figure to choose features by, so that the held-out chapters remain a fair test."""
    is_lexical = []
    answers = []
    for fold in folds:
        layers = _fit([other for other in folds if other is not fold])
        is_lexical.append(fold.validation.is_lexical)
        answers.append(dense.scores(layers, fold.validation.rows) > 0)
    return lexical_scores(np.concatenate(is_lexical), np.concatenate(answers)).f1
