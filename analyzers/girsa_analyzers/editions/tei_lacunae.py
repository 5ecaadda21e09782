"""Marks, between the entries of a TEI apparatus, where each witness breaks off and resumes.

Without them a fragment would seem to have every word of the base at which no entry stands.
TEI allows `lacunaStart` only in a reading, and an entry made for it would count as a variant in
other programs. So these are `witDetail`s.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from girsa.readers.xml import Element
from girsa_analyzers.collate.rows import Row
from girsa_analyzers.collate.workspace import Flags
from girsa_analyzers.editions.apparatus import ApparatusEntry
from girsa_analyzers.editions.tei_elements import add_child
from girsa_analyzers.variants.classified_collation import UNCLASSIFIABLE, Comparison


class LacunaMarker:
    """Follows the writing of the base, and knows which witnesses are extant at that point."""

    def __init__(
        self, base: Row, comparisons: Sequence[Comparison], names: Mapping[str, str]
    ) -> None:
        """`names` has the id of each siglum."""
        others = [other for other in comparisons if not other.second.row.is_extra_layer]
        self._sigla = [other.second.siglum for other in others]
        self._names = names
        self._attests = np.zeros((len(base.inks), len(others)), np.bool_)
        """For each token of the base, whether each witness can be read there."""
        for column, other in enumerate(others):
            self._attests[_attested_tokens(other), column] = True
        self._is_extant = np.ones(len(others), np.bool_)

    def mark_before_word(self, block: Element, token: int) -> None:
        self._mark(block, self._attests[token])

    def mark_before_entry(self, block: Element, entry: ApparatusEntry) -> None:
        """A witness resumes where it is cited. The entry itself says which are damaged in it."""
        cited = {siglum for reading in entry.readings for siglum in reading.witnesses}
        is_cited = np.array([siglum in cited for siglum in self._sigla], np.bool_)
        is_lacunose = np.array([siglum in entry.lacunose for siglum in self._sigla], np.bool_)
        self._mark(block, is_cited | (self._is_extant & is_lacunose))

    def _mark(self, block: Element, is_extant: Flags) -> None:
        changes = {
            "lacunaStart": self._is_extant & ~is_extant,
            "lacunaEnd": is_extant & ~self._is_extant,
        }
        for boundary, is_changed in changes.items():
            sigla = [self._sigla[index] for index in np.flatnonzero(is_changed)]
            if sigla:
                pointers = " ".join(f"#{self._names[siglum]}" for siglum in sigla)
                add_child(block, "witDetail", type=boundary, wit=pointers)
        self._is_extant = is_extant


def _attested_tokens(comparison: Comparison) -> list[int]:
    """The tokens of the base of which it is known what the other witness has for them."""
    return [
        token
        for pair, category in enumerate(comparison.categories)
        if category != UNCLASSIFIABLE
        for token in comparison.pairs.first.token_range(pair)
    ]
