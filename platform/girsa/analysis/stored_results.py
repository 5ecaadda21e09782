"""Reads stored results in ways that a view would be too slow or too general for."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from girsa.corpus.selection import Portion
from girsa.db import reader
from girsa.db.database import Connection, Database, Row, column, rows
from girsa.db.view_scripts import View, all_views, analyzer_scripts
from girsa.errors import GirsaError

_PATIENCE_SECONDS = 30


@dataclass
class WorkSet:
    """A result set about a work, or a part of one, which is shown unless it is void."""

    id: int
    analyzer: str
    run_id: int
    first_run_id: int
    """The run that a user asked for. It stays the same when the set is renewed."""
    asked_in: int
    work: str
    scope: str
    state: str
    reason: str | None
    portion: Portion
    witness_ids: list[int]
    abstention: str | None
    parameters: dict[str, Any]


def work_sets(connection: Connection, work: str | None = None) -> list[WorkSet]:
    """Those of every analyzer, by work and scope."""
    query = """SELECT s.id, s.analyzer, s.run_id, coalesce(r.renewal_of, r.id) AS first_run_id,
                      s.asked_in, work.name AS work, s.scope, s.state, s.reason, s.portion,
                      s.witness_ids, s.abstention, r.parameters
               FROM store.set_state s
               JOIN store.run r ON r.id = s.run_id JOIN store.work ON work.id = s.work_id
               WHERE s.portion IS NOT NULL AND s.unit = 'work' AND s.state <> 'superseded'
                 AND NOT s.hidden AND work.name = coalesce(%s, work.name)
               ORDER BY work.name, s.scope, s.id"""
    sets = rows(connection, query, [work])
    for row in sets:
        row["portion"] = Portion.from_json(row["portion"])
    return [WorkSet(**row) for row in sets]


def scores_of_units(
    connection: Connection, analyzer: str, unit_ids: Sequence[int]
) -> dict[int, dict[str, float]]:
    """For each unit that has shown predictions, the score of each label."""
    query = """SELECT unit.id, label, score FROM unnest(%s::bigint[]) AS unit(id),
               LATERAL (SELECT run_id FROM store.set_state WHERE (analyzer, unit_id) = (%s, unit.id)
                        AND state IN ('current', 'improvable') AND NOT hidden OFFSET 0) s,
               LATERAL (SELECT label, score FROM store.prediction
                        WHERE (run_id, unit_id) = (s.run_id, unit.id) OFFSET 0) x"""
    scores: dict[int, dict[str, float]] = defaultdict(dict)
    for unit_id, label, score in connection.execute(query, [list(unit_ids), analyzer]).fetchall():
        scores[unit_id][label] = score
    return dict(scores)


def result_views() -> dict[str, View]:
    """The views that can be read page by page: those of results, and those that state an order."""
    views = all_views().items()
    return {name: view for name, view in views if view.order or view.analyzers or view.result_table}


def view_of_runs(analyzer: str) -> str:
    """The view in which to look for what a run of this analyzer stored."""
    script = analyzer_scripts().get(analyzer)
    for view in script.views if script else ():
        if "run_id" in view.column_comments:
            return view.name
    return "predictions"


def rows_of_view(
    database: Database, name: str, equal_to: Mapping[str, Any], limit: int, offset: int
) -> list[Row]:
    """In a stable order. `equal_to` has the value wanted in each column, or None for any."""
    view = result_views().get(name)
    if view is None:
        raise GirsaError(f"the view is one of {', '.join(sorted(result_views()))}")
    wanted = {
        view.filters.get(field, field): term for field, term in equal_to.items() if term is not None
    }
    with database.connect() as connection:
        query = "SELECT attname FROM pg_attribute WHERE attrelid = to_regclass(%s)"
        columns = column(connection, query, [f"public.{name}"])
    if lacking := sorted(wanted.keys() - set(columns)):
        raise GirsaError(f"{name} has no {' or '.join(lacking)} to filter by")
    condition = " AND ".join(f"{field} = %s" for field in wanted) or "true"
    order = view.order or f"({name}.*)::text"
    query = f"SELECT * FROM {name} WHERE {condition} ORDER BY {order} LIMIT %s OFFSET %s"
    return reader.records(database, query, [*wanted.values(), limit, offset], _PATIENCE_SECONDS)
