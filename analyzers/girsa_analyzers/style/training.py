"""Trains a style model on the classes given at import, and stores it."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from girsa import Context, Girsa, Selection
from girsa.analysis.models import Model, check_name, named_model, save_model
from girsa_analyzers.style.features import ModelKind, lexicon_for
from girsa_analyzers.style.model import StyleModel
from girsa_analyzers.style.preparation import labelled_blocks
lazy from girsa_analyzers.style.head_training import train_with_head


def train_style(
    girsa: Girsa,
    collections: Sequence[str] = (),
    kind: ModelKind = "girsa",
    name: str = "style",
    encoder: str | None = None,
    steps: int | None = None,
    tell: Callable[[str], None] = print,
) -> Model:
    """Without an encoder, the model is put in use.

    With one, a head is fine-tuned too, and both are tested on runs of text that neither has seen.
    """
    check_name(name)
    context = Context(girsa.database, tell)
    with girsa.database.connect() as connection:
        # This refuses a collection that does not exist.
        Selection(collections=collections).scope(connection)
        blocks = labelled_blocks(context, collections)
        details: dict[str, Any] = {
            "kind": kind,
            "collections": list(collections),
            "corpus": context.corpus_revision,
            "blocks": Counter(block.style_class for block in blocks),
        }
        if encoder is None:
            model = StyleModel.train(blocks, kind, lexicon_for(kind, context))
            save_model(connection, "style", name, model.to_files(), details=details, use=True)
        else:
            trained = train_with_head(context, blocks, kind, encoder, steps)
            details["scores"] = trained.scores
            trained.head.store(connection, "style", name, details, trained.files)
        return named_model(connection, name, "style")
