"""The bases of a chunk's result sets: one for each different list of grounds."""

from girsa.analysis.ledger import Ledger, Seen, merged, never_voiding
from girsa.analysis.subjects import Subject
from girsa.corpus.catalogue import Catalogue
from girsa.corpus.changes import watch_ground
from girsa.db.bulk import copy_rows, new_ids
from girsa.db.database import Connection


class Bases:
    def __init__(self, connection: Connection, ledger: Ledger) -> None:
        self._connection = connection
        self._ledger = ledger
        self._ids: dict[object, int] = {}
        self._grounds_by_basis: dict[int, list[Seen]] = {}

    def id_of(self, subject: Subject, of_parallels: bool) -> int:
        """The basis for one of the subject's sets. It is not stored yet."""
        of_unit = [*subject.grounds, *self._ledger.of_unit.get(subject.unit.id, ())]
        # Units that share their grounds share the very objects, so identity tells them apart, and
        # far more quickly than comparing them would.
        key = (of_parallels, *map(id, of_unit))
        if key not in self._ids:
            self._ids[key] = self._new_basis(of_unit, of_parallels)
        return self._ids[key]

    def _new_basis(self, of_unit: list[Seen], of_parallels: bool) -> int:
        grounds = merged([*self._ledger.of_run.values(), *self._ledger.of_chunk, *of_unit])
        if of_parallels:
            # A parallel stays true whatever else the sources gain or lose.
            grounds = never_voiding(grounds)
        (basis_id,) = new_ids(self._connection, "basis", 1)
        self._grounds_by_basis[basis_id] = grounds
        return basis_id

    def store(self, catalogue: Catalogue) -> None:
        """Each basis gets its state at once, since a ground may have changed since it was read.

        The caller holds the lock on result sets.
        """
        ground_ids: dict[str, int] = {}
        rows = []
        for basis_id, grounds in self._grounds_by_basis.items():
            for seen in grounds:
                key = seen.ground.key
                if key not in ground_ids:
                    ground_ids[key] = watch_ground(catalogue, seen.ground)
                rows.append((basis_id, ground_ids[key], seen.fingerprint, seen.voids))

        basis_ids = list(self._grounds_by_basis)
        bases = [(basis_id, self._ledger.reads_selection) for basis_id in basis_ids]
        copy_rows(self._connection, "basis", "id, reads_selection", bases)
        copy_rows(self._connection, "basis_ground", "basis_id, ground_id, seen, voids", rows)
        self._connection.execute("SELECT store.assess(%s::int[])", [basis_ids])
