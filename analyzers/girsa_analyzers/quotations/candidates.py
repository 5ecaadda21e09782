"""Every run of words that a text shares with a verse, each of which may be a quotation.

A position in the text is called a word here, and a position in the Bible's index a token.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from girsa.corpus.index.tokens import CorpusIndex
from girsa_analyzers.reuse.chains import Reach
from girsa_analyzers.reuse.query import RunningText
from girsa_analyzers.reuse.spans import Spans

# Quotations can be two words long, so far weaker spans are wanted than for parallels.
_REACH = Reach(pairs=30, gap=3, score=9.0)


class QuotationCandidates:
    """The candidates of one text, as arrays. A span over several verses is a candidate for each.

    `matched_words` and `matched_tokens` list the matched pairs of all candidates, one candidate
    after another. The other arrays have an entry for each candidate.
    """

    def __init__(self, bible: CorpusIndex, text: RunningText) -> None:
        self.bible = bible
        self.text = text
        self.query = text.against(bible)
        self.spans = Spans.find(bible, self.query, _REACH)
        self.matched_words = self.spans.matches.words
        self.matched_tokens = self.spans.matches.tokens

        span_of_match = np.repeat(np.arange(len(self.spans.sizes)), self.spans.sizes)
        verse_of_match = bible.arrays.passage_starts.searchsorted(self.matched_tokens, "right") - 1
        opens_a_candidate = _differs_from_last(span_of_match) | _differs_from_last(verse_of_match)
        self._starts = np.flatnonzero(opens_a_candidate)

        self.sizes = np.diff(self._starts, append=len(self.matched_words))
        """How many words match."""
        self.span_numbers = span_of_match[self._starts]
        self.verses = verse_of_match[self._starts].astype(np.int32)
        """Numbers of passages in the Bible's index."""
        self.first_words = self.matched_words[self._starts]
        self.last_words = self.matched_words[self._starts + self.sizes - 1]
        self.first_tokens = self.minimum(self.matched_tokens)
        self.last_tokens = self.maximum(self.matched_tokens)

    def __len__(self) -> int:
        return len(self._starts)

    def passage_ref(self, candidate: int) -> str:
        """The reference of the passage of the text in which a candidate begins."""
        return self.text.places[int(self.first_words[candidate])].ref

    def verse_ref(self, candidate: int) -> str:
        return self.bible.place(int(self.first_tokens[candidate])).ref

    def for_each_match(self, values: NDArray[Any]) -> NDArray[Any]:
        """Repeats each candidate's value for each of its matches."""
        return np.repeat(values, self.sizes)

    # These four go the other way: from a value for each match to one for each candidate.

    def total(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.add.reduceat(values, self._starts)

    def mean(self, values: NDArray[Any]) -> NDArray[np.float64]:
        return np.asarray(self.total(values.astype(float)) / self.sizes)

    def minimum(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.minimum.reduceat(values, self._starts)

    def maximum(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.maximum.reduceat(values, self._starts)


def _differs_from_last(numbers: NDArray[Any]) -> NDArray[np.bool_]:
    return np.asarray(np.diff(numbers, prepend=-1) != 0)
