"""Girsa: a corpus platform for Hebrew manuscripts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from girsa.analysis.analyzer import Analyzer as Analyzer
    from girsa.analysis.analyzer import Need as Need
    from girsa.analysis.analyzer import Report as Report
    from girsa.analysis.context import Context as Context
    from girsa.analysis.results import Abstention as Abstention
    from girsa.analysis.results import Annotation as Annotation
    from girsa.analysis.results import Artifact as Artifact
    from girsa.analysis.results import Collation as Collation
    from girsa.analysis.results import Pair as Pair
    from girsa.analysis.results import PairClass as PairClass
    from girsa.analysis.results import Parallel as Parallel
    from girsa.analysis.results import Prediction as Prediction
    from girsa.analysis.results import Vector as Vector
    from girsa.analysis.units import Lacuna as Lacuna
    from girsa.analysis.units import Segment as Segment
    from girsa.analysis.units import Work as Work
    from girsa.api import Girsa as Girsa
    from girsa.corpus.grounds import Texts as Texts
    from girsa.corpus.reviews.queue import ReviewQueue as ReviewQueue
    from girsa.corpus.reviews.service import record_review as record_review
    from girsa.corpus.reviews.topics import Review as Review
    from girsa.corpus.reviews.topics import Signature as Signature
    from girsa.corpus.reviews.topics import Spot as Spot
    from girsa.corpus.reviews.topics import Topic as Topic
    from girsa.corpus.selection import Selection as Selection
    from girsa.corpus.texts import Witness as Witness
    from girsa.db.database import Connection as Connection
    from girsa.db.database import Row as Row
    from girsa.db.database import rows as rows
    from girsa.errors import Conflict as Conflict
    from girsa.errors import GirsaError as GirsaError
    from girsa.errors import InputError as InputError
    from girsa.errors import Missing as Missing
    from girsa.errors import RunFailed as RunFailed
    from girsa.exports.export import Export as Export
    from girsa.text.word import Word as Word

# Names are imported on first use, so that the command starts quickly.
_MODULES = {
    "analysis.analyzer": ("Analyzer", "Need", "Report"),
    "analysis.context": ("Context",),
    "analysis.results": (
        "Abstention",
        "Annotation",
        "Artifact",
        "Collation",
        "Pair",
        "PairClass",
        "Parallel",
        "Prediction",
        "Vector",
    ),
    "analysis.units": ("Lacuna", "Segment", "Work"),
    "api": ("Girsa",),
    "corpus.grounds": ("Texts",),
    "corpus.reviews.queue": ("ReviewQueue",),
    "corpus.reviews.service": ("record_review",),
    "corpus.reviews.topics": ("Review", "Signature", "Spot", "Topic"),
    "corpus.selection": ("Selection",),
    "corpus.texts": ("Witness",),
    "db.database": ("Connection", "Row", "rows"),
    "errors": ("Conflict", "GirsaError", "InputError", "Missing", "RunFailed"),
    "exports.export": ("Export",),
    "text.word": ("Word",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"girsa.{module}"), name)
    raise AttributeError(f"module 'girsa' has no attribute {name!r}")
