"""Does one chunk of a run. Its results and its "done" mark commit together, or not at all."""

import traceback
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import psycopg
from psycopg.types.json import Jsonb

from girsa.analysis.analyzer import Analyzer, configured
from girsa.analysis.batches import Loaded, load_chunk
from girsa.analysis.closing import close_run
from girsa.analysis.dispatch import send_task
from girsa.analysis.ledger import Ledger, Seen
from girsa.analysis.needs import Needs
from girsa.analysis.publishing import Publication
from girsa.analysis.requests import ResultRequest
from girsa.analysis.results import Result, Vector
from girsa.analysis.rows import is_result
from girsa.analysis.run_context import RunContext
from girsa.analysis.runs import Run, get_run
from girsa.corpus.grounds import Version
from girsa.corpus.selection import Selection
from girsa.db.database import Connection, Database, value
from girsa.db.vectors import index_vectors
from girsa.errors import GirsaError


class _Prepared(NamedTuple):
    run_id: int
    analyzer: Analyzer
    context: RunContext
    stamps: dict[int, str]
    """Those of the run's witnesses, before the analyzer opened any index of them."""


class _Claim(NamedTuple):
    id: int
    unit_ids: list[int]
    attempt: int


def _describe(error: Exception) -> str:
    text = (
        str(error)
        if isinstance(error, GirsaError)
        else "".join(traceback.format_exception(error)).strip()
    )
    return text.replace("\0", "").encode(errors="replace").decode()


@dataclass
class ChunkWorker:
    database: Database
    connection: Connection
    name: str
    _prepared: _Prepared | None = None
    _has_claimed: bool = False

    def work(self, run_id: int) -> None:
        """Does the run's next chunk, and asks for a worker to do the one after."""
        if self.take_chunk(run_id):
            send_task(self.database, self.connection, run_id)

    def take_chunk(self, run_id: int) -> bool:
        """Does the run's next chunk. Returns whether it had one to give."""
        claim = self._claim(run_id)
        if claim is None:
            return False
        self._has_claimed = True
        run = get_run(self.connection, run_id)
        try:
            prepared = self._prepare(run)
        except Exception as error:
            # What keeps one chunk from starting would keep the others too.
            self._fail(claim, error, whole_run=run_id)
            return True
        try:
            self._analyze(run, prepared, claim)
        except psycopg.errors.TransactionRollback:
            query = "UPDATE store.chunk SET worker = '' WHERE id = %s AND attempts = %s"
            self.connection.execute(query, [claim.id, claim.attempt])
        except Exception as error:
            self._fail(claim, error)
        return True

    def hand_back(self) -> None:
        """The chunk that was under way when this process was interrupted, if there is one."""
        if self._has_claimed:
            with suppress(psycopg.Error):
                query = "UPDATE store.chunk SET state = 'pending' WHERE state = 'running' AND worker = %s"
                self.connection.execute(query, [self.name])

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

    def _prepare(self, run: Run) -> _Prepared:
        if self._prepared and self._prepared.run_id == run.id:
            return self._prepared
        self._prepared = None
        analyzer = configured(run.analyzer, run.parameters)
        if analyzer.version != run.version:
            raise GirsaError(
                f"the run is of {run.analyzer} {run.version}, but {self.name} has {analyzer.version}"
            )

        def notice(message: str) -> None:
            self.connection.execute(
                "UPDATE store.run SET notices = notices || %(m)s::text WHERE id = %(id)s AND %(m)s <> ALL(notices)",
                {"m": message, "id": run.id},
            )

        query = "SELECT id, stamp::text FROM store.witness WHERE id = ANY(%s)"
        stamps = dict(self.connection.execute(query, [list(run.scope)]).fetchall())
        ledger = Ledger(self.connection)
        version = Version(run.analyzer)
        ledger.general[version.key] = Seen(
            version, version.fingerprint_of(run.version), voids=False
        )
        request = ResultRequest(analyzer, Selection.from_json(run.selection), purpose=run.purpose)
        context = RunContext(
            self.database, notice, Needs(self.connection, request, bool(run.renewal_of), ledger)
        )
        self._resolve(run, analyzer, context)
        analyzer.prepare(context)
        self._prepared = _Prepared(run.id, analyzer, context, stamps)
        return self._prepared

    def _resolve(self, run: Run, analyzer: Analyzer, context: RunContext) -> None:
        """The first worker chooses the run's models, and the others take its word."""
        with self.database.connect() as lock:
            lock.execute("SELECT pg_advisory_lock(hashtext('resolve'), %s::int)", [run.id])
            resolved, ledger = lock.execute(
                "SELECT resolved, ledger FROM store.run WHERE id = %s", [run.id]
            ).fetchall()[0]
            if resolved is None:
                context.resolve(analyzer)
                query = "UPDATE store.run SET resolved = %s, ledger = %s WHERE id = %s RETURNING resolved"
                resolved = value(
                    lock, query, [Jsonb(context.resolved), Jsonb(context.ledger.to_json()), run.id]
                )
            else:
                context.ledger.take_over(ledger)
        context.resolved = resolved

    def _analyze(self, run: Run, prepared: _Prepared, claim: _Claim) -> None:
        loaded = load_chunk(self.connection, run, prepared.analyzer, claim.unit_ids)
        if any(
            prepared.stamps.get(witness_id, stamp) != stamp
            for witness_id, stamp in loaded.stamps.items()
        ):
            # An index that it has opened would have these very passages in another wording.
            self._prepared = None
            prepared = self._prepare(run)
        results = _results(run, prepared, loaded)
        self._index_if_last(run, results)
        publication = Publication(
            self.connection, run, loaded.subjects, prepared.context.ledger, results
        )
        with self.connection.transaction():
            ours = "id = %s AND state = 'running' AND worker = %s FOR UPDATE"
            if not value(
                self.connection, f"SELECT true FROM store.chunk WHERE {ours}", [claim.id, self.name]
            ):
                return
            self.connection.execute(
                "UPDATE store.chunk SET state = 'done', results = %s, finished_at = now() WHERE id = %s",
                [publication.store_rows(), claim.id],
            )
            self.connection.execute(
                "SELECT FROM store.run WHERE id = %s FOR NO KEY UPDATE", [run.id]
            )
            run = get_run(self.connection, run.id)
            publication.store_sets()
            if run.state == "done":
                close_run(self.connection, run)

    def _index_if_last(self, run: Run, results: list[Result]) -> None:
        """Before the chunk's own transaction, which would hold its locks for as long as the index takes."""
        query = """SELECT true FROM store.chunk c JOIN store.run r ON r.id = c.run_id
                   WHERE run_id = %s AND state = 'pending' AND NOT cancelled LIMIT 1"""
        if not value(self.connection, query, [run.id]):
            coming = {
                (result.model, len(result.values))
                for result in results
                if isinstance(result, Vector)
            }
            index_vectors(self.connection, run.id, coming)

    def _fail(self, claim: _Claim, error: Exception, whole_run: int | None = None) -> None:
        self.connection.execute(
            """UPDATE store.chunk SET state = 'failed', error = %s, finished_at = now()
               WHERE (id = %s AND state = 'running' AND worker = %s) OR (run_id = %s AND state = 'pending')""",
            [_describe(error), claim.id, self.name, whole_run],
        )


def _results(run: Run, prepared: _Prepared, loaded: Loaded) -> list[Result]:
    """Those about the chunk's own units."""
    prepared.context.begin_chunk(loaded.subjects)
    results = []
    for batch in loaded.batches:
        given = {unit.id for unit in batch}
        for result in prepared.analyzer.analyze(batch):
            if not is_result(result) or result.unit.id not in given:
                raise GirsaError(
                    f"{run.analyzer} returned {result!r:.80}, which is no result for a unit of its batch"
                )
            if result.unit.id in loaded.subjects:
                results.append(result)
    prepared.context.end_chunk()
    return results
