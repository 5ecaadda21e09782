"""Grounds that take in many witnesses. The catalogue alone gives their fingerprints."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, Literal

from girsa.corpus.catalogue import Catalogue, ListedWitness
from girsa.corpus.grounds.base import Ground
from girsa.corpus.selection import Selection
from girsa.text.language import HEBREW, evidence_language

# Either is enough to make a language one of the corpus's main ones.
_MANY_WORDS = 5_000
_LARGE_SHARE = 0.01


def _witnesses_now(selection: Selection, catalogue: Catalogue) -> list[ListedWitness]:
    """A ground outlives the names in its selection, so it follows those that are changed."""
    return replace(selection, remembered=True).listed(catalogue)


@dataclass(frozen=True)
class Texts(Ground):
    """The whole texts of the witnesses that a selection has now."""

    selection: Selection
    only: Literal["any", "evidence", "annotated", "labelled"] = "any"
    """Which witnesses count. Those that are evidence have text in `language`, annotated ones have
    lemmas, and labelled ones have a style class."""
    outside: Selection | None = None
    """The works that this selection reaches are left out."""
    language: str = HEBREW

    def facts(self, catalogue: Catalogue) -> object:
        works_left_out = set()
        if self.outside:
            works_left_out = {
                witness.work_id for witness in _witnesses_now(self.outside, catalogue)
            }
        return [
            witness.stamp
            for witness in _witnesses_now(self.selection, catalogue)
            if witness.work_id not in works_left_out and self._counts(witness)
        ]

    def _counts(self, witness: ListedWitness) -> bool:
        match self.only:
            case "any":
                return True
            case "evidence":
                return witness.words_in(self.language) > 0
            case "annotated":
                return witness.annotated
            case "labelled":
                return witness.labelled
        raise ValueError(f"`only` cannot be {self.only!r}")

    def if_changed(self, catalogue: Catalogue) -> str:
        if self.only == "annotated":
            return "the texts with lemmas have changed"
        if self.only == "labelled":
            return "the texts with a style class have changed"
        names = self.selection.witnesses or self.selection.collections
        if names:
            return f"the texts that it searched have changed: {', '.join(names)}"
        return "the corpus has changed"


@dataclass(frozen=True)
class Records(Ground):
    """Which witnesses a selection has, with their names, kinds and collections."""

    selection: Selection

    def facts(self, catalogue: Catalogue) -> object:
        return [
            (witness.id, witness.work, witness.siglum, witness.kind, witness.collections)
            for witness in _witnesses_now(self.selection, catalogue)
        ]

    def if_changed(self, catalogue: Catalogue) -> str:
        return "witnesses have been added, removed or catalogued otherwise"


@dataclass(frozen=True)
class LongestWitness(Ground):
    """Which witness of a work has most words, its versions apart."""

    work: str

    def facts(self, catalogue: Catalogue) -> object:
        of_work = [witness for witness in catalogue.witnesses if witness.work == self.work]
        witnesses = [witness for witness in of_work if not witness.is_version]
        if not witnesses:
            return None
        return max(witnesses, key=lambda witness: witness.words).siglum

    def if_changed(self, catalogue: Catalogue) -> str:
        return f"another witness of {self.work} is now the longest"


def main_languages(catalogue: Catalogue) -> dict[str, int]:
    """The words of each language that is more than a few stray lines. Aramaic counts as Hebrew."""
    words = Counter[str]()
    for witness in catalogue.witnesses:
        for language, count in witness.languages.items():
            words[evidence_language(language)] += count
    fewest = min(_MANY_WORDS, words.total() * _LARGE_SHARE)
    return {language: count for language, count in words.items() if count >= fewest}


@dataclass(frozen=True)
class CorpusSize(Ground):
    """The languages that the corpus has much of, and its words in each within a factor of four."""

    def facts(self, catalogue: Catalogue) -> object:
        # A number that is four times as large has two more bits.
        sizes = main_languages(catalogue)
        return {language: sizes[language].bit_length() // 2 for language in sorted(sizes)}

    @staticmethod
    def fingerprint_of(facts: Any) -> str:
        """For Hebrew alone it is the bare number, since stored models are known by that."""
        return str(facts[HEBREW] if list(facts) == [HEBREW] else facts)

    def if_changed(self, catalogue: Catalogue) -> str:
        return "the corpus has grown or shrunk several times over"
