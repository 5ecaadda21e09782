"""The tables, all in the schema `store`. A test holds the migrations to these definitions."""

from girsa.db.tables import console, jobs, layout, result_sets, results, reviews, texts
from girsa.db.tables.columns import metadata

__all__ = ["console", "jobs", "layout", "metadata", "result_sets", "results", "reviews", "texts"]
