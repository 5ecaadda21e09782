"""A result set on its way into the database, and the stored sets that it competes with."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from girsa.analysis.subjects import Subject
from girsa.corpus.texts import Place


@dataclass
class NewSet:
    subject: Subject
    of_parallels: bool
    """A unit's parallels are a set apart from its other results."""
    results: dict[type, list[Any]] = field(default_factory=lambda: defaultdict(list))
    """By their class."""
    cited: dict[int, Place | None] = field(default_factory=dict)
    """By the passage's id. A passage in the middle of a cited span has no place of its own."""
    classifies: bool = False
    """Whether it gives word pairs their categories."""
    abstention: str | None = None
    asked_in: int = 0
    """The run that counts as having asked for it."""
    id: int = 0
    basis_id: int = 0

    @property
    def unit_id(self) -> int:
        return int(self.subject.unit.id)


class RivalSet(NamedTuple):
    """A stored set that cannot stand beside a new one about the same unit."""

    id: int
    run_id: int
    unit_id: int
    asked_in: int
    is_live: bool
    """False if it has been superseded, and is only a record."""
    has_same_parameters: bool
