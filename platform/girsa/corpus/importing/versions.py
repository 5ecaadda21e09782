"""Tells a further file of a witness from another version of one that it has."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from girsa.corpus.storing.passages import Placed
from girsa.corpus.word_rows import ABSENT
from girsa.db.database import Connection
from girsa.text.letters import fold_finals
from girsa.text.pages import is_full_reference
from girsa.text.word import is_damaged

_PHRASE = 3
_MANY_PHRASES = 10


def is_placed(passages: Sequence[Placed]) -> bool:
    """Whether the references say which passages these are, and do not only number the lines of a leaf."""
    return any(is_full_reference(row.reference) for row in passages)


def with_same_references(
    connection: Connection, source_ids: Sequence[int], passages: Sequence[Placed]
) -> int | None:
    """The file that shares most references with these passages, if that is over half of the shorter one's."""
    overlap = connection.execute(
        """SELECT source_id, count(*), (SELECT count(ordinal) FROM store.passage WHERE source_id = p.source_id)
           FROM store.passage p WHERE source_id = ANY(%s) AND ordinal IS NOT NULL AND ref IN (SELECT unnest(%s::text[]))
           GROUP BY source_id ORDER BY 2 DESC LIMIT 1""",
        [list(source_ids), [str(row.reference) for row in passages]],
    ).fetchone()
    if overlap is None:
        return None
    source_id, shared, theirs = overlap
    return int(source_id) if 2 * shared > min(len(passages), theirs) else None


def _phrases(inks: Iterable[str]) -> set[int]:
    words = fold_finals(" ".join(ink for ink in inks if ink and ink != ABSENT)).split()
    if len(words) < _PHRASE:
        return {hash(tuple(words))}
    return {hash(tuple(words[at : at + _PHRASE])) for at in range(len(words) - _PHRASE + 1)}


class Wordings:
    """Compares files by their ink, whatever their pointing, punctuation and line breaks. Each is read once."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._phrases: dict[int, set[int]] = {}

    def forget(self, source_id: int) -> None:
        self._phrases.pop(source_id, None)

    def with_same_text(
        self, source_ids: Sequence[int], passages: Sequence[Placed], surely: bool = False
    ) -> int | None:
        """The file that these passages are mostly a copy of. With `surely`, a few shared phrases are not enough."""
        inks = (
            [ink for row in passages for word in row.passage.words if (ink := word.ink())]
            if source_ids
            else []
        )
        if sum(not is_damaged(ink) for ink in inks) < 2:
            return None
        unread = [source_id for source_id in source_ids if source_id not in self._phrases]
        stored: dict[int, list[str]] = defaultdict(list)
        query = (
            "SELECT source_id, ink FROM store.passage WHERE source_id = ANY(%s) ORDER BY ordinal"
        )
        for source_id, ink in self._connection.execute(query, [unread]):
            stored[source_id] += ink.split(" ")
        self._phrases |= {source_id: _phrases(stored[source_id]) for source_id in unread}
        ours = _phrases(inks)
        likest = max(source_ids, key=lambda source_id: len(ours & self._phrases[source_id]))
        shared, sizes = len(ours & self._phrases[likest]), (len(ours), len(self._phrases[likest]))
        mostly_both, many = 2 * shared > max(sizes), shared >= _MANY_PHRASES
        if surely:
            return likest if mostly_both and many else None
        # A scrap may share all its few words with a leaf, and be another place.
        return likest if mostly_both or (many and 2 * shared > min(sizes)) else None
