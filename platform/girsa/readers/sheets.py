"""The rows of a CSV, TSV or xlsx file, as text."""

import csv
import io
from collections import Counter
from collections.abc import Iterable
from datetime import date, time, timedelta
from pathlib import Path
from typing import Any

from girsa.errors import InputError
from girsa.readers.document import LONGEST_PASSAGE, read_text
from girsa.readers.formatting import Run, check_archive, with_signs
from girsa.readers.plain import is_remark, section_kind
from girsa.text.letters import visible

Rows = list[tuple[int, list[str]]]
"""Each with its line."""

_MOST_CELLS = 20_000_000
AMBIGUOUS = "\ufffc"
"""Begins a cell that Excel has turned into a date or a decimal."""


def column_name(cell: str) -> str:
    return "_".join(visible(cell).lower().strip(" :*").split())


def _delimited(text: str, delimiter: str) -> Rows:
    csv.field_size_limit(LONGEST_PASSAGE)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except csv.Error as error:
        raise InputError(f"not a well-formed table: {error}", reader.line_num) from None
    for line, cells in rows if delimiter == "\t" else ():
        if any("\t" in cell and "\n" in cell for cell in cells):
            raise InputError(
                "a cell begins with a quotation mark that closes here, rows later; remove it", line
            )
    return rows


def check_merged(rows: Rows, merged: Iterable[tuple[int, int]]) -> None:
    """By line and column, cells that spread sideways. They may be titles, or headings that begin at the margin."""
    first = next((line for line, cells in rows if sum(map(bool, cells)) > 1), 0)
    by_line = dict(rows)
    for line, column in merged:
        cells = by_line.get(line, [])
        if (
            line >= first
            and any(cells[column : column + 1])
            and (column or any(cells[1:]) or not (is_remark(cells[0]) or section_kind(cells[0])))
        ):
            raise InputError(
                "a cell spreads over several columns, so its witness cannot be told; split it", line
            )


def _delimiter(text: str) -> str:
    """The one that gives most of the first lines the same number of cells."""
    lines = text[: LONGEST_PASSAGE // 10].split("\n")[:200]

    def regular(delimiter: str) -> int:
        return max(
            Counter(
                len(row) for row in csv.reader(lines, delimiter=delimiter) if len(row) > 1
            ).values(),
            default=0,
        )

    return max("\t;,", key=regular)


def _cell(cell: Any) -> str:
    """Excel takes 1:2 for a time, which loses nothing. A date or a decimal may have been anything."""
    value = cell.value
    if isinstance(value, time | timedelta):
        minutes = (
            value.hour * 60 + value.minute
            if isinstance(value, time)
            else round(value.total_seconds()) // 60
        )
        seconds = value.second if isinstance(value, time) else round(value.total_seconds()) % 60
        return f"{minutes // 60}:{minutes % 60}" + f":{seconds}" * bool(seconds)
    if isinstance(value, date) or (isinstance(value, float) and not value.is_integer()):
        return f"{AMBIGUOUS}{value}"
    if value is None or isinstance(value, int | float):
        return "" if value is None else str(int(value))
    parts = [
        (part, cell.font) if isinstance(part, str) else (part.text, part.font)
        for part in (value if isinstance(value, list) else [value])
    ]
    return with_signs(
        Run(text, bool(font.strike), font.vertAlign in ("superscript", "subscript"))
        for text, font in parts
    ).strip()


def _workbook(path: Path) -> Rows:
    from openpyxl import load_workbook

    check_archive(path, "xlsx")
    try:
        book = load_workbook(io.BytesIO(path.read_bytes()), data_only=True, rich_text=True)
    except Exception as error:
        raise InputError(f"not a workbook that can be read: {error}".splitlines()[0]) from None
    if any(sheet.max_row * sheet.max_column > _MOST_CELLS for sheet in book.worksheets):
        raise InputError(f"a sheet spans more than the limit of {_MOST_CELLS:,} cells")
    sheets = {
        sheet.title: [(line, [*map(_cell, row)]) for line, row in enumerate(sheet.iter_rows(), 1)]
        for sheet in book.worksheets
    }
    filled = [name for name, rows in sheets.items() if any(any(cells) for _, cells in rows)]
    if len(filled) > 1:
        raise InputError(
            f"has several sheets ({', '.join(filled)}); save each as a file of its own"
        )
    if not filled:
        return []
    ranges = book[filled[0]].merged_cells.ranges
    check_merged(
        sheets[filled[0]],
        [(own.min_row, own.min_col - 1) for own in ranges if own.max_col > own.min_col],
    )
    return sheets[filled[0]]


def sheet_rows(path: Path, encoding: str | None = None) -> Rows:
    """Empty rows are left out."""
    if path.suffix.lower() == ".xlsx":
        rows = _workbook(path)
    else:
        text = read_text(path, encoding)
        rows = _delimited(text, _delimiter(text))
    return [(line, cells) for line, cells in rows if any(map(visible, cells))]
