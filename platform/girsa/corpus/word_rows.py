"""Words as rows of the table `word`, and back.

An import writes millions of rows, so they are put into COPY's text format here, where the same
word need be formatted only once. `text` and `signs` are stored as null where they equal `letters`.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from girsa.text.word import Word

COLUMNS = ", ".join(Word._fields)
ABSENT = "-"
"""Stands in a passage's ink for a word that its main layer lacks."""

_ESCAPES = str.maketrans({"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"})
_NULL = "\\N"

_PROPERTIES = slice(Word._fields.index("state"), None)
"""The fields of a word that follow its spelling. Most words have the same values in them."""


class EncodedWord(NamedTuple):
    cells: str
    """The values of `COLUMNS`, in COPY's text format."""
    ink: str
    """The token that stands for the word in its passage's ink."""


def ink_token(word: Word) -> str:
    return word.ink() or ABSENT


def stored_ink(words: Iterable[Word]) -> str:
    """A passage's ink as its row has it, with one token for each word."""
    return " ".join(map(ink_token, words))


def _cell(value: str | int | tuple[int, ...] | None) -> str:
    if value is None:
        return _NULL
    if isinstance(value, str):
        return value.translate(_ESCAPES)
    if isinstance(value, tuple):
        if not value:
            return _NULL
        return "{" + ",".join(map(str, value)) + "}"
    return str(int(value))


@lru_cache(maxsize=1 << 10)
def _cells(values: tuple[Any, ...]) -> str:
    return "\t".join(map(_cell, values))


@lru_cache(maxsize=1 << 17)
def encode(word: Word) -> EncodedWord:
    letters = word.letters
    text = _NULL if word.text == letters else word.text
    signs = _NULL if word.signs == letters else word.signs
    properties = _cells(word[_PROPERTIES])
    return EncodedWord(f"{text}\t{letters}\t{signs}\t{properties}", ink_token(word))


def decode(row: Sequence[Any]) -> Word:
    """The word whose values of `COLUMNS` these are."""
    text, letters, signs, state, marks, *others = row
    marks = tuple(marks) if marks else ()
    return Word(text or letters, letters, signs or letters, state, marks, *others)
