"""What the console does about results that a change has left behind."""

import logging
import threading
import time

import psycopg

from girsa.analysis.refreshing import RefreshRequest
from girsa.console.site import Site
from girsa.corpus.reviews.topics import analyzers_obeying
from girsa.errors import GirsaError

_PAUSE_SECONDS = 1
_AFTER_A_FAILURE_SECONDS = 5

log = logging.getLogger(__name__)


def after_change(site: Site, work_id: int) -> None:
    """Quick results are renewed before the next page is shown."""
    with site.analysing:
        site.girsa.renew_quick([work_id])


def after_review(site: Site, topic: str, work_id: int) -> None:
    """A result that a review contradicts is made again however long it takes.

    Its page follows the run.
    """
    if analyzers := analyzers_obeying(topic):
        after_change(site, work_id)
        wanted = RefreshRequest(analyzers=analyzers, only_void=True, work_ids=[work_id])
        site.girsa.start_refresh(wanted)


def keep_workers(site: Site) -> None:
    """While the console is up, a run that has no worker gets one, whichever page is open."""

    def keep() -> None:
        while True:
            try:
                with site.girsa.database.connect() as connection:
                    while True:
                        site.girsa.workers.ensure(connection)
                        time.sleep(_PAUSE_SECONDS)
            except (GirsaError, psycopg.Error, OSError) as error:
                log.warning("Cannot start workers: %s", str(error).splitlines()[0])
                time.sleep(_AFTER_A_FAILURE_SECONDS)

    threading.Thread(target=keep, name="keep workers", daemon=True).start()
