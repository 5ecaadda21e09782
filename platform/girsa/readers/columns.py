"""What each column of a table holds: part of the reference, a siglum, text, or none of these."""

import re
from typing import NamedTuple

from girsa.errors import InputError
from girsa.readers.plain import is_reference, is_remark, section_kind
from girsa.readers.sheets import Rows, column_name
from girsa.text.letters import HEBREW_LETTER, visible
from girsa.text.references import work_of

# The parts of a reference, in the order in which they are joined.
_BOOK, _WHOLE, _CHAPTER, _VERSE, _FRAGMENT, _PAGE, _COLUMN, _LINE, _NUMBER, _ID = range(10)
_PARTS = {
    _BOOK: "book|tractate|ספר|מסכת",
    _WHOLE: r"refs?\.?|reference|location|locus|passage|place|מקום|מראה_מקום|הפניה",
    _CHAPTER: "chapter|פרשה|פרק",
    _VERSE: "verse|mishnah?|hala[ck]hah?|section|paragraph|פסוק|משנה|הלכה|סימן|פסקה|סעיף",
    _FRAGMENT: r"fr(a?g(ment)?)?\.?|קטע",
    _PAGE: r"folio|fol\.?|page|daf|דף|עמוד",
    _COLUMN: r"column|col\.?|טור",
    _LINE: "line|שורה",
    _NUMBER: r"no\.?|number|#|מספר|מס['׳]",
    _ID: "id",
}
_TEXTS = re.compile("text|transcription|hebrew|hebrew_text|content|טקסט|נוסח|תעתיק")
_SIGLA = re.compile(
    'witness|siglum|manuscript|ms|source|scroll|shelfmark|עד|עד_נוסח|כתב_יד|כ["״]י|מגילה'
)
_REMARKS = re.compile(
    "(.*[_/])?(notes?|comments?|commentary|remarks?|translation|english|apparatus|variants|הערה|הערות|ביאור|פירוש)"
    "([_/].*)?|תרגום|(שינויי|חילופי)_נוסח"
)


class Columns(NamedTuple):
    places: list[int]
    texts: list[int]
    siglum: int | None
    named_above: bool
    """Whether each column of text is a witness, with its siglum in the header."""
    several: bool
    in_words: str


def part_named(cell: str) -> int | None:
    name = column_name(cell[:40])
    return next((part for part, pattern in _PARTS.items() if re.fullmatch(pattern, name)), None)


def _is_text(cell: str) -> bool:
    return len(HEBREW_LETTER.findall(cell)) > 1 or (
        bool(re.search(r"[\[\]◦…]", cell)) and not is_remark(cell)
    )


def is_place(cell: str) -> bool:
    """A number, in digits or Hebrew letters, or a reference that has one."""
    if not cell or len(cell) > 60 or re.search(r"[\[\]◦…<>{}]", cell):
        return False
    return bool(work_of(cell)) or (
        is_reference(cell) and bool(re.search(r"\d", cell) or not re.search("[A-Za-z]", cell))
    )


def _is_header(cells: list[str]) -> bool:
    named = any(
        part_named(cell) is not None or _TEXTS.fullmatch(column_name(cell)) for cell in cells
    )
    return named and sum(map(bool, cells)) > 1 and not is_place(cells[0])


def header_of(rows: Rows) -> tuple[list[str], Rows]:
    """With the rows below it. Rows above it are titles. A table of references and text needs none."""
    wide = [at for at, (_, cells) in enumerate(rows[:20]) if any(cells[1:])]
    if not wide:
        raise InputError(
            "has one column; a table needs references and text. Save plain lines as .txt"
        )
    start = next((at for at in wide if _is_header(rows[at][1])), wide[0])
    # A title may be a pair of cells, such as Book and Genesis.
    while (
        start + 1 in wide and _is_header(rows[start + 1][1]) and sum(map(bool, rows[start][1])) == 2
    ):
        start += 1
    line, cells = rows[start]
    filled, headings = (
        [cell for cell in cells if cell],
        [row for row in rows[:start] if section_kind("".join(row[1]))],
    )
    above_references = any(is_place(below[0]) for _, below in rows[start + 1 : start + 3])
    are_sigla = not any(map(_is_text, cells)) or (
        above_references and all(len(cell.split()) < 4 for cell in cells)
    )
    if _is_header(cells) or (are_sigla and not is_place(cells[0])):
        return [visible(cell) for cell in cells], headings + rows[start + 1 :]
    if len(filled) == 2 and is_reference(filled[0]):
        first = cells.index(filled[0])
        header = [
            "" if not cell else "ref" if at == first else "text" for at, cell in enumerate(cells)
        ]
        return header, headings + rows[start:]
    raise InputError(
        "needs a header row, with ref above the references and a siglum above each text", line
    )


def _parts(header: list[str], filled: list[list[str]]) -> dict[int, int]:
    """By column. A witness may be called Fragment or משנה, so the cells must agree with the name."""
    parts = {}
    for at, cells in enumerate(filled):
        if not cells or (part := part_named(header[at])) is None:
            continue
        named = part in (_BOOK, _WHOLE) and all(
            len(HEBREW_LETTER.findall(cell)) <= 20 for cell in cells
        )
        if named or all(is_place(cell) or is_remark(cell) for cell in cells):
            parts[at] = part
    return parts


def _reference(parts: dict[int, int], filled: list[list[str]]) -> list[int]:
    """The columns that it is made of. Where the text is numbered, its place on the page is no part of it."""
    has = set(parts.values())
    if _WHOLE in has:
        titled = any(work_of(filled[at][0]) for at, part in parts.items() if part == _WHOLE)
        kept = {_WHOLE} if titled else {_BOOK, _WHOLE}
    elif _VERSE in has:
        kept = {_BOOK, _CHAPTER, _VERSE}
    else:
        kept = has - {_ID, *[_NUMBER] * (_LINE in has)} or has
    return sorted((at for at, part in parts.items() if part in kept), key=parts.__getitem__)


def columns_of(header: list[str], rows: Rows) -> Columns:
    names = [*map(column_name, header)]
    body = [
        cells for _, cells in rows if sum(map(bool, cells)) > 1 or not section_kind("".join(cells))
    ]
    filled = [[cells[at] for cells in body if cells[at]] for at in range(len(header))]
    parts, named = (
        _parts(header, filled),
        [at for at, name in enumerate(names) if _TEXTS.fullmatch(name)],
    )
    others = [
        at
        for at, name in enumerate(names)
        if filled[at] and at not in parts and not _REMARKS.fullmatch(name)
    ]
    siglum = next(
        (
            at
            for at in others
            if _SIGLA.fullmatch(names[at]) and (named or not any(map(_is_text, filled[at])))
        ),
        None,
    )
    others = [at for at in others if at != siglum]
    if not {_WHOLE, _VERSE, _LINE} & set(parts.values()):
        unnamed = [at for at in others[:-1] if at not in named and all(map(is_place, filled[at]))]
        parts |= dict.fromkeys(unnamed[:1] if _CHAPTER in parts.values() else unnamed, _NUMBER)
    texts = [at for at in others if at not in parts and any(map(_is_text, filled[at]))]
    if not texts:
        raise InputError("has no column of Hebrew text")
    if bare := [at for at in texts if not header[at] or header.index(header[at]) != at]:
        raise InputError(
            f"column {bare[0] + 1} needs a siglum of its own above it, or else `notes`"
        )
    if len(texts) > 1 and (siglum is not None or set(named) & set(texts)):
        listed = ", ".join(header[at] for at in texts)
        raise InputError(
            f"has Hebrew in the columns {listed}; put a siglum above each witness, or else `notes`"
        )
    places, named_above = _reference(parts, filled), siglum is None and texts != named[:1]
    empty = [
        at
        for at, name in enumerate(names)
        if name and not filled[at] and not _REMARKS.fullmatch(name)
    ]
    several = len(texts) > 1 or (
        named_above and any(part_named(header[at]) is None for at in empty)
    )
    used = {"Reference": places, "Siglum": [] if siglum is None else [siglum], "Text": texts}
    used["Left out"] = [
        at for at, own in enumerate(filled) if own and not any(at in each for each in used.values())
    ]
    told = (
        f"{use}: {', '.join(header[at] or f'column {at + 1}' for at in own)}."
        for use, own in used.items()
        if own
    )
    return Columns(places, texts, siglum, named_above, several, " ".join(told))
