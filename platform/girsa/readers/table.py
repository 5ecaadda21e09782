"""Tables: a reference and its text in each row, or a column for each witness.

`header` finds the header, `columns` tells what each column holds, and `table_rows` reads the rest.
"""

import re
from pathlib import Path

from girsa.errors import InputError
from girsa.readers.alignment_tables import (
    WITNESS_IN_EACH_ROW,
    WORD_IN_EACH_ROW,
    has_witness_in_each_row,
    turned,
)
from girsa.readers.cells import is_place, names_remarks
from girsa.readers.columns import layout_of
from girsa.readers.document import Document, Options, Reader, has_suffix
from girsa.readers.header import find_header, repeats_header
from girsa.readers.headings import HEADINGS, TITLES
from girsa.readers.lines import check_no_editorial_signs, document_of, headings_divide, of_one_work
from girsa.readers.main_script import main_script
from girsa.readers.rows import SheetRow
from girsa.readers.sheets import sheet_rows
from girsa.readers.table_rows import RowReader
from girsa.text.account import LetterAccount

_FAILED_FORMULA = re.compile(
    r"""
      \# (?: DIV/0! | N/A | NAME\? | NULL! | NUM! | REF! | VALUE! | SPILL! | CALC! | ERROR! )
    | Err: \d{3}                                        # LibreOffice's errors
    | = (?: [A-Z.]+ \( | \$? [A-Z]{1,3} \$? \d ) .*     # a formula in place of its result
    """,
    re.VERBOSE,
)


def read(path: Path, options: Options) -> list[Document]:
    rows = sheet_rows(path, options.encoding, options.account)
    return of_one_work(documents_of(rows, options), path)


def documents_of(rows: list[SheetRow], options: Options) -> list[Document]:
    """One for each witness that has text in the table. The caller says what the file holds."""
    if not rows:
        return []
    account = options.account
    script = main_script((" ".join(row.cells) for row in rows), options.language)
    if has_witness_in_each_row(rows, script):
        account.assumed(WITNESS_IN_EACH_ROW)
        rows = turned(rows)
    header, rows = _header_and_body(rows, account)
    layout = layout_of(header, rows, script)
    account.assumed(f"the use of each column. {layout.description}")
    if layout.has_word_in_each_row:
        account.assumed(WORD_IN_EACH_ROW)
        if not options.convention:
            # Once the rows are joined, the message could not give the line.
            for column in layout.text_columns:
                check_no_editorial_signs({row.line: row.cells[column] for row in rows})

    reader = RowReader(header, layout, script, account)
    for count, row in enumerate(rows, start=1):
        reader.read(row, count)
    _account_for_headings(reader, account)

    documents = []
    for siglum, lines in reader.witnesses.items():
        document = document_of(lines, options, reader.heading_above)
        document.witness = siglum or None
        document.one_of_several = layout.several_witnesses
        documents.append(document)
    return documents


def _header_and_body(
    rows: list[SheetRow], account: LetterAccount
) -> tuple[list[str], list[SheetRow]]:
    """Each row of the body is as wide as the header, and is not the header again."""
    table = find_header(rows)
    for title in table.titles:
        account.left_out(" ".join(title.filled), TITLES, title.line)
    if table.header_row:
        _check_no_failed_formula(table.header_row, table.header)
        account.markup("".join(table.header_row.cells))

    body = []
    for row in table.rows:
        row = _as_wide_as(table.header, row)
        _check_no_failed_formula(row, table.header)
        if repeats_header(row.cells, table.header):
            account.markup("".join(row.cells))
        else:
            body.append(row)
    return table.header, body


def _check_no_failed_formula(row: SheetRow, header: list[str]) -> None:
    for name, cell in zip(header, row.cells, strict=True):
        if _FAILED_FORMULA.fullmatch(cell) and not names_remarks(name):
            raise InputError(
                f"has {cell:.40} in place of the result of a formula; mend it, or type the value",
                row.line,
            )


def _account_for_headings(reader: RowReader, account: LetterAccount) -> None:
    witnesses = reader.witnesses.values()
    are_in_references = any(headings_divide(lines, reader.heading_above) for lines in witnesses)
    for row in reader.heading_rows:
        if are_in_references:
            account.markup(row.filled[0])
        else:
            account.left_out(row.filled[0], HEADINGS, row.line)


def joined(tables: list[list[SheetRow]]) -> list[SheetRow]:
    """The tables of one document as one, if each only goes on from the one before."""
    first, *others = tables
    header = find_header(first).header
    if not all(_goes_on(table, header) for table in others):
        raise InputError("has tables with different columns; save each as a file of its own")
    all_cells = [row.cells for table in tables for row in table]
    return [SheetRow(line, cells) for line, cells in enumerate(all_cells, start=1)]


def _goes_on(table: list[SheetRow], header: list[str]) -> bool:
    """Whether a later table has the same header, or as many columns and no header at all."""
    top = next((row.cells for row in table if row.is_wide), header)
    if len(top) != len(header):
        return False
    return repeats_header(top, header) or any(map(is_place, top))


def _as_wide_as(header: list[str], row: SheetRow) -> SheetRow:
    if any(row.cells[len(header) :]):
        raise InputError(
            "has more cells than the header; put quotes around text that has the separator",
            row.line,
        )
    padding = [""] * (len(header) - len(row.cells))
    return SheetRow(row.line, row.cells + padding)


READER = Reader(claims=lambda path: has_suffix(path, ".csv", ".tsv", ".xlsx"), read=read)
