"""Bulk rows, by COPY."""

from collections.abc import Iterable, Sequence
from typing import Any

from girsa.db.database import Connection, column


def copy_rows(connection: Connection, table: str, columns: str, rows: Iterable[Sequence[Any]]) -> int:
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


def new_ids(connection: Connection, table: str, count: int) -> list[int]:
    return column(connection, f"SELECT nextval('store.{table}_id_seq') FROM generate_series(1, %s)", [count])
