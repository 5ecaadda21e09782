"""How much of each segment its best source has, by the style paper's measure of shared trigrams."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from girsa import Prediction, Segment
from girsa.compiled import compiled
from girsa.corpus.index.building import BREAK
from girsa.corpus.index.tokens import Arrays, CorpusIndex
from girsa.corpus.texts import Place
from girsa_analyzers.reuse.listing import SharedSpan
from girsa_analyzers.reuse.matching import distance_row, within
from girsa_analyzers.reuse.query import Query, RunningText
from girsa_analyzers.reuse.spans import Spans

# The measure is slow, so a segment is compared only with the sources of its best spans, and with a
# lesser one only if it is worth this share of the best.
_MOST_SOURCES = 2
_RIVAL_SHARE = 0.75
# A source is read this many tokens further on each side than the segment would reach in it.
_MARGIN = 12

_TRIGRAM = 3
_MOST_EDITS = 2


class SegmentScore(NamedTuple):
    """How much of one segment is known from elsewhere."""

    trigram_share: float
    """The share of its word trigrams that its best source has."""
    source: Place | None
    own_words: int
    """How many of its words are neither scripture nor formula."""
    in_parallels: int
    """How many of those another work has too."""

    def as_result(self, segment: Segment) -> Prediction:
        details = {"own_words": self.own_words, "in_parallels": self.in_parallels}
        source = self.source
        if source is None:
            return Prediction(segment, label="", score=0.0, details=details)
        details["source_passage"] = source.passage_id
        details["source_revision"] = source.revision
        return Prediction(
            segment,
            label=f"{source.work}, {source.ref} ({source.witness})",
            score=round(self.trigram_share, 3),
            details=details,
            cites=[source],
        )


class SourceWindow(NamedTuple):
    """The tokens to compare a segment with."""

    start: int
    end: int
    cited_token: int


def source_windows(
    text: RunningText, index: CorpusIndex, spans: Spans, by_letters: Iterable[SharedSpan]
) -> list[list[SourceWindow]]:
    """For each segment, where its best source may be, from the likeliest."""
    windows: list[list[SourceWindow]] = [[] for _ in text.segments]
    for span in by_letters:
        of_segment = windows[text.owners[span.first]]
        if not of_segment:
            of_segment.append(SourceWindow(span.low, span.high + 1, cited_token=span.low))

    pieces = _SpanPieces(text, spans)
    for segment, of_segment in enumerate(windows):
        for piece in pieces.best_of(segment):
            of_segment.append(pieces.window(piece, text.words_of(segment), index))
    return windows


class _SpanPieces:
    """All spans, cut where one segment ends and the next begins."""

    def __init__(self, text: RunningText, spans: Spans) -> None:
        self._matches = matches = spans.matches
        begins_piece = np.diff(text.owners[matches.words], prepend=-1) != 0
        begins_piece[matches.starts[:-1]] = True
        # Each piece's first and last entry in `matches`.
        self._firsts = np.flatnonzero(begins_piece)
        self._lasts = np.append(self._firsts[1:], len(matches.words)) - 1
        self._scores = np.add.reduceat(matches.worth, self._firsts)

        # The pieces by segment, and within one from the best and then from the earliest source.
        segments = text.owners[matches.words[self._firsts]]
        self._ranked = np.lexsort((matches.tokens[self._firsts], -self._scores, segments))
        self._segment_starts = segments[self._ranked].searchsorted(range(len(text.segments) + 1))

    def best_of(self, segment: int) -> list[int]:
        start = self._segment_starts[segment]
        end = self._segment_starts[segment + 1]
        pieces = self._ranked[start:end][:_MOST_SOURCES].tolist()
        if not pieces:
            return []
        least_score = _RIVAL_SHARE * self._scores[pieces[0]]
        return [piece for piece in pieces if self._scores[piece] >= least_score]

    def window(self, piece: int, segment_words: slice, index: CorpusIndex) -> SourceWindow:
        """The tokens of a piece, widened by as many as its segment has words around it."""
        first = self._firsts[piece]
        last = self._lasts[piece]
        words_before = self._matches.words.item(first) - segment_words.start
        words_after = segment_words.stop - self._matches.words.item(last) - 1
        first_token = self._matches.tokens.item(first)
        last_token = self._matches.tokens.item(last)
        start = max(first_token - words_before - _MARGIN, 0)
        end = min(last_token + 1 + words_after + _MARGIN, len(index.arrays.tokens))
        return SourceWindow(start, max(end, start), cited_token=first_token)


def best_source(
    index: CorpusIndex, query: Query, words: slice, windows: Sequence[SourceWindow]
) -> tuple[float, Place | None]:
    """The highest share of these words' trigrams that any window has, and the place to cite."""
    best_share = 0.0
    source = None
    for window in windows:
        share = _trigram_share(
            index.arrays, query, words.start, words.stop, window.start, window.end
        )
        if share > best_share:
            best_share = share
            source = index.place(window.cited_token)
        if best_share >= 1:
            break
    return best_share, source


@compiled
def _trigram_share(
    corpus: Arrays, query: Query, first_word: int, end_word: int, first_token: int, end_token: int
) -> float:
    """The share of these words' trigrams that these tokens have, each word within two edits."""
    row = distance_row()
    # `runs[n]` is how many words in a row agree, ending with the present word and the nth token.
    runs = np.zeros(end_token - first_token + 1, np.int32)
    shared_trigrams = 0
    for word in range(first_word, end_word):
        ours = query.codes[query.forms[word]]
        longest_run = 0
        # Backwards, so that `runs[n - 1]` is still that of the word before.
        for n in range(end_token - first_token, 0, -1):
            token = first_token + n - 1
            skeleton = corpus.skeletons[token]
            if skeleton <= BREAK or token == query.own_tokens[word]:
                agrees = False
            elif skeleton == query.skeletons[word]:
                agrees = True
            else:
                agrees = within(ours, corpus.form_codes[corpus.tokens[token]], _MOST_EDITS, row)
            runs[n] = runs[n - 1] + 1 if agrees else 0
            longest_run = max(longest_run, runs[n])
        if longest_run >= _TRIGRAM:
            shared_trigrams += 1
    trigrams = end_word - first_word - (_TRIGRAM - 1)
    return shared_trigrams / max(trigrams, 1)
