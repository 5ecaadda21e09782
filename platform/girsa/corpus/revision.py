"""The revision of the whole corpus, by which caches and fitted models are keyed."""

from girsa.db.database import Connection, value


def corpus_revision(connection: Connection) -> str:
    """A hash that changes whenever a witness comes or goes, or its text or names change."""
    query = "SELECT md5(coalesce(string_agg(stamp::text, '' ORDER BY id), '')) FROM store.witness"
    return str(value(connection, query))
