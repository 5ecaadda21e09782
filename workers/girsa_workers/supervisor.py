"""Keeps a pool of worker processes alive and supplied with tasks, even if the database restarts."""

import fcntl
import logging
import signal
import time
from contextlib import suppress
from typing import NamedTuple

import psycopg
from kombu.exceptions import KombuError

from girsa.analysis.dispatch import has_work, keep_workers_supplied
from girsa.db.database import Connection, Database, Unreachable
from girsa.errors import GirsaError
from girsa_workers.pool import WorkerPool

_TICK_SECONDS = 0.1
_RETRY_SECONDS = 1

# These two apply only to a supervisor that ends when it is idle.
_IDLE_SECONDS = 2
"""How long it stays without work, in case another run follows."""
_PATIENCE_SECONDS = 600
"""How long it waits for a database that went away in the middle of a run."""

log = logging.getLogger("girsa.worker")


class InheritedLock(NamedTuple):
    """A lock on a file, which tells other processes of this machine that a supervisor is up.

    `girsa.analysis.local_workers` takes it, and hands it to the supervisor that it starts.
    """

    descriptor: int
    file_name: str

    def release(self) -> None:
        fcntl.flock(self.descriptor, fcntl.LOCK_UN)

    def try_to_retake(self) -> bool:
        try:
            fcntl.flock(self.descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True


class Supervisor:
    def __init__(
        self,
        database: Database,
        processes: int | None,
        until_idle: bool,
        lock: InheritedLock | None = None,
    ) -> None:
        self._database = database
        self._pool = WorkerPool(database, processes)
        self._until_idle = until_idle
        self._lock = lock
        self._had_work = True
        """Whether a run was unfinished when it last looked."""
        self._had_work_at = time.monotonic()

    def run(self) -> None:
        """Returns on SIGTERM or Ctrl-C or, with `until_idle`, when no work is left."""
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            self._supervise_through_outages()
        except KeyboardInterrupt:
            pass
        finally:
            self._stop()

    def _supervise_through_outages(self) -> None:
        while True:
            try:
                with self._database.connect() as connection:
                    self._supervise(connection)
                return
            except KombuError as error:
                if self._until_idle:
                    raise GirsaError(f"cannot reach the broker: {error}") from None
                _log_outage(error)
            except (psycopg.OperationalError, Unreachable) as error:
                if self._until_idle and not self._is_worth_waiting(error):
                    return
                _log_outage(error)
                # The processes have lost their connections too.
                self._pool.stop()
            time.sleep(_RETRY_SECONDS)

    def _is_worth_waiting(self, error: Exception) -> bool:
        """A server that restarts in the middle of a run is, and a dropped database is not."""
        if "does not exist" in str(error) or not self._database.settings.home.exists():
            return False
        return self._had_work and self._seconds_without_work() < _PATIENCE_SECONDS

    def _seconds_without_work(self) -> float:
        return time.monotonic() - self._had_work_at

    def _supervise(self, connection: Connection) -> None:
        # Whatever a crash of the server loses of this, the next tick writes again.
        connection.execute("SET synchronous_commit = off")
        self._pool.start(connection)
        while True:
            self._tick(connection)
            is_idle = not self._had_work and self._seconds_without_work() > _IDLE_SECONDS
            if self._until_idle and is_idle and self._sign_off(connection):
                return
            time.sleep(_TICK_SECONDS)

    def _tick(self, connection: Connection) -> None:
        self._pool.replace_dead(connection)
        self._pool.renew_leases(connection, self._lock.file_name if self._lock else None)
        self._pool.kill_hung(connection)
        keep_workers_supplied(self._database, connection)
        self._had_work = has_work(connection)
        if self._had_work:
            self._had_work_at = time.monotonic()

    def _sign_off(self, connection: Connection) -> bool:
        """Returns whether the supervisor may end.

        Its last look for work comes after it has given up its leases and its lock. In the other
        order, a run that was queued between the two would count on workers that are about to end.
        """
        self._pool.end_leases(connection)
        if self._lock:
            self._lock.release()
        if not has_work(connection):
            return True
        if not self._lock:
            return False
        # Whoever has taken the lock meanwhile is starting another supervisor for that work.
        return not self._lock.try_to_retake()

    def _stop(self) -> None:
        self._pool.stop()
        # If the database is down, the chunks are freed when their leases run out.
        with suppress(GirsaError, psycopg.OperationalError), self._database.connect() as connection:
            self._pool.hand_back_chunks(connection)


def _log_outage(error: Exception) -> None:
    log.warning("Waiting for the database or broker: %s", str(error).splitlines()[0])
