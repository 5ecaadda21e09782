"""Waits for runs."""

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

_PATIENCE_SECONDS = 60
_PAUSE_SECONDS = 0.05
_FEW_RUNS, _FEW_CHUNKS = 6, 2


def watch(
    workers: LocalWorkers,
    run_ids: Sequence[int],
    show: Callable[[list[Run]], None] = lambda runs: None,
    here: bool = False,
) -> list[Run]:
    """Returns the runs' lineage once all of it has ended. Rides out a restart of the database.

    With `here`, this process does the chunks itself, less any that a worker which is up takes first.
    """
    database = workers.database
    helper = ChunkWorker(database, database.connect(), f"{CALLER}{secrets.token_hex(4)}")
    try:
        while True:
            try:
                runs = lineage(helper.connection, *run_ids)
                show(runs)
                if not any(run.active for run in runs):
                    return runs
                if here and _take_a_chunk(helper, runs):
                    continue
                workers.ensure(helper.connection)
            except psycopg.OperationalError:
                helper = ChunkWorker(
                    database, _reconnect(database), f"{CALLER}{secrets.token_hex(4)}"
                )
            time.sleep(_PAUSE_SECONDS)
    finally:
        helper.hand_back()
        helper.connection.close()


@many_objects()
def _take_a_chunk(helper: ChunkWorker, runs: Sequence[Run]) -> bool:
    return any(helper.take_chunk(run.id) for run in runs if run.active)


def work_here(workers: LocalWorkers, run_ids: Sequence[int]) -> list[Run]:
    """Does quick runs in this process, since starting a worker or waiting for a busy one would take longer."""
    return watch(workers, run_ids, here=True)


def is_quicker_here(connection: Connection, run_ids: Sequence[int]) -> bool:
    """Whether there is too little to do to be worth the seconds that workers take to start."""
    runs = lineage(connection, *run_ids)
    is_little = len(runs) <= _FEW_RUNS and all(run.chunks <= _FEW_CHUNKS for run in runs)
    return is_little and not has_workers(connection)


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
            time.sleep(0.5)
