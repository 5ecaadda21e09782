"""Shared spans with their scores, as arrays over all spans of a text."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled
from girsa.corpus.index.tokens import CorpusIndex, Integers
from girsa_analyzers.reuse.chains import Reach, find_chains
from girsa_analyzers.reuse.matching import Matches, match_words
from girsa_analyzers.reuse.query import Query


@compiled
def _inside_another(
    firsts: Integers, lasts: Integers, lows: Integers, highs: Integers, scores: NDArray[np.float32]
) -> NDArray[np.bool_]:
    inside, order = np.zeros(len(lows), np.bool_), np.argsort(lows)
    starts = lows[order]
    for outer in range(len(lows)):
        for inner in order[
            np.searchsorted(starts, lows[outer]) : np.searchsorted(starts, highs[outer], "right")
        ]:
            within = (
                firsts[outer] <= firsts[inner]
                and lasts[inner] <= lasts[outer]
                and highs[inner] <= highs[outer]
            )
            if within and scores[inner] < scores[outer]:
                inside[inner] = True
    return inside


@dataclass
class Spans:
    matches: Matches
    works: Integers
    """For each word of the text, in how many works the three words from it on occur."""

    @classmethod
    def find(cls, index: CorpusIndex, query: Query, reach: Reach) -> Self:
        chains = find_chains(index.arrays, query, reach, index.work_starts)
        spans = cls(match_words(index.arrays, query, chains), chains.works)
        # A repeat within one text counts only if its two places lie apart.
        apart = (spans.highs < query.own_tokens[spans.firsts]) | (
            spans.lows > query.own_tokens[spans.lasts]
        )
        kept, starts = (
            np.repeat(apart, spans.sizes),
            np.append(0, spans.sizes[apart].cumsum()).astype(np.int32),
        )
        words, tokens, worth, _ = spans.matches
        return cls(Matches(words[kept], tokens[kept], worth[kept], starts), chains.works)

    def __post_init__(self) -> None:
        words, tokens, _, starts = self.matches
        self.sizes = np.diff(starts)
        self.firsts, self.lasts = words[starts[:-1]], words[starts[1:] - 1]
        self.lows, self.highs = (
            edge.reduceat(tokens, starts[:-1]) for edge in (np.minimum, np.maximum)
        )
        self.scores = self.worth(np.ones(len(self.works), np.bool_))

    def worth(self, counted: NDArray[np.bool_]) -> NDArray[np.float32]:
        """Each span's score from these words of the text alone."""
        words, _, worth, starts = self.matches
        return np.add.reduceat(np.where(counted[words], worth, 0), starts[:-1])

    def inside_another(self) -> NDArray[np.bool_]:
        """The spans that lie, in both texts, within a stronger one: a phrase that a parallel itself repeats."""
        return _inside_another(self.firsts, self.lasts, self.lows, self.highs, self.scores)

    def matched(self, span: int) -> tuple[Integers, Integers]:
        start, end = self.matches.starts[span : span + 2]
        return self.matches.words[start:end], self.matches.tokens[start:end]

    def covered(self, chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """The words of the text that the chosen spans match."""
        words = np.zeros(len(self.works), np.bool_)
        words[self.matches.words[np.repeat(chosen, self.sizes)]] = True
        return words
