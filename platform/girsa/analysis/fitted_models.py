"""Models that analyzers fit for themselves, each kept under a fingerprint of what it came from."""

from collections.abc import Callable, Mapping

from girsa.analysis.models import save_model
from girsa.db.database import Connection, Database, value

FITTED = "fitted"
"""The name of every such model, and the key under which a run's `resolved` has its id."""


def find_or_fit(
    database: Database, analyzer: str, fingerprint: str, fit: Callable[[], Mapping[str, bytes]]
) -> int:
    """The id of the model with this fingerprint. Of all who want it at once, only one fits it."""
    with database.connect() as connection:
        connection.execute("SELECT pg_advisory_lock(hashtext(%s))", [f"fit {analyzer}"])
        query = "SELECT max(id) FROM store.model WHERE analyzer = %s AND fingerprint = %s"
        model_id: int | None = value(connection, query, [analyzer, fingerprint])
        if model_id is not None:
            return model_id
        files = fit()
        _delete_unused(connection, analyzer)
        return save_model(connection, analyzer, FITTED, files, fingerprint)


def _delete_unused(connection: Connection, analyzer: str) -> None:
    """A model that no run names is kept for a day, since an evaluation may still be using it."""
    connection.execute(
        """DELETE FROM store.model m WHERE analyzer = %(analyzer)s AND name = %(fitted)s
           AND NOT EXISTS (SELECT FROM store.run WHERE resolved -> %(fitted)s = to_jsonb(m.id))
           AND created_at < now() - interval '1 day'""",
        {"analyzer": analyzer, "fitted": FITTED},
    )
