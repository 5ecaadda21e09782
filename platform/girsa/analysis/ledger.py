"""The record of what an analyzer has read, from which its result sets learn what they rest on."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from girsa.corpus.catalogue import Catalogue
from girsa.corpus.grounds import Ground, stored_ground
from girsa.db.database import Connection

_INCONSISTENT = "read in two states"


class Seen(NamedTuple):
    ground: Ground
    fingerprint: str
    voids: bool
    """Whether a change may make the results false, and not only improvable."""


def merged(entries: Iterable[Seen]) -> dict[str, Seen]:
    """By the ground's key. One that was seen in two states has changed, whichever it is in now."""
    together: dict[str, Seen] = {}
    for seen in entries:
        key = seen.ground.key
        earlier = together.get(key, seen)
        fingerprint = seen.fingerprint if seen.fingerprint == earlier.fingerprint else _INCONSISTENT
        together[key] = Seen(seen.ground, fingerprint, seen.voids or earlier.voids)
    return together


class Ledger:
    """A fingerprint is taken before the thing is read, so a change between the two can only make a set less current."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.general: dict[str, Seen] = {}
        """What all results rest on, from now to the end of the run."""
        self.by_unit: dict[int, list[Seen]] = defaultdict(list)
        self.lacking: dict[int, str] = {}
        """Why a unit's results are void from the start."""
        self.classified: set[int] = set()
        """The works whose word pairs have been read."""
        self.reads_selection = False
        self.reads_results = False
        """Whether SQL of its own has read the views of results."""

    def begin_chunk(self) -> None:
        self.by_unit.clear()
        self.lacking.clear()
        self.classified.clear()

    def note(self, ground: Ground, voids: bool = False, unit_id: int | None = None) -> str:
        """Returns the fingerprint."""
        if unit_id is None and (earlier := self.general.get(ground.key)):
            self.general[ground.key] = earlier._replace(voids=voids or earlier.voids)
            return earlier.fingerprint
        seen = Seen(ground, ground.fingerprint(Catalogue(self.connection)), voids)
        if unit_id is None:
            self.general[ground.key] = seen
        else:
            self.by_unit[unit_id].append(seen)
        return seen.fingerprint

    def to_json(self) -> dict[str, Any]:
        general = [
            {
                "kind": type(ground).__name__,
                "subject": ground.subject,
                "seen": fingerprint,
                "voids": voids,
            }
            for ground, fingerprint, voids in self.general.values()
        ]
        return {
            "general": general,
            "reads_selection": self.reads_selection,
            "reads_results": self.reads_results,
        }

    def take_over(self, stored: dict[str, Any]) -> None:
        """What another worker read on behalf of the whole run."""
        for entry in stored["general"]:
            ground = stored_ground(entry["kind"], entry["subject"])
            self.general[ground.key] = Seen(ground, entry["seen"], entry["voids"])
        self.reads_selection |= stored["reads_selection"]
        self.reads_results |= stored["reads_results"]
