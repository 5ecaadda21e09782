"""For a gap of several words: stretches of the corpus that begin and end as its context does."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled
from girsa.corpus.index.tokens import Arrays, Integers
from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.restore.evidence.alignment import align_side, alignment_rows
from girsa_analyzers.restore.evidence.context import LEFT, RIGHT, IndexedContext, is_evidence
from girsa_analyzers.restore.evidence.parallels import by_preference, find_parallels

# The better a place matches one side of the gap, the more ends are tried for it.
_PLACES_WITH_EVERY_END = 8
_PLACES_WITH_NEAR_ENDS = 30
_NEAR_END = 2
_PLACES_WITH_LONG_SPANS = 32
_LONG_SPAN = 30
_SHORT_SPAN = 5

_LONGEST_ONE_SIDED_SPAN = 4
"""A longer span must match something on both sides."""


class Span(NamedTuple):
    """A stretch of the corpus that may be what a lacuna has lost."""

    first: int
    """Its first token."""
    last: int
    left: float
    """In nats, how well the text before it agrees with the context."""
    right: float
    same_reference: bool

    @property
    def score(self) -> float:
        return self.left + self.right


class SpanColumns(NamedTuple):
    """Many spans, with an array for each field of `Span`."""

    first: Integers
    last: Integers
    left: Floats
    right: Floats
    same_reference: NDArray[np.bool_]


@compiled
def find_spans(corpus: Arrays, context: IndexedContext) -> SpanColumns:
    spans = _spans_from_side(corpus, context, LEFT) + _spans_from_side(corpus, context, RIGHT)
    # Numba ignores a type that is given to np.array beside a comprehension.
    return SpanColumns(
        first=np.array([span.first for span in spans]).astype(np.int32),
        last=np.array([span.last for span in spans]).astype(np.int32),
        left=np.array([span.left for span in spans]).astype(np.float32),
        right=np.array([span.right for span in spans]).astype(np.float32),
        same_reference=np.array([span.same_reference for span in spans]).astype(np.bool_),
    )


@compiled
def _spans_from_side(corpus: Arrays, context: IndexedContext, side: int) -> list[Span]:
    """Goes on from each place that this side leads to, to every end that the other side may fit."""
    places = find_parallels(corpus, context, side)
    step = -side
    word_beyond_gap = context.skeletons[context.lacuna + step]
    rows = alignment_rows()
    spans = []
    for rank, place in enumerate(by_preference(places)):
        near_score = np.float64(places.scores[place])
        if near_score <= 0:
            continue
        start = np.int64(places.tokens[place]).item()
        same_reference = places.same_reference[place]
        longest = _LONG_SPAN if rank < _PLACES_WITH_LONG_SPANS else _SHORT_SPAN
        for length in range(1, longest + 1):
            end = start + step * (length - 1)
            if not is_evidence(corpus.skeletons, context.hidden, end):
                break
            is_worth_aligning = (
                rank < _PLACES_WITH_EVERY_END
                or corpus.skeletons[end + step] == word_beyond_gap
                or (rank < _PLACES_WITH_NEAR_ENDS and length <= _NEAR_END)
            )
            if not is_worth_aligning:
                continue
            far_score = align_side(corpus, context, end, step, rows)
            if far_score <= 0 and length > _LONGEST_ONE_SIDED_SPAN:
                continue
            if side == LEFT:
                spans.append(Span(start, end, near_score, far_score, same_reference))
            else:
                spans.append(Span(end, start, far_score, near_score, same_reference))
    return spans
