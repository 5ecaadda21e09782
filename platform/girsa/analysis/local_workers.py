"""Starts workers on this machine when a run has none."""

import fcntl
import subprocess
import sys
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from socket import gethostname
from typing import IO

from girsa.analysis.dispatch import has_work, has_workers
from girsa.db.database import Connection, Database
from girsa.errors import GirsaError


@dataclass
class LocalWorkers:
    """A supervisor that outlives this process and ends when the work does.

    It inherits a lock on a file, and lets go of it before its last look for work. So while the lock
    is held, whatever is queued will be seen. Once it is free there is no such supervisor, whatever
    rows a dead one has left.
    """

    database: Database
    _process: subprocess.Popen[bytes] | None = None

    @property
    def _lock_file(self) -> Path:
        name = sha256(f"{gethostname()} {self.database.url}".encode()).hexdigest()[:16]
        return self.database.settings.home / "locks" / f"workers-{name}"

    @property
    def _log_file(self) -> Path:
        return self.database.settings.home / "worker.log"

    def ensure(self, connection: Connection) -> None:
        """If any run is waiting for a worker, there is one when this returns or one is starting."""
        self._report_failure()
        if not has_work(connection):
            return
        self._lock_file.parent.mkdir(parents=True, exist_ok=True)
        with self._lock_file.open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return
            left_by_the_dead = "DELETE FROM store.worker WHERE lock_file = %s"
            connection.execute(left_by_the_dead, [self._lock_file.name])
            if not has_workers(connection):
                self._start_supervisor(lock)

    def _report_failure(self) -> None:
        """A supervisor that a signal has ended has a negative status, and is simply replaced."""
        status = self._process.poll() if self._process else None
        if status is not None and status > 0:
            self._process = None
            raise GirsaError(f"the local workers could not run; see {self._log_file}")

    def _start_supervisor(self, lock: IO[str]) -> None:
        settings = self.database.settings.model_copy(update={"database_url": self.database.url})
        arguments = ["worker", "--until-idle", "--lock", str(lock.fileno()), self._lock_file.name]
        with self._log_file.open("ab") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "girsa", *arguments],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=settings.environment(),
                start_new_session=True,
                pass_fds=[lock.fileno()],
            )
