"""Meaning that Word and Excel carry by formatting, as signs that any convention can read.

Struck-through letters are a scribe's deletion, and those above or below the line an addition.
They are put in brackets that no convention uses, which are then added to the file's convention.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from girsa.readers.main_script import LATIN, NOT_LATIN, MainScript
from girsa.text.account import LetterAccount
from girsa.text.brackets import Bracket
from girsa.text.conventions import Convention
from girsa.text.word import ADDED, DELETED, RESTORED

RAISED_MARKERS = "raised numbers and letters that mark verses and notes"

_STRUCK = Bracket(DELETED, "⟪", "⟫")
_RAISED = Bracket(ADDED, "⸌", "⸍")
_LOST = Bracket(RESTORED, "⟬", "⟭")
LACUNA = _LOST.around("")
"""A gap, for a table that shows one in its own way."""

_TAB_OR_NEW_LINE = re.compile(r"([\t\n])")


class FormattedText(NamedTuple):
    """A stretch of text that is formatted alike throughout."""

    text: str
    struck: bool = False
    raised: bool = False
    """Above or below the line."""


def with_signs(
    stretches: Iterable[FormattedText],
    account: LetterAccount | None = None,
    number: int | None = None,
    script: MainScript = NOT_LATIN,
) -> str:
    """The text of a paragraph or cell, with brackets in place of its formatting.

    Raised numbers are those of verses and notes, and are left out. So are raised Latin letters
    among another script. `number` is that of the line, for the account.
    """
    stretches = list(stretches)
    whole = "".join(stretch.text for stretch in stretches)
    if _is_foreign(whole, script):
        return whole
    line = ""
    for piece in _pieces(stretches):
        is_formatted = piece.struck or piece.raised
        if not is_formatted or not piece.text.strip():
            line += piece.text
        elif not piece.raised or not _is_foreign(piece.text, script):
            line += _bracketed(piece)
        elif line:
            line += " "
            if account and LATIN.letter.search(piece.text):
                account.left_out(piece.text, RAISED_MARKERS, number)
        else:
            # A number at the very beginning is the passage's reference.
            line = piece.text
    return line


def _is_foreign(text: str, script: MainScript) -> bool:
    """Whether text has digits or letters, and none of the main script."""
    return not script.letter.search(text) and any(map(str.isalnum, text))


def _pieces(stretches: list[FormattedText]) -> Iterator[FormattedText]:
    """Joins neighbours of one formatting, and cuts them where no bracket may reach across."""
    alike = groupby(stretches, key=lambda stretch: (stretch.struck, stretch.raised))
    for (struck, raised), neighbours in alike:
        joined = "".join(stretch.text for stretch in neighbours)
        for text in _TAB_OR_NEW_LINE.split(joined):
            yield FormattedText(text, struck, raised)


def _bracketed(piece: FormattedText) -> str:
    text = piece.text
    if piece.raised:
        text = _RAISED.around(text)
    if piece.struck:
        text = _STRUCK.around(text)
    return text


def has_signs(text: str) -> bool:
    """Whether text has any of the brackets of this module."""
    return _STRUCK.opening in text or _RAISED.opening in text or LACUNA in text


def with_formatting(convention: Convention) -> Convention:
    """The same convention, reading those brackets too."""
    return replace(convention, brackets=(*convention.brackets, _STRUCK, _RAISED, _LOST))
