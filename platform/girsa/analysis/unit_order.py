"""Lists units by their ids without loading them, and puts lacunae and segments in text order."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from girsa.analysis.units import UNITS
from girsa.corpus.scope import Scope, bounds
from girsa.db.database import Connection


class WitnessBook(NamedTuple):
    """One book or tractate of one witness. A work without divisions is one book."""

    witness_id: int
    division: str


def unit_ids(connection: Connection, unit: str, scope: Scope) -> list[int]:
    """The units of this kind that are in the scope, in no fixed order."""
    rows = connection.execute(UNITS[unit].listing, bounds(scope), prepare=False, binary=True)
    return [unit_id for (unit_id,) in rows.fetchall()]


def locate(connection: Connection, unit: str, ids: Collection[int]) -> dict[int, WitnessBook]:
    """The book in which each lacuna or segment begins, in text order, less any that are gone."""
    rows = connection.execute(
        f"""SELECT u.id, p.witness_id, p.division FROM store.{unit} u
            JOIN store.passage p ON p.id = u.passage_id JOIN store.source s ON s.id = p.source_id
            WHERE u.id = ANY(%b::bigint[])
            ORDER BY p.witness_id, s.start, p.ordinal, u.position""",
        [list(ids)],
        prepare=False,
    )
    return {
        unit_id: WitnessBook(witness_id, division)
        for unit_id, witness_id, division in rows.fetchall()
    }


def fixed_batches(
    connection: Connection, unit: str, ids: Collection[int], size: int
) -> list[list[int]]:
    """The batches that these lacunae or segments are in, when each book is cut from its start.

    A unit then has the same neighbours, whichever others are wanted with it.
    """
    wanted = set(ids)
    units_by_book: dict[WitnessBook, list[int]] = {
        book: [] for book in locate(connection, unit, wanted).values()
    }
    whole_witnesses: Scope = {book.witness_id: None for book in units_by_book}
    all_ids = unit_ids(connection, unit, whole_witnesses)
    for unit_id, book in locate(connection, unit, all_ids).items():
        if book in units_by_book:
            units_by_book[book].append(unit_id)

    batches = []
    for book_ids in units_by_book.values():
        batches += in_slices(book_ids, size)
    return [batch for batch in batches if not wanted.isdisjoint(batch)]


def in_slices(ids: Sequence[int], size: int) -> list[list[int]]:
    return [list(ids[start : start + size]) for start in range(0, len(ids), size)]
