"""Rows as CSV, JSON or a workbook. In a spreadsheet, text stays text."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal
from math import isfinite
from typing import IO, Any

lazy from openpyxl import Workbook
lazy from openpyxl.cell import WriteOnlyCell
lazy from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from girsa.errors import GirsaError

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

# Excel's limits. One more row is taken by the heading.
_MOST_SHEET_ROWS = 1_048_575
_MOST_CELL_CHARACTERS = 32_767

Rows = Iterable[Sequence[Any]]


def _jsonable(value: Any) -> Any:
    """What stands in JSON for a value of a type that JSON lacks."""
    if isinstance(value, Decimal) and value.is_finite():
        is_whole = value == value.to_integral_value()
        return int(value) if is_whole else float(value)
    if isinstance(value, date):
        return value.isoformat()
    return str(value)


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=_jsonable)


def as_text(value: Any) -> str:
    """A value from the database as a person reads it. Null is empty."""
    if value is None:
        return ""
    if isinstance(value, list | dict | bool):
        return to_json(value)
    return str(value)


def write_csv(file: IO[str], columns: Sequence[str], rows: Rows) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_csv_cell, columns))
    writer.writerows(map(_csv_cell, row) for row in rows)


def _csv_cell(value: Any) -> str:
    if isinstance(value, str) and value.startswith(_FORMULA_STARTS):
        return f"'{value}"
    return as_text(value)


def write_json(file: IO[str], columns: Sequence[str], rows: Rows) -> None:
    """Writes an array with one object on each line, without holding all rows in memory."""
    file.write("[")
    separator = ""
    for row in rows:
        record = dict(zip(columns, map(_json_cell, row), strict=True))
        file.write(separator + to_json(record))
        separator = ",\n"
    file.write("]\n")


def _json_cell(value: Any) -> Any:
    """JSON has no number for infinity or NaN."""
    if isinstance(value, float) and not isfinite(value):
        return str(value)
    return value


def write_xlsx(
    file: IO[bytes], columns: Sequence[str], rows: Rows, right_to_left: bool = False
) -> None:
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Girsa")
    sheet.sheet_view.rightToLeft = right_to_left
    sheet.freeze_panes = "A2"

    def cell(value: Any) -> Any:
        if value is None or isinstance(value, int | float | Decimal):
            return value
        if isinstance(value, datetime):
            return value.replace(tzinfo=None)  # Excel has no time zones.
        text = ILLEGAL_CHARACTERS_RE.sub("", as_text(value))
        if len(text) > _MOST_CELL_CHARACTERS:
            raise GirsaError(
                f"a cell of a workbook holds at most {_MOST_CELL_CHARACTERS:,} characters; use CSV"
            )
        text_cell = WriteOnlyCell(sheet, text)
        text_cell.data_type = "s"  # a string, even if it looks like a formula
        return text_cell

    sheet.append([cell(name) for name in columns])
    try:
        for count, row in enumerate(rows, 1):
            if count > _MOST_SHEET_ROWS:
                raise GirsaError(f"a workbook holds at most {_MOST_SHEET_ROWS:,} rows; use CSV")
            sheet.append([cell(value) for value in row])
    except Exception:
        sheet.close()
        raise
    book.save(file)


def write_table(
    file: IO[bytes], format: str, columns: Sequence[str], rows: Rows, for_excel: bool = True
) -> None:
    """Writes rows as csv, json or xlsx.

    `for_excel` gives CSV a byte order mark, without which Excel shows Hebrew as Latin letters.
    """
    if format == "xlsx":
        write_xlsx(file, columns, rows)
        return
    encoding = "utf-8-sig" if for_excel and format == "csv" else "utf-8"
    text_file = io.TextIOWrapper(file, encoding, newline="")
    try:
        if format == "csv":
            write_csv(text_file, columns, rows)
        else:
            write_json(text_file, columns, rows)
    finally:
        text_file.detach()  # so that the caller's file stays open
