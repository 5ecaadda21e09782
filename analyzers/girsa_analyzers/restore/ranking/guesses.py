"""A guess at a reading: a word or phrase with its probability, its spellings and its evidence."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from girsa.text.letters import skeleton
from girsa_analyzers.restore.candidates.words import WordCandidates
from girsa_analyzers.restore.evidence.spans import Span
from girsa_analyzers.restore.model import Doubles
from girsa_analyzers.restore.ranking.opinions import EncoderOpinion

skeleton_of = lru_cache(1 << 16)(skeleton)


def phrase_skeleton(text: str) -> str:
    return " ".join(map(skeleton_of, text.split()))


class WordEvidence(NamedTuple):
    """All that the corpus and the encoder say about one lacuna."""

    words: list[str]
    """The forms of the candidates, and then the encoder's words that the corpus lacks."""
    candidates: WordCandidates
    from_corpus: Doubles
    """The probability of each candidate, and then of any other word, without the encoder."""
    opinion: EncoderOpinion | None = None
    mixing_features: Doubles | None = None
    """Given if there is an opinion."""

    def without_encoder(self) -> WordEvidence:
        words = self.words[: len(self.candidates.forms)]
        return WordEvidence(words, self.candidates, self.from_corpus)


@dataclass(slots=True)
class Guess:
    """A word or phrase, with all of its spellings that differ in medial vav and yod alone."""

    probability: float = 0.0
    spellings: dict[str, float] = field(default_factory=dict)
    """How the probability is divided among them."""
    evidence: WordEvidence | None = None
    row: int | None = None
    """Its place in the evidence's words. A word that was made up has none."""
    spans: Sequence[Span] = ()
    """For a phrase, the places that have it."""

    @property
    def text(self) -> str:
        return likeliest(self.spellings)

    def add_spelling(self, text: str, probability: float) -> None:
        self.probability += probability
        self.spellings[text] = self.spellings.get(text, 0) + probability


Guesses = dict[str, Guess]
"""By skeleton."""


class JointReading(NamedTuple):
    """A reading of several neighbouring lacunae."""

    probability: float
    words: tuple[str, ...]

    @property
    def text(self) -> str:
        return " ".join(self.words)


def likeliest(spellings: dict[str, float]) -> str:
    return max(spellings, key=spellings.__getitem__)


def best_first(guesses: Guesses) -> list[Guess]:
    return sorted(guesses.values(), key=lambda guess: -guess.probability)


def total_probability(guesses: Guesses) -> float:
    return sum(guess.probability for guess in guesses.values())


def merge(into: Guesses, guesses: Guesses, weight: float) -> None:
    """Adds guesses with this weight. One that is there already keeps its evidence."""
    for key, guess in guesses.items():
        if key not in into:
            into[key] = Guess(evidence=guess.evidence, row=guess.row, spans=guess.spans)
        merged = into[key]
        merged.probability += weight * guess.probability
        for text, share in guess.spellings.items():
            merged.spellings[text] = merged.spellings.get(text, 0) + weight * share
