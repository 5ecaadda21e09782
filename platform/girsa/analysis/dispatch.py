"""Keeps runs moving: frees the chunks of dead workers, and sends tasks while any worker is idle."""

from girsa.analysis.broker import CPU_QUEUE, GPU_QUEUE, TASK, celery_app
from girsa.analysis.runs import HAS_CHUNKS_LEFT
from girsa.db.database import Connection, Database, value

LEASE_SECONDS = 10
"""A worker that has not been seen for so long is taken for dead."""

MOST_ATTEMPTS = 3
"""A chunk whose worker dies so often is probably what kills it."""

CALLER = "caller "
"""Begins the name of a process that does a quick run itself. It has no lease, but gets a minute."""

# A condition on runs `r`.
_WANTS_GPU = "r.gpu AND EXISTS (SELECT FROM store.worker WHERE gpu)"

_FREE_ABANDONED_CHUNKS = """
    UPDATE store.chunk
    SET state = CASE WHEN attempts < %(most)s THEN 'pending' ELSE 'failed' END,
        error = CASE WHEN attempts >= %(most)s
                     THEN 'its worker died each of ' || attempts || ' times' END
    WHERE id IN (
        SELECT id FROM store.chunk
        WHERE state = 'running' AND worker NOT IN (SELECT name FROM store.worker)
          AND NOT (starts_with(worker, %(caller)s) AND started_at > now() - interval '1 minute')
        FOR UPDATE SKIP LOCKED)"""

# How many workers could take a chunk of the run `r` now.
_IDLE_WORKERS = f"""
    SELECT count(*) FROM store.worker w WHERE (w.gpu OR NOT ({_WANTS_GPU}))
    AND NOT EXISTS (SELECT FROM store.chunk WHERE state = 'running' AND worker = w.name)"""

# A run is due a task for each idle worker that it has a chunk for, at most once a second. A run
# that no worker is on gets one every 30 seconds even if all are busy, so that runs take turns.
_CLAIM_TASKS_DUE = f"""
    UPDATE store.run SET active_at = now() FROM (
        SELECT id, running, least(chunks - done - failed - running, ({_IDLE_WORKERS})) AS tasks
        FROM store.progress r WHERE {HAS_CHUNKS_LEFT} AND state IN ('queued', 'running')) due
    WHERE run.id = due.id AND (tasks > 0 OR running = 0) AND (
        active_at = created_at
        OR active_at < now() - CASE tasks WHEN 0 THEN 30 ELSE 1 END * interval '1 s')
    RETURNING run.id, greatest(tasks, 1)"""


def send_task(database: Database, connection: Connection, run_id: int) -> None:
    """Asks for a worker for the run. GPU work has a queue of its own while any worker has a GPU."""
    wants_gpu = value(connection, f"SELECT {_WANTS_GPU} FROM store.run r WHERE id = %s", [run_id])
    queue = GPU_QUEUE if wants_gpu else CPU_QUEUE
    celery_app(database).send_task(TASK, [run_id], queue=queue)


def keep_workers_supplied(database: Database, connection: Connection) -> None:
    """Forgets dead workers, frees their chunks, and sends the tasks that are due.

    Every supervisor calls this several times a second.
    """
    forget_dead_workers = "DELETE FROM store.worker WHERE seen_at < now() - %s * interval '1 s'"
    connection.execute(forget_dead_workers, [LEASE_SECONDS])
    connection.execute(_FREE_ABANDONED_CHUNKS, {"most": MOST_ATTEMPTS, "caller": CALLER})
    for run_id, tasks in connection.execute(_CLAIM_TASKS_DUE).fetchall():
        for _ in range(tasks):
            send_task(database, connection, run_id)


def has_work(connection: Connection) -> bool:
    """Whether any chunk is under way, or could be started."""
    query = f"""SELECT true FROM store.progress
                WHERE {HAS_CHUNKS_LEFT} AND (state IN ('queued', 'running') OR running > 0)"""
    return bool(value(connection, query))


def has_workers(connection: Connection) -> bool:
    query = "SELECT true FROM store.worker WHERE seen_at > now() - %s * interval '1 s'"
    return bool(value(connection, query, [LEASE_SECONDS]))
