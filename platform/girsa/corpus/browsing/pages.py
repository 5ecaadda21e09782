"""Pages of a witness's text, which hold about as many words however long its passages are."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from girsa.corpus.texts import StoredPassage, load_passages
from girsa.db.database import Connection
from girsa.errors import Missing

_MOST_PASSAGES = 40

# Each OFFSET 0 keeps the planner to this order: file by file, and passage by passage within a
# file. It then tests the condition on only as many passages as the page takes.
_PASSAGES_FROM = """
    SELECT p.id, p.word_count
    FROM (SELECT id, start FROM store.source WHERE witness_id = %(witness)s
          ORDER BY start {direction} OFFSET 0) s,
    LATERAL (SELECT * FROM (SELECT id, word_count FROM store.passage
                            WHERE source_id = s.id AND ordinal {comparison} %(sequence)s - s.start
                            ORDER BY ordinal {direction} OFFSET 0) p
             WHERE {condition} OFFSET 0) p
    LIMIT {limit}"""


class PassageFilter(NamedTuple):
    condition: str = "true"
    """SQL about the passage `p.id`."""
    parameters: Mapping[str, Any] = {}


class TextPage(NamedTuple):
    passages: list[StoredPassage]
    previous: int | None
    next: int | None
    """The ids of the passages at which the neighbouring pages begin."""

    @property
    def ids(self) -> list[int]:
        return [passage.id for passage in self.passages]


def page_of(
    connection: Connection,
    witness_id: int,
    start: int | None,
    words: int,
    only: PassageFilter | None = None,
) -> TextPage:
    """The page that begins at the passage `start`, or else the first."""
    only = only or PassageFilter()
    sequence = _sequence_of(connection, witness_id, start) if start else 0
    parameters = {"witness": witness_id, "sequence": sequence, **only.parameters}

    def passages_from_start(comparison: str, direction: str) -> list[tuple[int, int]]:
        query = _PASSAGES_FROM.format(
            comparison=comparison,
            direction=direction,
            condition=only.condition,
            limit=_MOST_PASSAGES + 1,
        )
        return connection.execute(query, parameters).fetchall()

    later = passages_from_start(">=", "ASC")
    ids = _enough_for_a_page(later, words)
    earlier_ids = _enough_for_a_page(passages_from_start("<", "DESC"), words)
    beyond = [passage_id for passage_id, _ in later if passage_id not in ids]
    return TextPage(
        load_passages(connection, "WHERE p.id = ANY(%(ids)s)", {"ids": ids}),
        previous=earlier_ids[-1] if earlier_ids else None,
        next=beyond[0] if beyond else None,
    )


def _sequence_of(connection: Connection, witness_id: int, passage_id: int) -> int:
    row = connection.execute(
        """SELECT sequence FROM store.place
           WHERE id = %s AND witness_id = %s AND ordinal IS NOT NULL""",
        [passage_id, witness_id],
    ).fetchone()
    if row is None:
        raise Missing("the witness has no such passage, or a newer file has withdrawn it")
    return int(row[0])


def _enough_for_a_page(passages: list[tuple[int, int]], words: int) -> list[int]:
    ids = []
    for passage_id, word_count in passages[:_MOST_PASSAGES]:
        ids.append(passage_id)
        words -= word_count
        if words <= 0:
            break
    return ids
