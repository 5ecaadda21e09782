"""Shares out the rows of a table among its witnesses, once its columns are known."""

import re

from girsa.errors import InputError
from girsa.readers.alignment_tables import ROWS_IN_A_PASSAGE, is_lacuna
from girsa.readers.cells import part_named
from girsa.readers.columns import TableLayout
from girsa.readers.document import check_length
from girsa.readers.editors_notes import LATIN_NOTES
from girsa.readers.formatting import LACUNA
from girsa.readers.headings import Headings, is_remark
from girsa.readers.lines import Lines
from girsa.readers.main_script import LATIN_LETTER, MainScript
from girsa.readers.rows import AMBIGUOUS, SheetRow
from girsa.readers.web_markup import HtmlLines
from girsa.text.account import LetterAccount
from girsa.text.letters import visible
from girsa.text.references import known_title

OTHER_COLUMNS = "columns that are neither reference nor text"

_STEMMAWEB_LACUNA = "#LACUNA#"
_TIME_OF_DAY = re.compile(r"(?P<hours>\d+):(?P<minutes>\d\d)(?::00)?(?: AM)?")
"""What a spreadsheet makes of 1:2, and from which that can be read back."""
_SPOILED_REFERENCE = re.compile(
    r"""
      \d+ : \d\d (?: : \d\d )? [ ] PM           # 1:02 PM
    | \d+ - [A-Z][a-z]{2} (?: - \d+ )?          # 1-Feb
    | \d\d? [./] \d\d? [./] 20\d\d              # 1/2/2026
    | 20\d\d - \d\d - \d\d                      # 2026-02-01
    | \d (?: \.\d+ )? [Ee] [+-] \d+             # 1.2E+01
    | (?i: nan | -?inf | null | n/a )           # no number at all
    """,
    re.VERBOSE,
)
"""What a spreadsheet makes of other references, and from which they cannot be read back."""
_WHOLE_NUMBER = re.compile(r"^(\d+)\.0+$")
"""Programs write 12 as 12.0 in a column that has empty cells."""
_LACKING = "חסר"
"""A Hebrew word, which editors also write where a witness lacks a passage."""
_LONGEST_NUMERAL = 2
"""A first part of a reference that has more letters than this is the name of a book."""


class RowReader:
    """Shares out the rows of a table among its witnesses, from the top down.

    An empty or merged cell of the reference or the siglum repeats the one above it.
    """

    def __init__(
        self, header: list[str], layout: TableLayout, script: MainScript, account: LetterAccount
    ) -> None:
        self.witnesses: dict[str, Lines] = {}
        """By siglum, which is empty for the one witness of a table that names none."""
        self.heading_above: dict[int, str] = {}
        """By line."""
        self.heading_rows: list[SheetRow] = []
        self._script = script
        self._account = account
        self._header = header
        self._layout = layout
        self._headings = Headings()
        self._reference_parts = [""] * len(layout.reference_columns)
        self._siglum = ""
        self._passage_starts: dict[int, int] = {}
        """For each column of text, the line on which its text under this reference began."""

    def read(self, row: SheetRow, count: int) -> None:
        """`count` is the row's place below the header, which serves if there is no reference."""
        if self._is_heading(row):
            self._headings.add(row.filled[0])
            self.heading_rows.append(row)
            self._passage_starts.clear()
            return
        if self._layout.has_word_in_each_row and count % ROWS_IN_A_PASSAGE == 1:
            self._passage_starts.clear()
        texts = [row.cells[column] for column in self._layout.text_columns if row.cells[column]]
        self._check_not_a_header(row, texts)
        _check_no_note_of_lack(texts, row.line)

        self._follow_reference(row)
        if self._layout.siglum_column is not None:
            self._siglum = row.cells[self._layout.siglum_column] or self._siglum
        for column, cell in enumerate(row.cells):
            if column not in self._layout.text_columns:
                self._account_for(cell, column, row.line)
            elif text := self._text_of(cell, row.line):
                self._add_text(text, row.line, column, self._reference(row.line) or str(count))

    def _account_for(self, cell: str, column: int, line: int) -> None:
        if column in self._layout.reference_columns or column == self._layout.siglum_column:
            self._account.markup(cell)
        elif any(map(str.isalpha, cell)):
            self._account.left_out(cell, OTHER_COLUMNS, line)

    def _text_of(self, cell: str, line: int) -> str:
        """Nothing for a remark, such as "om."."""
        cell = HtmlLines(self._account).plain(cell, line).strip()
        is_running_text = self._layout.has_word_in_each_row
        if cell == _STEMMAWEB_LACUNA or (is_running_text and is_lacuna(cell, self._script)):
            self._account.markup(cell)
            return LACUNA
        if not is_remark(cell, self._script):
            return cell
        if LATIN_LETTER.search(cell):
            self._account.left_out(cell, LATIN_NOTES, line)
        return ""

    def _is_heading(self, row: SheetRow) -> bool:
        """In the column of fragments or chapters, "Frg. 2" is part of the reference already."""
        outer_columns = self._layout.reference_columns[:-1]
        return row.is_heading and not any(row.cells[column] for column in outer_columns)

    def _check_not_a_header(self, row: SheetRow, texts: list[str]) -> None:
        are_distinct = len(set(texts)) == len(texts)
        are_sigla = len(texts) > 1 and are_distinct and all(text in self._header for text in texts)
        reference_cells = [row.cells[column] for column in self._layout.reference_columns]
        if are_sigla or (texts and any(map(part_named, reference_cells))):
            raise InputError(
                "is a second header, unlike the first; save each table as a file of its own",
                row.line,
            )

    def _follow_reference(self, row: SheetRow) -> None:
        """Takes the parts of the reference that have changed. Each empties those below it."""
        parts = self._reference_parts
        for level, column in enumerate(self._layout.reference_columns):
            cell = row.cells[column]
            if cell and cell != parts[level]:
                parts[level] = cell
                for lower in range(level + 1, len(parts)):
                    parts[lower] = ""
                self._passage_starts.clear()

    def _reference(self, line: int) -> str:
        parts = self._reference_parts
        if parts and not parts[-1]:
            raise InputError("has text but no reference", line)
        typed = [_as_typed(part, line) for part in parts if part]
        if len(parts) > 1:
            typed = [_WHOLE_NUMBER.sub(r"\1", part) for part in typed]
        return _joined_reference(typed)

    def _add_text(self, cell: str, line: int, column: int, ref: str) -> None:
        layout = self._layout
        referenced = bool(layout.reference_columns)
        siglum = self._header[column] if layout.sigla_in_header else self._siglum
        if siglum not in self.witnesses:
            self.witnesses[siglum] = Lines(referenced, script=self._script)
        lines = self.witnesses[siglum]

        start = line
        if layout.has_word_in_each_row:
            # A number that was skipped would stand for a loss, so each witness counts its own.
            start = self._passage_starts.setdefault(column, line)
            ref = lines.refs.get(start) or str(len(lines.refs) + 1)
        elif layout.sigla_in_header and referenced:
            # A synopsis may give each word a row, so the rows of one reference are one passage.
            start = self._passage_starts.setdefault(column, line)
        words = lines.texts.get(start, "").split() + cell.split()
        text = " ".join(words)
        check_length(text, line)
        lines.add(start, ref, text)
        self.heading_above[start] = str(self._headings)


def _check_no_note_of_lack(texts: list[str], line: int) -> None:
    """Where other witnesses have text without that word, the word alone may be an editor's note."""
    others = [text for text in texts if text != _LACKING]
    if _LACKING in texts and others and not any(_LACKING in text for text in others):
        raise InputError(
            "a cell has only חסר, which may be a note; leave it empty, or give the word a vowel",
            line,
        )


def _as_typed(cell: str, line: int) -> str:
    """Part of a reference as it was before a spreadsheet took it for a time."""
    if cell.startswith(AMBIGUOUS) or _SPOILED_REFERENCE.fullmatch(cell):
        raise InputError(
            f"a spreadsheet has turned the reference into {cell.lstrip(AMBIGUOUS)}; "
            "format the column as text",
            line,
        )
    if time := _TIME_OF_DAY.fullmatch(cell):
        return f"{int(time['hours'])}:{int(time['minutes'])}"
    return visible(cell)


def _joined_reference(parts: list[str]) -> str:
    """A space follows the name of a book, and colons part the rest."""
    if len(parts) > 1 and _is_name(parts[0]):
        name, *levels = parts
        return f"{name} {':'.join(levels)}"
    return ":".join(parts)


def _is_name(part: str) -> bool:
    if known_title(part):
        return True
    return len(part) > _LONGEST_NUMERAL and not part[0].isdigit()
