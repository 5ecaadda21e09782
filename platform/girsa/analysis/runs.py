"""Runs: one analyzer over one selection, split into chunks."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, NamedTuple

from psycopg.rows import class_row

from girsa.corpus.scope import Scope
from girsa.db.database import Connection, column
from girsa.errors import Missing
lazy from girsa.analysis.units import UNITS

ACTIVE = ("queued", "waiting", "running")

HAS_CHUNKS_LEFT = "id IN (SELECT run_id FROM store.chunk WHERE state IN ('pending', 'running'))"
"""A condition on `store.progress`. It spares that view the counting of every run's chunks."""

IN_SERIES = "(analyzer, question, purpose) = (%(analyzer)s, %(question)s, %(purpose)s)"
"""A condition on runs or result sets, which takes the fields of a `Series` as its parameters."""


class Series(NamedTuple):
    """Runs whose results replace each other. Those of different series stand side by side."""

    analyzer: str
    question: str
    purpose: str


@dataclass
class Run:
    """A row of `store.progress`."""

    id: int
    analyzer: str
    version: str
    unit: str
    parameters: dict[str, Any]
    question: str
    """The values of the parameters by which results are kept side by side."""
    selection: dict[str, list[str]]
    scope: Scope
    after: list[int]
    """The runs that it waits for."""
    resolved: dict[str, Any] | None
    """The models that it uses, once a worker has chosen them."""
    notices: list[str]
    state: str
    chunks: int
    done: int
    failed: int
    units: int
    results: int
    created_at: datetime
    portions: list[dict[str, Any]]
    """What was asked of each work."""
    purpose: str
    """Empty unless its results are kept aside for another analyzer."""
    renewal_of: int | None
    """The run that a user asked for, if this one renews its results."""
    renews: list[int]
    """The sets about works or witnesses that it renews."""
    named_witnesses: dict[str, str]
    """The sigla that its parameters name, by the ids that those witnesses have."""
    current_units: int
    """How many units of its selection had current results, and were not computed again."""

    def __post_init__(self) -> None:
        # The keys of a JSON object are strings.
        self.scope = {int(witness_id): passages for witness_id, passages in self.scope.items()}

    @property
    def series(self) -> Series:
        return Series(self.analyzer, self.question, self.purpose)

    @property
    def active(self) -> bool:
        return self.state in ACTIVE

    @property
    def outcome(self) -> str:
        """How much it has computed, and how much it did not need to."""
        noun = "result" if self.results == 1 else "results"
        computed = f"{self.results:,} {noun} for {self._counted(self.units)}."
        if not self.current_units:
            return computed
        kept = f"{self._counted(self.current_units)} had current results"
        if not self.units:
            return f"Nothing to compute: {kept}."
        return f"{computed} Another {kept}."

    def _counted(self, units: int) -> str:
        noun = self.unit if units == 1 else UNITS[self.unit].plural
        return f"{units:,} {noun}"


def _select_runs(connection: Connection, clauses: str, parameters: Sequence[Any]) -> list[Run]:
    columns = ", ".join(field.name for field in fields(Run))
    query = f"SELECT {columns} FROM store.progress {clauses}"
    with connection.cursor(row_factory=class_row(Run)) as cursor:
        return cursor.execute(query, parameters).fetchall()


def get_run(connection: Connection, run_id: int) -> Run:
    runs = _select_runs(connection, "WHERE id = %s", [run_id])
    if not runs:
        raise Missing(f"there is no run {run_id} among the jobs")
    return runs[0]


def recent_runs(connection: Connection, limit: int, offset: int = 0) -> list[Run]:
    return _select_runs(connection, "ORDER BY id DESC LIMIT %s OFFSET %s", [limit, offset])


def unfinished_run_ids(
    connection: Connection,
    analyzers: Collection[str] = (),
    witness_ids: Collection[int] | None = None,
) -> list[int]:
    """The runs that are queued, waiting or running, earliest first.

    They are those of these analyzers, if any are named, that have any of these witnesses, unless
    that is None.
    """
    query = f"""SELECT id FROM store.progress WHERE {HAS_CHUNKS_LEFT} AND state = ANY(%(active)s)
                  AND (cardinality(%(analyzers)s::text[]) = 0 OR analyzer = ANY(%(analyzers)s))
                  AND (%(witnesses)s::text[] IS NULL OR scope ?| %(witnesses)s)
                ORDER BY id"""
    scope_keys = None if witness_ids is None else list(map(str, witness_ids))
    terms = {"active": list(ACTIVE), "analyzers": list(analyzers), "witnesses": scope_keys}
    return column(connection, query, terms)


def lineage(connection: Connection, *run_ids: int) -> list[Run]:
    """The runs and all that they wait for, earliest first."""
    runs: dict[int, Run] = {}
    unread = list(run_ids)
    while unread:
        run_id = unread.pop()
        if run_id not in runs:
            runs[run_id] = get_run(connection, run_id)
            unread += runs[run_id].after
    return [runs[run_id] for run_id in sorted(runs)]


def cancel(connection: Connection, run_id: int) -> None:
    """No more chunks are started. Those under way finish, and results so far stay."""
    ids = [run.id for run in lineage(connection, run_id) if run.active]
    connection.execute("UPDATE store.run SET cancelled = true WHERE id = ANY(%s)", [ids])


def resume(connection: Connection, run_id: int, retry_failed: bool = False) -> None:
    """Lets a cancelled run go on, with all that it waits for."""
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
    query = """SELECT error FROM store.chunk WHERE run_id = %s AND state = 'failed'
               GROUP BY error ORDER BY min(id)"""
    return column(connection, query, [run_id])


# The sets that a run made, and those about works and witnesses that it found current.
_SETS_OF_RUN = """SELECT * FROM store.result_set WHERE run_id = %(run)s
                  UNION ALL
                  SELECT * FROM store.result_set
                  WHERE id IN (SELECT unnest(kept) FROM store.run WHERE id = %(run)s)"""


def abstentions(connection: Connection, run_id: int) -> dict[str, int]:
    """How many units the run gave no result for, by reason, the commonest first."""
    query = f"""SELECT abstention, count(*) FROM ({_SETS_OF_RUN}) s WHERE abstention IS NOT NULL
                GROUP BY abstention ORDER BY count(*) DESC, abstention"""
    return dict(connection.execute(query, {"run": run_id}).fetchall())


class Unanswered(NamedTuple):
    """A text for which an analyzer had no result."""

    analyzer: str
    scope: str
    """The passage, or the book or range with its witnesses, as in the view `result_sets`."""
    reason: str


def unanswered(connection: Connection, run_ids: Collection[int]) -> list[Unanswered]:
    """Where these runs abstained, and why, by analyzer and scope."""
    query = """SELECT DISTINCT analyzer, scope, abstention FROM result_sets
               WHERE run_id = ANY(%s) AND abstention IS NOT NULL ORDER BY analyzer, scope"""
    return [Unanswered(*row) for row in connection.execute(query, [list(run_ids)])]


def summaries(connection: Connection, run_id: int) -> list[str]:
    """The summaries of the run's artifacts, and of those that it found current."""
    query = f"""SELECT summary FROM ({_SETS_OF_RUN}) s JOIN store.artifact USING (run_id, unit_id)
                WHERE NOT of_parallels ORDER BY unit_id"""
    return column(connection, query, {"run": run_id})
