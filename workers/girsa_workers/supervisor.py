"""Starts worker processes, vouches for them to the database, and replaces those that die or hang."""

import fcntl
import logging
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import psycopg
from kombu.exceptions import KombuError

from girsa.analysis.dispatch import has_work, tend
from girsa.db.database import Connection, Database, Unreachable, column
from girsa.errors import GirsaError

_TICK_SECONDS = 0.1
_IDLE_SECONDS = 2
_PATIENCE_SECONDS = 600
_MOST_PROCESSES = 8
_MOST_FALSE_STARTS = 5

log = logging.getLogger("girsa.worker")


def _gpus() -> list[str]:
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return [gpu for gpu in visible.split(",") if gpu not in ("", "-1")]
    if not shutil.which("nvidia-smi"):
        return []
    listing = subprocess.run(
        ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"], capture_output=True, text=True
    )
    return [] if listing.returncode else listing.stdout.split()


class Lock(NamedTuple):
    """Inherited from the process that started this one: see `girsa.analysis.local_workers`."""

    descriptor: int
    name: str


@dataclass
class _Process:
    name: str
    gpu: str
    popen: subprocess.Popen[bytes]
    started: float


class Supervisor:
    def __init__(self, database: Database, processes: int | None, lock: Lock | None = None) -> None:
        self._database = database
        self._lock = lock
        self._busy_at = time.monotonic()
        self._has_work = True
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        gpus = _gpus()
        count = (
            processes or database.settings.workers or max(min(cores, _MOST_PROCESSES), len(gpus))
        )
        self._slots = [*gpus, *[""] * count][:count]
        self._environment = database.settings.model_copy(
            update={"database_url": database.url}
        ).environment()
        self._environment.setdefault("OMP_NUM_THREADS", str(max(cores // count, 1)))
        self._environment["C_FORCE_ROOT"] = "1"
        self._processes: list[_Process] = []
        self._ended: list[str] = []
        self._false_starts = 0

    def run(self, until_idle: bool) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            while True:
                try:
                    with self._database.connect() as connection:
                        self._supervise(connection, until_idle)
                    return
                except (psycopg.OperationalError, KombuError, Unreachable) as error:
                    if until_idle and isinstance(error, KombuError):
                        raise GirsaError(f"cannot reach the broker: {error}") from None
                    if until_idle and not self._is_worth_waiting(error):
                        return
                    log.warning(
                        "Waiting for the database or broker: %s", str(error).splitlines()[0]
                    )
                    if not isinstance(error, KombuError):
                        self._end_processes()  # Their connections are gone too.
                    time.sleep(1)
        except KeyboardInterrupt:
            pass
        finally:
            self._stop()

    def _is_worth_waiting(self, error: Exception) -> bool:
        """For a server that is restarting in the middle of a run, and not for a database that is gone."""
        gone = "does not exist" in str(error) or not self._database.settings.home.exists()
        return self._has_work and not gone and time.monotonic() < self._busy_at + _PATIENCE_SECONDS

    def _supervise(self, connection: Connection, until_idle: bool) -> None:
        connection.execute("SET synchronous_commit = off")
        if not self._processes:
            self._hand_back(connection)
            self._processes = [self._start(gpu) for gpu in self._slots]
            log.info("Started %d worker processes.", len(self._processes))
        while True:
            self._replace_dead(connection)
            connection.execute(
                """INSERT INTO store.worker (name, gpu, lock_file) SELECT *, %s FROM unnest(%s::text[], %s::bool[])
                   ON CONFLICT (name) DO UPDATE SET seen_at = now()""",
                [
                    self._lock and self._lock.name,
                    self._names,
                    [bool(process.gpu) for process in self._processes],
                ],
            )
            self._end_hung(connection)
            tend(self._database, connection)
            self._has_work = has_work(connection)
            if self._has_work:
                self._busy_at = time.monotonic()
            elif (
                until_idle
                and time.monotonic() > self._busy_at + _IDLE_SECONDS
                and self._sign_off(connection)
            ):
                return
            time.sleep(_TICK_SECONDS)

    def _sign_off(self, connection: Connection) -> bool:
        """Whether it may end. The last look comes after signing off, or a new run could count on these workers."""
        connection.execute("DELETE FROM store.worker WHERE name = ANY(%s)", [self._names])
        if self._lock:
            fcntl.flock(self._lock.descriptor, fcntl.LOCK_UN)
        if not has_work(connection):
            return True
        try:
            if self._lock:
                fcntl.flock(self._lock.descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True  # Another supervisor is being started for that run.
        return False

    @property
    def _names(self) -> list[str]:
        return [process.name for process in self._processes]

    def _start(self, gpu: str) -> _Process:
        name = f"{secrets.token_hex(4)}@{socket.gethostname()}"
        popen = subprocess.Popen(
            [sys.executable, "-P", "-m", "girsa_workers.process", name, "gpu" if gpu else "cpu"],
            stdin=subprocess.PIPE,
            env=self._environment | {"CUDA_VISIBLE_DEVICES": gpu},
        )
        return _Process(name, gpu, popen, time.monotonic())

    def _replace_dead(self, connection: Connection) -> None:
        for at, process in enumerate(self._processes):
            if (status := process.popen.poll()) is None:
                continue
            worked = column(
                connection, "SELECT 1 FROM store.chunk WHERE worker = %s LIMIT 1", [process.name]
            )
            false_start = status > 0 and not worked and time.monotonic() < process.started + 30
            self._false_starts = self._false_starts + 1 if false_start else 0
            if self._false_starts > _MOST_FALSE_STARTS:
                raise GirsaError(
                    "worker processes end as soon as they start; their errors are above"
                )
            log.warning("%s ended with status %d; starting another.", process.name, status)
            connection.execute("DELETE FROM store.worker WHERE name = %s", [process.name])
            process.popen.communicate()
            self._processes[at] = self._start(process.gpu)

    def _end_hung(self, connection: Connection) -> None:
        limit = self._database.settings.chunk_timeout
        hung = column(
            connection,
            """UPDATE store.chunk SET state = 'failed', error = %s, finished_at = now()
               WHERE id IN (SELECT id FROM store.chunk WHERE state = 'running' AND worker = ANY(%s)
                              AND started_at < now() - %s * interval '1 s' FOR UPDATE SKIP LOCKED)
               RETURNING worker""",
            [
                f"it took longer than GIRSA_CHUNK_TIMEOUT, which is {limit:g} seconds",
                self._names,
                limit,
            ],
        )
        for process in self._processes:
            if process.name in hung:
                process.popen.kill()

    def _end_processes(self) -> None:
        for process in self._processes:
            process.popen.kill()
            process.popen.communicate()
        self._ended += self._names
        self._processes = []

    def _hand_back(self, connection: Connection) -> None:
        """The chunks of the processes that were ended. Being stopped does not count against them."""
        connection.execute(
            """UPDATE store.chunk SET state = 'pending', attempts = attempts - 1
               WHERE state = 'running' AND worker = ANY(%s)""",
            [self._ended],
        )
        connection.execute("DELETE FROM store.worker WHERE name = ANY(%s)", [self._ended])
        self._ended = []

    def _stop(self) -> None:
        self._end_processes()
        with suppress(GirsaError, psycopg.OperationalError), self._database.connect() as connection:
            self._hand_back(connection)
