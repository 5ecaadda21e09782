"""How well a model finds the lexical pairs, which are the rarer kind and the one that matters."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.metrics import precision_recall_fscore_support

from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.variants.classifier import Classifier
from girsa_analyzers.variants.model import VariantModel
from girsa_analyzers.variants.pairs import LEXICAL, ReadingPair


class LexicalScores(NamedTuple):
    precision: float
    recall: float
    f1: float


def lexical_scores(is_lexical: ArrayLike, answers: ArrayLike) -> LexicalScores:
    precision, recall, f1, _ = precision_recall_fscore_support(
        is_lexical, answers, average="binary", zero_division=0
    )
    return LexicalScores(*(round(float(score), 3) for score in (precision, recall, f1)))


def classified_as_lexical(
    model: VariantModel, lexicon: Lexicon, pairs: Sequence[ReadingPair]
) -> NDArray[np.bool_]:
    """By the whole classifier, whose rules come before the model."""
    verdicts = Classifier(model, lexicon).classify(pairs)
    return np.array([verdict.category == LEXICAL for verdict in verdicts])
