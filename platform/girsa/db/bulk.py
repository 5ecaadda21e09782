"""Writes rows: in bulk by COPY, or one by its named columns."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from girsa.db.database import Connection, column, value


def copy_rows(
    connection: Connection, table: str, columns: str, rows: Iterable[Sequence[Any]]
) -> int:
    cursor = connection.cursor()
    with cursor.copy(f"COPY store.{table} ({columns}) FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)
    return cursor.rowcount


def copy_text(connection: Connection, table: str, columns: str, blocks: Iterable[str]) -> None:
    """For rows that the caller has already put in COPY's text format."""
    with connection.cursor().copy(f"COPY store.{table} ({columns}) FROM STDIN") as copy:
        for block in blocks:
            copy.write(block.encode())


def insert_row(connection: Connection, table: str, row: Mapping[str, Any]) -> int:
    """Returns its id."""
    slots = ", ".join(f"%({name})s" for name in row)
    return int(
        value(
            connection,
            f"INSERT INTO store.{table} ({', '.join(row)}) VALUES ({slots}) RETURNING id",
            row,
        )
    )


def new_ids(connection: Connection, table: str, count: int) -> list[int]:
    return column(
        connection, f"SELECT nextval('store.{table}_id_seq') FROM generate_series(1, %s)", [count]
    )
