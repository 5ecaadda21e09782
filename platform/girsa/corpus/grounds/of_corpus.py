"""Grounds that take in many witnesses. The catalogue alone gives their fingerprints."""

from dataclasses import dataclass, replace
from typing import Literal

from girsa.corpus.catalogue import Catalogue, ListedWitness
from girsa.corpus.grounds.base import Ground
from girsa.corpus.selection import Selection
from girsa.text.language import ARAMAIC, HEBREW


def _witnesses_now(selection: Selection, catalogue: Catalogue) -> list[ListedWitness]:
    """A ground outlives the names in its selection, so it follows those that are changed."""
    return replace(selection, remembered=True).listed(catalogue)


@dataclass(frozen=True)
class Texts(Ground):
    """The whole texts of the witnesses that a selection has now."""

    selection: Selection
    only: Literal["any", "evidence", "annotated", "labelled"] = "any"
    """Which witnesses count. Hebrew and Aramaic ones are evidence, annotated ones have lemmas, and
    labelled ones have a style class."""
    outside: Selection | None = None
    """The works that this selection reaches are left out."""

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
                return witness.language in (HEBREW, ARAMAIC)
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
    """Which witness of a work has most words."""

    work: str

    def facts(self, catalogue: Catalogue) -> object:
        witnesses = [witness for witness in catalogue.witnesses if witness.work == self.work]
        if not witnesses:
            return None
        return max(witnesses, key=lambda witness: witness.words).siglum

    def if_changed(self, catalogue: Catalogue) -> str:
        return f"another witness of {self.work} is now the longest"


@dataclass(frozen=True)
class CorpusSize(Ground):
    """The number of words in the corpus, to within a factor of four."""

    def facts(self, catalogue: Catalogue) -> object:
        words = sum(witness.words for witness in catalogue.witnesses)
        # A number that is four times as large has two more bits.
        return words.bit_length() // 2

    @staticmethod
    def fingerprint_of(facts: object) -> str:
        """The bare number and not its hash, since stored models are known by it."""
        return str(facts)

    def if_changed(self, catalogue: Catalogue) -> str:
        return "the corpus has grown or shrunk several times over"
