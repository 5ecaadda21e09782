"""Runs: one analyzer over one selection, split into chunks."""

from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from psycopg.rows import class_row

from girsa.analysis.units import UNITS
from girsa.corpus.scope import Scope
from girsa.db.database import Connection, column
from girsa.errors import Missing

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
    portions: list[dict[str, Any]]
    purpose: str
    renewal_of: int | None
    renews: list[int]
    named_witnesses: dict[str, str]
    current_units: int
    """How many units of its selection had current results, and were not computed again."""

    def __post_init__(self) -> None:
        self.scope = {int(witness_id): passages for witness_id, passages in self.scope.items()}

    @property
    def active(self) -> bool:
        return self.state in ACTIVE

    def _counted(self, units: int) -> str:
        return f"{units:,} {self.unit if units == 1 else UNITS[self.unit].plural}"

    @property
    def outcome(self) -> str:
        """How much it has computed, and how much it did not need to."""
        computed = f"{self.results:,} {'result' if self.results == 1 else 'results'} for {self._counted(self.units)}."
        if not self.current_units:
            return computed
        kept = f"{self._counted(self.current_units)} had current results"
        return f"{computed} Another {kept}." if self.units else f"Nothing to compute: {kept}."


def _runs(connection: Connection, condition: str, *parameters: Any) -> list[Run]:
    columns = ", ".join(field.name for field in fields(Run))
    with connection.cursor(row_factory=class_row(Run)) as cursor:
        return cursor.execute(
            f"SELECT {columns} FROM store.progress {condition}", parameters
        ).fetchall()


def get_run(connection: Connection, run_id: int) -> Run:
    found = _runs(connection, "WHERE id = %s", run_id)
    if not found:
        raise Missing(f"there is no run {run_id} among the jobs")
    return found[0]


def recent_runs(connection: Connection, limit: int, offset: int = 0) -> list[Run]:
    return _runs(connection, "ORDER BY id DESC LIMIT %s OFFSET %s", limit, offset)


def lineage(connection: Connection, *run_ids: int) -> list[Run]:
    """The runs and all that they wait for, earliest first."""
    found: dict[int, Run] = {}
    waiting = list(run_ids)
    while waiting:
        if (run_id := waiting.pop()) not in found:
            found[run_id] = get_run(connection, run_id)
            waiting += found[run_id].after
    return [found[run_id] for run_id in sorted(found)]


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


# The sets that a run made, and those about works and witnesses that it found current.
_ITS_SETS = """SELECT * FROM store.result_set WHERE run_id = %(run)s
               UNION ALL
               SELECT * FROM store.result_set WHERE id IN (SELECT unnest(kept) FROM store.run WHERE id = %(run)s)"""


def abstentions(connection: Connection, run_id: int) -> dict[str, int]:
    """How many units the run gave no result for, by reason."""
    query = f"SELECT abstention, count(*) FROM ({_ITS_SETS}) s WHERE abstention IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1"
    return dict(connection.execute(query, {"run": run_id}).fetchall())


def summaries(connection: Connection, run_id: int) -> list[str]:
    query = f"""SELECT summary FROM ({_ITS_SETS}) s JOIN store.artifact USING (run_id, unit_id)
                WHERE NOT of_parallels ORDER BY unit_id"""
    return column(connection, query, {"run": run_id})
