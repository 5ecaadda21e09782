"""Retrains the variant classifier on a scholar's labels, starting from the built-in one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from girsa import Context, Girsa, GirsaError
from girsa.analysis.models import save_model
from girsa_analyzers.morphology.annotated import annotated_words, records
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.network import Floats, Layers
from girsa_analyzers.variants.analyzer import BUILT_IN, LATEST, PAPER
from girsa_analyzers.variants.classifier import LEXICAL, Labelled, Model
from girsa_analyzers.variants.evaluation import distinct
from girsa_analyzers.variants.features import features
from girsa_analyzers.variants.labels import read_labels, reviewed
from girsa_training import networks


def fit_pairs(start: Layers, rows: Floats, lexical: Sequence[bool], **options: Any) -> Layers:
    inputs, answers = torch.from_numpy(rows), torch.tensor(lexical, dtype=torch.float32)

    def loss(network: Any, batch: Any) -> Any:
        return torch.nn.functional.binary_cross_entropy_with_logits(network(inputs[batch]), answers[batch])

    return networks.train(start, loss, len(inputs), **options)


def train_variants(girsa: Girsa, tables: Sequence[Path], name: str = "trained") -> list[Labelled]:
    """Stores a model, and returns the pairs that it learned from. Reviews overrule the tables."""
    if name in (BUILT_IN, LATEST, PAPER):
        raise GirsaError(f"the name {name!r} is taken; choose another")
    context = Context(girsa.database, print)
    given = [row for table in tables for _, row in read_labels(table)] + [row for _, row in reviewed(context)]
    # The other categories are about one place, and are not learned from the two words.
    if not (pairs := distinct(given)):
        raise GirsaError("there is no morphological or lexical pair to learn from: give a table, or review some")
    rows = features([row[:2] for row in pairs], Lexicon(records(annotated_words(context))))
    lexical = [row.category == LEXICAL for row in pairs]
    # A list of synonyms alone says nothing of where the boundary lies, and would only push it one way.
    layers = Model().layers
    if len(set(lexical)) == 2:
        layers = fit_pairs(layers, rows, lexical, epochs=60, rate=0.003, tether=10 / len(pairs))
    with girsa.database.connect() as connection:
        details = {"pairs": len(pairs), "tables": [table.name for table in tables]}
        save_model(connection, "variants", name, Model(layers, pairs).to_files(), details=details)
    return pairs
