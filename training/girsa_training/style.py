"""Trains a style model on the classes given at import."""

from collections import Counter
from collections.abc import Sequence

from girsa import Context, Girsa, Selection
from girsa.analysis.models import save_model
from girsa_analyzers.style.analyzer import lexicon_for
from girsa_analyzers.style.model import Kind, StyleModel
from girsa_analyzers.style.preparation import labelled_blocks


def train_style(
    girsa: Girsa, collections: Sequence[str] = (), kind: Kind = "girsa", name: str = "trained"
) -> Counter[str]:
    """Stores a model, and returns how many blocks each class had."""
    context = Context(girsa.database, print)
    with girsa.database.connect() as connection:
        Selection(collections).scope(connection)
        blocks = labelled_blocks(context, collections)
        model, sizes = (
            StyleModel.train(blocks, kind, lexicon_for(kind, context)),
            Counter(b.style_class for b in blocks),
        )
        details = {"kind": kind, "collections": list(collections), "blocks": sizes, "corpus": context.corpus_revision}
        save_model(connection, "style", name, model.to_files(), details=details)
    return sizes
