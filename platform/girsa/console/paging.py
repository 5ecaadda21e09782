"""Pages of a witness's text, which hold about the same number of words however long its passages are."""

from itertools import accumulate
from typing import Any, NamedTuple

from girsa.db.database import Connection
from girsa.errors import Missing

_MOST_PASSAGES = 40


class Page(NamedTuple):
    ids: list[int]
    previous: int | None
    next: int | None
    """The passages at which the neighbouring pages begin."""


def page_of(
    db: Connection,
    witness_id: int,
    start: int | None,
    words: int,
    condition: str = "true",
    parameters: Any = None,
) -> Page:
    """`condition` narrows the passages `p`."""
    place = (0, 0)
    if start:
        query = """SELECT s.start, p.ordinal FROM store.passage p JOIN store.source s ON s.id = p.source_id
                   WHERE p.id = %s AND p.witness_id = %s AND ordinal IS NOT NULL"""
        if (place := db.execute(query, [start, witness_id]).fetchone()) is None:  # type: ignore[assignment]
            raise Missing("the witness has no such passage, or a newer file has withdrawn it")

    def onward(comparison: str, direction: str) -> tuple[list[int], int | None]:
        found = db.execute(
            f"""SELECT p.id, p.word_count FROM (
                    SELECT id, start FROM store.source WHERE witness_id = %(witness)s
                    ORDER BY start {direction} OFFSET 0) s,
                LATERAL (SELECT * FROM (SELECT id, word_count FROM store.passage WHERE source_id = s.id
                                        AND ordinal IS NOT NULL
                                        AND ordinal {comparison} %(sequence)s - s.start
                                        ORDER BY ordinal {direction} OFFSET 0) p WHERE {condition} OFFSET 0) p
                LIMIT {_MOST_PASSAGES + 1}""",
            {"witness": witness_id, "sequence": sum(place), **(parameters or {})},
        ).fetchall()
        count = min(
            sum(total < words for total in accumulate(size for _, size in found)) + 1,
            _MOST_PASSAGES,
        )
        return [id for id, _ in found[:count]], found[count][0] if count < len(found) else None

    (ids, following), (earlier, _) = onward(">=", "ASC"), onward("<", "DESC")
    return Page(ids, earlier[-1] if earlier else None, following)
