"""Chooses the spans to list, and settles their kinds by where they lie."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa import Parallel
from girsa.corpus.index.tokens import CorpusIndex, Integers
from girsa.corpus.texts import Place
from girsa_analyzers.reuse.kinds import COPY, FORMULA, PARALLEL, SCRIPTURE, could_be_copy
from girsa_analyzers.reuse.query import RunningText
from girsa_analyzers.reuse.sources import BIBLE
from girsa_analyzers.reuse.spans import Spans

# A verse or formula is listed no more once over this share of its words have been.
_LISTED_SHARE = 0.8
_NOT_COPIED = -1


class SharedSpan(NamedTuple):
    """One span that the text shares with the corpus, as it will be listed."""

    kind: str
    score: float
    first: int
    last: int
    """Its first and last word in the text."""
    low: int
    high: int
    """Its first and last token in the corpus."""
    place: Place
    source: Place
    """Where it begins in the text and in the corpus."""
    words: Integers
    tokens: Integers
    """The matched words, and the token of each. A span that was matched by its letters has none."""

    @property
    def has_outside_source(self) -> bool:
        """Whether it shows that another work has these words of the text's own."""
        return self.kind == PARALLEL and self.source.work != self.place.work

    def as_result(self, text: RunningText, index: CorpusIndex) -> Parallel:
        our_text = " ".join(text.inks[self.first : self.last + 1])
        their_text = index.text(self.low, self.high + 1)
        our_positions = self.words - (self.first - 1)
        their_positions = self.tokens - (self.low - 1)
        return Parallel(
            unit=text.segments[text.owners[self.first]],
            kind=self.kind,
            score=self.score,
            span=(self.place, text.places[self.last], our_text),
            source=(self.source, index.place(self.high), their_text),
            matched=np.column_stack([our_positions, their_positions]).tolist(),
        )


class SpanListing:
    """Goes through spans from the strongest, and leaves out what repeats a stronger one."""

    def __init__(self, text: RunningText, index: CorpusIndex, spans: Spans) -> None:
        self._text = text
        self._index = index
        self._spans = spans
        word_count = len(text.inks)
        self._is_listed_as_common = np.zeros(word_count, np.bool_)
        """Whether each word is in a verse or formula that has been listed."""
        self._copied_tokens: dict[tuple[str, str], Integers] = defaultdict(
            lambda: np.full(word_count, _NOT_COPIED, np.int32)
        )
        """By work and siglum, the token at which that witness's copy has each word."""

    def listed(self, chosen: NDArray[np.bool_], kinds: NDArray[np.str_]) -> Iterator[SharedSpan]:
        """`kinds` says what each span is by its wording alone."""
        spans = self._spans
        by_score = np.lexsort((spans.lows[chosen], -spans.scores[chosen]))
        for number in np.flatnonzero(chosen)[by_score].tolist():
            span = self._unless_repeated(number, kinds.item(number))
            if span is None:
                continue
            if span.kind in (SCRIPTURE, FORMULA):
                self._is_listed_as_common[span.first : span.last + 1] = True
            yield span

    def _unless_repeated(self, number: int, kind: str) -> SharedSpan | None:
        spans = self._spans
        first = spans.firsts.item(number)
        last = spans.lasts.item(number)
        low = spans.lows.item(number)
        place = self._text.places[first]

        # A verse or formula is shared with many works, so only the best of them is listed.
        if (
            kind != PARALLEL
            and self._index.witness_at(low).work != place.work
            and self._is_listed_as_common[first : last + 1].mean() > _LISTED_SHARE
        ):
            return None

        source = self._index.place(low)
        words, tokens = spans.matched(number)
        if could_be_copy(place, source):
            copied_tokens = self._copied_tokens[source.work, source.witness]
            if (copied_tokens[words] == tokens).mean() > 0.5:
                return None
            # Where a stronger copy has most of these words, this is a repeat within the chapter.
            if (copied_tokens[words] == _NOT_COPIED).mean() >= 0.5:
                copied_tokens[words] = tokens
                kind = COPY
        elif kind == PARALLEL and (place.work == BIBLE) != (source.work == BIBLE):
            kind = SCRIPTURE

        return SharedSpan(
            kind=kind,
            score=round(spans.scores.item(number), 1),
            first=first,
            last=last,
            low=low,
            high=spans.highs.item(number),
            place=place,
            source=source,
            words=words,
            tokens=tokens,
        )
