"""Girsa: a corpus platform for Hebrew manuscripts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from girsa.analysis.analyzer import Analyzer as Analyzer
    from girsa.analysis.analyzer import Need as Need
    from girsa.analysis.analyzer import Report as Report
    from girsa.analysis.context import Context as Context
    from girsa.analysis.results import Abstention as Abstention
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
    from girsa.corpus.selection import Selection as Selection
    from girsa.corpus.texts import Witness as Witness
    from girsa.errors import GirsaError as GirsaError
    from girsa.exports.export import Export as Export
    from girsa.text.word import Word as Word

# Names are imported on first use, so that the command starts quickly.
_MODULES = {
    "analysis.analyzer": ("Analyzer", "Need", "Report"),
    "analysis.context": ("Context",),
    "analysis.results": (
        "Abstention",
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
    "corpus.selection": ("Selection",),
    "corpus.texts": ("Witness",),
    "errors": ("GirsaError",),
    "exports.export": ("Export",),
    "text.word": ("Word",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"girsa.{module}"), name)
    raise AttributeError(f"module 'girsa' has no attribute {name!r}")
