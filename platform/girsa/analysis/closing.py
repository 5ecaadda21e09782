"""What is left to do when a run has no more units to compute."""

from girsa.analysis.runs import Run
from girsa.analysis.units import UNITS
from girsa.corpus.changes import lock_result_sets
from girsa.corpus.scope import bounds
from girsa.db.database import Connection, column
from girsa.db.result_rows import supersede

_UNUSED_BASES = "DELETE FROM store.basis b WHERE NOT EXISTS (SELECT FROM store.result_set WHERE basis_id = b.id)"
_UNUSED_GROUNDS = "DELETE FROM store.ground g WHERE NOT EXISTS (SELECT FROM store.basis_ground WHERE ground_id = g.id)"


def close_run(connection: Connection, run: Run) -> None:
    if not UNITS[run.unit].is_whole and _sets_of_vanished_units(connection, run):
        lock_result_sets(connection)
        supersede(connection, _sets_of_vanished_units(connection, run))
    if run.chunks:
        lock_result_sets(connection)
        connection.execute(_UNUSED_BASES)
        connection.execute(_UNUSED_GROUNDS)


def _sets_of_vanished_units(connection: Connection, run: Run) -> list[int]:
    """The void sets whose text the run has covered with other units. It has not, where a witness changed meanwhile."""
    query = f"""SELECT id FROM store.result_set s
                WHERE (analyzer, question, purpose) = (%(analyzer)s, %(question)s, %(purpose)s) AND changed IS NOT NULL
                  AND (witness_id = ANY(%(whole)s::int[]) OR passages && %(passages)s::int[])
                  AND NOT EXISTS (SELECT FROM store.{run.unit} WHERE id = s.unit_id)
                  AND (SELECT stamp::text FROM store.witness WHERE id = s.witness_id)
                      = (SELECT stamps ->> s.witness_id::text FROM store.run WHERE id = %(run)s)"""
    key = {
        "run": run.id,
        "analyzer": run.analyzer,
        "question": run.question,
        "purpose": run.purpose,
    }
    return column(connection, query, key | bounds(run.scope))
