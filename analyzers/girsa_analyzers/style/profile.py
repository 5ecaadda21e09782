"""The style of a witness along its length, from the stored scores."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from girsa import Connection
from girsa.analysis.stored_results import scores_of_units
from girsa.corpus.browsing.passages import SegmentStart, segment_starts

SAMPLED_SEGMENTS = 25
"""A bar is the mean of its segments or, if it has more, of so many of them, evenly spaced."""
_MOST_BARS = 120
_NO_CLASS = "unlike every class"


class ProfileBar(NamedTuple):
    passage_id: int
    refs: tuple[str, str]
    """Its first and its last."""
    shares: dict[str, float]
    """Of each class. It is empty if the bar's segments have no scores."""


class StyleProfile(NamedTuple):
    bars: list[ProfileBar]
    means: dict[str, float]
    segments: int


def style_profile(connection: Connection, witness_id: int) -> StyleProfile:
    segments = segment_starts(connection, witness_id)
    stretches = _equal_stretches(segments)
    samples = [_sampled_ids(stretch) for stretch in stretches]
    sampled_ids = [segment_id for sample in samples for segment_id in sample]
    scores = scores_of_units(connection, "style", sampled_ids)

    bars = []
    for stretch, sample in zip(stretches, samples, strict=True):
        first = stretch[0]
        shares = _shares([scores.get(segment_id, {}) for segment_id in sample])
        bars.append(ProfileBar(first.passage_id, (first.ref, stretch[-1].ref), shares))
    return StyleProfile(bars, _shares([bar.shares for bar in bars]), len(segments))


def _equal_stretches(segments: list[SegmentStart]) -> list[list[SegmentStart]]:
    total = len(segments)
    count = min(total, _MOST_BARS)
    return [segments[total * bar // count : total * (bar + 1) // count] for bar in range(count)]


def _sampled_ids(stretch: Sequence[SegmentStart]) -> list[int]:
    step = math.ceil(len(stretch) / SAMPLED_SEGMENTS)
    return [segment.segment_id for segment in stretch[::step]]


def _shares(scores: Sequence[Mapping[str, float]]) -> dict[str, float]:
    """Each class's share of all these scores. A segment of no class counts as a whole one."""
    totals: dict[str, float] = defaultdict(float)
    for by_class in scores:
        for style_class, score in by_class.items():
            totals[style_class or _NO_CLASS] += score if style_class else 1
    whole = sum(totals.values())
    return {style_class: total / whole for style_class, total in sorted(totals.items())}
