"""`girsa sql`."""

import io
import sys
from contextlib import nullcontext, redirect_stdout
from enum import StrEnum
from pathlib import Path
from typing import IO, Annotated

import typer

from girsa.errors import GirsaError
lazy from girsa.analysis.local_workers import LocalWorkers
lazy from girsa.analysis.states import void_notice
lazy from girsa.cli.display import print_table, tell
lazy from girsa.db import reader
lazy from girsa.db.database import Database
lazy from girsa.db.reader import Table
lazy from girsa.exports import tables
lazy from girsa.exports.files import replacing


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"
    xlsx = "xlsx"


def sql(
    query: Annotated[
        str, typer.Argument(help="One statement, or - to read it from standard input.")
    ],
    format: Annotated[
        Format | None, typer.Option(help="By default the output's ending, or else table.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A file to write.")] = None,
) -> None:
    """Run a query on the read-only login."""
    if format is None:
        ending = output.suffix.removeprefix(".").lower() if output else ""
        format = Format(ending) if ending in list(Format) else Format.table
    if format == Format.xlsx and not output and sys.stdout.isatty():
        raise GirsaError("a workbook cannot be shown here; name a file with --output")
    statement = sys.stdin.read().removeprefix("\ufeff") if query == "-" else query
    database = Database()
    with (
        reader.query(database, statement) as table,
        replacing(output) if output else nullcontext(sys.stdout.buffer) as file,
    ):
        _write(table, format, file, for_excel=bool(output))
        views = table.views()
    with database.connect() as connection:
        if notice := void_notice(connection, views, statement):
            tell(notice)
        LocalWorkers(database).ensure(connection)


def _write(table: Table, format: Format, file: IO[bytes], for_excel: bool) -> None:
    if format != Format.table:
        tables.write_table(file, format, table.columns, table.rows, for_excel=for_excel)
        return
    text = io.TextIOWrapper(file, "utf-8", newline="")
    with redirect_stdout(text):
        try:
            print_table(table.columns, table.rows)
        finally:
            text.detach()  # The file is the caller's to close.
