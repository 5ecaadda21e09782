"""Weighs an encoder against the corpus. The weights are fitted for each encoder, on the user's own texts."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.text import letter_codes
from girsa.text.word import is_damaged
from girsa_analyzers.restore.candidates import Candidates
from girsa_analyzers.restore.features import FREQUENCY
from girsa_analyzers.restore.question import Question
from girsa_analyzers.restore.ranking import normalised
from girsa_analyzers.restore.setting import Surroundings

if TYPE_CHECKING:
    from girsa_analyzers.encoder.inference import Encoder

Doubles = NDArray[np.float64]

UNFITTED = (1.0, 0.0, 0.0, 0.3, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
"""Where a corpus is too small to fit on, and towards which a fit is drawn."""

_PROPOSED, _WINDOW, _TYPICAL = 20, 6, -6.0
_FEWEST_EXAMPLES = 100
_UNLISTED = 1e-3
"""The encoder's probability is renormalised over the words that fit, plus this for words that it lacks."""


class Opinion(NamedTuple):
    """What an encoder makes of one lacuna."""

    skeletons: NDArray[np.int32]
    """Of the words that fit, in order."""
    shares: Doubles
    """For each skeleton, summed over its spellings."""
    best: dict[str, float]

    def of(self, skeletons: NDArray[np.int32]) -> Doubles:
        """0 for a skeleton that it has no token for."""
        at = self.skeletons.searchsorted(skeletons).clip(max=len(self.skeletons) - 1)
        return np.where(self.skeletons[at] == skeletons, self.shares[at], 0)


class Adviser:
    def __init__(self, encoder: "Encoder", settings: Surroundings) -> None:
        self._encoder, skeletons = (
            encoder,
            np.array([*map(settings.index.skeleton, encoder.words)], np.int32),
        )
        self._order = np.argsort(skeletons, kind="stable")
        self._skeletons, self._words = (
            skeletons[self._order],
            [encoder.words[at] for at in self._order],
        )
        self._codes = letter_codes.encode(self._words)
        self._letters = letter_codes.letter_sets(self._codes)

    def opinions(self, questions: Sequence[Question]) -> Iterator[tuple[int, Opinion | None]]:
        """In no fixed order. It has none where no word stands near the lacuna, or none of its own fits."""
        asked = []
        for at, question in enumerate(questions):
            if self._words and not all(
                map(is_damaged, question.before[:_WINDOW] + question.after[:_WINDOW])
            ):
                asked.append(at)
            else:
                yield at, None
        windows = [self._encoder.window(questions[at].before, questions[at].after) for at in asked]
        for number, chances in self._encoder.probabilities(windows):
            ink = letter_codes.encode_ink([questions[asked[number]].ink])[0]
            if not len(
                fit := letter_codes.fitting(ink, self._codes, self._letters, len(self._codes))
            ):
                yield asked[number], None
                continue
            shares = chances[self._order[fit]].astype(np.float64)
            shares /= shares.sum() + _UNLISTED
            starts = np.flatnonzero(np.diff(self._skeletons[fit], prepend=-1))
            top = np.argpartition(-shares, min(_PROPOSED, len(fit)) - 1)[:_PROPOSED]
            best = {self._words[fit[at]]: float(shares[at]) for at in top[np.argsort(-shares[top])]}
            yield (
                asked[number],
                Opinion(self._skeletons[fit[starts]], np.add.reduceat(shares, starts), best),
            )


def joint_features(
    found: Candidates, from_corpus: Doubles, known: Doubles, new: Doubles
) -> Doubles:
    """A row for each form, for each of the encoder's words that the corpus lacks, and for any other word.

    `known` and `new` are the encoder's probabilities for the first two.
    """
    prior = np.log(
        np.concatenate(
            [from_corpus[:-1], from_corpus[-1] * new, [from_corpus[-1] * (1 - new.sum())]]
        )
        + 1e-12
    )
    shares, doubt = np.concatenate([known, new, [0]]), 1 - from_corpus[:-1].max(initial=0)
    has, other = shares > 0, np.arange(len(prior)) == len(prior) - 1
    said = has * (np.log(shares + 1e-6) - _TYPICAL)
    common = has * np.append(found.features[:-1, FREQUENCY] + 8, np.zeros(len(new) + 1))
    columns = [
        prior,
        prior * doubt,
        said,
        said * doubt,
        said * shares.max(),
        common,
        common * doubt,
        has,
        has * doubt,
    ]
    return np.column_stack([*columns, other, other * doubt, other * shares.sum()])


def weighed(weights: Sequence[float], features: Doubles) -> Doubles:
    return normalised(features @ np.asarray(weights))


def fit_weights(examples: Sequence[tuple[Doubles, NDArray[np.bool_]]]) -> list[float]:
    """From the rows of each masked word, and which of them are right."""
    from scipy.optimize import minimize

    if len(examples) < _FEWEST_EXAMPLES:
        return list(UNFITTED)
    rows, right = (np.concatenate(column) for column in zip(*examples, strict=True))
    sizes = np.array([len(own) for _, own in examples])
    starts, owners = sizes.cumsum() - sizes, np.repeat(np.arange(len(sizes)), sizes)

    def loss(weights: Doubles) -> tuple[float, Doubles]:
        scores = rows @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owners]) + 1e-30
        total, hit, drift = (
            np.add.reduceat(odds, starts),
            np.add.reduceat(odds * right, starts),
            weights - UNFITTED,
        )
        gradient = (odds / total[owners] - odds * right / hit[owners]) @ rows
        return float(np.log(total / hit).sum() + 5 * drift @ drift), gradient + 10 * drift

    return [
        round(float(weight), 4)
        for weight in minimize(loss, UNFITTED, jac=True, method="L-BFGS-B").x
    ]
