"""Tables: a reference and its text in each row, or a column for each witness."""

import re
from collections import defaultdict
from pathlib import Path

from girsa.errors import InputError
from girsa.readers.columns import columns_of, header_of, is_header
from girsa.readers.document import Document, Options, Reader, check_length
from girsa.readers.plain import Lines, document_of, is_remark
from girsa.readers.sheets import AMBIGUOUS, Rows, column_name, sheet_rows
from girsa.text.letters import HEBREW_LETTER, visible

_CLOCK = re.compile(r"(\d+):(\d\d)(?::00)?(?: AM)?")
_DATE = re.compile(r"\d+:\d\d(:\d\d)? PM|\d+-[A-Z][a-z]{2}(-\d+)?|\d\d?[./]\d\d?[./]20\d\d|20\d\d-\d\d-\d\d")


def joined(tables: list[Rows]) -> Rows:
    """The tables of one document, if each only goes on from the one before."""
    header, seen = [*map(column_name, header_of(tables[0])[0])], set[tuple[str, ...]]()
    for rows in tables if len(tables) > 1 else ():
        first = next((cells for _, cells in rows if any(cells[1:])), [])
        has_header = is_header(first) or not HEBREW_LETTER.search("".join(first))
        if len(first) != len(header) or (has_header and [*map(column_name, first)] != header):
            raise InputError("has tables with different columns; save each as a file of its own")
        body = [(line, cells) for line, cells in rows if any(cells[1:]) and not (has_header and cells is first)]
        if seen & (starts := {tuple(cells[:1]) for _, cells in body if cells[0]}):
            raise InputError("its tables repeat references; give each its chapter or fragment, as in 2:1")
        seen |= starts
    return [(number, cells) for number, (_, cells) in enumerate((row for rows in tables for row in rows), 1)]


def _reference(parts: list[str], line: int) -> str:
    for part in parts:
        if part.startswith(AMBIGUOUS) or _DATE.fullmatch(part):
            raise InputError(
                f"a spreadsheet has turned the reference into {part.lstrip(AMBIGUOUS)}; format the column as text", line
            )
    parts = [
        f"{int(clock[1])}:{int(clock[2])}" if (clock := _CLOCK.fullmatch(part)) else visible(part) for part in parts
    ]
    named = len(parts) > 1 and not parts[0][:1].isdigit() and len(parts[0]) > 2
    return f"{parts[0]} {':'.join(parts[1:])}" if named else ":".join(parts)


def documents_of(rows: Rows, options: Options) -> list[Document]:
    if not rows:
        return []
    header, rows = header_of(rows)
    names = [*map(column_name, header)]
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise InputError("has more cells than the header; put quotes around text that has the separator", line)
        cells += [""] * (len(header) - len(cells))
    rows = [(line, cells) for line, cells in rows if [*map(column_name, cells[: len(names)])] != names]
    columns = columns_of(header, rows)
    witnesses: dict[str, Lines] = defaultdict(lambda: Lines({}, {}, bool(columns.places)))
    last, siglum = [""] * len(columns.places), ""
    for count, (line, cells) in enumerate(rows, 1):
        # A merged or empty cell repeats the one above.
        last = [cells[at] or above for at, above in zip(columns.places, last, strict=True)]
        siglum = siglum if columns.siglum is None else cells[columns.siglum] or siglum
        for at in (at for at in columns.texts if not is_remark(cells[at])):
            if not all(last):
                raise InputError("has text but no reference", line)
            ref, own = _reference(last, line) or str(count), witnesses[header[at] if columns.named_above else siglum]
            before = next(reversed(own.refs), None)
            number = before if before is not None and own.refs[before] == ref and columns.named_above else line
            own.refs[number], own.texts[number] = ref, " ".join(f"{own.texts.get(number, '')} {cells[at]}".split())
            check_length(own.texts[number], line)
    documents = [document_of(lines, options) for lines in witnesses.values()]
    for document, siglum in zip(documents, witnesses, strict=True):
        document.witness, document.one_of_several = siglum or None, columns.several
    return documents


def read(path: Path, options: Options) -> list[Document]:
    return of_one_work(documents_of(sheet_rows(path, options.encoding), options), path)


def of_one_work(documents: list[Document], path: Path) -> list[Document]:
    """The witnesses in one file are of one work, which is named after the file if its references do not say."""
    work = next((document.work for document in documents if document.work), path.stem)
    for document in documents:
        document.work = work if document.witness else document.work
        document.one_of_several |= len(documents) > 1
    return documents


READER = Reader(lambda path: path.suffix.lower() in (".csv", ".tsv", ".xlsx") and path.is_file(), read)
