"""Joins segments without a known source into passages, and scores each for a class."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from girsa.corpus.texts import Place

KNOWN_SHARE = 0.2
"""The paper's threshold: a segment has a source if other works have more of its words than this."""
_FEWEST_OWN_WORDS = 10

# So many segments on each side have a say. It fades by this factor with each step of distance,
# and counts for this much if the neighbour has a source.
_NEIGHBOURS = 5
_FADING = 0.7
_SAY_OF_SOURCED = 0.5
# Keeps the logarithm of a probability finite.
_LEAST_PROBABILITY = 1e-9


class ScoredSegment(NamedTuple):
    """A segment, with what `style` and `reuse` say of it."""

    place: Place
    probabilities: Mapping[str, float]
    """For each style class. Empty if it is too short to judge, or unlike every class."""
    own_words: int
    """How many of its words are neither scripture nor formula."""
    in_parallels: int
    """How many of those another work has too."""
    text: str = ""
    phrases: Sequence[str] = ()
    """Those that speak most for its likeliest class."""
    nearest: str | None = None
    """Its best source, however poor."""
    trigram_share: float = 0.0
    """How much of it that source has."""

    @property
    def is_unsourced(self) -> bool:
        """Whether there is enough of it to judge, and no source has much of that."""
        if not self.probabilities or self.own_words < _FEWEST_OWN_WORDS:
            return False
        return self.in_parallels / self.own_words <= KNOWN_SHARE


class LostCandidate(NamedTuple):
    """Adjacent segments of one paragraph that may come from a lost work."""

    segments: list[ScoredSegment]
    probability: float


def lost_candidates(
    segments: Sequence[ScoredSegment], style_class: str, least_probability: float
) -> Iterator[LostCandidate]:
    """`segments` are those of one witness, in their order."""
    probabilities = smoothed(segments, style_class)

    def paragraph_if_likely(number: int) -> int | None:
        if segments[number].is_unsourced and probabilities[number] >= least_probability:
            return segments[number].place.passage_id
        return None

    for paragraph, group in groupby(range(len(segments)), key=paragraph_if_likely):
        if paragraph is None:
            continue
        numbers = list(group)
        members = [segments[number] for number in numbers]
        probability = np.average(
            [probabilities[number] for number in numbers],
            weights=[segment.own_words for segment in members],
        )
        yield LostCandidate(members, float(probability))


def smoothed(segments: Sequence[ScoredSegment], style_class: str) -> list[float]:
    """The probability of the class for each unsourced segment, and 0 for the others.

    An excerpt is seldom one segment long, so the segments near it in its paragraph have a say.
    """
    judged = [segment for segment in segments if segment.probabilities]
    if not judged:
        return [0.0] * len(segments)
    classes = list(judged[0].probabilities)
    logs = _log_probabilities(segments, classes)
    says = np.array([_say(segment) for segment in segments])
    paragraphs = np.array([segment.place.passage_id for segment in segments])

    numbers = np.arange(len(segments))
    weighted_logs = np.zeros_like(logs)
    total_weights = np.zeros(len(segments))
    for step in range(-_NEIGHBOURS, _NEIGHBOURS + 1):
        neighbours = (numbers + step).clip(0, len(segments) - 1)
        exists = neighbours == numbers + step
        has_say = exists & (paragraphs[neighbours] == paragraphs)
        weights = np.where(has_say, _FADING ** abs(step) * says[neighbours], 0.0)
        weighted_logs += weights[:, None] * logs[neighbours]
        total_weights += weights

    # Neighbours are neither independent, which would call for the sum, nor all the same, which
    # would call for the mean. Dividing by the root lies between the two.
    logits = weighted_logs / np.maximum(total_weights, 1)[:, None] ** 0.5
    probabilities = softmax(logits, axis=1)[:, classes.index(style_class)].tolist()
    return [
        probability if segment.is_unsourced else 0.0
        for segment, probability in zip(segments, probabilities, strict=True)
    ]


def _log_probabilities(
    segments: Sequence[ScoredSegment], classes: Sequence[str]
) -> NDArray[np.float64]:
    """For each segment and class. A segment that was not judged has zeros."""
    rows = []
    for segment in segments:
        rows.append([segment.probabilities.get(name, 1.0) for name in classes])
    return np.asarray(np.log(np.maximum(rows, _LEAST_PROBABILITY)))


def _say(segment: ScoredSegment) -> float:
    if not segment.probabilities:
        return 0.0
    return 1.0 if segment.is_unsourced else _SAY_OF_SOURCED
