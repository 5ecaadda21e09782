"""The steps of `reuse`: from a run of segments to its shared spans and each segment's score."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.corpus.index.tokens import CorpusIndex
from girsa_analyzers.reuse.chains import Reach
from girsa_analyzers.reuse.garbled_segments import spans_by_letters
from girsa_analyzers.reuse.kinds import common_words, kinds_by_wording
from girsa_analyzers.reuse.listing import SharedSpan, SpanListing
from girsa_analyzers.reuse.query import RunningText
from girsa_analyzers.reuse.scoring import SegmentScore, best_source, source_windows
from girsa_analyzers.reuse.spans import Spans

LEAST_SCORE = 38.0

_MOST_PAIRS = 40
_WIDEST_GAP = 22
# A chain needs only this share of the least score, since the words around its hits will add to it.
_CHAIN_SHARE = 0.6
_FEWEST_WORDS = 4


class SharedText(NamedTuple):
    """All that a text shares with the corpus."""

    spans: list[SharedSpan]
    scores: list[SegmentScore]
    """One for each segment."""


@dataclass
class Finder:
    index: CorpusIndex
    """The texts to search."""
    bible: CorpusIndex | None
    """Without it, a verse that two texts quote is taken for a parallel."""
    least_score: float = LEAST_SCORE

    def find(self, text: RunningText) -> SharedText:
        index = self.index
        query = text.against(index)
        reach = Reach(pairs=_MOST_PAIRS, gap=_WIDEST_GAP, score=self.least_score * _CHAIN_SHARE)
        spans = Spans.find(index, query, reach)
        is_strong = self._is_strong(spans)

        common = common_words(text, spans, index, self.bible)
        kinds = kinds_by_wording(spans, common, self.least_score)
        by_words = list(SpanListing(text, index, spans).listed(is_strong, kinds))
        by_letters = list(spans_by_letters(text, query, index, spans.covered(is_strong)))

        is_own = common.own
        is_in_parallel = is_own & _in_other_works(text, by_words, by_letters)
        scores = []
        for segment, windows in enumerate(source_windows(text, index, spans, by_letters)):
            words = text.words_of(segment)
            trigram_share, source = best_source(index, query, words, windows)
            own_words = int(is_own[words].sum())
            in_parallels = int(is_in_parallel[words].sum())
            scores.append(SegmentScore(trigram_share, source, own_words, in_parallels))
        return SharedText(by_words + by_letters, scores)

    def _is_strong(self, spans: Spans) -> NDArray[np.bool_]:
        is_enough = (spans.scores >= self.least_score) & (spans.sizes >= _FEWEST_WORDS)
        return is_enough & ~spans.inside_another()


def _in_other_works(
    text: RunningText, by_words: Iterable[SharedSpan], by_letters: Iterable[SharedSpan]
) -> NDArray[np.bool_]:
    """Whether each word is in a parallel with another work."""
    is_in_parallel = np.zeros(len(text.inks), np.bool_)
    for span in by_words:
        if span.has_outside_source:
            is_in_parallel[span.words] = True
    for span in by_letters:
        if span.has_outside_source:
            is_in_parallel[span.first : span.last + 1] = True
    return is_in_parallel
