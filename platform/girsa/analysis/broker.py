"""The Celery application.

A task says only "take the next chunk of this run", so it may be lost or delivered twice.
"""

from functools import cache
from typing import Any

lazy from celery import Celery

from girsa.db.database import Database

TASK = "girsa.work"
CPU_QUEUE = "girsa"
GPU_QUEUE = "girsa_gpu"


def celery_app(database: Database) -> Celery[Any]:
    """Its broker is the one in the settings or, without that, a queue in the database itself."""
    return _app(database.url, database.settings.broker_url)


@cache
def _app(database_url: str, broker_url: str | None) -> Celery[Any]:
    app: Celery[Any] = Celery("girsa", broker=broker_url or "pgmq://", set_as_current=False)
    app.conf.update(
        task_default_queue=CPU_QUEUE,
        task_acks_late=True,
        task_ignore_result=True,
        worker_prefetch_multiplier=2,  # with 1, a worker stalls after the broker restarts
        worker_enable_remote_control=False,
        broker_connection_retry_on_startup=True,
        broker_pool_limit=1,
    )
    if not broker_url:
        app.conf.broker_transport_options = {
            "conn_string": database_url,
            "init_extension": False,
            "wait_time_seconds": 0,
            "polling_interval": 0.05,
            "pool_size": 2,
        }
    return app
