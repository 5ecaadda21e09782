"""Which witnesses an analyzer searches."""

from collections.abc import Collection

from girsa import Context, GirsaError, Selection
from girsa.corpus.grounds import LongestWitness
from girsa.corpus.index.tokens import CorpusIndex

BIBLE = "Hebrew Bible"

_LONGEST_WITNESS = """
    SELECT witness FROM witnesses WHERE work = %s AND NOT is_version
    ORDER BY words DESC, witness COLLATE "C" LIMIT 1
"""


def collection_names(listing: str | None) -> list[str]:
    """The names in a parameter such as `a, b`."""
    names = [name.strip() for name in (listing or "").split(",")]
    return [name for name in names if name]


def bible_index(context: Context, siglum: str | None = None) -> CorpusIndex | None:
    """The index of the named witness of the Bible, or else of the longest. None if it has none."""
    rows = context.sql(_LONGEST_WITNESS, [BIBLE], reads=[LongestWitness(BIBLE)])
    if not rows:
        return None
    index = context.index_of(Selection(works=[BIBLE], witnesses=[siglum or rows[0]["witness"]]))
    return index if index.witnesses else None


def sources_without(context: Context, collections: str | None, works: Collection[str]) -> Selection:
    """The listed collections, or else the whole corpus, without these works."""
    names = collection_names(collections)
    remaining = [work for work in context.works(Selection(collections=names)) if work not in works]
    if not remaining:
        raise GirsaError(
            f"the sources have no work to search besides {', '.join(works)}; "
            "select the anthology alone"
        )
    return Selection(collections=names, works=remaining)
