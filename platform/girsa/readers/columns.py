"""What each column of a table holds: part of the reference, a siglum, text, or none of these."""

import re
from typing import NamedTuple

from girsa.errors import InputError
from girsa.readers.plain import is_reference
from girsa.readers.sheets import Rows, column_name
from girsa.text.letters import HEBREW_LETTER, visible

_COUNTERS = re.compile(r"id|no\.?|#")
_ON_THE_PAGE = re.compile(r"folio|fol\.?|page|column|col\.?|line|daf|דף|עמוד|טור|שורה")
_PLACES = re.compile(
    r"refs?\.?|reference|location|place|book|tractate|chapter|verse|mishnah?|hala[ck]hah?|section|paragraph"
    rf"|fr(a?g(ment)?)?\.?|{_COUNTERS.pattern}|{_ON_THE_PAGE.pattern}"
    "|מקום|מראה_מקום|הפניה|ספר|מסכת|פרשה|פרק|פסוק|משנה|הלכה|סימן|פסקה|קטע"
)
_TEXTS = re.compile("text|transcription|hebrew|hebrew_text|content|טקסט|נוסח|תעתיק")
_SIGLA = re.compile("witness|siglum|manuscript|ms|עד|עד_נוסח|כתב_יד")
_REMARKS = re.compile("(.*_)?(notes?|comments?|remarks?|translation|english|הערה|הערות)(_.*)?|תרגום")


class Columns(NamedTuple):
    places: list[int]
    texts: list[int]
    siglum: int | None
    named_above: bool
    """Whether each column of text is a witness, with its siglum in the header."""
    several: bool


def _is_text(cell: str) -> bool:
    return len(HEBREW_LETTER.findall(cell)) > 1 or bool(re.search(r"[\[\]◦…]", cell))


def is_header(cells: list[str]) -> bool:
    names = [*map(column_name, cells)]
    return sum(map(bool, cells)) > 1 and any(_PLACES.fullmatch(name) or _TEXTS.fullmatch(name) for name in names)


def header_of(rows: Rows) -> tuple[list[str], Rows]:
    """With the rows below it. Rows of one cell above it are titles. A table of references and text needs none."""
    start = next((at for at, (_, cells) in enumerate(rows) if any(cells[1:])), None)
    # A row of text may begin with a word such as משנה, so the header is not sought below one.
    for at, (_, cells) in enumerate(rows[:20]):
        if is_header(cells):
            start = at
        if is_header(cells) or (any(cells[1:]) and cells[0][:1].isdigit()):
            break
    if start is None:
        raise InputError("has one column; a table needs references and text. Save plain lines as .txt")
    line, cells = rows[start]
    filled = [cell for cell in cells if cell]
    if is_header(cells) or not any(map(_is_text, cells)):
        return [visible(cell) for cell in cells], rows[start + 1 :]
    if len(filled) == 2 and is_reference(filled[0]):
        first = cells.index(filled[0])
        return ["" if not cell else "ref" if at == first else "text" for at, cell in enumerate(cells)], rows[start:]
    raise InputError("needs a header row, with ref above the references and a siglum above each text", line)


def _counts(cells: list[str]) -> bool:
    """In digits or Hebrew numerals."""
    return bool(cells) and all(
        is_reference(cell) and not re.fullmatch(r"[^\dא-ת]*", cell) and len(cell) < 12 for cell in cells
    )


def _needed(places: list[int], names: list[str], siglum: int | None, rows: Rows) -> list[int]:
    """A counter is no part of a reference, and nor is a folio or line if the rest tells the rows apart."""
    places = [at for at in places if not _COUNTERS.fullmatch(names[at])] or places
    main = [at for at in places if _PLACES.fullmatch(names[at]) and not _ON_THE_PAGE.fullmatch(names[at])]
    keys, last = set(), dict[int, str]()
    for _, cells in rows:
        last |= {at: cells[at] for at in (*main, siglum) if at is not None and cells[at]}
        keys.add(tuple(last.items()))
    fragments = any(re.match("fr|קטע|book|tractate|ספר|מסכת", names[at]) for at in main[-1:])
    return main if main and len(keys) == len(rows) and not fragments else places


def columns_of(header: list[str], rows: Rows) -> Columns:
    names = [*map(column_name, header)]
    filled = [[cells[at] for _, cells in rows if cells[at]] for at in range(len(header))]
    remarks = [at for at, name in enumerate(names) if _REMARKS.fullmatch(name)]
    named = [at for at, name in enumerate(names) if _TEXTS.fullmatch(name)]
    places = [
        at
        for at, name in enumerate(names)
        if _PLACES.fullmatch(name) and filled[at] and all(len(HEBREW_LETTER.findall(cell)) <= 20 for cell in filled[at])
    ]
    hebrew = [
        at
        for at, own in enumerate(filled)
        if at not in places + remarks and any(map(_is_text, own)) and (at in named or not _counts(own))
    ]
    siglum = next((at for at, name in enumerate(names) if _SIGLA.fullmatch(name) and (named or at not in hebrew)), None)
    siglum = siglum if siglum is not None and filled[siglum] else None
    texts = [at for at in hebrew if at != siglum]
    if not places and filled[0] and 0 not in (siglum, *remarks) and all(map(is_reference, filled[0])):
        places, texts = [0], [at for at in texts if at]
    if not texts or not all(header[at] for at in texts) or len({header[at] for at in texts}) < len(texts):
        raise InputError("needs a column of Hebrew text, and a siglum of its own above each such column")
    if len(texts) > 1 and (siglum is not None or set(named) & set(texts)):
        listed = ", ".join(header[at] for at in texts)
        raise InputError(
            f"has Hebrew in the columns {listed}; put a siglum above each witness, and `notes` above the rest"
        )
    places = sorted({*places, *(at for at in range(texts[0]) if at not in (siglum, *remarks) and _counts(filled[at]))})
    empty = [at for at, name in enumerate(names) if name and not filled[at] and at not in remarks]
    named_above = siglum is None and texts != named[:1]
    several = len(texts) > 1 or (named_above and any(not _PLACES.fullmatch(names[at]) for at in empty))
    return Columns(_needed(places, names, siglum, rows), texts, siglum, named_above, several)
