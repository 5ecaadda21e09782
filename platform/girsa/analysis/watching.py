"""Waits for a run, and starts workers on this machine when none is up."""

import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

import psycopg

from girsa.analysis.dispatch import has_workers
from girsa.analysis.runs import Run, lineage
from girsa.db.database import Connection, Database, server_url
from girsa.errors import GirsaError

_PATIENCE_SECONDS = 60


@dataclass
class LocalWorkers:
    """A supervisor that outlives this process and ends when the work does."""

    database: Database
    _process: subprocess.Popen[bytes] | None = None

    def ensure(self, connection: Connection) -> None:
        settings = self.database.settings.model_copy(update={"database_url": self.database.url})
        log = settings.home / "worker.log"
        status = self._process.poll() if self._process else 0
        if status and status > 0:
            self._process = None
            raise GirsaError(f"the local workers could not run; see {log}")
        if status is None or has_workers(connection):
            return
        settings.home.mkdir(parents=True, exist_ok=True)
        with log.open("ab") as output:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "girsa", "worker", "--until-idle"],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env=settings.environment(),
                start_new_session=True,
            )


def watch(workers: LocalWorkers, run_id: int, show: Callable[[list[Run]], None] = lambda runs: None) -> list[Run]:
    """Returns the run's lineage once it has ended. Rides out a restart of the database."""
    database = workers.database
    connection = database.connect()
    try:
        while True:
            try:
                runs = lineage(connection, run_id)
                show(runs)
                if not runs[-1].active:
                    return runs
                workers.ensure(connection)
            except psycopg.OperationalError:
                connection = _reconnect(database, run_id)
            time.sleep(0.1)
    finally:
        connection.close()


def _reconnect(database: Database, run_id: int) -> Connection:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            server_url(database.settings)  # starts the local server again
            return database.connect()
        except GirsaError as error:
            if time.monotonic() > deadline:
                raise GirsaError(f"{error}. When it is back, `girsa jobs resume {run_id}` goes on.") from None
            time.sleep(0.5)
