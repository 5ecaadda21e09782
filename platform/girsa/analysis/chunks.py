"""Does one chunk of a run. Its results and its "done" mark commit together, or not at all."""

import traceback
from dataclasses import dataclass
from typing import NamedTuple

import psycopg
from psycopg.types.json import Jsonb

from girsa.analysis.analyzer import Analyzer, configured
from girsa.analysis.context import Context
from girsa.analysis.dispatch import send_task
from girsa.analysis.publishing import publish
from girsa.analysis.runs import Run, get_run
from girsa.analysis.units import UNITS, list_units
from girsa.corpus.selection import Selection
from girsa.db.database import Connection, Database, value
from girsa.db.vectors import index_vectors
from girsa.errors import GirsaError


class _Claim(NamedTuple):
    id: int
    unit_ids: list[int]
    attempt: int


def _describe(error: Exception) -> str:
    text = str(error) if isinstance(error, GirsaError) else "".join(traceback.format_exception(error)).strip()
    return text.replace("\0", "").encode(errors="replace").decode()


@dataclass
class ChunkWorker:
    database: Database
    connection: Connection
    name: str
    _prepared: tuple[int, Analyzer] | None = None

    def work(self, run_id: int) -> None:
        """Takes the run's next chunk, if it has one to give."""
        claim = self._claim(run_id)
        if claim is None:
            return
        run = get_run(self.connection, run_id)
        try:
            analyzer = self._analyzer(run)
        except Exception as error:
            # What keeps one chunk from starting would keep the others too.
            self._fail(claim, error, whole_run=run_id)
            return
        try:
            self._analyze(run, analyzer, claim)
        except psycopg.errors.TransactionRollback:
            self.connection.execute("UPDATE store.chunk SET worker = '' WHERE id = %s AND attempts = %s", claim[::2])
        except Exception as error:
            self._fail(claim, error)
        send_task(self.database, self.connection, run_id)

    def _claim(self, run_id: int) -> _Claim | None:
        row = self.connection.execute(
            """UPDATE store.chunk SET state = 'running', worker = %(name)s, attempts = attempts + 1, started_at = now()
               WHERE id = (SELECT id FROM store.chunk WHERE run_id = %(run)s AND state = 'pending'
                           ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
                 AND (SELECT state IN ('queued', 'running') FROM store.progress WHERE id = %(run)s)
               RETURNING id, unit_ids, attempts""",
            {"name": self.name, "run": run_id},
        ).fetchone()
        return _Claim(*row) if row else None

    def _analyzer(self, run: Run) -> Analyzer:
        if self._prepared and self._prepared[0] == run.id:
            return self._prepared[1]
        self._prepared = None
        analyzer = configured(run.analyzer, run.parameters)
        if analyzer.version != run.version:
            raise GirsaError(f"the run is of {run.analyzer} {run.version}, but {self.name} has {analyzer.version}")

        def notice(message: str) -> None:
            self.connection.execute(
                "UPDATE store.run SET notices = notices || %(m)s::text WHERE id = %(id)s AND %(m)s <> ALL(notices)",
                {"m": message, "id": run.id},
            )

        context = Context(self.database, notice)
        context.selection = Selection(**run.selection)
        with self.database.connect() as lock:
            lock.execute("SELECT pg_advisory_lock(hashtext('resolve'), %s::int)", [run.id])
            resolved = value(lock, "SELECT resolved FROM store.run WHERE id = %s", [run.id])
            if resolved is None:
                context.resolve(analyzer)
                update = "UPDATE store.run SET resolved = %s WHERE id = %s RETURNING resolved"
                resolved = value(lock, update, [Jsonb(context.resolved), run.id])
        context.resolved = resolved
        analyzer.prepare(context)
        self._prepared = (run.id, analyzer)
        return analyzer

    def _analyze(self, run: Run, analyzer: Analyzer, claim: _Claim) -> None:
        connection = self.connection
        with connection.transaction():
            connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            batch = UNITS[run.unit].load(connection, claim.unit_ids, run.scope)
            stamps = list_units(connection, run.unit, run.scope) if UNITS[run.unit].stamped else {}
        results = list(analyzer.analyze(batch)) if batch else []
        with connection.transaction():
            ours = "id = %s AND state = 'running' AND worker = %s FOR UPDATE"
            if value(connection, f"SELECT true FROM store.chunk WHERE {ours}", [claim.id, self.name]):
                stored = publish(connection, run, {unit.id: stamps.get(unit.id, "") for unit in batch}, results)
                connection.execute(
                    "UPDATE store.chunk SET state = 'done', results = %s, finished_at = now() WHERE id = %s",
                    [stored, claim.id],
                )
                connection.execute("SELECT FROM store.run WHERE id = %s FOR NO KEY UPDATE", [run.id])
                if not get_run(connection, run.id).active:
                    index_vectors(connection, run.id)

    def _fail(self, claim: _Claim, error: Exception, whole_run: int | None = None) -> None:
        self.connection.execute(
            """UPDATE store.chunk SET state = 'failed', error = %s, finished_at = now()
               WHERE (id = %s AND state = 'running' AND worker = %s) OR (run_id = %s AND state = 'pending')""",
            [_describe(error), claim.id, self.name, whole_run],
        )
