"""What the lexicon answers about a word."""

from enum import IntEnum
from typing import NamedTuple

from girsa_analyzers.morphology.tags import Tags

UNKNOWN = "?"
"""Opens the lemma of a word that belongs to no annotated lemma. Its core follows."""


class Analysis(NamedTuple):
    prefixes: str
    lemma: str
    """An id, which `Lexicon.headword` turns into a word."""
    tags: Tags


class Derivation(IntEnum):
    """How the likeliest analysis of a word was reached, from the surest way to the least sure."""

    SEEN = 0
    KNOWN_STEM = 1
    BUILT = 2
    GUESSED = 3

    @property
    def description(self) -> str:
        return _DESCRIPTIONS[self]


_DESCRIPTIONS = {
    Derivation.SEEN: "an annotated word",
    Derivation.KNOWN_STEM: "an annotated word, with other prefixes or spelling",
    Derivation.BUILT: "known parts",
    Derivation.GUESSED: "a guess from its affixes",
}


class Analyses(NamedTuple):
    ranked: list[tuple[Analysis, float]]
    """Each analysis with its probability, the likeliest first."""
    derivation: Derivation

    @property
    def best(self) -> Analysis | None:
        if not self.ranked:
            return None
        analysis, _ = self.ranked[0]
        return analysis

    @property
    def pos(self) -> str:
        """The part of speech of the likeliest analysis, or nothing if there is none."""
        best = self.best
        return best.tags.pos if best else ""
