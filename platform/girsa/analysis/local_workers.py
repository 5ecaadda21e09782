"""Starts workers on this machine when a run has none."""

import fcntl
import subprocess
import sys
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from socket import gethostname

from girsa.analysis.dispatch import has_work, has_workers
from girsa.db.database import Connection, Database
from girsa.errors import GirsaError


@dataclass
class LocalWorkers:
    """A supervisor that outlives this process and ends when the work does.

    It inherits a lock on a file, and lets go of it before its last look for work. So while the lock is held, whatever
    is queued will be seen, and once it is free there is no such supervisor, whatever rows a dead one has left.
    """

    database: Database
    _process: subprocess.Popen[bytes] | None = None

    @property
    def _lock_file(self) -> Path:
        name = sha256(f"{gethostname()} {self.database.url}".encode()).hexdigest()[:16]
        return self.database.settings.home / "locks" / f"workers-{name}"

    def ensure(self, connection: Connection) -> None:
        """If any run is waiting for a worker, there is one when this returns, or one is starting."""
        settings = self.database.settings.model_copy(update={"database_url": self.database.url})
        log = settings.home / "worker.log"
        if self._process and (self._process.poll() or 0) > 0:
            self._process = None
            raise GirsaError(f"the local workers could not run; see {log}")
        if not has_work(connection):
            return
        self._lock_file.parent.mkdir(parents=True, exist_ok=True)
        with self._lock_file.open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return
            connection.execute(
                "DELETE FROM store.worker WHERE lock_file = %s", [self._lock_file.name]
            )
            if has_workers(connection):
                return
            command = ["worker", "--until-idle", "--lock", str(lock.fileno()), self._lock_file.name]
            with log.open("ab") as output:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "girsa", *command],
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    env=settings.environment(),
                    start_new_session=True,
                    pass_fds=[lock.fileno()],
                )
