"""Text files: one passage a line, with or without a reference before it."""

import re
from collections.abc import Iterable, Mapping
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from girsa.errors import InputError
from girsa.readers.document import Document, Options, Reader, ReadPassage, check_length, read_text
from girsa.readers.formatting import has_signs, with_formatting
from girsa.text.conventions import BRACKETS, Convention, convention, convention_names
from girsa.text.letters import HEBREW_LETTER, visible
from girsa.text.markup import closed_on_each_line, parse
from girsa.text.references import known_title, work_of

_EDITORIAL = re.compile(f"[{re.escape(BRACKETS)}◦^\u0323\u030a\u0307\u05af]")
_NUMERAL = "[א-ת\"'׳״]{1,4}"
COUNTED = '(?=[א-ת])(?:ט["״]?[וז]|[ק-ת]?["״]?[יכלמנסעפצ]?["״]?[א-ט]?)[\'׳]?'
_HEBREW_REFERENCE = re.compile(
    rf"(?:[א-ת]+ ){{0,2}}{_NUMERAL}(?:[:,.] ?{_NUMERAL}| ע[\"״][אב])|{COUNTED}"
)
# A tab that an editor turned into spaces, or never typed.
_SPACED = re.compile(
    r"\s*((?:\d ?)?(?:[A-Za-z][A-Za-z.' ]{0,40})?\d[!-'*-;A-Za-z–]*)(?:[)]?\s+|[,;](?=[א-ת\[\]]))(.*)"
)

_NAMED_IN_HEBREW = re.compile(r"\s*((?:[א-ת]+ ){1,3})(\d+[:.,]\d+\w?)\s+(.*)")
_QUOTED = re.compile('"(?:[^"]++|"")*+"')
"""As a spreadsheet saves a cell that has gershayim."""
HEADER = "ref\ttext"
_SECTION = re.compile(
    rf"(קטע|טור|עמוד|דף|פרק) (?:\d+\w?|{COUNTED})"
    r"|(fr|co|ch|fo)(?:a?g|agment|l|lumn|ap|apter|lio)?\.? ?(?:\d+\w?|[ivxl]+)",
    re.IGNORECASE,
)
_LATIN = re.compile("[A-Za-z]")
_OTHER_SCRIPT = re.compile("[\u0370-\u082f]")


class Lines(NamedTuple):
    """By the number of each line in its file."""

    refs: dict[int, str]
    texts: dict[int, str]
    referenced: bool


def is_reference(label: str) -> bool:
    mostly_text = len(HEBREW_LETTER.findall(label)) > 20
    return not mostly_text and bool(
        re.search("[0-9A-Za-z]", label) or _HEBREW_REFERENCE.fullmatch(label)
    )


def _split(line: str, labelled: bool) -> tuple[str, str] | None:
    """The reference and the text, if the line begins with something like a reference, or a header says it does."""
    label, tab, text = line.partition("\t")
    text = (
        text.strip()[1:-1].replace('""', '"')
        if '""' in text and _QUOTED.fullmatch(text.strip())
        else text
    )
    label = visible(label[:200]).strip().removeprefix('"').removesuffix('"')
    if tab and (is_reference(label) or (labelled and label)):
        return label, text
    if (named := _NAMED_IN_HEBREW.fullmatch(line)) and known_title(named[1]):
        return named[1] + named[2], named[3]
    spaced = _SPACED.fullmatch(line.lstrip("\u200e\u200f"))
    return (spaced[1].rstrip("."), spaced[2]) if spaced else None


def is_remark(line: str) -> bool:
    """In Latin script alone, such as a title, the names of columns, "Frg. 2" or "om."."""
    return (
        not HEBREW_LETTER.search(line) and not _is_lacuna(line) and not _OTHER_SCRIPT.search(line)
    )


def section_kind(line: str) -> str | None:
    """What a heading such as "Frg. 2" or "פרק ב" counts."""
    found = _SECTION.fullmatch(visible(line).strip().rstrip(":")) if len(line) < 40 else None
    return (found[1] or found[2].lower()) if found else None


class Headings:
    """The headings that a line stands under: a column's is within a fragment's."""

    def __init__(self) -> None:
        self._open: dict[str | None, str] = {}

    def add(self, line: str) -> None:
        if (heading := " ".join(visible(line).split()).rstrip(":")[:60]).lower().strip(".") not in (
            "vacat",
            "vac",
        ):
            kind = section_kind(line)
            outer = takewhile(lambda other: kind and other and other != kind, self._open)
            self._open = {other: self._open[other] for other in outer} | {kind: heading}

    def __str__(self) -> str:
        return ", ".join(self._open.values())


def _is_lacuna(line: str) -> bool:
    text = re.sub(r"\bca?\.? ?\d+", "", line.rpartition("\t")[2])
    return bool(re.search(r"[\[\]<>◦…]|\.\.", text)) and not _LATIN.search(text)


def _convention(texts: dict[int, str], name: str | None) -> Convention:
    if name:
        return convention(name)
    for number, text in texts.items():
        if sign := _EDITORIAL.search(text):
            raise InputError(
                f"has editorial signs such as {sign[0]!r}, whose meaning differs between editors; "
                f"name one with --convention: {', '.join(convention_names())}",
                line=number,
            )
    return convention("printed")


def _rows(lines: dict[int, str], labelled: bool) -> Lines:
    splits = {number: _split(line, labelled) for number, line in lines.items()}
    referenced = sum(map(bool, splits.values())) * 2 >= len(lines)
    if not referenced:
        return Lines({number: str(count) for count, number in enumerate(lines, 1)}, lines, False)
    refs, texts = {}, {}
    for number, split in splits.items():
        if split is None:
            raise InputError(
                "has no reference, though other lines have one; begin it with one and a tab", number
            )
        refs[number], texts[number] = split
        if "\t" in split[1].strip():
            raise InputError(
                "has a third column; a line is a reference, one tab and the text", number
            )
    return Lines(refs, texts, True)


def read(path: Path, options: Options) -> Document:
    return from_lines(re.split("[\n\v\f\u2028\u2029]", read_text(path, options.encoding)), options)


def from_lines(given: Iterable[str], options: Options) -> Document:
    lines: dict[int, str] = {}
    headings: dict[int, str] = {}
    heading, labelled = Headings(), False
    for number, line in enumerate(given, 1):
        check_length(line, number)
        if not ((named := section_kind(line)) or is_remark(line)):
            lines[number], headings[number] = line, str(heading)
        elif named or (
            _LATIN.search(line) and "\t" not in line.strip("\t") and not line.endswith("\t")
        ):
            heading.add(line)
        else:
            labelled |= line.strip().lower() == HEADER
    return document_of(_rows(lines, labelled), options, headings)


def document_of(lines: Lines, options: Options, sections: Mapping[int, str] = {}) -> Document:
    """Reads the marks of lines from any kind of file. `sections` are the lines' headings, which bare numbers need."""
    (refs, texts, referenced), heading = lines, ""
    if len(set(sections.values())) < 2 or not all(
        re.fullmatch(rf"\d+\w?|{COUNTED}", ref) for ref in refs.values()
    ):
        sections = {}
    rules = _convention(texts, options.convention)
    rules = with_formatting(rules) if any(map(has_signs, texts.values())) else rules
    passages: list[ReadPassage] = []
    for number, text in closed_on_each_line(texts, rules).items():
        section = sections.get(number, "")
        try:
            words = parse(text, rules)
        except InputError as error:
            raise InputError(error.cause, line=number) from None
        latin = (
            [word.letters for word in words if _LATIN.match(word.letters)]
            if _LATIN.search(text)
            else []
        )
        if len(latin) > max(len(words) / 2, 2) or "om" in latin:
            raise InputError(
                "seems to be a note, in Latin script and Hebrew; remove it, or its Hebrew", number
            )
        ref = f"{section}, {refs[number]}" if section else refs[number]
        passages.append(
            ReadPassage(
                ref, texts[number], words, after_break=bool(passages) and section != heading
            )
        )
        heading = section
    return Document(
        passages,
        referenced=referenced,
        work=work_of(passages[0].ref) if passages else None,
        kind="edition" if options.convention == "printed" else "manuscript",
        convention=rules.name,
    )


READER = Reader(lambda path: path.suffix.lower() in (".txt", ".text") and path.is_file(), read)
