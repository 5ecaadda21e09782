"""The rows of a table as text, whether it came from a CSV file, Excel or Word."""

from collections.abc import Iterable
from typing import NamedTuple

from girsa.errors import InputError
from girsa.readers.headings import is_remark, section_kind
from girsa.text.letters import visible

AMBIGUOUS = "\N{OBJECT REPLACEMENT CHARACTER}"
"""Begins a cell that Excel has turned into a date or a decimal."""


class SheetRow(NamedTuple):
    line: int
    """Its number in the file, which errors give."""
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        """The cells that are not empty."""
        return [cell for cell in self.cells if cell]

    @property
    def is_blank(self) -> bool:
        return not any(map(visible, self.cells))

    @property
    def is_wide(self) -> bool:
        """Whether it has anything beyond its first cell."""
        return any(self.cells[1:])

    @property
    def is_heading(self) -> bool:
        """Whether all that it holds is one cell such as "Frg. 2"."""
        filled = self.filled
        return len(filled) == 1 and section_kind(filled[0]) is not None


class MergedCell(NamedTuple):
    """Where a cell begins that spreads over several columns."""

    line: int
    column: int
    """Counted from 0."""


def column_name(cell: str) -> str:
    """A cell of a header as it is compared: `style_class` for `Style Class:`."""
    words = visible(cell).lower().strip(" :*").split()
    return "_".join(words)


def check_merged(rows: list[SheetRow], merged_cells: Iterable[MergedCell]) -> None:
    """Refuses text that spreads over columns. Titles may, and so may headings at the margin."""
    table_lines = (row.line for row in rows if len(row.filled) > 1)
    end_of_titles = next(table_lines, 0)
    cells_by_line = {row.line: row.cells for row in rows}
    for line, column in merged_cells:
        cells = cells_by_line.get(line, [])
        is_empty = column >= len(cells) or not cells[column]
        if is_empty or line < end_of_titles:
            continue
        text = cells[column]
        is_alone_at_margin = column == 0 and not any(cells[1:])
        if is_alone_at_margin and (is_remark(text) or section_kind(text)):
            continue
        raise InputError(
            "a cell spreads over several columns, so its witness cannot be told; split it", line
        )
