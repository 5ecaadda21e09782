"""The spans that a text shares with the corpus, and their scores, as arrays over all of them."""

from typing import Self

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled
from girsa.corpus.index.tokens import CorpusIndex, Integers
from girsa_analyzers.reuse.chains import Reach, find_chains
from girsa_analyzers.reuse.matching import Matches, match_words
from girsa_analyzers.reuse.query import Query


class Spans:
    """Every array but `matches` and `works` has an entry for each span."""

    def __init__(self, matches: Matches, works: Integers) -> None:
        self.matches = matches
        self.works = works
        """For each word of the text, how many works have the three words from it on."""

        starts = matches.starts[:-1]
        ends = matches.starts[1:]
        self.sizes = ends - starts
        """How many words it matches."""
        self.firsts = matches.words[starts]
        self.lasts = matches.words[ends - 1]
        """Its first and last word in the text."""
        self.lows = np.minimum.reduceat(matches.tokens, starts)
        self.highs = np.maximum.reduceat(matches.tokens, starts)
        """Its lowest and highest token in the corpus, which may have the words in another order."""
        self.scores: NDArray[np.float32] = np.add.reduceat(matches.worth, starts)

    @classmethod
    def find(cls, index: CorpusIndex, query: Query, reach: Reach) -> Self:
        chains = find_chains(index.arrays, query, reach, index.work_starts)
        spans = cls(match_words(index.arrays, query, chains), chains.works)
        # The corpus may have the text itself. A repeat there counts only if it lies clear of it.
        is_earlier = spans.highs < query.own_tokens[spans.firsts]
        is_later = spans.lows > query.own_tokens[spans.lasts]
        return cls(spans._matches_of(is_earlier | is_later), chains.works)

    def _matches_of(self, chosen: NDArray[np.bool_]) -> Matches:
        is_kept = np.repeat(chosen, self.sizes)
        return Matches(
            words=self.matches.words[is_kept],
            tokens=self.matches.tokens[is_kept],
            worth=self.matches.worth[is_kept],
            starts=np.append(0, self.sizes[chosen].cumsum()).astype(np.int32),
        )

    def matched(self, span: int) -> tuple[Integers, Integers]:
        """The words that one span matches, and the token of each."""
        start = self.matches.starts.item(span)
        end = self.matches.starts.item(span + 1)
        return self.matches.words[start:end], self.matches.tokens[start:end]

    def worth(self, counted: NDArray[np.bool_]) -> NDArray[np.float32]:
        """Each span's score from these words of the text alone."""
        worth = np.where(counted[self.matches.words], self.matches.worth, 0)
        return np.add.reduceat(worth, self.matches.starts[:-1])

    def covered(self, chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Whether each word of the text is matched by one of the chosen spans."""
        is_covered = np.zeros(len(self.works), np.bool_)
        is_covered[self.matches.words[np.repeat(chosen, self.sizes)]] = True
        return is_covered

    def inside_another(self) -> NDArray[np.bool_]:
        """Whether each span lies within a stronger one in both texts.

        That happens when a parallel repeats one of its own phrases.
        """
        return _inside_another(self.firsts, self.lasts, self.lows, self.highs, self.scores)


@compiled
def _inside_another(
    firsts: Integers, lasts: Integers, lows: Integers, highs: Integers, scores: NDArray[np.float32]
) -> NDArray[np.bool_]:
    is_inside = np.zeros(len(lows), np.bool_)
    by_low = np.argsort(lows)
    sorted_lows = lows[by_low]
    for outer in range(len(lows)):
        # Only the spans that begin among its tokens can lie within it.
        start = np.searchsorted(sorted_lows, lows[outer])
        end = np.searchsorted(sorted_lows, highs[outer], "right")
        for inner in by_low[start:end]:
            inside_in_text = firsts[outer] <= firsts[inner] and lasts[inner] <= lasts[outer]
            if inside_in_text and highs[inner] <= highs[outer] and scores[inner] < scores[outer]:
                is_inside[inner] = True
    return is_inside
