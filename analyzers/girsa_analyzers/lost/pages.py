"""The console's queue of candidates for lost material."""

from girsa.console.kit import Link, Pages, queue_page
from girsa_analyzers.lost.topics import CANDIDATES

_TITLE = "Candidates for lost material"

PAGES = Pages(
    routers=[queue_page("/lost", _TITLE, "lost", CANDIDATES, template="lost/queue")],
    menu=[Link("Lost material", "/lost")],
    results_at={"lost": Link("The queue", "/lost")},
)
