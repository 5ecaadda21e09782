"""One Celery worker process, which a supervisor starts with its name and either "cpu" or "gpu"."""

import os
import sys
import threading
import traceback

from girsa.allocation import many_objects
lazy from girsa.analysis.broker import CPU_QUEUE, GPU_QUEUE, TASK, celery_app
lazy from girsa.analysis.chunks import ChunkWorker
lazy from girsa.db.database import Database

_CELERY_OPTIONS = (
    # Celery's usual pool forks, and a fork hangs once torch has run.
    "--pool=solo",
    "--concurrency=1",
    # Workers know of each other through the database, and need not talk through the broker.
    "--without-gossip",
    "--without-mingle",
    "--without-heartbeat",
    "--loglevel=WARNING",
)


def _end_with_supervisor() -> None:
    """The supervisor never writes to this process's input, so reading ends only when it dies."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


@many_objects()
def main(name: str, has_gpu: bool) -> None:
    threading.Thread(target=_end_with_supervisor, daemon=True).start()
    database = Database()
    chunk_worker = ChunkWorker(database, database.connect(), name)
    app = celery_app(database)

    @app.task(name=TASK)
    def work(run_id: int) -> None:
        try:
            chunk_worker.work(run_id)
        except BaseException:
            # The chunk's failure could not even be recorded. Dying frees the chunk, and a fresh
            # process takes over. Celery would catch SystemExit, and has redirected sys.stderr.
            traceback.print_exc(file=sys.__stderr__)
            os._exit(1)

    queues = f"{GPU_QUEUE},{CPU_QUEUE}" if has_gpu else CPU_QUEUE
    options = [*_CELERY_OPTIONS, f"--queues={queues}", f"--hostname={name}"]
    app.worker_main(["--quiet", "worker", *options])


if __name__ == "__main__":
    worker_name, device = sys.argv[1:]
    main(worker_name, has_gpu=device == "gpu")
