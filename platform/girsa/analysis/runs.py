"""Runs: one analyzer over one selection, split into chunks."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from typing import Any

from psycopg.rows import class_row
from psycopg.types.json import Jsonb

from girsa.analysis.analyzer import Analyzer, configured
from girsa.analysis.units import UNITS, list_units
from girsa.corpus.revision import corpus_revision
from girsa.corpus.selection import Scope, Selection
from girsa.db.bulk import copy_rows
from girsa.db.database import Connection, column, value
from girsa.errors import GirsaError, Missing

ACTIVE = ("queued", "waiting", "running")


@dataclass
class Run:
    id: int
    analyzer: str
    version: str
    unit: str
    parameters: dict[str, Any]
    question: str
    selection: dict[str, list[str]]
    scope: Scope
    after: list[int]
    resolved: dict[str, Any] | None
    notices: list[str]
    state: str
    chunks: int
    done: int
    failed: int
    units: int
    results: int
    created_at: datetime

    def __post_init__(self) -> None:
        self.scope = {int(witness_id): divisions for witness_id, divisions in self.scope.items()}

    @property
    def active(self) -> bool:
        return self.state in ACTIVE


def _runs(connection: Connection, condition: str, *parameters: Any) -> list[Run]:
    columns = ", ".join(field.name for field in fields(Run))
    with connection.cursor(row_factory=class_row(Run)) as cursor:
        return cursor.execute(f"SELECT {columns} FROM store.progress {condition}", parameters).fetchall()


def get_run(connection: Connection, run_id: int) -> Run:
    found = _runs(connection, "WHERE id = %s", run_id)
    if not found:
        raise Missing(f"there is no run {run_id} among the jobs")
    return found[0]


def recent_runs(connection: Connection, limit: int, offset: int = 0) -> list[Run]:
    return _runs(connection, "ORDER BY id DESC LIMIT %s OFFSET %s", limit, offset)


def lineage(connection: Connection, run_id: int) -> list[Run]:
    """The run and all that it waits for, earliest first."""
    run = get_run(connection, run_id)
    earlier = {each.id: each for id in run.after for each in lineage(connection, id)}
    return [*(earlier[id] for id in sorted(earlier)), run]


def submit(
    connection: Connection, name: str, selection: Selection, parameters: Mapping[str, Any], needed: int | None = None
) -> int:
    """Records a run, after runs of whatever it needs that is not current. `needed` is one that is queued already."""
    analyzer = configured(name, parameters)
    planned = {(run.analyzer, run.question): run.id for run in ([get_run(connection, needed)] if needed else ())}
    with connection.transaction():
        return _plan(
            connection, analyzer, selection, selection.scope(connection, analyzer.also_selected()), planned, ()
        )


def _plan(
    connection: Connection,
    analyzer: Analyzer,
    selection: Selection,
    scope: Scope,
    planned: dict[tuple[str, str], int],
    path: tuple[str, ...],
) -> int:
    if analyzer.name in path:
        raise GirsaError(f"analyzers need each other in a circle: {' → '.join([*path, analyzer.name])}")
    after = []
    for need in analyzer.needs():
        needed = configured(need.analyzer, need.parameters)
        key = (needed.name, needed.asked)
        if key not in planned and (need.afresh or not _is_current(connection, needed, list(need.parameters), scope)):
            planned[key] = _plan(connection, needed, selection, scope, planned, (*path, analyzer.name))
        after += [planned[key]] if key in planned else []
    run_id: int = value(
        connection,
        """INSERT INTO store.run
               (analyzer, version, unit, gpu, question, parameters, selection, scope, after, corpus_revision, stamps)
           VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s,
                   (SELECT jsonb_object_agg(id, stamp) FROM store.witness WHERE id = ANY(%s))) RETURNING id""",
        [
            *(analyzer.name, analyzer.version, analyzer.unit, analyzer.gpu, analyzer.asked),
            *map(Jsonb, (analyzer.parameters.model_dump(mode="json"), asdict(selection), scope)),
            *(after, corpus_revision(connection), list(scope)),
        ],
    )
    ids = list(list_units(connection, analyzer.unit, scope))
    size = analyzer.chunk_size or UNITS[analyzer.unit].chunk_size
    copy_rows(
        connection, "chunk", "run_id, unit_ids", ((run_id, ids[at : at + size]) for at in range(0, len(ids), size))
    )
    return run_id


def _is_current(connection: Connection, analyzer: Analyzer, required: list[str], scope: Scope) -> bool:
    """Whether every unit has a result from this version, on its present text, with the required parameters."""
    parameters = analyzer.parameters.model_dump(mode="json", include=set(required))
    units = list_units(connection, analyzer.unit, scope)
    covered = connection.execute(
        """SELECT unit_id, stamp FROM store.coverage c JOIN store.run r ON r.id = c.run_id
           WHERE c.analyzer = %s AND version = %s AND parameters @> %s AND unit_id = ANY(%s)""",
        [analyzer.name, analyzer.version, Jsonb(parameters), list(units)],
    )
    return set(covered) >= units.items()


def cancel(connection: Connection, run_id: int) -> None:
    """No more chunks are started. Those under way finish, and results so far stay."""
    ids = [run.id for run in lineage(connection, run_id) if run.active]
    connection.execute("UPDATE store.run SET cancelled = true WHERE id = ANY(%s)", [ids])


def resume(connection: Connection, run_id: int, retry_failed: bool = False) -> None:
    ids = [run.id for run in lineage(connection, run_id)]
    with connection.transaction():
        connection.execute("UPDATE store.run SET cancelled = false WHERE id = ANY(%s)", [ids])
        if retry_failed:
            connection.execute(
                """UPDATE store.chunk SET state = 'pending', attempts = 0, error = NULL
                   WHERE run_id = ANY(%s) AND state = 'failed'""",
                [ids],
            )


def failures(connection: Connection, run_id: int) -> list[str]:
    """The distinct errors of a run's failed chunks."""
    return column(
        connection,
        "SELECT error FROM store.chunk WHERE run_id = %s AND state = 'failed' GROUP BY 1 ORDER BY min(id)",
        [run_id],
    )


def abstentions(connection: Connection, run_id: int) -> dict[str, int]:
    """How many units the run gave no result for, by reason."""
    rows = connection.execute(
        """SELECT abstention, count(*) FROM store.coverage WHERE run_id = %s AND abstention IS NOT NULL
           GROUP BY 1 ORDER BY 2 DESC, 1""",
        [run_id],
    )
    return dict(rows.fetchall())


def summaries(connection: Connection, run_id: int) -> list[str]:
    return column(connection, "SELECT summary FROM store.artifact WHERE run_id = %s ORDER BY unit_id", [run_id])
