"""Text files: one passage a line, with or without a reference before it."""

import re
from collections.abc import Iterable
from pathlib import Path

from girsa.readers.document import Document, Options, Reader, check_length, has_suffix, read_text
from girsa.readers.editors_notes import (
    HEBREW_NOTES,
    LATIN_NOTES,
    hebrew_notes,
    is_label,
    is_notes_heading,
)
from girsa.readers.headings import (
    HEADINGS,
    TITLES,
    Headings,
    is_remark,
    marked_title,
    names_a_book,
    section_kind,
)
from girsa.readers.hyphenation import joined_in_typed_lines
from girsa.readers.letter_numbers import numbered_in_letters
from girsa.readers.line_references import ReferenceFinder
from girsa.readers.lines import Lines, document_of, headings_divide
from girsa.readers.main_script import LATIN_LETTER, NOT_LATIN, MainScript, main_script
from girsa.readers.web_markup import HtmlLines
from girsa.text.conventions import convention

HEADER = "ref\ttext"
"""A first line which says that whatever stands before a tab is a reference."""

COMMENT_LINES = "lines of comments and settings"
LATIN_WITNESS = "the lines in Latin script are text, since the file has hardly any other"

_LINE_END = re.compile("[\n\v\f\N{LINE SEPARATOR}\N{PARAGRAPH SEPARATOR}]")
_COMMENT = re.compile(r"\s*(?://\s|&[A-Za-z]+=)")
_HEADER = re.compile(rf"\s*{HEADER}\s*", re.IGNORECASE)
_FIRST_SECTION = re.compile(r"\W(?:1|[iI]|א)\W*$")
_NUMBER = re.compile(r"\d+")
_MOST_TITLE_LINES = 3
_MOST_WORDS_IN_A_TITLE = 8
_SIGN_OF_DAMAGE = re.compile(r"[\[\]<>{}◦…]|\. ?\.")


def read(path: Path, options: Options) -> Document:
    content = read_text(path, options.encoding)
    options.account.holds(content)
    return from_lines(_LINE_END.split(content), options)


def from_lines(
    file_lines: Iterable[str], options: Options, script: MainScript | None = None
) -> Document:
    """Sorts lines into text, headings and remarks, and reads the text.

    The caller says what the file holds. `script` is given if the caller has had to tell it.
    """
    html = HtmlLines(options.account)
    as_in_file = dict(enumerate(file_lines, start=1))
    lines = {}
    for number, line in as_in_file.items():
        check_length(line, number)
        lines[number] = html.plain(line, number)
    return _SortedLines(lines, options, script).document(as_in_file)


class _SortedLines:
    """The lines of one file, by their numbers."""

    def __init__(self, lines: dict[int, str], options: Options, script: MainScript | None) -> None:
        self._options = options
        self._account = options.account
        self._rules = convention(options.convention or "printed")
        evidence = () if self._rules.is_documentary else lines.values()
        self._script = script or main_script(evidence, options.language)
        self._text: dict[int, str] = {}
        self._headings: dict[int, str] = {}
        self._has_header = False
        for number, line in lines.items():
            self._sort(number, line)

    def _sort(self, number: int, line: str) -> None:
        rules = self._rules
        # Elsewhere these signs may be an editor's.
        is_printed = rules.name == "printed"
        title = marked_title(line) if is_printed else None
        may_be_title = is_printed or not (self._text or rules.is_documentary)
        if _HEADER.fullmatch(line):
            self._has_header = True
            self._account.markup(line)
        elif section_kind(line) or is_label(line, rules) or is_notes_heading(line, rules):
            self._headings[number] = line
        elif is_printed and _COMMENT.match(line):
            self._account.left_out(line, COMMENT_LINES, number)
        elif title and section_kind(title):
            self._headings[number] = title
        elif title or (may_be_title and names_a_book(line)):
            self._account.left_out(line, TITLES, number)
        elif not is_remark(line, self._script):
            self._text[number] = line
        elif _is_title(line):
            self._headings[number] = line
        elif LATIN_LETTER.search(line):
            self._account.left_out(line, LATIN_NOTES, number)

    def document(self, as_in_file: dict[int, str]) -> Document:
        finder = ReferenceFinder(
            self._script, self._has_header, self._rules.numbers_some_lines, self._account
        )
        self._leave_out(hebrew_notes(self._text, self._headings, self._rules), HEBREW_NOTES)
        self._leave_out(self._opening_titles(finder), TITLES)
        if self._script.is_latin and not self._options.language and self._text:
            number, line = next(iter(self._text.items()))
            self._account.assumed(LATIN_WITNESS, line, number)

        heading_above = self._heading_above()
        lines = finder.lines(self._text, heading_above)
        for number, line in self._text.items():
            if line != as_in_file[number]:
                divided = finder.divide(as_in_file[number]) if lines.referenced else None
                lines.sources[number] = divided.text if divided else as_in_file[number]
        self._join_divided_words(lines)
        in_references = set(heading_above.values()) if headings_divide(lines, heading_above) else ()
        self._account_for_headings(", ".join(in_references))
        return document_of(lines, self._options, heading_above)

    def _join_divided_words(self, lines: Lines) -> None:
        for number, text in joined_in_typed_lines(lines.texts, self._account).items():
            if text != lines.texts[number]:
                lines.sources.setdefault(number, lines.texts[number])
                lines.texts[number] = text

    def _leave_out(self, numbers: Iterable[int], reason: str) -> None:
        for number in sorted(numbers):
            self._account.left_out(self._text.pop(number), reason, number)

    def _opening_titles(self, finder: ReferenceFinder) -> list[int]:
        """A few short lines above the first chapter, or above lines that all have references."""
        if self._rules.is_documentary:
            return []
        numbers = list(self._text)
        first_section = next(filter(self._is_section, self._headings), None)
        if first_section and _FIRST_SECTION.search(self._headings[first_section]):
            above = [number for number in numbers if number < first_section]
            if self._may_be_titles(above) and not any(map(finder.divide, self._texts(above))):
                return above

        if above := self._above_numbers_in_letters():
            return above

        above = []
        for number in numbers[: _MOST_TITLE_LINES + 1]:
            if finder.divide(self._text[number]):
                break
            above.append(number)
        if not self._may_be_titles(above):
            return []
        below = [finder.divide(line) for line in self._texts(numbers[len(above) :])]
        refs = [line.ref for line in below if line]
        if len(refs) < max(len(below), len(above)):
            return []
        # Above a line 2, one that has no number is line 1.
        lack_their_numbers = _NUMBER.findall(refs[0])[-1:] == [str(len(above) + 1)]
        return [] if lack_their_numbers else above

    def _above_numbers_in_letters(self) -> list[int]:
        """The titles above a line `א.`, if all the lines from there on are numbered so."""
        numbered = numbered_in_letters(self._text)
        if not numbered or numbered[min(numbered)].verse != 1:
            return []
        others = [number for number in self._text if number not in numbered]
        return others if self._may_be_titles(others) and max(others) < min(numbered) else []

    def _is_section(self, number: int) -> bool:
        return section_kind(self._headings[number]) is not None

    def _texts(self, numbers: list[int]) -> list[str]:
        return [self._text[number] for number in numbers]

    def _may_be_titles(self, numbers: list[int]) -> bool:
        if not 0 < len(numbers) <= _MOST_TITLE_LINES:
            return False
        return all(
            len(line.split()) <= _MOST_WORDS_IN_A_TITLE and not _SIGN_OF_DAMAGE.search(line)
            for line in self._texts(numbers)
        )

    def _heading_above(self) -> dict[int, str]:
        """What each line of text stands under."""
        headings = Headings()
        heading_above = {}
        heading = ""
        for number in sorted(self._text | self._headings):
            if number in self._text:
                heading_above[number] = heading
            else:
                headings.add(self._headings[number])
                heading = str(headings)
        return heading_above

    def _account_for_headings(self, in_references: str) -> None:
        for number, line in self._headings.items():
            if " ".join(line.split()).rstrip(":") in in_references:
                self._account.markup(line)
            elif NOT_LATIN.letter.search(line) or section_kind(line):
                self._account.left_out(line, HEADINGS, number)
            else:
                self._account.left_out(line, LATIN_NOTES, number)


def _is_title(remark: str) -> bool:
    """A tab after its first word makes a remark the names of columns, or an empty passage."""
    return bool(LATIN_LETTER.search(remark)) and "\t" not in remark.lstrip("\t")


READER = Reader(claims=lambda path: has_suffix(path, ".txt", ".text"), read=read)
