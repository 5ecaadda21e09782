"""Keeps runs moving: frees the chunks of dead workers, and sends tasks while a worker has nothing to do."""

from girsa.analysis.broker import CPU_QUEUE, GPU_QUEUE, TASK, celery_app
from girsa.db.database import Connection, Database, value

LEASE_SECONDS = 10
MOST_ATTEMPTS = 3
CALLER = "caller "
"""Begins the name of a process that does a quick run itself. It has no lease, so it is given a minute."""

_UNFINISHED = "id IN (SELECT run_id FROM store.chunk WHERE state IN ('pending', 'running'))"
_WANTS_GPU = "r.gpu AND EXISTS (SELECT FROM store.worker WHERE gpu)"


def send_task(database: Database, connection: Connection, run_id: int) -> None:
    """GPU work goes to its own queue while any worker has a GPU."""
    gpu = value(connection, f"SELECT {_WANTS_GPU} FROM store.run r WHERE id = %s", [run_id])
    celery_app(database).send_task(TASK, [run_id], queue=GPU_QUEUE if gpu else CPU_QUEUE)


def tend(database: Database, connection: Connection) -> None:
    """Every supervisor calls this several times a second."""
    connection.execute(
        "DELETE FROM store.worker WHERE seen_at < now() - %s * interval '1 s'", [LEASE_SECONDS]
    )
    connection.execute(
        """UPDATE store.chunk SET state = CASE WHEN attempts < %(most)s THEN 'pending' ELSE 'failed' END,
               error = CASE WHEN attempts >= %(most)s THEN 'its worker died each of ' || attempts || ' times' END
           WHERE id IN (SELECT id FROM store.chunk WHERE state = 'running'
                          AND worker NOT IN (SELECT name FROM store.worker)
                          AND NOT (starts_with(worker, %(caller)s) AND started_at > now() - interval '1 minute')
                        FOR UPDATE SKIP LOCKED)""",
        {"most": MOST_ATTEMPTS, "caller": CALLER},
    )
    # A run that no worker is on gets a task even if all are busy, so that it takes turns with the others.
    starved = connection.execute(
        f"""UPDATE store.run SET active_at = now() FROM (
                SELECT id, running, least(chunks - done - failed - running, (
                           SELECT count(*) FROM store.worker w WHERE (w.gpu OR NOT ({_WANTS_GPU})) AND NOT EXISTS (
                               SELECT FROM store.chunk WHERE state = 'running' AND worker = w.name))) AS tasks
                FROM store.progress r WHERE {_UNFINISHED} AND state IN ('queued', 'running')) due
            WHERE run.id = due.id AND (tasks > 0 OR running = 0) AND (
                active_at = created_at OR active_at < now() - CASE tasks WHEN 0 THEN 30 ELSE 1 END * interval '1 s')
            RETURNING run.id, greatest(tasks, 1)"""
    )
    for run_id, tasks in starved.fetchall():
        for _ in range(tasks):
            send_task(database, connection, run_id)


def has_work(connection: Connection) -> bool:
    query = f"SELECT true FROM store.progress WHERE {_UNFINISHED} AND (state IN ('queued', 'running') OR running > 0)"
    return bool(value(connection, query))


def has_workers(connection: Connection) -> bool:
    query = "SELECT true FROM store.worker WHERE seen_at > now() - %s * interval '1 s'"
    return bool(value(connection, query, [LEASE_SECONDS]))
