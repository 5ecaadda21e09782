"""Scores an anthology as a run of `lost` would, but with any model and sources, storing nothing.

It also traces each segment to the work that it was taken from, which an evaluation needs.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from girsa import Segment
from girsa_analyzers.lost.candidates import ScoredSegment
from girsa_analyzers.reuse.finder import Finder
from girsa_analyzers.reuse.listing import SharedSpan
from girsa_analyzers.reuse.query import RunningText
from girsa_analyzers.reuse.scoring import SegmentScore
from girsa_analyzers.style.levelled_texts import LevelledTexts
from girsa_analyzers.style.model import StyleModel

_BATCH_SEGMENTS = 2000


class TracedAnthology(NamedTuple):
    """Each list has an entry for each segment."""

    segments: list[ScoredSegment]
    origins: list[str | None]
    """The work with which it shares most words in one span, if that is at least half of them."""


def trace(segments: Sequence[Segment], model: StyleModel, finder: Finder) -> TracedAnthology:
    traced = TracedAnthology(segments=[], origins=[])
    for start in range(0, len(segments), _BATCH_SEGMENTS):
        batch = segments[start : start + _BATCH_SEGMENTS]
        text = RunningText(batch)
        shared = finder.find(text)
        traced.segments.extend(_scored(batch, model, shared.scores))
        traced.origins.extend(_origins(text, shared.spans))
    return traced


def _scored(
    segments: Sequence[Segment], model: StyleModel, reuse_scores: Sequence[SegmentScore]
) -> list[ScoredSegment]:
    texts = LevelledTexts.of([segment.text.split() for segment in segments])
    probabilities = model.probabilities(texts).tolist()
    is_unlike = model.is_unlike(texts)
    scored = []
    for number, (segment, reuse) in enumerate(zip(segments, reuse_scores, strict=True)):
        by_class = dict(zip(model.classes, probabilities[number], strict=True))
        scored_segment = ScoredSegment(
            place=segment.place,
            probabilities={} if is_unlike[number] else by_class,
            own_words=reuse.own_words,
            in_parallels=reuse.in_parallels,
        )
        scored.append(scored_segment)
    return scored


def _origins(text: RunningText, spans: Iterable[SharedSpan]) -> list[str | None]:
    # For each segment and work, the most of the segment's words that one span matches there.
    most_words: dict[int, Counter[str]] = defaultdict(Counter)
    for span in spans:
        if not span.has_outside_source:
            continue
        work = span.source.work
        for number, words in Counter(text.owners[span.words].tolist()).items():
            most_words[number][work] = max(most_words[number][work], words)
    return [
        _origin(most_words[number], len(segment.words))
        for number, segment in enumerate(text.segments)
    ]


def _origin(words_by_work: Counter[str], segment_words: int) -> str | None:
    if not words_by_work:
        return None
    [(work, words)] = words_by_work.most_common(1)
    return work if words >= segment_words / 2 else None
