"""Which witnesses an analyzer searches."""

from girsa import Context, Selection
from girsa.corpus.index import CorpusIndex

BIBLE = "Hebrew Bible"


def names(listing: str | None) -> list[str]:
    return [name.strip() for name in (listing or "").split(",") if name.strip()]


def bible_index(context: Context, siglum: str | None = None) -> CorpusIndex | None:
    """The index of the named witness of the Bible, or else of the longest."""
    rows = context.sql("SELECT witness FROM witnesses WHERE work = %s ORDER BY words DESC, witness LIMIT 1", [BIBLE])
    if not rows:
        return None
    return context.index_of(Selection(works=[BIBLE], witnesses=[siglum or rows[0]["witness"]]))
