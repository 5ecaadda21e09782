"""Tables: a reference and its text in each row, or a column for each witness."""

import re
from collections import defaultdict
from pathlib import Path

from girsa.errors import InputError
from girsa.readers.columns import Columns, columns_of, header_of, is_place, part_named
from girsa.readers.document import Document, Options, Reader, check_length
from girsa.readers.plain import Headings, Lines, document_of, is_remark, section_kind
from girsa.readers.sheets import AMBIGUOUS, Rows, column_name, sheet_rows
from girsa.text.letters import visible
from girsa.text.references import known_title

_CLOCK = re.compile(r"(\d+):(\d\d)(?::00)?(?: AM)?")
_DATE = re.compile(
    r"\d+:\d\d(:\d\d)? PM|\d+-[A-Z][a-z]{2}(-\d+)?|\d\d?[./]\d\d?[./]20\d\d|20\d\d-\d\d-\d\d"
)


def joined(tables: list[Rows]) -> Rows:
    """The tables of one document, if each only goes on from the one before."""
    header = header_of(tables[0])[0]
    for rows in tables[1:]:
        first = next((cells for _, cells in rows if any(cells[1:])), header)
        if len(first) != len(header) or not (_repeats(first, header) or any(map(is_place, first))):
            raise InputError("has tables with different columns; save each as a file of its own")
    return [
        (number, cells)
        for number, (_, cells) in enumerate((row for rows in tables for row in rows), 1)
    ]


def _repeats(cells: list[str], header: list[str]) -> bool:
    return [*map(column_name, cells[: len(header)])] == [*map(column_name, header)]


def _check_row(cells: list[str], header: list[str], columns: Columns, line: int) -> None:
    texts = [cells[at] for at in columns.texts if cells[at]]
    sigla = len(texts) > 1 and len(set(texts)) == len(texts) and set(texts) <= set(header)
    if sigla or (texts and any(part_named(cells[at]) is not None for at in columns.places)):
        raise InputError(
            "is a second header, unlike the first; save each table as a file of its own", line
        )
    if (
        "חסר" in texts
        and len(columns.texts) > 1
        and sum("חסר" in text for text in texts) == texts.count("חסר") < len(texts)
    ):
        raise InputError(
            "a cell has only חסר, which may be a note; leave it empty, or give the word a vowel",
            line,
        )


def _reference(parts: list[str], line: int) -> str:
    for part in parts:
        if part.startswith(AMBIGUOUS) or _DATE.fullmatch(part):
            raise InputError(
                f"a spreadsheet has turned the reference into {part.lstrip(AMBIGUOUS)}; format the column as text",
                line,
            )
    parts = [
        f"{int(clock[1])}:{int(clock[2])}" if (clock := _CLOCK.fullmatch(part)) else visible(part)
        for part in parts
    ]
    named = len(parts) > 1 and (
        known_title(parts[0]) or (not parts[0][:1].isdigit() and len(parts[0]) > 2)
    )
    return f"{parts[0]} {':'.join(parts[1:])}" if named else ":".join(parts)


def documents_of(rows: Rows, options: Options) -> list[Document]:
    if not rows:
        return []
    header, rows = header_of(rows)
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise InputError(
                "has more cells than the header; put quotes around text that has the separator",
                line,
            )
        cells += [""] * (len(header) - len(cells))
    rows = [(line, cells) for line, cells in rows if not _repeats(cells, header)]
    columns = columns_of(header, rows)
    witnesses: dict[str, Lines] = defaultdict(lambda: Lines({}, {}, bool(columns.places)))
    last, siglum, heading = [""] * len(columns.places), "", Headings()
    sections, latest = dict[int, str](), dict[int, int]()
    for count, (line, cells) in enumerate(rows, 1):
        alone = "".join(cells) if sum(map(bool, cells)) == 1 else ""
        if section_kind(alone) and (
            len(last) < 2 or not any(cells[at] for at in columns.places[:-1])
        ):
            heading.add(alone)
            latest.clear()
            continue
        _check_row(cells, header, columns, line)
        for level, at in enumerate(columns.places):  # A merged or empty cell repeats the one above.
            if cells[at] and cells[at] != last[level]:
                last[level:] = [cells[at]] + [""] * (len(last) - level - 1)
                latest.clear()
        siglum = siglum if columns.siglum is None else cells[columns.siglum] or siglum
        for at in (at for at in columns.texts if not is_remark(cells[at])):
            if last and not last[-1]:
                raise InputError("has text but no reference", line)
            own = witnesses[header[at] if columns.named_above else siglum]
            # A synopsis may give each word a row.
            number = latest.setdefault(at, line) if columns.named_above and last else line
            own.refs[number], sections[number] = (
                _reference([*filter(None, last)], line) or str(count),
                str(heading),
            )
            own.texts[number] = " ".join(f"{own.texts.get(number, '')} {cells[at]}".split())
            check_length(own.texts[number], line)
    documents = [document_of(lines, options, sections) for lines in witnesses.values()]
    for document, siglum in zip(documents, witnesses, strict=True):
        document.witness, document.one_of_several, document.columns = (
            siglum or None,
            columns.several,
            columns.in_words,
        )
    return documents


def read(path: Path, options: Options) -> list[Document]:
    return of_one_work(documents_of(sheet_rows(path, options.encoding), options), path)


def of_one_work(documents: list[Document], path: Path) -> list[Document]:
    """The witnesses in one file are of one work, which is named after the file if its references do not say."""
    work = next((document.work for document in documents if document.work), path.stem)
    for document in documents:
        document.work = work if document.witness else document.work
    return documents


READER = Reader(
    lambda path: path.suffix.lower() in (".csv", ".tsv", ".xlsx") and path.is_file(), read
)
