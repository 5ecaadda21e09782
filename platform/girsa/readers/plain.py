"""Text files: one passage a line, with or without a reference before it."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from girsa.errors import InputError
from girsa.readers.document import Document, Options, Reader, check_length, has_suffix, read_text
from girsa.readers.headings import HEBREW_NUMERAL, LATIN_LETTER, Headings, is_remark, section_kind
from girsa.readers.lines import Lines, document_of
from girsa.text.letters import HEBREW_LETTER, visible
from girsa.text.references import known_title

HEADER = "ref\ttext"
"""A first line which says that whatever stands before a tab is a reference."""

MOST_LETTERS_IN_A_REFERENCE = 20
"""A label with more Hebrew letters than this is text."""

_LONGEST_LABEL = 200
_LINE_END = re.compile("[\n\v\f\N{LINE SEPARATOR}\N{PARAGRAPH SEPARATOR}]")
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
      | [,;] (?= [א-ת\[\]] )                    # or a spreadsheet's separator right before text
    )
    (?P<text> .* )
    """,
    re.VERBOSE,
)

_QUOTED_CELL = re.compile('"(?P<content>(?:[^"]++|"")*+)"')
"""A cell with gershayim as a spreadsheet saves it: within quotes, and with its own doubled."""


class _ReferencedLine(NamedTuple):
    ref: str
    text: str


def read(path: Path, options: Options) -> Document:
    content = read_text(path, options.encoding)
    return from_lines(_LINE_END.split(content), options)


def from_lines(file_lines: Iterable[str], options: Options) -> Document:
    """Sorts lines into text, headings and remarks, and reads the text."""
    text_lines: dict[int, str] = {}
    heading_above: dict[int, str] = {}
    headings = Headings()
    has_header = False
    for number, line in enumerate(file_lines, start=1):
        check_length(line, number)
        if section_kind(line):
            headings.add(line)
        elif not is_remark(line):
            text_lines[number] = line
            heading_above[number] = str(headings)
        elif _is_title(line):
            headings.add(line)
        elif line.strip().lower() == HEADER:
            has_header = True
    return document_of(_with_references(text_lines, has_header), options, heading_above)


def is_reference(label: str) -> bool:
    """Whether what stands before a line's tab, or in a cell, looks like a reference."""
    if len(HEBREW_LETTER.findall(label)) > MOST_LETTERS_IN_A_REFERENCE:
        return False
    return bool(_DIGIT_OR_LATIN_LETTER.search(label) or _HEBREW_REFERENCE.fullmatch(label))


def _is_title(remark: str) -> bool:
    """A tab after its first word makes a remark the names of columns, or an empty passage."""
    return bool(LATIN_LETTER.search(remark)) and "\t" not in remark.lstrip("\t")


def _with_references(text_lines: dict[int, str], has_header: bool) -> Lines:
    """If half of the lines begin with a reference, all must. Otherwise they are counted."""
    divided = {number: _divide(line, has_header) for number, line in text_lines.items()}
    with_reference = [line for line in divided.values() if line is not None]
    if len(with_reference) < len(text_lines) / 2:
        return _counted(text_lines)

    lines = Lines(referenced=True)
    for number, line in divided.items():
        if line is None:
            raise InputError(
                "has no reference, though other lines have one; begin it with one and a tab", number
            )
        if "\t" in line.text.strip():
            raise InputError(
                "has a third column; a line is a reference, one tab and the text", number
            )
        lines.add(number, line.ref, line.text)
    return lines


def _counted(text_lines: dict[int, str]) -> Lines:
    lines = Lines(referenced=False)
    for count, (number, text) in enumerate(text_lines.items(), start=1):
        lines.add(number, str(count), text)
    return lines


def _divide(line: str, has_header: bool) -> _ReferencedLine | None:
    """The reference and the text, if the line begins with something like a reference."""
    label, tab, text = line.partition("\t")
    if tab:
        label = visible(label[:_LONGEST_LABEL]).strip()
        label = label.removeprefix('"').removesuffix('"')
        if (has_header and label) or is_reference(label):
            return _ReferencedLine(label, _unquoted(text))

    hebrew = _AFTER_HEBREW_TITLE.fullmatch(line)
    if hebrew and known_title(hebrew["title"]):
        return _ReferencedLine(hebrew["title"] + hebrew["locator"], hebrew["text"])

    latin = _AFTER_LATIN_REFERENCE.fullmatch(line.lstrip(_DIRECTION_MARKS))
    if latin:
        return _ReferencedLine(latin["ref"].rstrip("."), latin["text"])
    return None


def _unquoted(text: str) -> str:
    if '""' not in text:
        return text
    quoted = _QUOTED_CELL.fullmatch(text.strip())
    return quoted["content"].replace('""', '"') if quoted else text


READER = Reader(claims=lambda path: has_suffix(path, ".txt", ".text"), read=read)
