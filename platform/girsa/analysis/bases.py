"""The bases of a chunk's result sets: one for each different list of grounds."""

from girsa.analysis.batches import Subject
from girsa.analysis.ledger import Ledger, Seen, merged
from girsa.corpus.catalogue import Catalogue
from girsa.corpus.changes import watch_ground
from girsa.db.bulk import copy_rows, new_ids
from girsa.db.database import Connection


class Bases:
    def __init__(self, connection: Connection, ledger: Ledger) -> None:
        self._connection = connection
        self._ledger = ledger
        self._ids: dict[object, int] = {}
        self._grounds: dict[int, list[Seen]] = {}

    def id_of(self, subject: Subject, of_parallels: bool) -> int:
        own = (*subject.grounds, *self._ledger.by_unit.get(subject.unit.id, ()))
        # Units that share their grounds share the very objects, which are far quicker to compare by identity.
        key = (of_parallels, *map(id, own))
        if key not in self._ids:
            grounds = list(merged([*self._ledger.general.values(), *own]).values())
            if of_parallels:  # A parallel stays true whatever else the sources gain or lose.
                grounds = [seen._replace(voids=False) for seen in grounds]
            (self._ids[key],) = new_ids(self._connection, "basis", 1)
            self._grounds[self._ids[key]] = grounds
        return self._ids[key]

    def store(self, catalogue: Catalogue) -> None:
        """Each gets its state at once, since a ground may have changed meanwhile. The caller holds the lock."""
        distinct = {
            seen.ground.key: seen.ground for grounds in self._grounds.values() for seen in grounds
        }
        ground_ids = {key: watch_ground(catalogue, ground) for key, ground in distinct.items()}
        bases = [(basis_id, self._ledger.reads_selection) for basis_id in self._grounds]
        copy_rows(self._connection, "basis", "id, reads_selection", bases)
        rows = [
            (basis_id, ground_ids[seen.ground.key], seen.fingerprint, seen.voids)
            for basis_id, grounds in self._grounds.items()
            for seen in grounds
        ]
        copy_rows(self._connection, "basis_ground", "basis_id, ground_id, seen, voids", rows)
        self._connection.execute("SELECT store.assess(%s::int[])", [list(self._grounds)])
