"""The matcher, which finds quotations by comparing a text with the Bible."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from girsa.corpus.index.tokens import CorpusIndex
from girsa.corpus.texts import Place
from girsa_analyzers.networks import dense
from girsa_analyzers.quotations.candidates import QuotationCandidates
from girsa_analyzers.quotations.features import features
from girsa_analyzers.reuse.query import RunningText
from girsa_analyzers.reuse.sources import BIBLE

DEFAULT_LEAST_SCORE = 0.12
NO_BIBLE = (
    f"quotations needs a witness of the work {BIBLE!r}, such as the Leningrad Codex; import one"
)

WordFlags = NDArray[np.bool_]
"""An entry for each word of a text."""


class Quotation(NamedTuple):
    first: int
    last: int
    """The positions of its first and last words in the running text."""
    score: float
    verse: str = ""
    """The reference of the verse. It is empty if only the tagger finds the quotation."""
    verse_text: str = ""
    verse_places: Sequence[Place] = ()
    """The passages of the Bible that `verse_text` is from."""


@dataclass
class QuotationMatcher:
    bible: CorpusIndex | None
    """Without a Bible, nothing matches."""
    layers: dense.Layers
    least_score: float = DEFAULT_LEAST_SCORE

    def matches(self, text: RunningText) -> list[Quotation]:
        if self.bible is None:
            return []
        return self.choose(QuotationCandidates(self.bible, text))

    def choose(self, candidates: QuotationCandidates) -> list[Quotation]:
        """The candidates that score enough, best first. A word quotes any one verse only once."""
        scores = expit(dense.scores(self.layers, features(candidates)))
        best_first = np.argsort(-scores, kind="stable")
        good_enough = best_first[scores[best_first] >= self.least_score]

        quotations = []
        words_quoting: dict[str, set[int]] = defaultdict(set)
        for candidate in good_enough.tolist():
            verse = candidates.verse_ref(candidate)
            words = range(candidates.first_words[candidate], candidates.last_words[candidate] + 1)
            if not words_quoting[verse].isdisjoint(words):
                continue
            words_quoting[verse].update(words)
            first_token = int(candidates.first_tokens[candidate])
            last_token = int(candidates.last_tokens[candidate])
            quotation = Quotation(
                first=words[0],
                last=words[-1],
                score=round(float(scores[candidate]), 3),
                verse=verse,
                verse_text=candidates.bible.text(first_token, last_token + 1),
                verse_places=candidates.bible.passages_between(first_token, last_token),
            )
            quotations.append(quotation)
        return quotations


def covered(
    text: RunningText, quotations: Iterable[Quotation], least_score: float = 0
) -> WordFlags:
    """The words that lie within a quotation of at least this score."""
    words = np.zeros(len(text.inks), np.bool_)
    for quotation in quotations:
        if quotation.score >= least_score:
            words[quotation.first : quotation.last + 1] = True
    return words
