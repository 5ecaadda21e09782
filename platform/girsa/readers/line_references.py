"""The references with which the lines of a text file begin."""

import re
from typing import NamedTuple

from girsa.errors import InputError
from girsa.readers.headings import HEBREW_NUMERAL
from girsa.readers.letter_numbers import numbered_in_letters
from girsa.readers.lines import Lines
from girsa.readers.main_script import NOT_LATIN, MainScript
from girsa.text.account import LetterAccount
from girsa.text.letters import visible
from girsa.text.references import known_title, work_of

LINES_NUMBERED_ON = "a line without a number follows on from the one above"
NUMBERS_IN_LETTERS = "numbers in Hebrew letters that begin lines"

MOST_LETTERS_IN_A_REFERENCE = 20
"""A label with more letters than this, other than Latin ones, is text."""

_LONGEST_LABEL = 200
_DIRECTION_MARKS = "\N{LEFT-TO-RIGHT MARK}\N{RIGHT-TO-LEFT MARK}"
_DIGIT_OR_LATIN_LETTER = re.compile("[0-9A-Za-z]")

_SHORT_WORD = "[א-ת\"'׳״]{1,4}"
"""What may be a numeral, where the rest of a reference vouches for it."""
_HEBREW_REFERENCE = re.compile(
    rf"""
      (?: [א-ת]+ [ ] ){{0,2}}             # a book,
      {_SHORT_WORD}                       # a chapter or leaf,
      (?: [:,.] [ ]? {_SHORT_WORD}        # and a verse
        | [ ] ע ["״] [אב]                 # or the side of the leaf;
      )
    | {HEBREW_NUMERAL}                    # or a number alone
    """,
    re.VERBOSE,
)

# Two kinds of line whose tab was never typed, or was turned into spaces.
_AFTER_HEBREW_TITLE = re.compile(
    r"""
    \s*
    (?P<title> (?: [א-ת]+ [ ] ){1,3} )
    (?P<locator> \d+ [:.,] \d+ \w? )
    \s+
    (?P<text> .* )
    """,
    re.VERBOSE,
)
_AFTER_LATIN_REFERENCE = re.compile(
    r"""
    \s*
    (?P<ref>
        (?: \d [ ]? )?                          # the number of a book, as in "1 Sam",
        (?: [A-Za-z] [A-Za-z.' ]{0,40} )?       # its name,
        \d [!-'*-;A-Za-z–]*                     # and a locator, which has no bracket or space
    )
    (?: \)? \s+                                 # a space,
      | [,;] (?= [^\W\d_A-Za-z] | [\[\]] )     # or a spreadsheet's separator right before text
    )
    (?P<text> .* )
    """,
    re.VERBOSE,
)

_AFTER_NUMBER = re.compile(r"\s*(?P<ref>\d+[a-z]?(?:[:.]\d+[a-z]?)*)[.)]?\s+(?P<text>.*)")
_LEVELS = re.compile(r"\d[:.]\d")

_QUOTED_CELL = re.compile('"(?P<content>(?:[^"]++|"")*+)"')
"""A cell with gershayim as a spreadsheet saves it: within quotes, and with its own doubled."""


class _ReferencedLine(NamedTuple):
    ref: str
    text: str


def is_reference(label: str) -> bool:
    """Whether what stands before a line's tab, or in a cell, looks like a reference."""
    if NOT_LATIN.letters_in(label) > MOST_LETTERS_IN_A_REFERENCE:
        return False
    return bool(_DIGIT_OR_LATIN_LETTER.search(label) or _HEBREW_REFERENCE.fullmatch(label))


class ReferenceFinder(NamedTuple):
    """Divides the lines of one file into their references and their text."""

    script: MainScript
    has_header: bool
    """Whether the file says that whatever stands before a tab is a reference."""
    numbers_some_lines: bool
    account: LetterAccount

    def lines(self, text_lines: dict[int, str], heading_above: dict[int, str]) -> Lines:
        """If half of the lines begin with a reference, all must. Otherwise they are counted."""
        divided = {number: self.divide(line) for number, line in text_lines.items()}
        with_reference = [line for line in divided.values() if line is not None]
        if len(with_reference) < len(text_lines) / 2:
            return self._counted(text_lines, heading_above)

        lines = Lines(referenced=True, script=self.script)
        may_number_on = self.numbers_some_lines and not any(map(_has_tab, text_lines.values()))
        last_by_heading: dict[str, int] = {}
        for number, line in divided.items():
            heading = heading_above[number]
            if line is None and may_number_on:
                self.account.assumed(LINES_NUMBERED_ON, text_lines[number], number)
                ref = str(last_by_heading.get(heading, 0) + 1)
                line = _ReferencedLine(ref, text_lines[number])
            line = _checked(line, number)
            self.account.markup(line.ref)
            lines.add(number, line.ref, line.text)
            if line.ref.isdecimal() and len(line.ref) < _LONGEST_LABEL:
                last_by_heading[heading] = int(line.ref)
        return lines

    def _counted(self, text_lines: dict[int, str], heading_above: dict[int, str]) -> Lines:
        """Numbers in Hebrew letters are no text, and are references if each line has its own."""
        numbered = numbered_in_letters(text_lines)
        places = {(heading_above[number], line.ref) for number, line in numbered.items()}
        are_references = bool(places) and len(places) == len(text_lines)
        lines = Lines(referenced=are_references, script=self.script)
        for count, (number, text) in enumerate(text_lines.items(), start=1):
            line = numbered.get(number)
            if line is None:
                lines.add(number, str(count), text)
            elif lines.referenced:
                self.account.markup(line.label)
                lines.add(number, line.ref, line.text)
            else:
                self.account.left_out(line.label, NUMBERS_IN_LETTERS, number)
                lines.add(number, str(count), line.text)
        return lines

    def divide(self, line: str) -> _ReferencedLine | None:
        """The reference and the text, if the line begins with something like a reference."""
        label, tab, text = line.partition("\t")
        if tab and len(label) <= _LONGEST_LABEL:
            label = visible(label).strip().removeprefix('"').removesuffix('"')
            if (self.has_header and label) or self._is_label(label):
                return _ReferencedLine(label, _unquoted(text))

        hebrew = _AFTER_HEBREW_TITLE.fullmatch(line)
        if hebrew and known_title(hebrew["title"]):
            return _ReferencedLine(hebrew["title"] + hebrew["locator"], hebrew["text"])

        line = line.lstrip(_DIRECTION_MARKS)
        latin = _AFTER_LATIN_REFERENCE.fullmatch(line)
        if latin and self.script.is_latin and not work_of(latin["ref"].rstrip(".")):
            # Any words before a number might be text.
            has_levels = _LEVELS.search(latin["ref"])
            latin = _AFTER_NUMBER.fullmatch(line) or (latin if has_levels else None)
        if latin:
            return _ReferencedLine(latin["ref"].rstrip("."), latin["text"])
        return None

    def _is_label(self, label: str) -> bool:
        if self.script.is_latin:
            return any(map(str.isdigit, label))
        return is_reference(label)


def _has_tab(line: str) -> bool:
    return "\t" in line.strip()


def _checked(line: _ReferencedLine | None, number: int) -> _ReferencedLine:
    if line is None:
        raise InputError(
            "has no reference, though other lines have one; begin it with one and a tab", number
        )
    if _has_tab(line.text):
        raise InputError("has a third column; a line is a reference, one tab and the text", number)
    return line


def _unquoted(text: str) -> str:
    if '""' not in text:
        return text
    quoted = _QUOTED_CELL.fullmatch(text.strip())
    return quoted["content"].replace('""', '"') if quoted else text
