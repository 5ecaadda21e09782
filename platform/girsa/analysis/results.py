"""The records that analyzers return. `result_kinds` says how each is stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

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
    cites: Sequence[Place] = ()
    """The places that it quotes or names. It is void once the text of one of them changes."""


@dataclass(slots=True)
class Annotation:
    """What a tagger says of one word of its unit. Those for one word are ranked by probability."""

    unit: Unit
    place: Place
    lemma: str | None = None
    morphology: Mapping[str, str] = field(default_factory=dict)
    """Named features, such as {"pos": "noun"}. None may be named `word` or `language`."""
    language: str | None = None
    """A BCP 47 code."""
    probability: float = 1.0
    evidence: str = ""


@dataclass(slots=True)
class Abstention:
    """Why a unit has no result."""

    unit: Unit
    reason: str


class Pair(NamedTuple):
    """Two readings that answer to each other. An empty one has the place of the word beside it."""

    alignment: str
    """same, different, plus_minus, inversion or damaged."""
    place_a: Place
    word_a: str
    place_b: Place
    word_b: str


@dataclass(slots=True)
class Collation:
    """The pairs of two witnesses. It takes the place of any earlier collation of the two."""

    unit: Unit
    siglum_a: str
    siglum_b: str
    pairs: Sequence[Pair]


@dataclass(slots=True)
class PairClass:
    """The category of two differing readings, wherever they are paired in a work."""

    unit: Unit
    word_a: str
    word_b: str
    category: str
    subcategory: str | None
    probability: float
    reason: str


@dataclass(slots=True)
class Artifact:
    """One result about a whole unit, such as a tree. The summary is printed when the run ends."""

    unit: Unit
    summary: str
    content: Any
    """Anything that JSON can hold."""


@dataclass(slots=True)
class Parallel:
    """Two spans that share text. Each is its first word's place, its last word's, and its text."""

    unit: Unit
    kind: str
    score: float
    span: tuple[Place, Place, str]
    source: tuple[Place, Place, str]
    matched: Sequence[Sequence[int]] = ()
    """Pairs of words, each counted from 1 in its span's text."""


@dataclass(slots=True)
class Vector:
    """A segment's embedding, of length 1 and at most 4,000 numbers."""

    unit: Unit
    model: str
    values: Sequence[float]


Result = Prediction | Annotation | Parallel | Vector | Collation | PairClass | Artifact | Abstention
