"""The list of all witnesses, without their texts."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from girsa.db.database import Connection
from girsa.text.language import evidence_language

_ALL_WITNESSES = """
    SELECT w.id, work.id AS work_id, work.name AS work, w.siglum,
           array_agg(c.name ORDER BY c.name) AS collections, w.kind, w.language, w.stamp::text,
           w.words, w.annotated, w.labelled, w.former_sigla, work.former_names AS former_works,
           w.languages, w.is_version
    FROM store.witness w
    JOIN store.work ON work.id = w.work_id
    JOIN store.membership m ON m.witness_id = w.id
    JOIN store.collection c ON c.id = m.collection_id
    GROUP BY w.id, work.id
    ORDER BY work.name COLLATE "C", w.siglum COLLATE "C"
"""


class ListedWitness(NamedTuple):
    """A witness as the catalogue lists it."""

    id: int
    work_id: int
    work: str
    siglum: str
    collections: list[str]
    kind: str
    language: str
    stamp: str
    """Changes whenever its text or its names do."""
    words: int
    annotated: bool
    """Whether any of its words has a lemma."""
    labelled: bool
    """Whether any of its passages has a style class."""
    former_sigla: list[str]
    former_works: list[str]
    """The names that its work had before it was renamed."""
    languages: dict[str, int]
    """How many words it has in each."""
    is_version: bool

    def words_in(self, language: str) -> int:
        """How many of its words are evidence for this language."""
        wanted = evidence_language(language)
        return sum(
            words for own, words in self.languages.items() if evidence_language(own) == wanted
        )


class Catalogue:
    """The witnesses are read once, on first need, so make a new one for each step of work."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    @cached_property
    def witnesses(self) -> list[ListedWitness]:
        """All witnesses, ordered by work and siglum."""
        return [ListedWitness(*row) for row in self.connection.execute(_ALL_WITNESSES).fetchall()]

    @cached_property
    def by_id(self) -> dict[int, ListedWitness]:
        return {witness.id: witness for witness in self.witnesses}

    @cached_property
    def by_work(self) -> dict[int, list[ListedWitness]]:
        """The witnesses of each work, by the work's id."""
        return grouped_by_work(self.witnesses)

    def siglum_now(self, siglum: str, work_id: int | None = None) -> str:
        """What a siglum that was stored some time ago has become, in one work or in any."""
        witnesses = self.witnesses if work_id is None else self.by_work.get(work_id, [])
        if any(witness.siglum == siglum for witness in witnesses):
            return siglum
        for witness in witnesses:
            if siglum in witness.former_sigla:
                return witness.siglum
        return siglum

    def work_now(self, name: str) -> str:
        """What the name of a work that was stored some time ago has become."""
        if any(witness.work == name for witness in self.witnesses):
            return name
        for witness in self.witnesses:
            if name in witness.former_works:
                return witness.work
        return name


def grouped_by_work(witnesses: Iterable[ListedWitness]) -> dict[int, list[ListedWitness]]:
    groups: dict[int, list[ListedWitness]] = {}
    for witness in witnesses:
        groups.setdefault(witness.work_id, []).append(witness)
    return groups
