"""What is left to do when a run has no more units to compute."""

from girsa.analysis.runs import IN_SERIES, Run
from girsa.analysis.units import UNITS
from girsa.corpus.changes import lock_result_sets
from girsa.corpus.scope import bounds
from girsa.db.database import Connection, column
from girsa.db.result_rows import supersede


def close_run(connection: Connection, run: Run) -> None:
    # The first look is without the lock, so that a run with nothing to do seldom waits for it.
    if not UNITS[run.unit].is_whole and _sets_of_vanished_units(connection, run):
        lock_result_sets(connection)
        supersede(connection, _sets_of_vanished_units(connection, run))
    if run.chunks:
        lock_result_sets(connection)
        _delete_unused_grounds(connection)


def _sets_of_vanished_units(connection: Connection, run: Run) -> list[int]:
    """The void sets of lacunae or segments that are gone, whose text the run has covered.

    It has not covered a witness that has changed since it was planned, as the stamp shows.
    """
    query = f"""SELECT id FROM store.result_set s WHERE {IN_SERIES} AND changed IS NOT NULL
                  AND (witness_id = ANY(%(whole)s::int[]) OR passages && %(passages)s::int[])
                  AND NOT EXISTS (SELECT FROM store.{run.unit} WHERE id = s.unit_id)
                  AND (SELECT stamp::text FROM store.witness WHERE id = s.witness_id)
                    = (SELECT stamps ->> s.witness_id::text FROM store.run WHERE id = %(run)s)"""
    return column(connection, query, {**run.series._asdict(), **bounds(run.scope), "run": run.id})


def _delete_unused_grounds(connection: Connection) -> None:
    """A ground costs a new fingerprint at every change, so none is kept that no set rests on."""
    connection.execute(
        """DELETE FROM store.basis b
           WHERE NOT EXISTS (SELECT FROM store.result_set WHERE basis_id = b.id)"""
    )
    connection.execute(
        """DELETE FROM store.ground g
           WHERE NOT EXISTS (SELECT FROM store.basis_ground WHERE ground_id = g.id)"""
    )
