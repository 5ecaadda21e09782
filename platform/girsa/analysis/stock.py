"""Takes stock for a request: which result sets it comes to, and which of them are there already."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from girsa.analysis.requests import ANSWERS_REQUEST, ResultRequest, portion_of_set
from girsa.analysis.runs import IN_SERIES
from girsa.analysis.unit_order import unit_ids
from girsa.analysis.units import UNITS
from girsa.corpus.catalogue import Catalogue
from girsa.corpus.scope import Scope
from girsa.corpus.selection import Portion, whole_scope
from girsa.db.database import Connection

Scopes = Mapping[Portion, Scope]
"""For each work, what is asked of it and the texts that this comes to."""

SetKey = tuple[int, Portion | None]
"""A unit's id and, for a work or witness, what is asked of it.

It is a plain tuple because a request may have a million, which as records take a second to make.
"""

# Word pairs that were stored after a classifier's run take their categories from it, and may have
# readings that it never saw. Its set is current for all that, but a run that is asked for covers
# them. The same goes for pairs that show another analyzer's categories, since asking for this one
# makes them show its own.
_HAS_NEW_PAIRS = """s.classifies AND EXISTS (
    SELECT FROM store.collation_set c
    JOIN store.run shown ON shown.id = c.classes_run_id
    JOIN store.result_set pairs ON pairs.id = c.set_id
    WHERE c.unit_id = s.unit_id AND c.run_id > s.run_id
      AND (shown.id = s.run_id OR (shown.analyzer <> s.analyzer AND EXISTS (
          SELECT unnest(pairs.passages) INTERSECT SELECT unnest(s.passages)))))"""


@dataclass
class Stock:
    keys: list[SetKey]
    """All that the request comes to."""
    current: dict[SetKey, int]
    """Those that have a current set, with its id."""


def take_stock(catalogue: Catalogue, request: ResultRequest, scopes: Scopes) -> Stock:
    keys = _keys(catalogue, request.analyzer.unit, scopes)
    connection = catalogue.connection
    work_ids = [portion.work_id for portion in scopes]
    # A unit's parallels are a second set, and both must be current.
    rows = connection.execute(
        f"""SELECT unit_id, portion, max(id) FROM store.set_state s
            WHERE {ANSWERS_REQUEST} AND work_id = ANY(%(works)s::int[])
            GROUP BY run_id, unit_id, portion
            HAVING bool_and(state = 'current' AND NOT ({_HAS_NEW_PAIRS}))""",
        {**request.terms(connection), "works": work_ids},
        prepare=False,
        binary=True,
    )
    asked = set(keys)
    current = {}
    for unit_id, portion, set_id in rows.fetchall():
        key = (unit_id, Portion.from_json(portion) if portion else None)
        if key in asked:
            current[key] = set_id
    return Stock(keys, current)


def _keys(catalogue: Catalogue, unit: str, scopes: Scopes) -> list[SetKey]:
    ids = unit_ids(catalogue.connection, unit, whole_scope(scopes.values()))
    if not UNITS[unit].is_whole:
        return [(unit_id, None) for unit_id in ids]
    portions = {portion.work_id: portion_of_set(unit, portion) for portion in scopes}
    keys: list[SetKey] = []
    for unit_id in sorted(ids):
        work_id = unit_id if unit == "work" else catalogue.by_id[unit_id].work_id
        keys.append((unit_id, portions[work_id]))
    return keys


def units_with_sets(
    connection: Connection, request: ResultRequest, ids: Collection[int]
) -> set[int]:
    """Those of the units that have a set of the request's series, in any state but superseded."""
    rows = connection.execute(
        f"""SELECT unit_id FROM store.result_set
            WHERE {IN_SERIES} AND unit_id = ANY(%(ids)b::bigint[]) AND basis_id IS NOT NULL""",
        {**request.series._asdict(), "ids": list(ids)},
        prepare=False,
    )
    return {unit_id for (unit_id,) in rows.fetchall()}
