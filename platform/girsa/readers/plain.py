"""Text files: one passage a line, with or without a reference before it."""

import re
from pathlib import Path

from girsa.errors import InputError
from girsa.readers.document import Document, Options, Passage, Reader, check_length, read_text
from girsa.text.conventions import BRACKETS, Convention, convention, convention_names
from girsa.text.letters import HEBREW_LETTER, visible
from girsa.text.markup import open_restorations, parse
from girsa.text.references import work_of

_EDITORIAL = re.compile(f"[{re.escape(BRACKETS)}◦^\u0323\u030a\u0307\u05af]")
_NUMERAL = "[א-ת\"'׳״]{1,4}"
_HEBREW_REFERENCE = re.compile(rf"(?:[א-ת]+ ){{0,2}}{_NUMERAL}[:,.] ?{_NUMERAL}|[ק-ת]?[י-צ]?[\"״]?[א-ט]?['׳]?")
# A tab that an editor turned into spaces, or never typed.
_SPACED = re.compile(r"\s*((?:\d ?)?(?:[A-Za-z][A-Za-z.' ]{0,40})?\d[!-'*-;A-Za-z–]*)[)]?\s+(.*)")

Line = tuple[int, str]


def _split(line: str) -> tuple[str, str] | None:
    """The reference and the text, if the line begins with something like a reference."""
    label, tab, text = line.partition("\t")
    label = visible(label[:200]).strip()
    if tab and label:
        mostly_text = len(HEBREW_LETTER.findall(label)) > 20
        if not mostly_text and (re.search("[0-9A-Za-z]", label) or _HEBREW_REFERENCE.fullmatch(label)):
            return label, text
    spaced = _SPACED.fullmatch(line.lstrip("\u200e\u200f"))
    return (spaced[1].rstrip("."), spaced[2]) if spaced else None


def _without_heading(lines: list[Line]) -> list[Line]:
    """Drops a title or column names: lines in Latin script alone above the first Hebrew one."""
    for at, (_, line) in enumerate(lines):
        if HEBREW_LETTER.search(line):
            return [row for row in lines[:at] if _is_lacuna(row[1])] + lines[at:]
    return lines


def _is_lacuna(line: str) -> bool:
    text = line.rpartition("\t")[2]
    return bool(re.search(r"[\[\]<>◦…]|\.\.", text)) and not re.search("[A-Za-z]", text)


def _convention(rows: list[tuple[int, str, str]], name: str | None) -> Convention:
    if name:
        return convention(name)
    for number, _, text in rows:
        if sign := _EDITORIAL.search(text):
            raise InputError(
                f"has editorial signs such as {sign[0]!r}, whose meaning differs between editors; "
                f"name one with --convention: {', '.join(convention_names())}",
                line=number,
            )
    return convention("printed")


def _refuse_enclosed_lines(rows: list[tuple[int, str, str]], rules: Convention) -> None:
    """Between `[אב` and a later `גד]`, lines without brackets could be ink or restoration."""
    opened, enclosed = None, False
    for number, _, text in rows:
        edges = open_restorations(text, rules)
        if edges and edges[0] and opened and enclosed:
            raise InputError(
                f"the restoration that opens here closes on line {number}, so the lines between could be "
                "ink or restoration; close and reopen the bracket on each line",
                line=opened,
            )
        enclosed = edges is None
        if edges:
            opened = number if edges[1] else None


def read(path: Path, options: Options) -> Document:
    numbered = enumerate(re.split("[\n\v\f\u2028\u2029]", read_text(path, options.encoding)), 1)
    lines = _without_heading([(n, line) for n, line in numbered if re.search(r"[^\s\u200e\u200f]", line)])
    splits = [_split(line) for _, line in lines]
    referenced = sum(map(bool, splits)) * 2 >= len(lines)
    rows: list[tuple[int, str, str]] = []
    for (number, line), split in zip(lines, splits, strict=True):
        if not referenced:
            rows.append((number, str(len(rows) + 1), line))
        elif split:
            rows.append((number, *split))
        elif HEBREW_LETTER.search(line) or _is_lacuna(line):
            raise InputError("has no reference, though other lines have one; begin it with one and a tab", number)
    rules = _convention(rows, options.convention)
    passages = []
    for number, ref, text in rows:
        try:
            check_length(text)
            passages.append(Passage(ref, text, parse(text, rules)))
        except InputError as error:
            raise InputError(error.cause, line=number) from None
    if not rules.stray_brackets_are_punctuation:
        _refuse_enclosed_lines(rows, rules)
    return Document(
        passages,
        referenced=referenced,
        work=work_of(rows[0][1]) if rows else None,
        kind="edition" if options.convention == "printed" else "manuscript",
        convention=rules.name,
    )


READER = Reader(lambda path: path.suffix.lower() in (".txt", ".text") and path.is_file(), read)
