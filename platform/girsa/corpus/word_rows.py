"""Words as rows of the table `word`, and back."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from girsa.text.word import Word

COLUMNS = ", ".join(Word._fields)
ABSENT = "-"
"""Stands in a passage's ink for a word that its main layer lacks."""

_ESCAPES = str.maketrans({"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"})
_NULL = "\\N"


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value.translate(_ESCAPES)
    if isinstance(value, tuple):
        return "{" + ",".join(map(str, value)) + "}" if value else _NULL
    return str(int(value))


@lru_cache(maxsize=1 << 10)
def _cells(values: tuple[Any, ...]) -> str:
    return "\t".join([_NULL if value is None else _cell(value) for value in values])


@lru_cache(maxsize=1 << 17)
def encode(word: Word) -> tuple[str, str]:
    """The word's cells in COPY's text format, and its token in the passage's ink."""
    text, letters, signs = word[:3]
    text, signs = (_NULL if form == letters else form for form in (text, signs))
    return f"{text}\t{letters}\t{signs}\t{_cells(word[3:])}", word.ink() or ABSENT


def decode(row: Sequence[Any]) -> Word:
    text, letters, signs, state, marks = row[:5]
    return Word(
        text or letters, letters, signs or letters, state, tuple(marks) if marks else (), *row[5:]
    )
