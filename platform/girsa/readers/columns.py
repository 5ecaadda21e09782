"""What each column of a table holds: part of the reference, a siglum, text, or none of these."""

from dataclasses import dataclass
from typing import NamedTuple

from girsa.errors import InputError
from girsa.readers.alignment_tables import are_single_words
from girsa.readers.cells import (
    ReferencePart,
    is_place,
    is_text,
    names_remarks,
    names_sigla,
    names_text,
    part_named,
)
from girsa.readers.headings import is_remark
from girsa.readers.line_references import MOST_LETTERS_IN_A_REFERENCE
from girsa.readers.main_script import NOT_LATIN, MainScript
from girsa.readers.rows import SheetRow, column_name
from girsa.text.references import work_of

_LOWEST_PARTS = {ReferencePart.WHOLE, ReferencePart.VERSE, ReferencePart.LINE}
"""A table that has one of these needs nothing more to tell its passages apart."""

_RUNNING_PARTS = {ReferencePart.WHOLE, ReferencePart.NUMBER, ReferencePart.ID}
_FEWEST_COUNTED_WORDS = 5


class TableLayout(NamedTuple):
    """How to read the rows of a table. Columns are given by index."""

    reference_columns: list[int]
    """In the order in which they are joined."""
    text_columns: list[int]
    siglum_column: int | None
    """The column that says which witness each row belongs to."""
    sigla_in_header: bool
    """Whether each column of text is a witness, with its siglum in the header."""
    several_witnesses: bool
    """Whether the header names more than one, even if some have no text."""
    has_word_in_each_row: bool
    """Whether the rows only align the words of running texts, and so are no passages."""
    description: str
    """What each column was taken for, in words for the user."""


@dataclass(frozen=True, eq=False)
class _SheetColumn:
    index: int
    header: str
    cells: list[str]
    """Those below the header that are not empty."""
    has_text: bool

    @property
    def label(self) -> str:
        return self.header or f"column {self.index + 1}"


def layout_of(header: list[str], rows: list[SheetRow], script: MainScript) -> TableLayout:
    """Tells the columns by their names and by what they hold. Refuses what could mean two things.

    Every row must have a cell for each of the header's.
    """
    columns = _columns(header, rows, script)
    parts = _named_parts(columns)
    undecided = [
        column
        for column in columns
        if column.cells and column not in parts and not names_remarks(column.header)
    ]
    named_text = [column for column in columns if names_text(column.header)]

    siglum = _siglum_column(undecided, has_named_text=bool(named_text))
    if siglum:
        undecided.remove(siglum)
    for column in _unnamed_numbers(undecided, set(parts.values())):
        parts[column] = ReferencePart.NUMBER
        undecided.remove(column)
    texts = [column for column in undecided if column.has_text]
    if script.is_latin and named_text:
        # Any column has Latin letters, so only the name tells the text.
        texts = [column for column in texts if column in named_text]
    _check_texts(texts, header, has_siglum_column=siglum is not None)

    reference = _reference_columns(parts)
    is_called_text = texts == named_text[:1]
    sigla_in_header = siglum is None and not is_called_text
    has_empty_witness = sigla_in_header and any(map(_is_empty_witness, columns))
    has_word_in_each_row = sigla_in_header and _only_align_words(texts, reference, parts)
    if has_word_in_each_row:
        reference = []
    return TableLayout(
        reference_columns=[column.index for column in reference],
        text_columns=[column.index for column in texts],
        siglum_column=siglum.index if siglum else None,
        sigla_in_header=sigla_in_header,
        several_witnesses=len(texts) > 1 or has_empty_witness,
        has_word_in_each_row=has_word_in_each_row,
        description=_description(columns, reference, siglum, texts),
    )


def _columns(header: list[str], rows: list[SheetRow], script: MainScript) -> list[_SheetColumn]:
    body = [row.cells for row in rows if not row.is_heading]
    columns = []
    for index, name in enumerate(header):
        filled = [cells[index] for cells in body if cells[index]]
        has_text = any(is_text(cell, script) for cell in filled)
        columns.append(_SheetColumn(index, name, filled, has_text))
    return columns


def _named_parts(columns: list[_SheetColumn]) -> dict[_SheetColumn, ReferencePart]:
    """The columns that are named as parts of the reference, and look it."""
    parts = {}
    for column in columns:
        part = part_named(column.header)
        if part and column.cells and _cells_agree(column.cells, part):
            parts[column] = part
    return parts


def _cells_agree(cells: list[str], part: ReferencePart) -> bool:
    """A witness may be called Fragment or משנה, so the name of a column is not enough."""
    may_be_names = part in (ReferencePart.BOOK, ReferencePart.WHOLE)
    if may_be_names and all(map(_is_short_enough_for_a_name, cells)):
        return True
    return all(is_place(cell) or is_remark(cell) for cell in cells)


def _is_short_enough_for_a_name(cell: str) -> bool:
    return NOT_LATIN.letters_in(cell) <= MOST_LETTERS_IN_A_REFERENCE


def _siglum_column(columns: list[_SheetColumn], has_named_text: bool) -> _SheetColumn | None:
    """A column called MS that holds text is itself a witness, unless another is called text."""
    for column in columns:
        if names_sigla(column.header) and (has_named_text or not column.has_text):
            return column
    return None


def _unnamed_numbers(
    undecided: list[_SheetColumn], named_parts: set[ReferencePart]
) -> list[_SheetColumn]:
    """Columns of numbers under unknown names, where the reference needs more than is named."""
    if named_parts & _LOWEST_PARTS:
        return []
    # The last is left to be the text, since short words can look like numerals.
    numbers = [
        column
        for column in undecided[:-1]
        if not names_text(column.header) and all(map(is_place, column.cells))
    ]
    # Below a chapter there is only the verse.
    return numbers[:1] if ReferencePart.CHAPTER in named_parts else numbers


def _check_texts(texts: list[_SheetColumn], header: list[str], has_siglum_column: bool) -> None:
    if not texts:
        raise InputError("has no column of text")
    for column in texts:
        if not column.header or column.header in header[: column.index]:
            raise InputError(
                f"column {column.index + 1} needs a siglum of its own above it, or else `notes`"
            )
    expects_one_text = has_siglum_column or any(names_text(column.header) for column in texts)
    if expects_one_text and len(texts) > 1:
        listed = ", ".join(column.header for column in texts)
        raise InputError(
            f"has text in the columns {listed}; put a siglum above each witness, or else `notes`"
        )


def _reference_columns(parts: dict[_SheetColumn, ReferencePart]) -> list[_SheetColumn]:
    wanted = _parts_to_join(parts)
    columns = [column for column, part in parts.items() if part in wanted]
    return sorted(columns, key=lambda column: parts[column])


def _parts_to_join(parts: dict[_SheetColumn, ReferencePart]) -> set[ReferencePart]:
    """Where the text is numbered, its place on the page is no part of its reference."""
    present = set(parts.values())
    if ReferencePart.WHOLE in present:
        whole = [column for column, part in parts.items() if part is ReferencePart.WHOLE]
        if any(work_of(column.cells[0]) for column in whole):
            return {ReferencePart.WHOLE}
        return {ReferencePart.BOOK, ReferencePart.WHOLE}
    if ReferencePart.VERSE in present:
        return {ReferencePart.BOOK, ReferencePart.CHAPTER, ReferencePart.VERSE}

    # Running numbers serve only for want of anything better.
    running_numbers = {ReferencePart.ID}
    if ReferencePart.LINE in present:
        running_numbers.add(ReferencePart.NUMBER)
    return (present - running_numbers) or present


def _only_align_words(
    texts: list[_SheetColumn],
    reference: list[_SheetColumn],
    parts: dict[_SheetColumn, ReferencePart],
) -> bool:
    """Whether cells are single words, with no reference but perhaps the number of each row."""
    if len(texts) < 2 or not are_single_words([cell for text in texts for cell in text.cells]):
        return False
    return all(parts[column] in _RUNNING_PARTS and _counts_rows(column) for column in reference)


def _counts_rows(column: _SheetColumn) -> bool:
    cells = column.cells
    if len(cells) < _FEWEST_COUNTED_WORDS or not all(map(str.isdecimal, cells)):
        return False
    return len(set(cells)) == len(cells)


def _is_empty_witness(column: _SheetColumn) -> bool:
    """Whether a column has what may be a siglum above it, and nothing in it."""
    if column.cells or not column_name(column.header):
        return False
    return not names_remarks(column.header) and not part_named(column.header)


def _description(
    columns: list[_SheetColumn],
    reference: list[_SheetColumn],
    siglum: _SheetColumn | None,
    texts: list[_SheetColumn],
) -> str:
    """Such as "Reference: chapter, verse. Text: A, B. Left out: notes"."""
    sigla = [siglum] if siglum else []
    used = [*reference, *sigla, *texts]
    left_out = [column for column in columns if column.cells and column not in used]
    by_use = {"Reference": reference, "Siglum": sigla, "Text": texts, "Left out": left_out}
    sentences = []
    for use, members in by_use.items():
        if members:
            labels = ", ".join(column.label for column in members)
            sentences.append(f"{use}: {labels}")
    return ". ".join(sentences)
