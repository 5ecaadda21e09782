"""Girsa: a corpus platform for Hebrew manuscripts."""

# Each name is imported on first use, so that the command starts quickly.
lazy from girsa.analysis.analyzer import Analyzer, Need, Report
lazy from girsa.analysis.context import Context
lazy from girsa.analysis.results import (
    Abstention,
    Annotation,
    Artifact,
    Collation,
    Pair,
    PairClass,
    Parallel,
    Prediction,
    Vector,
)
lazy from girsa.analysis.units import Lacuna, Segment, Work
lazy from girsa.api import Girsa
lazy from girsa.corpus.grounds import Texts
lazy from girsa.corpus.reviews.queue import ReviewQueue
lazy from girsa.corpus.reviews.service import record_review
lazy from girsa.corpus.reviews.topics import Review, Signature, Spot, Topic
lazy from girsa.corpus.selection import Selection
lazy from girsa.corpus.texts import Witness
lazy from girsa.db.database import Connection, Row, rows
lazy from girsa.errors import Conflict, GirsaError, InputError, Missing, RunFailed
lazy from girsa.exports.export import Export
lazy from girsa.text.word import Word

__all__ = [
    "Abstention",
    "Analyzer",
    "Annotation",
    "Artifact",
    "Collation",
    "Conflict",
    "Connection",
    "Context",
    "Export",
    "Girsa",
    "GirsaError",
    "InputError",
    "Lacuna",
    "Missing",
    "Need",
    "Pair",
    "PairClass",
    "Parallel",
    "Prediction",
    "Report",
    "Review",
    "ReviewQueue",
    "Row",
    "RunFailed",
    "Segment",
    "Selection",
    "Signature",
    "Spot",
    "Texts",
    "Topic",
    "Vector",
    "Witness",
    "Word",
    "Work",
    "record_review",
    "rows",
]
