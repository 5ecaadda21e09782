"""Weighs an encoder against the corpus, with a linear model of a few features.

Its weights are fitted for each encoder, on the user's own texts.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy from scipy.optimize import minimize

from girsa_analyzers.restore.candidates.words import WordCandidates
from girsa_analyzers.restore.model import Doubles, softmax


class _MixingFeatures(NamedTuple):
    """The weights are stored in this order. To change it, raise the analyzer's version.

    "In doubt" means multiplied by the chance that the corpus's first choice is wrong.
    """

    corpus: Doubles | float = 0.0
    """The log of the probability that the corpus gives the word."""
    corpus_in_doubt: Doubles | float = 0.0
    encoder: Doubles | float = 0.0
    """The log of the encoder's probability, above that of a typical candidate."""
    encoder_in_doubt: Doubles | float = 0.0
    encoder_when_sure: Doubles | float = 0.0
    """That, multiplied by the probability of the encoder's first choice."""
    frequency: Doubles | float = 0.0
    """How common the word is, which both of them know and which must not count twice."""
    frequency_in_doubt: Doubles | float = 0.0
    has_token: Doubles | float = 0.0
    """Whether the encoder has the word at all. If not, the five features above are 0."""
    has_token_in_doubt: Doubles | float = 0.0
    other_word: Doubles | float = 0.0
    """1 in the last row, which stands for every word that is not listed."""
    other_word_in_doubt: Doubles | float = 0.0
    other_word_when_covered: Doubles | float = 0.0
    """That, multiplied by the encoder's probability for all the listed words."""


UNFITTED: Doubles = np.array(_MixingFeatures(corpus=1.0, encoder_in_doubt=0.3))
"""The weights for a corpus that is too small to fit on. A fit is drawn towards them."""

_TYPICAL_LOG_PROBABILITY = -6.0
_TYPICAL_LOG_FREQUENCY = -8
_FEWEST_EXAMPLES = 100
_PULL_TO_UNFITTED = 5


class MixingExample(NamedTuple):
    """One masked word."""

    features: Doubles
    is_right: NDArray[np.bool_]
    """For each row of the features."""


def mixing_features(
    candidates: WordCandidates, from_corpus: Doubles, of_known: Doubles, of_new: Doubles
) -> Doubles:
    """A row for each candidate, each word of the encoder's that the corpus lacks, and any other.

    `of_known` and `of_new` are the encoder's probabilities for the first two groups.
    """
    # The new words divide what the corpus leaves for words that are not its candidates.
    unlisted = from_corpus[-1]
    divided = np.concatenate([from_corpus[:-1], unlisted * of_new, [unlisted * (1 - of_new.sum())]])
    corpus = np.log(divided + 1e-12)
    doubt = 1 - from_corpus[:-1].max(initial=0)

    shares = np.concatenate([of_known, of_new, [0]])
    has_token = (shares > 0).astype(np.float64)
    encoder = has_token * (np.log(shares + 1e-6) - _TYPICAL_LOG_PROBABILITY)
    frequency = np.zeros(len(shares))
    frequency[: len(of_known)] = candidates.features["frequency"][:-1] - _TYPICAL_LOG_FREQUENCY
    frequency *= has_token
    other_word = np.zeros(len(shares))
    other_word[-1] = 1
    columns = _MixingFeatures(
        corpus=corpus,
        corpus_in_doubt=corpus * doubt,
        encoder=encoder,
        encoder_in_doubt=encoder * doubt,
        encoder_when_sure=encoder * shares.max(),
        frequency=frequency,
        frequency_in_doubt=frequency * doubt,
        has_token=has_token,
        has_token_in_doubt=has_token * doubt,
        other_word=other_word,
        other_word_in_doubt=other_word * doubt,
        other_word_when_covered=other_word * shares.sum(),
    )
    return np.column_stack(columns)


def mixed_probabilities(weights: Doubles, features: Doubles) -> Doubles:
    return softmax(features @ weights)


def fit_mixing_weights(examples: Sequence[MixingExample]) -> list[float]:
    """The weights that make the right words likeliest."""
    if len(examples) < _FEWEST_EXAMPLES:
        return [float(weight) for weight in UNFITTED]
    rows = np.concatenate([example.features for example in examples])
    is_right = np.concatenate([example.is_right for example in examples])
    sizes = np.array([len(example.is_right) for example in examples])
    starts = sizes.cumsum() - sizes
    example_of_row = np.repeat(np.arange(len(sizes)), sizes)

    def loss_and_gradient(weights: Doubles) -> tuple[float, Doubles]:
        logits = rows @ weights
        odds = np.exp(logits - np.maximum.reduceat(logits, starts)[example_of_row]) + 1e-30
        of_all = np.add.reduceat(odds, starts)
        of_right = np.add.reduceat(odds * is_right, starts)
        drift = weights - UNFITTED
        loss = np.log(of_all / of_right).sum() + _PULL_TO_UNFITTED * drift @ drift
        errors = odds / of_all[example_of_row] - odds * is_right / of_right[example_of_row]
        return float(loss), errors @ rows + 2 * _PULL_TO_UNFITTED * drift

    fitted = minimize(loss_and_gradient, UNFITTED, jac=True, method="L-BFGS-B").x
    return [round(float(weight), 4) for weight in fitted]
