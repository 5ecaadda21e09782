"""The nearest-neighbour index of each embedding model."""

import hashlib

from psycopg import sql

from girsa.db.database import Connection


def index_vectors(connection: Connection, run_id: int | None = None) -> None:
    """For a run that has ended, or for all: building a graph is many times faster than adding to one."""
    query = "SELECT DISTINCT model, vector_dims(vector) FROM store.embedding" + " WHERE run_id = %(run)s" * bool(run_id)
    for model, size in connection.execute(query, {"run": run_id}).fetchall():
        name = sql.Identifier(f"hnsw_{hashlib.sha256(model.encode()).hexdigest()[:16]}")
        connection.execute(
            sql.SQL(
                "CREATE INDEX IF NOT EXISTS {} ON store.embedding "
                "USING hnsw ((vector::halfvec({})) halfvec_ip_ops) WHERE model = {}"
            ).format(name, size, model)
        )
