"""Joins segments without a known source into passages, and scores each for a class."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from girsa.corpus.texts import Place

KNOWN_SHARE = 0.2
"""The paper's threshold: with more of its words in other works than this, a segment has a source."""
_FEWEST_OWN_WORDS, _NEIGHBOUR = 10, 0.5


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
        return bool(self.chances) and self.own_words >= _FEWEST_OWN_WORDS and self.reuse_share <= KNOWN_SHARE


def smoothed(segments: Sequence[Scored], style_class: str) -> list[float]:
    """The probability of the class for each unsourced segment, heeding such neighbours in its paragraph."""
    chances = []
    for at, segment in enumerate(segments):
        near = [
            s
            for s in segments[max(at - 1, 0) : at + 2]
            if s.unsourced and s.place.passage_id == segment.place.passage_id
        ]
        if not segment.unsourced:
            chances.append(0.0)
            continue
        weights = np.array([1.0 if other is segment else _NEIGHBOUR for other in near])
        logs = weights @ np.log([[max(other.chances[name], 1e-9) for name in segment.chances] for other in near])
        odds = dict(zip(segment.chances, np.exp((logs - logs.max()) / weights.sum() ** 0.5), strict=True))
        chances.append(float(odds[style_class] / sum(odds.values())))
    return chances


def passages(segments: Sequence[Scored], style_class: str, least: float) -> Iterator[tuple[list[Scored], float]]:
    run: list[tuple[Scored, float]] = []
    for segment, chance in [*zip(segments, smoothed(segments, style_class), strict=True), (None, 0.0)]:
        taken = segment is not None and segment.unsourced and chance >= least
        if run and not (taken and segment and segment.place.passage_id == run[-1][0].place.passage_id):
            yield (
                [own for own, _ in run],
                float(np.average([p for _, p in run], weights=[own.own_words for own, _ in run])),
            )
            run = []
        if taken and segment:
            run.append((segment, chance))
