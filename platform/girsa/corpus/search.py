"""Search and nearest neighbours. The work is done by the SQL functions that users can call too."""

from collections.abc import Sequence
from typing import Any

from psycopg.types.json import Jsonb

from girsa.corpus.scope import bounds
from girsa.corpus.selection import Selection
from girsa.db.database import Database
from girsa.db.reader import records

PATIENCE_SECONDS = 10


def _scope(database: Database, selection: Selection) -> Jsonb | None:
    if selection.is_everything:
        return None
    with database.connect() as connection:
        return Jsonb(bounds(selection.scope(connection)))


def concordance(
    database: Database,
    query: str,
    mode: str,
    evidence: str,
    selection: Selection,
    limit: int | None,
    context: int,
) -> list[dict[str, Any]]:
    statement = "SELECT * FROM find_in_scope(%s, %s, %s, %s, %s, %s)"
    return records(
        database,
        statement,
        [query, mode, evidence, _scope(database, selection), limit, context],
        PATIENCE_SECONDS,
    )


def nearest(
    database: Database, vector: Sequence[float], model: str, selection: Selection, limit: int
) -> list[dict[str, Any]]:
    statement = "SELECT * FROM nearest_in_scope(%s::halfvec, %s, %s, %s)"
    return records(
        database, statement, [str(list(vector)), model, _scope(database, selection), limit]
    )
