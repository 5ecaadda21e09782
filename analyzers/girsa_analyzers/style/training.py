"""Trains a style model on the classes given at import."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from girsa import Context, Girsa, GirsaError, Selection
from girsa.analysis.models import Model, check_name, named_model, save_model
from girsa_analyzers.encoder.heads import logits_of, mixed
from girsa_analyzers.style.analyzer import lexicon_for
from girsa_analyzers.style.editions import one_edition
from girsa_analyzers.style.evaluation import is_tested
from girsa_analyzers.style.features import Stream
from girsa_analyzers.style.model import Kind, StyleModel, calibrates
from girsa_analyzers.style.preparation import Block, check_enough, labelled_blocks, levelled_text

_EPOCHS, _MOST_STEPS = 3, 2000


def train_style(
    girsa: Girsa,
    collections: Sequence[str] = (),
    kind: Kind = "girsa",
    name: str = "style",
    encoder: str | None = None,
    steps: int | None = None,
    tell: Callable[[str], None] = print,
) -> Model:
    """With an encoder, a head is fine-tuned too, and both are tested on runs of text that neither has seen."""
    check_name(name)
    context = Context(girsa.database, tell)
    with girsa.database.connect() as connection:
        Selection(collections).scope(connection)
        blocks = labelled_blocks(context, collections)
        details: dict[str, Any] = {
            "kind": kind,
            "collections": list(collections),
            "corpus": context.corpus_revision,
        }
        details["blocks"] = Counter(block.style_class for block in blocks)
        if encoder is None:
            model = StyleModel.train(blocks, kind, lexicon_for(kind, context))
            save_model(connection, "style", name, model.to_files(), details=details, use=True)
        else:
            head, files, scores = _with_head(context, blocks, kind, encoder, steps)
            head.store(connection, "style", name, details | {"scores": scores}, files)
        return named_model(connection, name, "style")


def _with_head(
    context: Context, blocks: Sequence[Block], kind: Kind, encoder: str, steps: int | None
) -> tuple[Any, dict[str, bytes], dict[str, float]]:
    from sklearn.metrics import balanced_accuracy_score

    from girsa_analyzers.encoder.fine_tuning import BATCH, Head, mixing
    from girsa_analyzers.encoder.loading import TEXT_LABELS

    check_enough(blocks := one_edition(blocks))
    classes, lexicon = sorted({block.style_class for block in blocks}), lexicon_for(kind, context)
    tested = np.array([is_tested(block) for block in blocks])
    truth = np.array([classes.index(block.style_class) for block in blocks])
    if any(
        np.bincount(truth[part], minlength=len(classes)).min() < 2 for part in (tested, ~tested)
    ):
        raise GirsaError(
            "a head is tested on runs of 2,000 words, and some class has too few to spare one"
        )
    head = Head(encoder, context, TEXT_LABELS, classes)
    head.warn_if_pretrained_on({block.work for block in blocks})
    training = [block for block, out in zip(blocks, tested, strict=True) if not out]
    model = StyleModel.train(training, kind, lexicon)
    weighing = np.zeros(len(blocks), np.bool_)
    weighing[~tested] = calibrates(training, truth[~tested])
    own = np.flatnonzero(~tested & ~weighing)
    examples = [(head.of_text(levelled_text(blocks[at].words)), [truth[at]]) for at in own]
    head.learn(
        examples,
        steps or min(_EPOCHS * len(own) // BATCH + 1, _MOST_STEPS),
        1 / np.bincount(truth)[truth[own]],
    )

    def answers(part: Any) -> tuple[Any, Any]:
        texts = [blocks[at].words for at in np.flatnonzero(part)]
        return model.probabilities(Stream.of(texts), lexicon), head.encoder.label_texts(
            [*map(levelled_text, texts)]
        )

    plain, neural = answers(weighing)
    weights, file = mixing(logits_of(plain), neural, truth[weighing], balanced=True)
    plain, neural = answers(tested)
    found = {"non-neural": plain, "head": neural, "together": mixed(weights, plain, neural)}
    scores = {
        f"balanced accuracy, {name}": round(
            balanced_accuracy_score(truth[tested], chances.argmax(1)), 3
        )
        for name, chances in found.items()
    }
    return head, model.to_files() | file, scores
