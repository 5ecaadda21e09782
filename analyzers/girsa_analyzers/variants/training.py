"""Adjusts the shipped classifier to a scholar's labels, and fine-tunes a head to join it."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa import Context, Girsa, GirsaError
from girsa.analysis import models
from girsa_analyzers.encoder.heads import logits_of, mixed
from girsa_analyzers.morphology.annotated import annotated_words, outside_held_out_chapters, records
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.networks.dense import Layers
from girsa_analyzers.variants.fitting import PairExamples, fit_pairs
from girsa_analyzers.variants.labels import PairAtRef, read_tables, reviewed, split_by_chapter
from girsa_analyzers.variants.model import (
    CLASSES,
    MODEL_KIND,
    VariantModel,
    head_logits,
    head_texts,
    shipped_layers,
)
from girsa_analyzers.variants.other_scripts import are_hebrew
from girsa_analyzers.variants.pairs import LEXICAL, LabelledPair, distinct, has_both_categories
lazy from girsa_analyzers.encoder.fine_tuning import BATCH, Head, mixing
lazy from girsa_analyzers.encoder.loading import TEXT_LABELS
lazy from girsa_analyzers.variants.scoring import lexical_scores

_NETWORK_EPOCHS = 60
_NETWORK_RATE = 0.003
_TETHER = 10
"""Divided by the number of pairs, so that a few pairs move the shipped weights only a little."""

_HEAD_EPOCHS = 4
_MOST_HEAD_STEPS = 1200
_ONE_FOR_MIXING_IN = 8


class _HeadPairs(NamedTuple):
    training: list[LabelledPair]
    mixing: list[LabelledPair]
    """Decide how much the head counts against the network. Neither learns from them."""
    test: list[LabelledPair]


class _TrainedHead(NamedTuple):
    head: Head
    files: dict[str, bytes]
    """Those of the network that it joins, and of their mixture."""
    scores: dict[str, float]


def train_variants(
    girsa: Girsa,
    tables: Sequence[Path],
    name: str = "variants",
    encoder: str | None = None,
    steps: int | None = None,
    tell: Callable[[str], None] = print,
) -> models.Model:
    """Reviews overrule the tables. With an encoder, a head is fine-tuned too."""
    models.check_name(name)
    context = Context(girsa.database, tell)
    labels = read_tables(tables) + reviewed(context)
    pairs = distinct(label.pair for label in labels)
    if not pairs:
        raise GirsaError(
            "there is no morphological or lexical pair to learn from: give a table, or review some"
        )
    details = training_details(pairs, tables)
    with girsa.database.connect() as connection:
        if encoder is None:
            lexicon = Lexicon(records(annotated_words(context)))
            files = VariantModel(_adjusted_layers(pairs, lexicon), pairs).to_files()
            models.save_model(connection, MODEL_KIND, name, files, details=details, use=True)
        else:
            head, files, scores = _train_head(context, labels, encoder, steps)
            head.store(connection, MODEL_KIND, name, details | {"scores": scores}, files)
        return models.named_model(connection, name, MODEL_KIND)


def training_details(pairs: Sequence[LabelledPair], tables: Sequence[Path]) -> dict[str, Any]:
    """What the view `models` shows of a model's data."""
    return {
        "pairs": Counter(pair.category for pair in pairs),
        "tables": [table.name for table in tables],
    }


def _adjusted_layers(pairs: Sequence[LabelledPair], lexicon: Lexicon) -> Layers:
    # Pairs in other scripts keep their labels, but must not sway what is said of Hebrew ones.
    pairs = [pair for pair in pairs if are_hebrew(*pair.readings)]
    # A list of synonyms alone says nothing of where the boundary lies, and would only push it.
    if not has_both_categories(pairs):
        return shipped_layers()
    return fit_pairs(
        shipped_layers(),
        PairExamples.of(pairs, lexicon),
        epochs=_NETWORK_EPOCHS,
        rate=_NETWORK_RATE,
        tether=_TETHER / len(pairs),
    )


def _train_head(
    context: Context, labels: Sequence[PairAtRef], encoder: str, steps: int | None
) -> _TrainedHead:
    pairs = _divide_for_head([label for label in labels if are_hebrew(*label.pair.readings)])
    head = Head(encoder, context, TEXT_LABELS, CLASSES)
    lexicon = Lexicon(records(outside_held_out_chapters(annotated_words(context))))
    model = VariantModel(
        _adjusted_layers(pairs.training, lexicon), distinct(label.pair for label in labels)
    )
    _fine_tune(head, pairs.training, steps)

    mixing_readings = [pair.readings for pair in pairs.mixing]
    weights, mixing_files = mixing(
        logits_of(model.network_chances(mixing_readings, lexicon)),
        head_logits(head.encoder, mixing_readings),
        np.array([CLASSES.index(pair.category) for pair in pairs.mixing]),
    )

    test_readings = [pair.readings for pair in pairs.test]
    by_network = model.network_chances(test_readings, lexicon)
    by_head = head_logits(head.encoder, test_readings)
    outputs: dict[str, NDArray[Any]] = {
        "non-neural": by_network,
        "head": by_head,
        "together": mixed(weights, by_network, by_head),
    }
    is_lexical = [pair.is_lexical for pair in pairs.test]
    scores = {}
    for name, output in outputs.items():
        answers = output.argmax(axis=1) == CLASSES.index(LEXICAL)
        scores[f"lexical F1, {name}"] = lexical_scores(is_lexical, answers).f1
    return _TrainedHead(head, model.to_files() | mixing_files, scores)


def _divide_for_head(labels: Sequence[PairAtRef]) -> _HeadPairs:
    split = split_by_chapter(labels)
    pairs = _HeadPairs(training=[], mixing=[], test=split.unseen)
    for number, pair in enumerate(split.training):
        part = pairs.mixing if number % _ONE_FOR_MIXING_IN == 0 else pairs.training
        part.append(pair)
    if not all(has_both_categories(part) for part in pairs):
        raise GirsaError(
            "a head needs enough morphological and lexical pairs to hold some of each out; "
            "give more"
        )
    return pairs


def _fine_tune(head: Head, pairs: Sequence[LabelledPair], steps: int | None) -> None:
    examples = []
    for pair in pairs:
        for text in head_texts(head.encoder, pair.readings):
            examples.append((head.of_text(text), [CLASSES.index(pair.category)]))
    steps_for_epochs = _HEAD_EPOCHS * len(examples) // BATCH + 1
    head.learn(examples, steps or min(steps_for_epochs, _MOST_HEAD_STEPS))
