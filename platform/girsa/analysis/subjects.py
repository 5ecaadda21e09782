"""The units of a chunk, each with what its result sets must record about it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from girsa.analysis.ledger import Seen
from girsa.analysis.units import Work
from girsa.corpus.scope import Scope
from girsa.corpus.selection import Portion


class Asked(NamedTuple):
    """What a run asks of the work that a unit is in."""

    portion: Portion
    scope: Scope
    """What that comes to in the unit's witness or witnesses."""


@dataclass
class Subject:
    """A unit whose results are to be stored."""

    unit: Any
    asked: Asked
    witness_id: int | None
    """None for a work."""
    passages: dict[int, int]
    """The revision of each of its passages, by id."""
    grounds: Sequence[Seen]
    """What any result for it rests on, whatever else the analyzer reads."""
    portion: Portion | None = None
    """For a work or witness, what tells its set from others about it."""
    label: str | None = None
    """That portion in words."""
    quick: bool = False
    """Whether its results are to be renewed without being asked."""

    @property
    def witness_ids(self) -> list[int]:
        if isinstance(self.unit, Work):
            return sorted(witness.id for witness in self.unit.witnesses)
        assert self.witness_id is not None
        return [self.witness_id]


@dataclass
class LoadedChunk:
    batches: list[Sequence[Any]]
    """They may have further units, which are there as the subjects' neighbours."""
    subjects: dict[int, Subject]
    """By the unit's id."""
    stamps: dict[int, str] = field(default_factory=dict)
    """The stamp of each of their witnesses, which changes with its text."""

    def has(self, unit: object) -> bool:
        """Whether this very object is in one of the batches, or is a witness of a work there."""
        return id(unit) in self._identities

    @cached_property
    def _identities(self) -> set[int]:
        identities = set()
        for batch in self.batches:
            for unit in batch:
                identities.add(id(unit))
                if isinstance(unit, Work):
                    identities.update(map(id, unit.witnesses))
        return identities
