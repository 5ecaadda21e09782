"""A supervisor's worker processes: it starts them, and replaces those that die or hang."""

import logging
import secrets
import socket
import subprocess
import sys
import time
from dataclasses import dataclass

from girsa.db.database import Connection, Database, column, value
from girsa.errors import GirsaError
from girsa_workers.hardware import core_count, visible_gpus

_MOST_BY_DEFAULT = 8
"""The most processes that are started for cores, unless the user asks for more."""

# A false start is a process that exits with an error this soon, without having taken a chunk.
_FALSE_START_SECONDS = 30
_MOST_FALSE_STARTS = 5

_RENEW_LEASES = """
    INSERT INTO store.worker (name, gpu, lock_file)
    SELECT name, gpu, %(lock_file)s FROM unnest(%(names)s::text[], %(gpus)s::bool[]) p (name, gpu)
    ON CONFLICT (name) DO UPDATE SET seen_at = now()
"""
_FAIL_OVERDUE_CHUNKS = """
    UPDATE store.chunk SET state = 'failed', error = %(error)s, finished_at = now()
    WHERE id IN (
        SELECT id FROM store.chunk
        WHERE state = 'running' AND worker = ANY(%(names)s)
          AND started_at < now() - %(seconds)s * interval '1 s'
        FOR UPDATE SKIP LOCKED)
    RETURNING worker
"""
_HAND_BACK_CHUNKS = """
    UPDATE store.chunk SET state = 'pending', attempts = attempts - 1
    WHERE state = 'running' AND worker = ANY(%s)
"""

log = logging.getLogger("girsa.worker")


@dataclass
class _WorkerProcess:
    name: str
    """Its name in `store.worker` and on its chunks."""
    gpu: str | None
    popen: subprocess.Popen[bytes]
    started_at: float


def _end_leases(connection: Connection, names: list[str]) -> None:
    connection.execute("DELETE FROM store.worker WHERE name = ANY(%s)", [names])


class WorkerPool:
    """The processes of one supervisor. Each GPU is given to one of them."""

    def __init__(self, database: Database, size: int | None) -> None:
        self._gpus = visible_gpus()
        cores = core_count()
        default_size = max(min(cores, _MOST_BY_DEFAULT), len(self._gpus))
        self._size = size or database.settings.workers or default_size
        self._chunk_timeout = database.settings.chunk_timeout

        settings = database.settings.model_copy(update={"database_url": database.url})
        self._environment = settings.environment()
        self._environment.setdefault("OMP_NUM_THREADS", str(max(cores // self._size, 1)))
        # Celery would otherwise warn against running as root.
        self._environment["C_FORCE_ROOT"] = "1"

        self._processes: list[_WorkerProcess] = []
        self._stopped_names: list[str] = []
        """The processes that `stop` has ended, of which the database does not know yet."""
        self._false_starts_in_a_row = 0

    @property
    def _names(self) -> list[str]:
        return [process.name for process in self._processes]

    def start(self, connection: Connection) -> None:
        """Starts the processes, unless they are running."""
        if self._processes:
            return
        self.hand_back_chunks(connection)
        for number in range(self._size):
            gpu = self._gpus[number] if number < len(self._gpus) else None
            self._processes.append(self._start_process(gpu))
        log.info("Started %d worker processes.", self._size)

    def _start_process(self, gpu: str | None) -> _WorkerProcess:
        name = f"{secrets.token_hex(4)}@{socket.gethostname()}"
        device = "gpu" if gpu else "cpu"
        popen = subprocess.Popen(
            [sys.executable, "-P", "-m", "girsa_workers.process", name, device],
            stdin=subprocess.PIPE,  # It ends itself when this pipe closes.
            env=self._environment | {"CUDA_VISIBLE_DEVICES": gpu or ""},
        )
        return _WorkerProcess(name, gpu, popen, started_at=time.monotonic())

    def renew_leases(self, connection: Connection, lock_file: str | None) -> None:
        """Tells the database that the processes are alive, so that they keep their chunks."""
        have_gpus = [bool(process.gpu) for process in self._processes]
        parameters = {"names": self._names, "gpus": have_gpus, "lock_file": lock_file}
        connection.execute(_RENEW_LEASES, parameters)

    def end_leases(self, connection: Connection) -> None:
        _end_leases(connection, self._names)

    def replace_dead(self, connection: Connection) -> None:
        for index, process in enumerate(self._processes):
            status = process.popen.poll()
            if status is None:
                continue
            self._count_false_start(connection, process, status)
            log.warning("%s ended with status %d; starting another.", process.name, status)
            _end_leases(connection, [process.name])
            process.popen.communicate()
            self._processes[index] = self._start_process(process.gpu)

    def _count_false_start(
        self, connection: Connection, process: _WorkerProcess, status: int
    ) -> None:
        """Gives up if process after process cannot even start."""
        # A negative status means that a signal killed it.
        exited_with_error = status > 0
        was_brief = time.monotonic() < process.started_at + _FALSE_START_SECONDS
        query = "SELECT EXISTS (SELECT FROM store.chunk WHERE worker = %s)"
        took_a_chunk = value(connection, query, [process.name])
        if exited_with_error and was_brief and not took_a_chunk:
            self._false_starts_in_a_row += 1
        else:
            self._false_starts_in_a_row = 0
        if self._false_starts_in_a_row > _MOST_FALSE_STARTS:
            raise GirsaError("worker processes end as soon as they start; their errors are above")

    def kill_hung(self, connection: Connection) -> None:
        """Fails the chunks that have taken too long, and kills the processes that have them."""
        seconds = self._chunk_timeout
        error = f"it took longer than GIRSA_CHUNK_TIMEOUT, which is {seconds:g} seconds"
        parameters = {"names": self._names, "seconds": seconds, "error": error}
        hung_names = column(connection, _FAIL_OVERDUE_CHUNKS, parameters)
        for process in self._processes:
            if process.name in hung_names:
                process.popen.kill()

    def stop(self) -> None:
        """Kills the processes. It needs no database, so `hand_back_chunks` must follow."""
        for process in self._processes:
            process.popen.kill()
            process.popen.communicate()
        self._stopped_names += self._names
        self._processes = []

    def hand_back_chunks(self, connection: Connection) -> None:
        """Frees the chunks of stopped processes. Being stopped does not count as an attempt."""
        connection.execute(_HAND_BACK_CHUNKS, [self._stopped_names])
        _end_leases(connection, self._stopped_names)
        self._stopped_names = []
