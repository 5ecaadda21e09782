"""The list of all witnesses, without their texts."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from girsa.db.database import Connection


class Listed(NamedTuple):
    id: int
    work_id: int
    work: str
    siglum: str
    collections: list[str]
    kind: str
    language: str
    stamp: str
    words: int
    annotated: bool
    labelled: bool
    former_sigla: list[str]
    former_works: list[str]


class Catalogue:
    """Read once, on first need, so it is for one step of work."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    @cached_property
    def witnesses(self) -> list[Listed]:
        """By work and siglum."""
        rows = self.connection.execute(
            """SELECT w.id, work.id, work.name, w.siglum, array_agg(c.name ORDER BY c.name), w.kind, w.language,
                      w.stamp::text, w.words, w.annotated, w.labelled, w.former_sigla, work.former_names
               FROM store.witness w JOIN store.work ON work.id = w.work_id
               JOIN store.membership m ON m.witness_id = w.id JOIN store.collection c ON c.id = m.collection_id
               GROUP BY w.id, work.id ORDER BY work.name COLLATE "C", w.siglum COLLATE "C" """
        )
        return [Listed(*row) for row in rows.fetchall()]

    @cached_property
    def by_id(self) -> dict[int, Listed]:
        return {witness.id: witness for witness in self.witnesses}

    @cached_property
    def by_work(self) -> dict[int, list[Listed]]:
        return grouped_by_work(self.witnesses)

    def siglum_now(self, siglum: str, work_id: int | None = None) -> str:
        """What a siglum that was stored some time ago has become."""
        witnesses = self.witnesses if work_id is None else self.by_work.get(work_id, [])
        if any(witness.siglum == siglum for witness in witnesses):
            return siglum
        return next(
            (witness.siglum for witness in witnesses if siglum in witness.former_sigla), siglum
        )

    def work_now(self, name: str) -> str:
        """Likewise for the name of a work."""
        if any(witness.work == name for witness in self.witnesses):
            return name
        return next(
            (witness.work for witness in self.witnesses if name in witness.former_works), name
        )


def grouped_by_work(witnesses: Iterable[Listed]) -> dict[int, list[Listed]]:
    groups: dict[int, list[Listed]] = {}
    for witness in witnesses:
        groups.setdefault(witness.work_id, []).append(witness)
    return groups
