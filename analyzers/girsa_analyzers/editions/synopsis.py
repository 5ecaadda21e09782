"""The table as a synopsis: every witness's word in every column."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from math import ceil
from typing import IO, NamedTuple

from jinja2 import Environment, PackageLoader

from girsa.text.scripts import HEBREW_SCRIPT
from girsa_analyzers.collate.table import AlignedRow
from girsa_analyzers.collate.workspace import NONE
from girsa_analyzers.variants.classified_collation import ClassifiedCollation, Comparison

_COLUMNS_IN_A_LINE = 12
_WIDEST_SKIP = 1000
"""A row whose next word is further on than this goes on elsewhere, and has no cells between."""
_TEMPLATES = Environment(
    loader=PackageLoader("girsa_analyzers.editions"), autoescape=True, trim_blocks=True
)


class SynopsisCell(NamedTuple):
    text: str
    category: str = ""
    """Against the base. It names the cell's class in the stylesheet."""


_OMITTED = SynopsisCell("—", "omitted")
_LOST = SynopsisCell("…", "lost")


@dataclass(slots=True)
class SynopsisColumn:
    ref: str = ""
    """In the first row that has a word here."""
    cells: dict[int, SynopsisCell] = field(default_factory=dict)
    """By the row's number. A witness that does not have this part of the text has no cell."""


class SynopsisLine(NamedTuple):
    """As many columns of one passage as fit across a page."""

    ref: str
    """Empty if the line goes on with the passage of the one before."""
    cells_by_row: dict[int, list[SynopsisCell | None]]
    """Only for the rows that have some of it."""


def synopsis_sigla(collation: ClassifiedCollation) -> list[str]:
    """By the row's number. The base is row 0."""
    return [row.siglum for row in (collation.base, *collation.others)]


def synopsis_columns(collation: ClassifiedCollation) -> list[SynopsisColumn]:
    columns = [SynopsisColumn() for _ in range(collation.table.width)]
    _enter_row(columns, 0, collation.base, labels={})
    for number, comparison in enumerate(collation.against_base(), 1):
        _enter_row(columns, number, comparison.second, _labels_by_token(comparison))
    return columns


def _labels_by_token(comparison: Comparison) -> dict[int, str]:
    """How each token of the second row differs from the first row."""
    side = comparison.pairs.second
    labels = {}
    for first, length, label in zip(
        side.tokens.tolist(), side.lengths.tolist(), comparison.labels(), strict=True
    ):
        if first != NONE:
            for token in range(first, first + length):
                labels[token] = label
    return labels


def _enter_row(
    columns: Sequence[SynopsisColumn], number: int, aligned: AlignedRow, labels: Mapping[int, str]
) -> None:
    row = aligned.row
    column_of_token = aligned.columns.tolist()
    for token, column_number in enumerate(column_of_token):
        column = columns[column_number]
        column.ref = column.ref or row.passages[token].ref
        column.cells[number] = SynopsisCell(row.shown(token), labels.get(token, ""))
        if token == 0:
            continue
        previous = column_of_token[token - 1]
        if 1 < column_number - previous < _WIDEST_SKIP and (filler := _filler(aligned, token)):
            for skipped in columns[previous + 1 : column_number]:
                skipped.cells.setdefault(number, filler)


def _filler(aligned: AlignedRow, token: int) -> SynopsisCell | None:
    """What stands in the columns that a row skips before this token."""
    if aligned.joined[token]:
        return _OMITTED
    passages = aligned.row.passages
    if passages[token] is passages[token - 1]:
        return _LOST
    return None


def sheet_rows(columns: Sequence[SynopsisColumn], row_count: int) -> Iterator[list[str | None]]:
    """For a spreadsheet, in which the text runs downward: the reference, then each row's word."""
    for column in columns:
        cells = [column.cells.get(number) for number in range(row_count)]
        yield [column.ref, *(cell.text if cell else None for cell in cells)]


def write_html(file: IO[bytes], title: str, method: str, collation: ClassifiedCollation) -> None:
    page = _TEMPLATES.get_template("synopsis.html").stream(
        title=title,
        method=method,
        has_substitutions=collation.base.row.script is not HEBREW_SCRIPT,
        direction=collation.base.row.script.direction,
        language=collation.base.row.language,
        sigla=synopsis_sigla(collation),
        lines=_lines(synopsis_columns(collation)),
    )
    page.dump(file, "utf-8")


def _lines(columns: Sequence[SynopsisColumn]) -> Iterator[SynopsisLine]:
    """Each passage in lines of about the same length."""
    for ref, group in groupby(columns, lambda column: column.ref):
        passage = list(group)
        line_count = ceil(len(passage) / _COLUMNS_IN_A_LINE)
        for line in range(line_count):
            start = len(passage) * line // line_count
            end = len(passage) * (line + 1) // line_count
            yield SynopsisLine(ref if line == 0 else "", _cells_by_row(passage[start:end]))


def _cells_by_row(columns: Sequence[SynopsisColumn]) -> dict[int, list[SynopsisCell | None]]:
    numbers = sorted({number for column in columns for number in column.cells})
    return {number: [column.cells.get(number) for column in columns] for number in numbers}
