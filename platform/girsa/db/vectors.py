"""The nearest-neighbour index of each embedding model."""

from collections.abc import Iterable
from hashlib import sha256

from psycopg import sql

from girsa.db.database import Connection, column

_INDEX_PREFIX = "hnsw_"
_CREATE_INDEX = sql.SQL(
    """CREATE INDEX IF NOT EXISTS {name} ON store.embedding
       USING hnsw ((vector::halfvec({dimensions})) halfvec_ip_ops) WHERE model = {model}"""
)


def index_vectors(
    connection: Connection, run_id: int | None = None, coming: Iterable[tuple[str, int]] = ()
) -> None:
    """Gives an index to each model that has none, of one run's vectors or of all.

    Call it when a run is about to end, since building a graph is many times faster than adding to
    one. `coming` has the model and the dimensions of any vectors that are not stored yet.
    """
    query = "SELECT DISTINCT model, vector_dims(vector) FROM store.embedding"
    if run_id:
        query += " WHERE run_id = %(run_id)s"
    stored = connection.execute(query, {"run_id": run_id}).fetchall()
    for model, dimensions in {*stored, *coming}:
        name = sql.Identifier(_index_name(model))
        with connection.transaction():
            # IF NOT EXISTS does not see an index that another worker is still building.
            connection.execute("SELECT pg_advisory_xact_lock(hashtext('girsa vector index'))")
            connection.execute(_CREATE_INDEX.format(name=name, dimensions=dimensions, model=model))


def drop_vector_indexes(connection: Connection) -> None:
    query = """SELECT indexname FROM pg_indexes
               WHERE schemaname = 'store' AND starts_with(indexname, %s)"""
    for name in column(connection, query, [_INDEX_PREFIX]):
        connection.execute(sql.SQL("DROP INDEX {}").format(sql.Identifier("store", name)))


def _index_name(model: str) -> str:
    """The name of a model may be too long to be part of an index's."""
    return _INDEX_PREFIX + sha256(model.encode()).hexdigest()[:16]
