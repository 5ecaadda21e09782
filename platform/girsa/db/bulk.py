"""Writes rows of the schema `store`: many at once by COPY, or one by its named columns.

The names of tables and columns go into the SQL as they are, so they must never come from a user.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from girsa.db.database import Connection, column, value


def copy_rows(
    connection: Connection, table: str, columns: str, rows: Iterable[Sequence[Any]]
) -> int:
    """`columns` are separated by commas, as in SQL. Returns the number of rows written."""
    cursor = connection.cursor()
    with cursor.copy(_copy_statement(table, columns)) as copy:
        for row in rows:
            copy.write_row(row)
    return cursor.rowcount


def copy_text(connection: Connection, table: str, columns: str, blocks: Iterable[str]) -> None:
    """For rows that the caller has already put in COPY's text format."""
    with connection.cursor().copy(_copy_statement(table, columns)) as copy:
        for block in blocks:
            copy.write(block.encode())


def _copy_statement(table: str, columns: str) -> str:
    return f"COPY store.{table} ({columns}) FROM STDIN"


def insert_row(connection: Connection, table: str, row: Mapping[str, Any]) -> int:
    """Returns the id of the new row."""
    columns = ", ".join(row)
    placeholders = ", ".join(f"%({name})s" for name in row)
    statement = f"INSERT INTO store.{table} ({columns}) VALUES ({placeholders}) RETURNING id"
    return int(value(connection, statement, row))


def update_row(connection: Connection, table: str, row_id: int, row: Mapping[str, Any]) -> None:
    """Sets these columns of the row with this id, and leaves the others."""
    assignments = ", ".join(f"{name} = %({name})s" for name in row)
    statement = f"UPDATE store.{table} SET {assignments} WHERE id = %(id)s"
    connection.execute(statement, {**row, "id": row_id})


def new_ids(connection: Connection, table: str, count: int) -> list[int]:
    """Reserves ids for rows that will be copied in, since COPY cannot return them."""
    query = f"SELECT nextval('store.{table}_id_seq') FROM generate_series(1, %s)"
    return column(connection, query, [count])
