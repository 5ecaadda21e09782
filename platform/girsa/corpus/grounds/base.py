"""What every kind of ground has: a fingerprint, and the events that can change it."""

import json
from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from enum import Enum, auto
from typing import ClassVar

from girsa.corpus.catalogue import Catalogue
from girsa.corpus.digests import digest


class Event(Enum):
    """What a transaction has changed."""

    TEXTS = auto()
    REVIEWS = auto()
    MODELS = auto()
    RESULTS = auto()


@dataclass(frozen=True)
class Ground(ABC):
    """Something that results can rest on. The fields of a subclass say which thing is meant."""

    follows: ClassVar[frozenset[Event]] = frozenset([Event.TEXTS])
    """The events that can change it."""

    @abstractmethod
    def facts(self, catalogue: Catalogue) -> object:
        """Whatever tells one state of it from another, as plain values.

        Their `repr` is hashed and stored. Giving them another form, even a list for a tuple, makes
        every set that rests on the ground stale.
        """

    @abstractmethod
    def if_changed(self, catalogue: Catalogue) -> str:
        """The reason that a set gives when the ground has changed."""

    def fingerprint(self, catalogue: Catalogue) -> str:
        return self.fingerprint_of(self.facts(catalogue))

    @staticmethod
    def fingerprint_of(facts: object) -> str:
        return digest(repr(facts))

    @property
    def of_work(self) -> int | None:
        """The id of the only work whose changes can affect it, if there is one."""
        return None

    @property
    def of_witness(self) -> int | None:
        """The id of the only witness whose changes can affect it, if there is one."""
        return None

    @property
    def subject(self) -> str:
        """Its fields as JSON, from which `stored_ground` makes it again."""
        return json.dumps(asdict(self), sort_keys=True)

    @property
    def key(self) -> str:
        """Tells it from every other ground, of any kind."""
        return digest(type(self).__name__ + self.subject)
