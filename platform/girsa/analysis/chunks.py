"""Does one chunk of a run. Its results and its "done" mark commit together, or not at all."""

import traceback
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import psycopg

from girsa.analysis.batches import load_chunk
from girsa.analysis.closing import close_run
from girsa.analysis.dispatch import send_task
from girsa.analysis.preparing import PreparedRun, prepare_run
from girsa.analysis.publishing import Publication
from girsa.analysis.result_kinds import RESULT_KINDS
from girsa.analysis.results import Result
from girsa.analysis.runs import Run, get_run
from girsa.analysis.subjects import LoadedChunk
from girsa.db.database import Connection, Database, value
from girsa.errors import GirsaError


class _ClaimedChunk(NamedTuple):
    id: int
    unit_ids: list[int]
    attempt: int


@dataclass
class ChunkWorker:
    """Takes chunks one at a time. It keeps the analyzer of its last run ready for the next."""

    database: Database
    connection: Connection
    name: str
    _prepared: PreparedRun | None = None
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
            self._fail(claim, error, with_pending_of_run=run_id)
            return True
        try:
            self._compute_and_store(run, prepared, claim)
        except psycopg.errors.TransactionRollback:
            self._disown(claim)
        except Exception as error:
            self._fail(claim, error)
        return True

    def hand_back(self) -> None:
        """Frees the chunk that was under way when this process was interrupted, if one was."""
        if not self._has_claimed:
            return
        query = "UPDATE store.chunk SET state = 'pending' WHERE state = 'running' AND worker = %s"
        with suppress(psycopg.Error):
            self.connection.execute(query, [self.name])

    def _claim(self, run_id: int) -> _ClaimedChunk | None:
        row = self.connection.execute(
            """UPDATE store.chunk
               SET state = 'running', worker = %(name)s, attempts = attempts + 1, started_at = now()
               WHERE id = (SELECT id FROM store.chunk WHERE run_id = %(run)s AND state = 'pending'
                           ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
                 AND (SELECT state IN ('queued', 'running') FROM store.progress WHERE id = %(run)s)
               RETURNING id, unit_ids, attempts""",
            {"name": self.name, "run": run_id},
        ).fetchone()
        return _ClaimedChunk(*row) if row else None

    def _prepare(self, run: Run) -> PreparedRun:
        if self._prepared is None or self._prepared.run_id != run.id:
            self._prepared = None  # frees the last run's models before this one's are loaded
            self._prepared = prepare_run(self.database, self.connection, run, self.name)
        return self._prepared

    def _compute_and_store(self, run: Run, prepared: PreparedRun, claim: _ClaimedChunk) -> None:
        chunk = load_chunk(self.connection, run, prepared.analyzer, claim.unit_ids)
        if prepared.is_older_than(chunk.stamps):
            # An index that the analyzer has opened would have these passages in another wording.
            self._prepared = None
            prepared = self._prepare(run)
        results = _analyze(prepared, chunk)
        ledger = prepared.context.ledger
        publication = Publication(self.connection, run, chunk.subjects, ledger, results)
        if not self._has_chunks_to_start(run):
            publication.before_last_chunk()
        with self.connection.transaction():
            if self._is_still_ours(claim):
                self._store(run.id, claim, publication)

    def _has_chunks_to_start(self, run: Run) -> bool:
        query = """SELECT true FROM store.chunk c JOIN store.run r ON r.id = c.run_id
                   WHERE run_id = %s AND state = 'pending' AND NOT cancelled LIMIT 1"""
        return bool(value(self.connection, query, [run.id]))

    def _is_still_ours(self, claim: _ClaimedChunk) -> bool:
        """A worker that was taken for dead has lost its chunk. If not, this locks it."""
        query = """SELECT true FROM store.chunk
                   WHERE id = %s AND state = 'running' AND worker = %s FOR UPDATE"""
        return bool(value(self.connection, query, [claim.id, self.name]))

    def _store(self, run_id: int, claim: _ClaimedChunk, publication: Publication) -> None:
        row_count = publication.store_rows()
        self.connection.execute(
            """UPDATE store.chunk SET state = 'done', results = %s, finished_at = now()
               WHERE id = %s""",
            [row_count, claim.id],
        )
        # Workers take turns from here, so that just one of them finds the run done.
        self.connection.execute("SELECT FROM store.run WHERE id = %s FOR NO KEY UPDATE", [run_id])
        run = get_run(self.connection, run_id)
        publication.store_sets()
        if run.state == "done":
            close_run(self.connection, run)

    def _disown(self, claim: _ClaimedChunk) -> None:
        """After a deadlock: a supervisor takes the chunk for a dead worker's, and frees it."""
        query = "UPDATE store.chunk SET worker = '' WHERE id = %s AND attempts = %s"
        self.connection.execute(query, [claim.id, claim.attempt])

    def _fail(
        self, claim: _ClaimedChunk, error: Exception, with_pending_of_run: int | None = None
    ) -> None:
        self.connection.execute(
            """UPDATE store.chunk SET state = 'failed', error = %(error)s, finished_at = now()
               WHERE (id = %(chunk)s AND state = 'running' AND worker = %(name)s)
                  OR (run_id = %(run)s AND state = 'pending')""",
            {
                "error": _describe(error),
                "chunk": claim.id,
                "name": self.name,
                "run": with_pending_of_run,
            },
        )


def _analyze(prepared: PreparedRun, chunk: LoadedChunk) -> list[Result]:
    """The analyzer's results for the chunk's own units. Those for their neighbours are dropped."""
    analyzer = prepared.analyzer
    prepared.context.begin_chunk(chunk)
    results = []
    for batch in chunk.batches:
        given_ids = {unit.id for unit in batch}
        for result in analyzer.analyze(batch):
            if type(result) not in RESULT_KINDS or result.unit.id not in given_ids:
                raise GirsaError(
                    f"{analyzer.name} returned {result!r:.80}, "
                    "which is no result for a unit of its batch"
                )
            if result.unit.id in chunk.subjects:
                results.append(result)
    prepared.context.end_chunk()
    for result_class in {type(result) for result in results}:
        RESULT_KINDS[result_class].check(analyzer)
    return results


def _describe(error: Exception) -> str:
    """The error as text that PostgreSQL accepts, with a traceback unless the user can mend it."""
    if isinstance(error, GirsaError):
        text = str(error)
    else:
        text = "".join(traceback.format_exception(error)).strip()
    return text.replace("\0", "").encode(errors="replace").decode()
