"""Withholds and deletes the rows of result sets."""

from collections.abc import Collection

from girsa.db.database import Connection

# A unit's parallels are a set apart from its other results.
_TABLES_OF_PARALLELS = ("parallel",)
_TABLES_OF_OTHER_RESULTS = (
    "prediction",
    "word_pair",
    "collation_set",
    "pair_class",
    "artifact",
    "embedding",
)


def withhold(connection: Connection, set_ids: Collection[int]) -> None:
    """Brings the views up to date with sets that are now void by a passage, hidden or unhidden."""
    if set_ids:
        connection.execute("SELECT store.withhold(%s::bigint[])", [list(set_ids)])


def delete_rows(
    connection: Connection, run_id: int, unit_ids: Collection[int], of_parallels: bool
) -> None:
    """Deletes a run's results for these units: either their parallels, or all the rest."""
    for table in _TABLES_OF_PARALLELS if of_parallels else _TABLES_OF_OTHER_RESULTS:
        query = f"DELETE FROM store.{table} WHERE run_id = %s AND unit_id = ANY(%s::bigint[])"
        connection.execute(query, [run_id, list(unit_ids)], prepare=False)


def supersede(connection: Connection, set_ids: Collection[int]) -> None:
    """Deletes the rows of these sets. What stays is a record of each, with no basis."""
    if not set_ids:
        return
    groups = connection.execute(
        """WITH superseded AS (
               UPDATE store.result_set
               SET basis_id = NULL, changed = NULL, hidden = false, passages = '{}', cited = '{}'
               WHERE id = ANY(%s::bigint[]) RETURNING run_id, unit_id, of_parallels)
           SELECT run_id, array_agg(unit_id), of_parallels FROM superseded
           GROUP BY run_id, of_parallels""",
        [list(set_ids)],
    )
    for run_id, unit_ids, of_parallels in groups.fetchall():
        delete_rows(connection, run_id, unit_ids, of_parallels)


def delete_sets(connection: Connection, set_ids: Collection[int]) -> None:
    """Deletes these sets and their rows, and leaves no record."""
    supersede(connection, set_ids)
    connection.execute("DELETE FROM store.result_set WHERE id = ANY(%s::bigint[])", [list(set_ids)])
