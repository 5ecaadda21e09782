"""The rows of an Excel workbook, with each cell as the text that its author meant."""

import io
from datetime import date, time, timedelta
from pathlib import Path
from typing import Any

lazy from openpyxl import load_workbook

from girsa.errors import InputError
from girsa.readers.archives import check_archive
from girsa.readers.formatting import FormattedText, with_signs
from girsa.readers.rows import AMBIGUOUS, MergedCell, SheetRow, check_merged

_MOST_CELLS = 20_000_000


def workbook_rows(path: Path) -> list[SheetRow]:
    """The rows of the one sheet that has anything in it."""
    workbook = _open_workbook(path)
    for sheet in workbook.worksheets:
        if sheet.max_row * sheet.max_column > _MOST_CELLS:
            raise InputError(f"a sheet spans more than the limit of {_MOST_CELLS:,} cells")

    filled_sheets = {}
    for sheet in workbook.worksheets:
        rows = _rows_of(sheet)
        if any(row.filled for row in rows):
            filled_sheets[sheet.title] = rows
    if not filled_sheets:
        return []
    if len(filled_sheets) > 1:
        titles = ", ".join(filled_sheets)
        raise InputError(f"has several sheets ({titles}); save each as a file of its own")

    title, rows = filled_sheets.popitem()
    check_merged(rows, _merged_cells(workbook[title]))
    return rows


def _open_workbook(path: Path) -> Any:
    check_archive(path, "xlsx")
    try:
        return load_workbook(io.BytesIO(path.read_bytes()), data_only=True, rich_text=True)
    except Exception as error:
        # A damaged file makes openpyxl raise errors of almost any type.
        message = f"not a workbook that can be read: {error}"
        raise InputError(message.splitlines()[0]) from None


def _rows_of(sheet: Any) -> list[SheetRow]:
    rows = []
    for line, cells in enumerate(sheet.iter_rows(), start=1):
        rows.append(SheetRow(line, [_cell_text(cell) for cell in cells]))
    return rows


def _merged_cells(sheet: Any) -> list[MergedCell]:
    return [
        MergedCell(line=area.min_row, column=area.min_col - 1)
        for area in sheet.merged_cells.ranges
        if area.max_col > area.min_col
    ]


def _cell_text(cell: Any) -> str:
    """Excel takes 1:2 for a time, which loses nothing. A date or a decimal could be anything."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, time):
        return _as_reference(value.hour, value.minute, value.second)
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        hours, minutes = divmod(minutes, 60)
        return _as_reference(hours, minutes, seconds)
    is_decimal = isinstance(value, float) and not value.is_integer()
    if is_decimal or isinstance(value, date):
        return f"{AMBIGUOUS}{value}"
    if isinstance(value, int | float):
        return str(int(value))
    return with_signs(_formatted_parts(cell)).strip()


def _as_reference(hours: int, minutes: int, seconds: int) -> str:
    if seconds:
        return f"{hours}:{minutes}:{seconds}"
    return f"{hours}:{minutes}"


def _formatted_parts(cell: Any) -> list[FormattedText]:
    """Rich text is a list, of strings in the cell's own font and blocks with a font of theirs."""
    parts = cell.value if isinstance(cell.value, list) else [cell.value]
    formatted = []
    for part in parts:
        if isinstance(part, str):
            formatted.append(_in_font(part, cell.font))
        else:
            formatted.append(_in_font(part.text, part.font))
    return formatted


def _in_font(text: str, font: Any) -> FormattedText:
    raised = font.vertAlign in ("superscript", "subscript")
    return FormattedText(text, struck=bool(font.strike), raised=raised)
