"""The rows of a CSV, TSV or xlsx file."""

import csv
import io
from collections import Counter
from pathlib import Path

from girsa.errors import InputError
from girsa.readers.document import LONGEST_PASSAGE, read_text
from girsa.readers.rows import SheetRow
from girsa.readers.workbook import workbook_rows
from girsa.text.account import LetterAccount

_DELIMITERS = ("\t", ";", ",")
"""The first is preferred where several fit equally well."""

# How much of a file is looked at to tell its delimiter.
_SAMPLE_CHARACTERS = 100_000
_SAMPLE_LINES = 200


def sheet_rows(
    path: Path, encoding: str | None = None, account: LetterAccount | None = None
) -> list[SheetRow]:
    """The rows that are not blank. The account is told what the file holds."""
    account = account or LetterAccount()
    if path.suffix.lower() == ".xlsx":
        rows = workbook_rows(path, account)
    else:
        text = read_text(path, encoding)
        account.holds(text)
        rows = _delimited_rows(text, _delimiter_of(text))
    return [row for row in rows if not row.is_blank]


def _delimiter_of(text: str) -> str:
    """The one that gives most of the first lines the same number of cells."""
    sample = text[:_SAMPLE_CHARACTERS].split("\n")[:_SAMPLE_LINES]

    def rows_of_one_width(delimiter: str) -> int:
        rows = csv.reader(sample, delimiter=delimiter)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(widths.values(), default=0)

    return max(_DELIMITERS, key=rows_of_one_width)


def _delimited_rows(text: str, delimiter: str) -> list[SheetRow]:
    csv.field_size_limit(LONGEST_PASSAGE)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True)
    rows = []
    try:
        for cells in reader:
            rows.append(SheetRow(reader.line_num, [cell.strip() for cell in cells]))
    except csv.Error as error:
        raise InputError(f"not a well-formed table: {error}", reader.line_num) from None
    if delimiter == "\t":
        _check_no_swallowed_rows(rows)
    return rows


def _check_no_swallowed_rows(rows: list[SheetRow]) -> None:
    """In a file typed by hand, a quotation mark in the text can take whole rows into its cell."""
    for row in rows:
        if any("\t" in cell and "\n" in cell for cell in row.cells):
            raise InputError(
                "a cell begins with a quotation mark that closes here, rows later; remove it",
                row.line,
            )
