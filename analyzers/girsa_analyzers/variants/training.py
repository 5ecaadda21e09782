"""Retrains the variant classifier on a scholar's labels, starting from the built-in one."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from girsa import Context, Girsa, GirsaError
from girsa.analysis import models
from girsa_analyzers.encoder.heads import logits_of, mixed
from girsa_analyzers.held_out import is_held_out
from girsa_analyzers.morphology.annotated import annotated_words, records
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.networks import fitting as networks
from girsa_analyzers.networks.dense import Floats, Layers
from girsa_analyzers.variants.classifier import (
    LEXICAL,
    MORPHOLOGICAL,
    Labelled,
    VariantModel,
    as_text,
    head_logits,
    key_of,
)
from girsa_analyzers.variants.evaluation import distinct
from girsa_analyzers.variants.features import features
from girsa_analyzers.variants.labels import read_labels, reviewed

_EPOCHS, _MOST_STEPS = 4, 1200


def fit_pairs(start: Layers, rows: Floats, lexical: Sequence[bool], **options: Any) -> Layers:
    inputs, answers = torch.from_numpy(rows), torch.tensor(lexical, dtype=torch.float32)

    def loss(network: Any, batch: Any) -> Any:
        return torch.nn.functional.binary_cross_entropy_with_logits(
            network(inputs[batch]), answers[batch]
        )

    return networks.train(start, loss, len(inputs), **options)


def _retrained(pairs: Sequence[Labelled], lexicon: Lexicon) -> VariantModel:
    # A list of synonyms alone says nothing of where the boundary lies, and would only push it one way.
    if len(set(lexical := [row.category == LEXICAL for row in pairs])) < 2:
        return VariantModel()
    rows = features([row[:2] for row in pairs], lexicon)
    return VariantModel(
        fit_pairs(
            VariantModel().layers, rows, lexical, epochs=60, rate=0.003, tether=10 / len(pairs)
        )
    )


def _with_head(
    context: Context, given: Sequence[tuple[str, Labelled]], encoder: str, steps: int | None
) -> tuple[Any, dict[str, bytes], dict[str, float]]:
    """Tests on those pairs of the held-out chapters that occur in no other."""
    from sklearn.metrics import f1_score

    from girsa_analyzers.encoder.fine_tuning import BATCH, Head, mixing
    from girsa_analyzers.encoder.loading import TEXT_LABELS

    seen, held = (
        distinct([row for ref, row in given if is_held_out(ref) == out]) for out in (False, True)
    )
    known = {key_of(*row[:2]) for row in seen}
    parts = (
        [row for at, row in enumerate(seen) if at % 8],
        seen[::8],
        [r for r in held if key_of(*r[:2]) not in known],
    )
    pairs, truths = (
        [[row[:2] for row in part] for part in parts],
        [np.array([row.category == LEXICAL for row in part], int) for part in parts],
    )
    if any(len(set(truth)) < 2 for truth in truths):
        raise GirsaError(
            "a head needs enough morphological and lexical pairs to hold some of each out; give more"
        )
    head = Head(encoder, context, TEXT_LABELS, [MORPHOLOGICAL, LEXICAL])
    lexicon = Lexicon(
        records(word for word in annotated_words(context) if not is_held_out(word.chapter))
    )
    model = _retrained(parts[0], lexicon)
    examples = [
        (head.of_text(as_text(head.encoder, *pair[::order])), [truth])
        for pair, truth in zip(pairs[0], truths[0], strict=True)
        for order in (1, -1)
    ]
    head.learn(examples, steps or min(_EPOCHS * len(examples) // BATCH + 1, _MOST_STEPS))
    plain, neural = (
        [answer(own) for own in pairs[1:]]
        for answer in (
            partial(model.plain_chances, lexicon=lexicon),
            partial(head_logits, head.encoder),
        )
    )
    weights, file = mixing(logits_of(plain[0]), neural[0], truths[1])
    found = {
        "non-neural": plain[1],
        "head": neural[1],
        "together": mixed(weights, plain[1], neural[1]),
    }
    scores = {
        f"lexical F1, {name}": round(f1_score(truths[2], own.argmax(1)), 3)
        for name, own in found.items()
    }
    return (
        head,
        VariantModel(model.layers, distinct([row for _, row in given])).to_files() | file,
        scores,
    )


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
    given = [row for table in tables for row in read_labels(table)] + reviewed(context)
    # The other categories are about one place, and are not learned from the two words.
    if not (pairs := distinct([row for _, row in given])):
        raise GirsaError(
            "there is no morphological or lexical pair to learn from: give a table, or review some"
        )
    details: dict[str, Any] = {
        "pairs": Counter(row.category for row in pairs),
        "tables": [t.name for t in tables],
    }
    with girsa.database.connect() as connection:
        if encoder is None:
            files = VariantModel(
                _retrained(pairs, Lexicon(records(annotated_words(context)))).layers, pairs
            ).to_files()
            models.save_model(connection, "variants", name, files, details=details, use=True)
        else:
            head, files, scores = _with_head(context, given, encoder, steps)
            head.store(connection, "variants", name, details | {"scores": scores}, files)
        return models.named_model(connection, name, "variants")
