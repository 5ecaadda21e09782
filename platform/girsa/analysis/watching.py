"""Waits for runs."""

import secrets
import time
from collections.abc import Callable, Sequence

import psycopg

from girsa.allocation import many_objects
from girsa.analysis.chunks import ChunkWorker
from girsa.analysis.dispatch import CALLER
from girsa.analysis.local_workers import LocalWorkers
from girsa.analysis.runs import Run, lineage
from girsa.db.database import Connection, Database, server_url
from girsa.errors import GirsaError

_PATIENCE_SECONDS = 60
_PAUSE_SECONDS = 0.05


def watch(
    workers: LocalWorkers, run_ids: Sequence[int], show: Callable[[list[Run]], None] = lambda runs: None
) -> list[Run]:
    """Returns the runs' lineage once all of it has ended. Rides out a restart of the database."""
    database = workers.database
    connection = database.connect()
    try:
        while True:
            try:
                runs = lineage(connection, *run_ids)
                show(runs)
                if not any(run.active for run in runs):
                    return runs
                workers.ensure(connection)
            except psycopg.OperationalError:
                connection = _reconnect(database)
            time.sleep(_PAUSE_SECONDS)
    finally:
        connection.close()


def work_here(workers: LocalWorkers, run_ids: Sequence[int]) -> list[Run]:
    """Does quick runs in this process, since starting a worker or waiting for a busy one would take longer."""
    with workers.database.connect() as connection, many_objects():
        worker = ChunkWorker(workers.database, connection, f"{CALLER}{secrets.token_hex(4)}")
        for run in lineage(connection, *run_ids):
            while worker.take_chunk(run.id):
                pass
    return watch(workers, run_ids)  # A worker that was up may have taken some of it.


def _reconnect(database: Database) -> Connection:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            server_url(database.settings)  # starts the local server again
            return database.connect()
        except GirsaError as error:
            if time.monotonic() > deadline:
                raise GirsaError(f"{error}. When it is back, `girsa jobs` shows how the run goes on.") from None
            time.sleep(0.5)
