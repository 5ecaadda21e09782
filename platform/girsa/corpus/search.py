"""Search and nearest neighbours. The work is done by SQL functions that users can call too."""

from collections.abc import Sequence
from typing import Any

from psycopg.types.json import Jsonb

from girsa.corpus.scope import bounds
from girsa.corpus.selection import Selection
from girsa.db.database import Database
from girsa.db.reader import records

PATIENCE_SECONDS = 10
"""A search is stopped after this long, since a regular expression can run for ever."""


def concordance(
    database: Database,
    query: str,
    mode: str,
    evidence: str,
    selection: Selection,
    limit: int | None,
    context: int,
) -> list[dict[str, Any]]:
    """The places that match a query, each with `context` words on either side."""
    scope = _scope(database, selection)
    statement = "SELECT * FROM find_in_scope(%s, %s, %s, %s, %s, %s)"
    arguments = [query, mode, evidence, scope, limit, context]
    return records(database, statement, arguments, PATIENCE_SECONDS)


def nearest(
    database: Database, vector: Sequence[float], model: str, selection: Selection, limit: int
) -> list[dict[str, Any]]:
    """The segments whose vectors under one model are nearest to this one."""
    scope = _scope(database, selection)
    statement = "SELECT * FROM nearest_in_scope(%s::halfvec, %s, %s, %s)"
    return records(database, statement, [str(list(vector)), model, scope, limit])


def _scope(database: Database, selection: Selection) -> Jsonb | None:
    """The selection as the SQL functions take it. None stands for the whole corpus."""
    if selection.is_everything:
        return None
    with database.connect() as connection:
        return Jsonb(bounds(selection.scope(connection)))
