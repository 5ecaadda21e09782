"""Rows as CSV, JSON or a workbook. In a spreadsheet, text stays text."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal
from math import isfinite
from typing import IO, Any

from girsa.errors import GirsaError

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_SHEET_ROWS, _CELL_CHARACTERS = 1_048_575, 32_767

Rows = Iterable[Sequence[Any]]


def _jsonable(value: Any) -> Any:
    if isinstance(value, Decimal) and value.is_finite():
        return int(value) if value == value.to_integral_value() else float(value)
    return value.isoformat() if isinstance(value, date) else str(value)


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=_jsonable)


def as_text(value: Any) -> str:
    if value is None:
        return ""
    return to_json(value) if isinstance(value, list | dict | bool) else str(value)


def write_csv(file: IO[str], columns: Sequence[str], rows: Rows) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""

    def cell(value: Any) -> str:
        return (
            f"'{value}"
            if isinstance(value, str) and value.startswith(_FORMULA_STARTS)
            else as_text(value)
        )

    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(cell, columns))
    writer.writerows(map(cell, row) for row in rows)


def write_json(file: IO[str], columns: Sequence[str], rows: Rows) -> None:
    file.write("[")
    for at, row in enumerate(rows):
        cells = (
            str(value) if isinstance(value, float) and not isfinite(value) else value
            for value in row
        )
        file.write((",\n" if at else "") + to_json(dict(zip(columns, cells, strict=True))))
    file.write("]\n")


def write_xlsx(
    file: IO[bytes], columns: Sequence[str], rows: Rows, right_to_left: bool = False
) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Girsa")
    sheet.sheet_view.rightToLeft = right_to_left
    sheet.freeze_panes = "A2"

    def cell(value: Any) -> Any:
        if value is None or isinstance(value, int | float | Decimal):
            return value
        if isinstance(value, datetime):
            return value.replace(tzinfo=None)
        text = ILLEGAL_CHARACTERS_RE.sub("", as_text(value))
        if len(text) > _CELL_CHARACTERS:
            raise GirsaError(
                f"a cell of a workbook holds at most {_CELL_CHARACTERS:,} characters; use CSV"
            )
        typed = WriteOnlyCell(sheet, text)
        typed.data_type = "s"
        return typed

    sheet.append([*map(cell, columns)])
    try:
        for count, row in enumerate(rows, 1):
            if count > _SHEET_ROWS:
                raise GirsaError(f"a workbook holds at most {_SHEET_ROWS:,} rows; use CSV")
            sheet.append([*map(cell, row)])
    except Exception:
        sheet.close()
        raise
    book.save(file)


def write_table(
    file: IO[bytes], format: str, columns: Sequence[str], rows: Rows, for_excel: bool = True
) -> None:
    """As csv, json or xlsx. Without a byte order mark, Excel opens a CSV file's Hebrew as Latin letters."""
    if format == "xlsx":
        write_xlsx(file, columns, rows)
        return
    text = io.TextIOWrapper(
        file, "utf-8-sig" if for_excel and format == "csv" else "utf-8", newline=""
    )
    try:
        (write_csv if format == "csv" else write_json)(text, columns, rows)
    finally:
        text.detach()
