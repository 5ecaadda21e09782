"""Withholds and deletes the rows of result sets."""

from collections.abc import Collection

from girsa.db.database import Connection

_TABLES = (
    "prediction",
    "word_pair",
    "collation_set",
    "pair_class",
    "artifact",
    "embedding",
    "parallel",
)


def withhold(connection: Connection, set_ids: Collection[int]) -> None:
    """After these sets have become void by a passage, or hidden or shown again."""
    if set_ids:
        connection.execute("SELECT store.withhold(%s::bigint[])", [list(set_ids)])


def delete_rows(
    connection: Connection, run_id: int, unit_ids: Collection[int], of_parallels: bool
) -> None:
    for table in _TABLES:
        if (table == "parallel") == of_parallels:
            query = f"DELETE FROM store.{table} WHERE run_id = %s AND unit_id = ANY(%s::bigint[])"
            connection.execute(query, [run_id, list(unit_ids)], prepare=False)


def supersede(connection: Connection, set_ids: Collection[int]) -> None:
    """Their rows go. What stays is a record of each set."""
    if not set_ids:
        return
    groups = connection.execute(
        """WITH gone AS (UPDATE store.result_set SET basis_id = NULL, changed = NULL, hidden = false,
                                                     passages = '{}', cited = '{}'
                         WHERE id = ANY(%s::bigint[]) RETURNING run_id, unit_id, of_parallels)
           SELECT run_id, array_agg(unit_id), of_parallels FROM gone GROUP BY run_id, of_parallels""",
        [list(set_ids)],
    )
    for run_id, unit_ids, of_parallels in groups.fetchall():
        delete_rows(connection, run_id, unit_ids, of_parallels)


def delete_sets(connection: Connection, set_ids: Collection[int]) -> None:
    supersede(connection, set_ids)
    connection.execute("DELETE FROM store.result_set WHERE id = ANY(%s::bigint[])", [list(set_ids)])
