"""Finds the header of a table, below any titles, or makes one up for a table that needs none."""

from typing import NamedTuple

from girsa.errors import InputError
from girsa.readers.cells import is_place, is_text, names_text, part_named
from girsa.readers.headings import section_kind
from girsa.readers.line_references import is_reference
from girsa.readers.rows import SheetRow, column_name
from girsa.text.letters import visible

_LOWEST_HEADER = 20
"""How far down a header is looked for."""
_MOST_WORDS_IN_A_SIGLUM = 3
_ROWS_THAT_VOUCH = 2
"""How many rows below a header of Hebrew sigla are looked at for a reference."""


class HeadedTable(NamedTuple):
    header: list[str]
    rows: list[SheetRow]
    """The rows below the header, after any headings such as "Frg. 2" that stand above it."""
    header_row: SheetRow | None
    """None if the header was made up."""
    titles: list[SheetRow]
    """The other rows above the table."""


def find_header(rows: list[SheetRow]) -> HeadedTable:
    top = _top_of_table(rows)
    first_row = rows[top]
    below = rows[top + 1 :]
    headings = [row for row in rows[:top] if section_kind("".join(row.cells))]
    titles = [row for row in rows[:top] if not section_kind("".join(row.cells))]

    has_sigla = _has_only_sigla(first_row, below) or _differs_where_others_agree(first_row, below)
    if _names_columns(first_row) or has_sigla:
        header = [visible(cell) for cell in first_row.cells]
        return HeadedTable(header, [*headings, *below], first_row, titles)
    if len(first_row.filled) == 2 and _begin_with_references([first_row, *below]):
        return HeadedTable(_ref_and_text(first_row), [*headings, first_row, *below], None, titles)
    raise InputError(
        "needs a header row, with ref above the references and a siglum above each text",
        first_row.line,
    )


def repeats_header(cells: list[str], header: list[str]) -> bool:
    """Whether a row is the header again, as at the top of each page."""
    names = [column_name(cell) for cell in cells[: len(header)]]
    return names == [column_name(cell) for cell in header]


def _top_of_table(rows: list[SheetRow]) -> int:
    """The index of the first row that names columns, or else of the first that has several."""
    wide = [index for index, row in enumerate(rows[:_LOWEST_HEADER]) if row.is_wide]
    if not wide:
        raise InputError(
            "has one column; a table needs references and text. Save plain lines as .txt"
        )
    naming = [index for index in wide if _names_columns(rows[index])]
    top = naming[0] if naming else wide[0]
    # A title may be a pair of cells, such as Book and Genesis.
    while len(rows[top].filled) == 2 and top + 1 in naming:
        top += 1
    return top


def _names_columns(row: SheetRow) -> bool:
    """Whether a row has a known name of a column, such as ref or text."""
    if len(row.filled) < 2 or is_place(row.cells[0]):
        return False
    return any(part_named(cell) or names_text(cell) for cell in row.cells)


def _has_only_sigla(row: SheetRow, below: list[SheetRow]) -> bool:
    """Sigla in Hebrew look like text, so they must be short and stand above references."""
    if is_place(row.cells[0]):
        return False
    if not any(map(is_text, row.cells)):
        return True
    are_short = all(len(cell.split()) <= _MOST_WORDS_IN_A_SIGLUM for cell in row.cells)
    return are_short and any(is_place(lower.cells[0]) for lower in below[:_ROWS_THAT_VOUCH])


def _differs_where_others_agree(row: SheetRow, below: list[SheetRow]) -> bool:
    """Above aligned words, sigla may look like anything. But no two of them are alike."""
    sigla = row.filled
    are_references = all(is_place(lower.cells[0]) for lower in below[:_ROWS_THAT_VOUCH])
    if len(set(sigla)) < len(sigla) or are_references:
        return False
    if any(len(siglum.split()) > _MOST_WORDS_IN_A_SIGLUM for siglum in sigla):
        return False
    sample = below[:_LOWEST_HEADER]
    agreeing = sum(len(set(lower.filled)) < len(lower.filled) for lower in sample)
    return agreeing >= max(_ROWS_THAT_VOUCH, len(sample) / 5)


def _begin_with_references(rows: list[SheetRow]) -> bool:
    """The first row must, and most others that have two cells. A siglum may look like one too."""
    labels = [row.filled[0] for row in rows[:_LOWEST_HEADER] if len(row.filled) > 1]
    return is_reference(labels[0]) and sum(map(is_reference, labels)) >= len(labels) / 2


def _ref_and_text(row: SheetRow) -> list[str]:
    """The header for a row that has just a reference and its text."""
    ref_column, text_column = [index for index, cell in enumerate(row.cells) if cell]
    header = [""] * len(row.cells)
    header[ref_column] = "ref"
    header[text_column] = "text"
    return header
