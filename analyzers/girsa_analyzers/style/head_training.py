"""Fine-tunes an encoder on style classes, beside a non-neural model that it is weighed against."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import balanced_accuracy_score

from girsa import Context, GirsaError
from girsa_analyzers.encoder.fine_tuning import BATCH, Head, mixing
from girsa_analyzers.encoder.heads import logits_of, mixed
from girsa_analyzers.encoder.loading import TEXT_LABELS
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.style.editions import one_edition
from girsa_analyzers.style.features import ModelKind, lexicon_for
from girsa_analyzers.style.holding_out import chosen_blocks, for_calibration, for_testing, labels_of
from girsa_analyzers.style.levelled_texts import LevelledTexts, Numbers
from girsa_analyzers.style.model import StyleModel
from girsa_analyzers.style.preparation import Block, check_enough, classes_of, levelled_text

_EPOCHS = 3
_MOST_STEPS = 2000


class StyleHead(NamedTuple):
    head: Head
    files: dict[str, bytes]
    """Those of the non-neural model, and the weights that join the two."""
    scores: dict[str, float]
    """How well each does on held-out runs, and both together."""


class _BothAnswers(NamedTuple):
    """What the two models say of some blocks."""

    probabilities: NDArray[np.float64]
    """The non-neural model's."""
    head_logits: NDArray[Any]
    labels: Numbers
    """The truth."""


def train_with_head(
    context: Context, blocks: Sequence[Block], kind: ModelKind, encoder: str, steps: int | None
) -> StyleHead:
    blocks = one_edition(blocks)
    check_enough(blocks)
    classes = classes_of(blocks)
    lexicon = lexicon_for(kind, context)
    is_tested = for_testing(blocks)
    training = chosen_blocks(blocks, ~is_tested)
    test = chosen_blocks(blocks, is_tested)
    _check_every_class_is_in(training, classes)
    _check_every_class_is_in(test, classes)

    head = Head(encoder, context, TEXT_LABELS, classes)
    head.warn_if_pretrained_on({block.work for block in blocks})
    model = StyleModel.train(training, kind, lexicon)
    # The blocks that only calibrate the non-neural model are kept from the head too, so that the
    # two can be weighed against each other on them.
    is_for_weighing = for_calibration(training, labels_of(training, classes))
    class_sizes = np.bincount(labels_of(blocks, classes))
    _fine_tune(head, chosen_blocks(training, ~is_for_weighing), classes, class_sizes, steps)

    answers = _both_answers(model, lexicon, head, chosen_blocks(training, is_for_weighing))
    weights, weights_file = mixing(
        logits_of(answers.probabilities), answers.head_logits, answers.labels, balanced=True
    )
    scores = _scores(_both_answers(model, lexicon, head, test), weights)
    return StyleHead(head, model.to_files() | weights_file, scores)


def _check_every_class_is_in(blocks: Sequence[Block], classes: Sequence[str]) -> None:
    if np.bincount(labels_of(blocks, classes), minlength=len(classes)).min() < 2:
        raise GirsaError(
            "a head is tested on runs of 2,000 words, and some class has too few to spare one"
        )


def _fine_tune(
    head: Head,
    blocks: Sequence[Block],
    classes: Sequence[str],
    class_sizes: Numbers,
    steps: int | None,
) -> None:
    """A block of a small class is drawn more often, so that every class counts the same."""
    labels = labels_of(blocks, classes)
    examples = [
        (head.of_text(levelled_text(block.words)), [label])
        for block, label in zip(blocks, labels, strict=True)
    ]
    default_steps = min(_EPOCHS * len(blocks) // BATCH + 1, _MOST_STEPS)
    head.learn(examples, steps or default_steps, 1 / class_sizes[labels])


def _both_answers(
    model: StyleModel, lexicon: Lexicon | None, head: Head, blocks: Sequence[Block]
) -> _BothAnswers:
    return _BothAnswers(
        probabilities=model.probabilities(LevelledTexts.of_blocks(blocks), lexicon),
        head_logits=head.encoder.label_texts([levelled_text(block.words) for block in blocks]),
        labels=labels_of(blocks, model.classes),
    )


def _scores(answers: _BothAnswers, weights: Sequence[float]) -> dict[str, float]:
    by_model = {
        "non-neural": answers.probabilities,
        "head": answers.head_logits,
        "together": mixed(weights, answers.probabilities, answers.head_logits),
    }
    scores = {}
    for name, class_scores in by_model.items():
        accuracy = balanced_accuracy_score(answers.labels, class_scores.argmax(axis=1))
        scores[f"balanced accuracy, {name}"] = round(accuracy, 3)
    return scores
