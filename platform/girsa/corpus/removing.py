"""Removes witnesses, with their texts and every result about them."""

from collections.abc import Collection

from girsa.db.database import Connection, value
from girsa.errors import GirsaError

_THEIRS = "passage_id IN (SELECT id FROM store.passage WHERE witness_id = ANY(%s))"


def count_reviews(connection: Connection, witness_ids: Collection[int]) -> int:
    """With corrections of the text, which are as much a scholar's work."""
    tables = "store.review WHERE", "store.revision WHERE author IS NOT NULL AND"
    return sum(value(connection, f"SELECT count(*) FROM {table} {_THEIRS}", [list(witness_ids)]) for table in tables)


def remove_witnesses(connection: Connection, witness_ids: Collection[int], with_reviews: bool = False) -> None:
    ids = list(witness_ids)
    with connection.transaction():
        if (reviews := count_reviews(connection, ids)) and not with_reviews:
            raise GirsaError(f"nothing was removed, since {reviews} reviews and corrections would go with it")
        for table in ("review", "prediction", "word_pair", "parallel", "word"):
            connection.execute(f"DELETE FROM store.{table} WHERE {_THEIRS}", [ids])
        connection.execute("DELETE FROM store.witness WHERE id = ANY(%s)", [ids])
