"""Alignment tables, as collation programs export them: a word in each cell, and no references."""

import re
from itertools import zip_longest

from girsa.readers.cells import is_text, names_text, part_named
from girsa.readers.headings import is_remark
from girsa.readers.main_script import LATIN_LETTER, MainScript
from girsa.readers.rows import SheetRow

WORD_IN_EACH_ROW = "each row is a word of a running text, and an empty cell is an omission"
WITNESS_IN_EACH_ROW = "each row is a witness, with its siglum first"

ROWS_IN_A_PASSAGE = 50

_SHARE_OF_SINGLE_WORDS = 0.7
_FEWEST_WORDS_ACROSS = 6
_OMISSION = re.compile(r"\W*(?:om|omits?|omitted|deest|desunt|nan)\W*", re.IGNORECASE)
_LOSS = re.compile(r"#LACUNA#|lac\.|\.{3,}|…+", re.IGNORECASE)


def are_single_words(cells: list[str]) -> bool:
    """Whether most of the cells that are not empty have one word."""
    filled = [cell for cell in cells if cell]
    single = sum(len(cell.split()) == 1 for cell in filled)
    return bool(filled) and single >= len(filled) * _SHARE_OF_SINGLE_WORDS


def is_lacuna(cell: str, script: MainScript) -> bool:
    """In a running text, only what says so is an omission. Any other remark is a loss."""
    if _LOSS.fullmatch(cell):
        return True
    is_worded_remark = is_remark(cell, script) and LATIN_LETTER.search(cell)
    return bool(is_worded_remark) and not _OMISSION.fullmatch(cell)


def has_witness_in_each_row(rows: list[SheetRow], script: MainScript) -> bool:
    """Whether the words run across the table, after a column of sigla."""
    sigla = [row.cells[0] for row in rows]
    width = max(len(row.cells) for row in rows) - 1
    if len(rows) < 2 or width < max(_FEWEST_WORDS_ACROSS, len(rows)):
        return False
    if not all(sigla) or len(set(sigla)) < len(sigla):
        return False
    if part_named(sigla[0]) or any(map(names_text, rows[0].cells)):
        return False
    first, second = (row.cells[1:] for row in rows[:2])
    shared = [word for word, other in zip(first, second, strict=False) if word == other]
    shared_words = sum(is_text(word, script) for word in shared)
    return shared_words >= width / 3 and are_single_words(first + second)


def turned(rows: list[SheetRow]) -> list[SheetRow]:
    """The columns as rows, which are numbered as the columns were."""
    columns = zip_longest(*(row.cells for row in rows), fillvalue="")
    turned_rows = [SheetRow(line, list(cells)) for line, cells in enumerate(columns, start=1)]
    return [row for row in turned_rows if not row.is_blank]
