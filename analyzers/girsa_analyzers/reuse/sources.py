"""Which witnesses an analyzer searches."""

from collections.abc import Collection

from girsa import Context, GirsaError, Selection
from girsa.corpus.grounds import LongestWitness
from girsa.corpus.index.tokens import CorpusIndex

BIBLE = "Hebrew Bible"


def names(listing: str | None) -> list[str]:
    return [name.strip() for name in (listing or "").split(",") if name.strip()]


def bible_index(context: Context, siglum: str | None = None) -> CorpusIndex | None:
    """The index of the named witness of the Bible, or else of the longest."""
    query = """SELECT witness FROM witnesses WHERE work = %s ORDER BY words DESC, witness COLLATE "C" LIMIT 1"""
    rows = context.sql(query, [BIBLE], reads=[LongestWitness(BIBLE)])
    if not rows:
        return None
    index = context.index_of(Selection(works=[BIBLE], witnesses=[siglum or rows[0]["witness"]]))
    return index if index.witnesses else None


def sources_without(context: Context, collections: str | None, works: Collection[str]) -> Selection:
    known = [work for work in context.works(Selection(names(collections))) if work not in works]
    if not known:
        raise GirsaError(
            f"the sources have no work to search besides {', '.join(works)}; select the anthology alone"
        )
    return Selection(names(collections), known)
