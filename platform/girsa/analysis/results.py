"""The records that analyzers return."""

from dataclasses import dataclass
from typing import Any

from girsa.analysis.units import Unit
from girsa.corpus.texts import Place


@dataclass(slots=True)
class Prediction:
    """A proposal about a unit. Proposals for one place are ranked by score."""

    unit: Unit
    label: str
    score: float
    evidence: str = ""
    details: Any = None
    """Anything that JSON can hold."""
    place: Place | None = None
    """The word that it is about, if not the unit's first."""


@dataclass(slots=True)
class Abstention:
    """Why a unit has no result."""

    unit: Unit
    reason: str


Result = Prediction | Abstention
