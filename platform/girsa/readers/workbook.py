"""The rows of an Excel workbook, with each cell as the text that its author meant."""

import io
import re
import warnings
import zipfile
from datetime import date, time, timedelta
from itertools import chain
from pathlib import Path
from typing import Any

lazy from openpyxl import load_workbook

from girsa.errors import InputError
from girsa.readers.archives import check_archive
from girsa.readers.formatting import FormattedText, with_signs
from girsa.readers.main_script import MainScript, main_script
from girsa.readers.rows import AMBIGUOUS, MergedCell, SheetRow, check_merged
from girsa.text.account import LetterAccount

COMMENTS = "comments on cells"
SHEETS_OF_NOTES = "sheets of notes"

_FORMULA_ELEMENT = re.compile(rb"<(?:\w+:)?f[ />]")
_NAME_OF_NOTES = re.compile(r"read[ _]?me|notes|about|legend|sigla|הערות|הסבר", re.IGNORECASE)
_MOST_CELLS = 20_000_000


def workbook_rows(path: Path, account: LetterAccount) -> list[SheetRow]:
    """The rows of the one sheet that has anything in it, other than notes."""
    workbook = _open_workbook(path)
    for sheet in workbook.worksheets:
        if sheet.max_row * sheet.max_column > _MOST_CELLS:
            raise InputError(f"a sheet spans more than the limit of {_MOST_CELLS:,} cells")

    if _has_formulas(path):
        _check_calculated(workbook, _open_workbook(path, with_formulas=True))

    filled_sheets = {}
    for sheet in workbook.worksheets:
        rows = _rows_of(sheet, account)
        if any(row.filled for row in rows):
            filled_sheets[sheet.title] = rows
    _leave_out_sheets_of_notes(filled_sheets, account)
    if not filled_sheets:
        return []
    if len(filled_sheets) > 1:
        titles = ", ".join(filled_sheets)
        raise InputError(f"has several sheets ({titles}); save each as a file of its own")

    title, rows = filled_sheets.popitem()
    check_merged(rows, _merged_cells(workbook[title]))
    return rows


def _leave_out_sheets_of_notes(sheets: dict[str, list[SheetRow]], account: LetterAccount) -> None:
    """Those that are named so, as long as another remains."""
    for title in list(sheets):
        if len(sheets) > 1 and _NAME_OF_NOTES.fullmatch(title.strip()):
            cells = [cell for row in sheets.pop(title) for cell in row.filled]
            account.left_out(" ".join(cells), SHEETS_OF_NOTES)


def _open_workbook(path: Path, with_formulas: bool = False) -> Any:
    check_archive(path, "xlsx")
    try:
        # It warns of features that it could not write back, such as conditional formatting.
        with warnings.catch_warnings(action="ignore"):
            content = io.BytesIO(path.read_bytes())
            return load_workbook(content, data_only=not with_formulas, rich_text=True)
    except Exception as error:
        # A damaged file makes openpyxl raise errors of almost any type.
        message = f"not a workbook that can be read: {error}"
        raise InputError(message.splitlines()[0]) from None


def _has_formulas(path: Path) -> bool:
    """Saves opening most workbooks twice, which openpyxl needs for formulas and their results."""
    with zipfile.ZipFile(path) as archive:
        sheets = [name for name in archive.namelist() if "worksheets/" in name]
        return any(_FORMULA_ELEMENT.search(archive.read(name)) for name in sheets)


def _check_calculated(results: Any, formulas: Any) -> None:
    """A result that is empty has the type of a string. One that is lacking has that of a number."""
    for result_sheet, formula_sheet in zip(results.worksheets, formulas.worksheets, strict=True):
        for cell in chain.from_iterable(formula_sheet.iter_rows()):
            if cell.data_type != "f":
                continue
            result = result_sheet[cell.coordinate]
            if result.value is None and result.data_type == "n":
                raise InputError(
                    f"the formula in {cell.coordinate} has not been calculated; "
                    "open the workbook in Excel or LibreOffice, and save it again",
                    cell.row,
                )


def _rows_of(sheet: Any, account: LetterAccount) -> list[SheetRow]:
    written = ["".join(map(_writing_of, cells)) for cells in sheet.iter_rows()]
    account.holds("".join(written))
    script = main_script(written)

    rows = []
    for line, cells in enumerate(sheet.iter_rows(), start=1):
        rows.append(SheetRow(line, [_cell_text(cell, script, account) for cell in cells]))
        for comment in (cell.comment for cell in cells if cell.comment):
            account.holds(comment.text)
            account.left_out(comment.text, COMMENTS, line)
    return rows


def _writing_of(cell: Any) -> str:
    """Nothing for a number or a date."""
    return str(cell.value) if isinstance(cell.value, str | list) else ""


def _merged_cells(sheet: Any) -> list[MergedCell]:
    return [
        MergedCell(line=area.min_row, column=area.min_col - 1)
        for area in sheet.merged_cells.ranges
        if area.max_col > area.min_col
    ]


def _cell_text(cell: Any, script: MainScript, account: LetterAccount) -> str:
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
    return with_signs(_formatted_parts(cell), account, cell.row, script).strip()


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
