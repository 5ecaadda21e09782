"""One Celery worker process. The solo pool is used because prefork hangs once torch has run."""

import os
import sys
import threading
import traceback

from girsa.allocation import many_objects
from girsa.analysis.broker import CPU_QUEUE, GPU_QUEUE, TASK, celery_app
from girsa.analysis.chunks import ChunkWorker
from girsa.db.database import Database


def _end_with_supervisor() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main(name: str, gpu: bool) -> None:
    threading.Thread(target=_end_with_supervisor, daemon=True).start()
    database = Database()
    chunks = ChunkWorker(database, database.connect(), name)
    app = celery_app(database)

    @app.task(name=TASK)
    def work(run_id: int) -> None:
        try:
            with many_objects():
                chunks.work(run_id)
        except BaseException:
            # The chunk's failure could not even be recorded. Dying frees it, and a fresh process takes over.
            traceback.print_exc(file=sys.__stderr__)
            os._exit(1)

    queues = f"{GPU_QUEUE},{CPU_QUEUE}" if gpu else CPU_QUEUE
    options = [
        "--pool=solo",
        "--concurrency=1",
        "--without-gossip",
        "--without-mingle",
        "--without-heartbeat",
    ]
    app.worker_main(
        [
            "--quiet",
            "worker",
            *options,
            f"--queues={queues}",
            f"--hostname={name}",
            "--loglevel=WARNING",
        ]
    )


if __name__ == "__main__":
    main(sys.argv[1], gpu=sys.argv[2] == "gpu")
