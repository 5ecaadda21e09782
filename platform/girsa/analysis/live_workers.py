"""Lists the workers that are up."""

from girsa.analysis.dispatch import LEASE_SECONDS
from girsa.db.database import Connection, Row, rows


def live_workers(connection: Connection) -> list[Row]:
    """The `name` of each, and whether it has a `gpu`."""
    query = """SELECT name, gpu FROM store.worker
               WHERE seen_at > now() - %s * interval '1 s' ORDER BY name"""
    return rows(connection, query, [LEASE_SECONDS])
