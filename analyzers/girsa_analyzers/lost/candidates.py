"""Joins segments without a known source into passages, and scores each for a class."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from girsa.corpus.texts import Place

KNOWN_SHARE = 0.2
"""The paper's threshold: with more of its words in other works than this, a segment has a source."""
_FEWEST_OWN_WORDS = 10
_NEIGHBOURS, _FADING, _SOURCED = 5, 0.7, 0.5


class Scored(NamedTuple):
    """A segment, with what `style` and `reuse` say of it."""

    place: Place
    text: str
    chances: Mapping[str, float]
    phrases: str
    own_words: int
    in_parallels: int
    nearest: str | None
    trigram_share: float

    @property
    def reuse_share(self) -> float:
        return self.in_parallels / max(self.own_words, 1)

    @property
    def unsourced(self) -> bool:
        return (
            bool(self.chances)
            and self.own_words >= _FEWEST_OWN_WORDS
            and self.reuse_share <= KNOWN_SHARE
        )


def smoothed(segments: Sequence[Scored], style_class: str) -> list[float]:
    """The probability of the class for each unsourced segment, heeding the segments near it in its paragraph.

    An excerpt is seldom one segment long. A neighbour counts for less with distance, and if it has a source.
    """
    if not (
        classes := next((list(segment.chances) for segment in segments if segment.chances), None)
    ):
        return [0.0] * len(segments)
    logs = np.log(
        [[max(segment.chances.get(name, 1), 1e-9) for name in classes] for segment in segments]
    )
    paragraphs = np.array([segment.place.passage_id for segment in segments])
    unsourced = np.array([segment.unsourced for segment in segments])
    says = np.where(unsourced, 1, _SOURCED) * [bool(segment.chances) for segment in segments]
    totals, counted, own = np.zeros_like(logs), np.zeros(len(segments)), np.arange(len(segments))
    for step in range(-_NEIGHBOURS, _NEIGHBOURS + 1):
        near = (own + step).clip(0, len(segments) - 1)
        weights = (
            _FADING ** abs(step)
            * says[near]
            * (near == own + step)
            * (paragraphs[near] == paragraphs)
        )
        totals += weights[:, None] * logs[near]
        counted += weights
    chances = softmax(totals / np.maximum(counted, 1)[:, None] ** 0.5, axis=1)[
        :, classes.index(style_class)
    ]
    return [*map(float, chances * unsourced)]


def passages(
    segments: Sequence[Scored], style_class: str, least: float
) -> Iterator[tuple[list[Scored], float]]:
    run: list[tuple[Scored, float]] = []
    for segment, chance in [
        *zip(segments, smoothed(segments, style_class), strict=True),
        (None, 0.0),
    ]:
        taken = segment is not None and segment.unsourced and chance >= least
        if run and not (
            taken and segment and segment.place.passage_id == run[-1][0].place.passage_id
        ):
            yield (
                [own for own, _ in run],
                float(np.average([p for _, p in run], weights=[own.own_words for own, _ in run])),
            )
            run = []
        if taken and segment:
            run.append((segment, chance))
