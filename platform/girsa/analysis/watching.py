"""Waits for runs, or does small ones in the waiting process."""

import secrets
import time
from collections.abc import Callable, Sequence

import psycopg

from girsa.allocation import many_objects
from girsa.analysis.chunks import ChunkWorker
from girsa.analysis.dispatch import CALLER, has_workers
from girsa.analysis.local_workers import LocalWorkers
from girsa.analysis.runs import Run, lineage
from girsa.db.database import Connection, Database, server_url
from girsa.errors import GirsaError

_POLL_SECONDS = 0.05

# How long to wait for a database that has gone away, and how often to try it.
_PATIENCE_SECONDS = 60
_RETRY_SECONDS = 0.5

# So many runs, of so many chunks each, are done sooner than workers can start.
_FEW_RUNS = 6
_FEW_CHUNKS = 2


def watch(
    workers: LocalWorkers,
    run_ids: Sequence[int],
    show: Callable[[list[Run]], None] = lambda runs: None,
    here: bool = False,
) -> list[Run]:
    """Returns the runs' lineage once all of it has ended. It rides out a restart of the database.

    With `here`, this process does the chunks itself, less any that a running worker takes first.
    """
    database = workers.database
    caller = _as_worker(database, database.connect())
    try:
        while True:
            try:
                runs = lineage(caller.connection, *run_ids)
                show(runs)
                if not any(run.active for run in runs):
                    return runs
                if here and _take_a_chunk(caller, runs):
                    continue
                workers.ensure(caller.connection)
            except psycopg.OperationalError:
                caller = _as_worker(database, _reconnect(database))
            time.sleep(_POLL_SECONDS)
    finally:
        caller.hand_back()
        caller.connection.close()


def work_here(workers: LocalWorkers, run_ids: Sequence[int]) -> list[Run]:
    """Does quick runs in this process, since starting or awaiting a worker would take longer."""
    return watch(workers, run_ids, here=True)


def is_quicker_here(connection: Connection, run_ids: Sequence[int]) -> bool:
    """Whether there is too little to do to be worth the seconds that workers take to start."""
    runs = lineage(connection, *run_ids)
    is_little = len(runs) <= _FEW_RUNS and all(run.chunks <= _FEW_CHUNKS for run in runs)
    return is_little and not has_workers(connection)


def _as_worker(database: Database, connection: Connection) -> ChunkWorker:
    return ChunkWorker(database, connection, name=f"{CALLER}{secrets.token_hex(4)}")


@many_objects()
def _take_a_chunk(caller: ChunkWorker, runs: Sequence[Run]) -> bool:
    """Does one chunk, of the first run that has one to give."""
    return any(caller.take_chunk(run.id) for run in runs if run.active)


def _reconnect(database: Database) -> Connection:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            server_url(database.settings)  # starts the local server again
            return database.connect()
        except GirsaError as error:
            if time.monotonic() > deadline:
                raise GirsaError(
                    f"{error}. When it is back, `girsa jobs` shows how the run goes on."
                ) from None
            time.sleep(_RETRY_SECONDS)
