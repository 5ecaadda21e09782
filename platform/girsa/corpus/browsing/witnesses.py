"""Witnesses without their text: their names, shelfmarks and sizes."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from girsa.db.database import Connection, Row, column, rows, value
from girsa.errors import Missing


class WitnessHeading(NamedTuple):
    id: int
    work_id: int
    work: str
    siglum: str
    library: str | None
    shelfmarks: list[str] | None
    date: str | None
    image: str | None
    """A link to the manuscript's pictures."""
    language: str


class TextSize(NamedTuple):
    words: int
    lacunae: int


@dataclass
class CollectionSize:
    witnesses: int = 0
    words: int = 0
    lacunae: int = 0


_HEADINGS = """SELECT w.id, work_id, work.name, siglum, library, shelfmarks, date, image, language
               FROM store.witness w JOIN store.work ON work.id = work_id
               LEFT JOIN store.manuscript m ON m.id = manuscript_id"""

_sizes: dict[UUID, TextSize] = {}
"""By the stamp of a witness's text, which changes whenever the text does."""


def witness_headings(
    connection: Connection, ids: Collection[int], limit: int
) -> list[WitnessHeading]:
    query = f"{_HEADINGS} WHERE w.id = ANY(%s) ORDER BY work.name, siglum LIMIT %s"
    return [WitnessHeading(*row) for row in connection.execute(query, [list(ids), limit])]


def witness_by_id(connection: Connection, witness_id: int) -> WitnessHeading:
    headings = witness_headings(connection, [witness_id], limit=1)
    if not headings:
        raise Missing("there is no such witness")
    return headings[0]


def witness_of_passage(connection: Connection, passage_id: int) -> WitnessHeading:
    query = "SELECT witness_id FROM store.passage WHERE id = %s"
    witness_id = value(connection, query, [passage_id])
    if witness_id is None:
        raise Missing("there is no such passage")
    return witness_by_id(connection, witness_id)


def other_sigla(connection: Connection, witness: WitnessHeading) -> list[str]:
    """Those of the other witnesses of its work."""
    query = "SELECT siglum FROM store.witness WHERE work_id = %s AND id <> %s ORDER BY 1"
    return column(connection, query, [witness.work_id, witness.id])


def has_text(connection: Connection, work: str, siglum: str) -> bool:
    query = "SELECT true FROM store.place WHERE (work, witness) = (%s, %s) LIMIT 1"
    return bool(value(connection, query, [work, siglum]))


def selectable_names(connection: Connection) -> dict[str, list[str]]:
    """The names in use, under the keys collection, work and witness."""
    query = """SELECT ARRAY(SELECT name FROM store.collection
                            WHERE id IN (SELECT collection_id FROM store.membership)
                            ORDER BY 1) AS collection,
                      ARRAY(SELECT name FROM store.work
                            WHERE id IN (SELECT work_id FROM store.witness) ORDER BY 1) AS work,
                      ARRAY(SELECT DISTINCT siglum FROM store.witness ORDER BY 1) AS witness"""
    return rows(connection, query)[0]


def list_witnesses(connection: Connection, collection: str = "", find: str = "") -> list[Row]:
    """Each with its `size`. With `find`, those whose work and siglum have all its words."""
    witnesses = rows(
        connection,
        """SELECT w.id, stamp, work.name AS work, siglum, kind, language,
                  array_agg(c.name ORDER BY c.name) AS collections
           FROM store.witness w JOIN store.work ON work.id = work_id
           JOIN store.membership ON witness_id = w.id
           JOIN store.collection c ON c.id = collection_id
           GROUP BY w.id, work.name ORDER BY work.name, siglum""",
    )
    _measure([witness for witness in witnesses if witness["stamp"] not in _sizes], connection)
    listed = []
    for witness in witnesses:
        name = f"{witness['work']} {witness['siglum']}".casefold()
        is_found = all(word in name for word in find.casefold().split())
        if is_found and collection in ("", *witness["collections"]):
            listed.append(witness | {"size": _sizes[witness["stamp"]]})
    return listed


def _measure(witnesses: list[Row], connection: Connection) -> None:
    if not witnesses:
        return
    ids = [witness["id"] for witness in witnesses]
    query = """SELECT witness_id, sum(word_count) FROM store.passage
               WHERE witness_id = ANY(%s) GROUP BY 1"""
    words = dict(connection.execute(query, [ids]).fetchall())
    query = """SELECT witness_id, count(*) FROM store.lacuna
               JOIN store.passage p ON p.id = passage_id WHERE witness_id = ANY(%s) GROUP BY 1"""
    lacunae = dict(connection.execute(query, [ids]).fetchall())
    for witness in witnesses:
        size = TextSize(words.get(witness["id"], 0), lacunae.get(witness["id"], 0))
        _sizes[witness["stamp"]] = size


def collection_sizes(connection: Connection) -> dict[str, CollectionSize]:
    sizes: dict[str, CollectionSize] = defaultdict(CollectionSize)
    for witness in list_witnesses(connection):
        for name in witness["collections"]:
            sizes[name].witnesses += 1
            sizes[name].words += witness["size"].words
            sizes[name].lacunae += witness["size"].lacunae
    return dict(sorted(sizes.items()))
