"""The record of what an analyzer has read, from which its result sets learn what they rest on."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from girsa.corpus.catalogue import Catalogue
from girsa.corpus.grounds import Ground, stored_ground
from girsa.db.database import Connection

NEVER_CURRENT = "read in two states"
"""A fingerprint that no ground ever has, so that a set which saw it is not current."""


class Seen(NamedTuple):
    """A ground, as it was when it was read."""

    ground: Ground
    fingerprint: str
    voids: bool
    """Whether a change may make the results false, and not only improvable."""


def merged(entries: Iterable[Seen]) -> list[Seen]:
    """Each ground once. One that was seen in two states has changed, whichever it is in now."""
    by_key: dict[str, Seen] = {}
    for seen in entries:
        key = seen.ground.key
        earlier = by_key.get(key, seen)
        fingerprint = seen.fingerprint if seen.fingerprint == earlier.fingerprint else NEVER_CURRENT
        by_key[key] = Seen(seen.ground, fingerprint, seen.voids or earlier.voids)
    return list(by_key.values())


def never_voiding(entries: Iterable[Seen]) -> list[Seen]:
    """The same grounds, for results that a change to them makes only improvable."""
    return [seen._replace(voids=False) for seen in entries]


def grounds_of_bases(connection: Connection, basis_ids: Collection[int]) -> list[Seen]:
    """What stored sets rest on, which a reader of their results takes over."""
    rows = connection.execute(
        """SELECT DISTINCT g.kind, g.subject::text, b.seen, b.voids
           FROM store.basis_ground b JOIN store.ground g ON g.id = b.ground_id
           WHERE b.basis_id = ANY(%s)""",
        [list(basis_ids)],
    )
    return [Seen(stored_ground(kind, subject), seen, voids) for kind, subject, seen, voids in rows]


class Ledger:
    """What one worker has read for one run.

    A fingerprint is taken before the thing is read, so a change between the two can only make a
    set less current.
    """

    def __init__(self, connection: Connection) -> None:
        self.connection = connection

        self.of_run: dict[str, Seen] = {}
        """What all results rest on from now to the end of the run, by the ground's key."""
        self.reads_selection = False
        """Whether the results might differ under another selection."""
        self.reads_results = False
        """Whether SQL of the analyzer's own has read the views of results."""

        self.of_chunk: list[Seen] = []
        """What all results of the present chunk rest on."""
        self.of_unit: dict[int, list[Seen]] = defaultdict(list)
        """What the results for one of its units rest on, by the unit's id."""
        self.void_reasons: dict[int, str] = {}
        """Why a unit's results are void from the start."""
        self.nothing_to_classify: set[int] = set()
        """The works whose differing pairs have been asked for, and that have none."""

    def begin_chunk(self) -> None:
        self.of_chunk.clear()
        self.of_unit.clear()
        self.void_reasons.clear()
        self.nothing_to_classify.clear()

    def see(self, ground: Ground, voids: bool = False) -> Seen:
        """The ground as it is now. Nothing is noted."""
        return Seen(ground, ground.fingerprint(Catalogue(self.connection)), voids)

    def note_for_run(self, ground: Ground, voids: bool = False) -> Seen:
        """A ground that was noted before keeps the fingerprint that it had then."""
        seen = self.of_run.get(ground.key) or self.see(ground)
        if voids:
            seen = seen._replace(voids=True)
        self.of_run[ground.key] = seen
        return seen

    def add_for_chunk(self, entries: Iterable[Seen]) -> None:
        # Many units add the very same entries, which are quickest told apart by identity.
        known = set(map(id, self.of_chunk))
        self.of_chunk += [seen for seen in entries if id(seen) not in known]

    def add_for_run(self, entries: Iterable[Seen]) -> None:
        together = merged([*self.of_run.values(), *entries])
        self.of_run = {seen.ground.key: seen for seen in together}

    def to_json(self) -> dict[str, Any]:
        """What holds for the whole run, for its other workers to take over."""
        general = [
            {
                "kind": type(seen.ground).__name__,
                "subject": seen.ground.subject,
                "seen": seen.fingerprint,
                "voids": seen.voids,
            }
            for seen in self.of_run.values()
        ]
        return {
            "general": general,
            "reads_selection": self.reads_selection,
            "reads_results": self.reads_results,
        }

    def take_over(self, stored: dict[str, Any]) -> None:
        """Notes what another worker read on behalf of the whole run."""
        for entry in stored["general"]:
            ground = stored_ground(entry["kind"], entry["subject"])
            self.of_run[ground.key] = Seen(ground, entry["seen"], entry["voids"])
        self.reads_selection |= stored["reads_selection"]
        self.reads_results |= stored["reads_results"]
