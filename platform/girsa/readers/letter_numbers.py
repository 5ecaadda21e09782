"""Numbers in Hebrew letters that begin the lines of a file, with no tab after them."""

import re
from itertools import pairwise
from typing import NamedTuple

from girsa.readers.headings import HEBREW_NUMERAL
from girsa.text.spelling import numeral_value

_NUMBERED = re.compile(
    rf"""
    [\s\N{{LEFT-TO-RIGHT MARK}}\N{{RIGHT-TO-LEFT MARK}}]*
    (?P<label>
        \{{?
        (?: (?P<chapter> {HEBREW_NUMERAL} ) [,:] )?
        (?P<verse> {HEBREW_NUMERAL} )
        [.)}}]?
    )
    \s++
    (?P<text> .+ )
    """,
    re.VERBOSE,
)
_NOT_A_LETTER = re.compile(r"\W")
_FEWEST_STEPS = 2
_SHARE_OF_STEPS = 0.6
"""So many of the numbers must be one more than the last. Each chapter starts them afresh."""


class LetterNumberedLine(NamedTuple):
    label: str
    """As it was typed."""
    chapter: int | None
    verse: int
    text: str

    @property
    def ref(self) -> str:
        return f"{self.chapter}:{self.verse}" if self.chapter else str(self.verse)


def numbered_in_letters(lines: dict[int, str]) -> dict[int, LetterNumberedLine]:
    """The lines that begin as `ב. ` or `א,ב ` does, if the file counts its lines that way.

    Many a short word is also a number, so only their counting on from line to line tells them.
    """
    numbered = {number: found for number, line in lines.items() if (found := _numbered(line))}
    steps = sum(below.verse == above.verse + 1 for above, below in pairwise(numbered.values()))
    if steps < max(_FEWEST_STEPS, (len(numbered) - 1) * _SHARE_OF_STEPS):
        return {}
    if len(numbered) < len(lines) / 2:
        return {}
    return _without_words(numbered)


def _without_words(numbered: dict[int, LetterNumberedLine]) -> dict[int, LetterNumberedLine]:
    """A line may begin with a word such as לא. That has no sign, and counts on from nothing."""
    in_a_run = set()
    for above, below in pairwise(numbered):
        if numbered[below].verse == numbered[above].verse + 1:
            in_a_run |= {above, below}
    return {
        number: line
        for number, line in numbered.items()
        if number in in_a_run or line.verse == 1 or not line.label.isalpha()
    }


def _numbered(line: str) -> LetterNumberedLine | None:
    found = _NUMBERED.fullmatch(line)
    verse = found and _value(found["verse"])
    if not found or not verse:
        return None
    chapter = _value(found["chapter"]) if found["chapter"] else None
    return LetterNumberedLine(found["label"], chapter, verse, found["text"])


def _value(numeral: str) -> int | None:
    return numeral_value(_NOT_A_LETTER.sub("", numeral))
