"""Tables: a reference and its text in each row, or a column for each witness."""

import re
from collections import defaultdict
from pathlib import Path

from girsa.errors import InputError
from girsa.readers.document import Document, Options, Reader, check_length
from girsa.readers.plain import Lines, document_of, is_reference
from girsa.readers.sheets import AMBIGUOUS, Rows, column_name, sheet_rows
from girsa.text.letters import HEBREW_LETTER, visible

_PLACES = re.compile(
    r"refs?\.?|reference|id|book|tractate|chapter|verse|mishnah|section|paragraph|fragment|folio|page|column|line|no\.?|#"
    "|מקום|מראה_מקום|הפניה|ספר|מסכת|פרק|פסוק|דף|שורה"
)
_TEXTS = re.compile("text|transcription|hebrew|hebrew_text|content|טקסט|נוסח|תעתיק")
_SIGLA = re.compile("witness|siglum|manuscript|ms|עד|עד_נוסח|כתב_יד")
_OTHERS = re.compile("notes?|comments?|remarks?|translation|english|הערה|הערות|תרגום")
_CLOCK = re.compile(r"(\d+):(\d\d)(?::00)?(?: AM)?")


def _is_text(cell: str) -> bool:
    return len(HEBREW_LETTER.findall(cell)) > 1 or bool(re.search(r"[\[\]◦…]", cell))


def _header(rows: Rows) -> tuple[list[str], Rows]:
    """Rows of one cell above it are titles. A table of references and text needs none."""
    start = next((at for at, (_, cells) in enumerate(rows) if any(cells[1:])), None)
    named = (at for at, (_, cells) in enumerate(rows[:20]) if sum(map(bool, cells)) > 1 and any(
        _PLACES.fullmatch(name) or _TEXTS.fullmatch(name) for name in map(column_name, cells)
    ))  # fmt: skip
    if (start := next(named, start)) is None:
        raise InputError("has one column; a table needs references and text. Save plain lines as .txt")
    line, cells = rows[start]
    names, filled = [*map(column_name, cells)], [cell for cell in cells if cell]
    if any(_PLACES.fullmatch(name) or _TEXTS.fullmatch(name) for name in names) or not any(map(_is_text, cells)):
        return [visible(cell) for cell in cells], rows[start + 1 :]
    if len(filled) == 2 and is_reference(filled[0]):
        return [
            "" if not cell else "ref" if at == cells.index(filled[0]) else "text" for at, cell in enumerate(cells)
        ], rows[start:]
    raise InputError("needs a header row, with ref above the references and a siglum above each text", line)


def _reference(parts: list[str], line: int) -> str:
    for part in parts:
        if part.startswith(AMBIGUOUS) or re.fullmatch(r"\d+:\d\d(:\d\d)? PM|\d+-[A-Z][a-z]{2}", part):
            raise InputError(
                f"a spreadsheet has turned the reference into {part.lstrip(AMBIGUOUS)}; format the column as text", line
            )
    parts = [
        f"{int(clock[1])}:{int(clock[2])}" if (clock := _CLOCK.fullmatch(part)) else visible(part) for part in parts
    ]
    named = len(parts) > 1 and not parts[0][:1].isdigit() and len(parts[0]) > 2
    return f"{parts[0]} {':'.join(parts[1:])}" if named else ":".join(parts)


def documents_of(rows: Rows, options: Options) -> list[Document]:
    header, rows = _header(rows)
    names = [*map(column_name, header)]
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise InputError("has more cells than the header; put quotes around text that has the separator", line)
        cells += [""] * (len(header) - len(cells))
    rows = [(line, cells) for line, cells in rows if [*map(column_name, cells[: len(names)])] != names]
    places, texts, sigla = (
        [at for at, name in enumerate(names) if kind.fullmatch(name)] for kind in (_PLACES, _TEXTS, _SIGLA)
    )
    if not places and all(is_reference(cells[0]) for _, cells in rows if cells[0]):
        places = [0] * any(cells[0] for _, cells in rows)
    one_text = len(texts) == 1
    texts = texts if one_text else [
        at for at, name in enumerate(names)
        if at not in places + sigla and not _OTHERS.fullmatch(name) and any(_is_text(cells[at]) for _, cells in rows)
    ]  # fmt: skip
    if not texts or not all(header[at] for at in texts) or len({header[at] for at in texts}) < len(texts):
        raise InputError("needs a column of Hebrew text, and a siglum of its own above each such column")
    witnesses: dict[str, Lines] = defaultdict(lambda: Lines({}, {}, bool(places)))
    last, siglum = [""] * len(places), ""
    for count, (line, cells) in enumerate(rows, 1):
        # A merged or empty cell repeats the one above.
        last, siglum = (
            [cells[at] or above for at, above in zip(places, last, strict=True)],
            (sigla and cells[sigla[0]]) or siglum,
        )
        for at in (at for at in texts if cells[at]):
            if not all(last):
                raise InputError("has text but no reference", line)
            ref, own = _reference(last, line) or str(count), witnesses[siglum if one_text else header[at]]
            before = next(reversed(own.refs), None)
            number = before if before is not None and own.refs[before] == ref and not one_text else line
            own.refs[number], own.texts[number] = (
                ref,
                f"{own.texts.get(number, '')} {' '.join(cells[at].split())}".strip(),
            )
            check_length(own.texts[number], line)
    documents = [document_of(lines, options) for lines in witnesses.values()]
    for document, siglum in zip(documents, witnesses, strict=True):
        document.witness = siglum or None
    return documents


def read(path: Path, options: Options) -> list[Document]:
    return of_one_work(documents_of(sheet_rows(path, options.encoding), options), path)


def of_one_work(documents: list[Document], path: Path) -> list[Document]:
    """The witnesses in one file are of one work, which is named after the file if its references do not say."""
    work = next((document.work for document in documents if document.work), path.stem)
    for document in documents:
        document.work = work if document.witness else document.work
    return documents


READER = Reader(lambda path: path.suffix.lower() in (".csv", ".tsv", ".xlsx") and path.is_file(), read)
