"""The tables, all in the schema `store`. A test holds the migrations to these definitions."""

from girsa.db.tables import jobs, results, texts
from girsa.db.tables.columns import metadata

__all__ = ["jobs", "metadata", "results", "texts"]
