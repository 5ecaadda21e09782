"""The nearest-neighbour index of each embedding model."""

import hashlib
from collections.abc import Iterable

from psycopg import sql

from girsa.db.database import Connection


def index_vectors(
    connection: Connection, run_id: int | None = None, coming: Iterable[tuple[str, int]] = ()
) -> None:
    """For a run that is about to end, or for all: building a graph is many times faster than adding to one.

    `coming` has the models and sizes of vectors that are not stored yet.
    """
    query = (
        "SELECT DISTINCT model, vector_dims(vector) FROM store.embedding"
        + " WHERE run_id = %(run)s" * bool(run_id)
    )
    for model, size in {*connection.execute(query, {"run": run_id}).fetchall(), *coming}:
        name = sql.Identifier(f"hnsw_{hashlib.sha256(model.encode()).hexdigest()[:16]}")
        statement = sql.SQL(
            "CREATE INDEX IF NOT EXISTS {} ON store.embedding "
            "USING hnsw ((vector::halfvec({})) halfvec_ip_ops) WHERE model = {}"
        )
        with connection.transaction():
            connection.execute("SELECT pg_advisory_xact_lock(hashtext('girsa vector index'))")
            connection.execute(statement.format(name, size, model))
