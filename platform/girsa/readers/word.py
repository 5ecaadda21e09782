"""Word documents: read as a table if they have one with Hebrew, and otherwise as a text file."""

import io
import logging
from pathlib import Path
from typing import Any, NamedTuple

lazy import docx

from girsa.errors import InputError
from girsa.readers import plain, table
from girsa.readers.archives import check_archive
from girsa.readers.document import Document, Options, Reader, has_suffix
from girsa.readers.headings import section_kind
from girsa.readers.lines import of_one_work
from girsa.readers.rows import MergedCell, SheetRow, check_merged
from girsa.readers.word_paragraphs import ParagraphReader, is_title
from girsa.text.letters import HEBREW_LETTER, visible

log = logging.getLogger(__name__)

# Paths into the document's XML, in which txbxContent is a text box.
_PARAGRAPHS = ".//w:p[not(ancestor::w:tbl or ancestor::w:txbxContent)]"
_TABLES = ".//w:tbl[not(ancestor::w:txbxContent)]"
_TEXT_IN_BOXES = ".//w:txbxContent//w:t/text()"
_TRACKED_CHANGES = ".//w:ins[w:r] | .//w:del[w:r] | .//w:moveFrom | .//w:moveTo"

_MOST_COLUMNS = 63
"""Word's own limit, which keeps a damaged file from asking for millions."""


class _LooseParagraph(NamedTuple):
    """Text that stands outside the tables of a document that has some."""

    text: str
    tables_before: int


class _TablesAndRest(NamedTuple):
    tables: list[list[SheetRow]]
    """Those that have Hebrew, each beginning with the headings that stand above it."""
    loose_paragraphs: list[_LooseParagraph]


def read(path: Path, options: Options) -> list[Document]:
    check_archive(path, "docx")
    try:
        document = docx.Document(io.BytesIO(path.read_bytes()))
        body = document.element.body
        _check_no_tracked_changes(body)
        paragraphs = ParagraphReader(document)
        lines = _lines(body, paragraphs)
        tables, loose_paragraphs = _tables(body, paragraphs)
        text_in_boxes = "".join(body.xpath(_TEXT_IN_BOXES))
    except InputError:
        raise
    except Exception as error:
        # A damaged file makes python-docx raise errors of almost any type, at any step.
        message = f"not a Word document that can be read: {error}"
        raise InputError(message.splitlines()[0]) from None

    if paragraphs.ignored_formatting:
        log.warning(
            "%s: %s is read as plain ink. If it means more, use the convention's signs.",
            path,
            " and ".join(sorted(paragraphs.ignored_formatting)),
        )
    if HEBREW_LETTER.search(text_in_boxes):
        log.warning("%s: left out what stands in text boxes.", path)

    if not tables:
        return [plain.from_lines(lines, options)]
    _check_loose_paragraphs(loose_paragraphs, len(tables), path)
    return of_one_work(table.documents_of(table.joined(tables), options), path)


def _check_no_tracked_changes(body: Any) -> None:
    if body.xpath(_TRACKED_CHANGES):
        raise InputError(
            "has tracked changes, which may be yours or a scribe's; accept or reject them first"
        )


def _lines(body: Any, paragraphs: ParagraphReader) -> list[str]:
    """The lines outside tables, less Hebrew titles, which would be taken for text.

    A title in Latin script stays, since it divides fragments as it does in a text file.
    """
    lines = []
    for paragraph in body.xpath(_PARAGRAPHS):
        for line in paragraphs.text(paragraph).split("\n"):
            is_hebrew_title = is_title(paragraph) and HEBREW_LETTER.search(line)
            if not is_hebrew_title or section_kind(line):
                lines.append(line)
    return lines


def _tables(body: Any, paragraphs: ParagraphReader) -> _TablesAndRest:
    tables: list[list[SheetRow]] = []
    loose_paragraphs: list[_LooseParagraph] = []
    if not body.xpath(_TABLES):
        return _TablesAndRest(tables, loose_paragraphs)

    headings: list[SheetRow] = []
    for element in body.xpath(f"{_PARAGRAPHS} | {_TABLES}"):
        if element.tag.endswith("}tbl"):
            rows = _rows(element, paragraphs)
            if _has_hebrew(rows):
                tables.append(headings + rows)
                headings = []
            continue
        text = paragraphs.text(element).strip()
        is_opening_title = not tables and is_title(element)
        if section_kind(text):
            # Rows get their lines when the tables are joined.
            headings.append(SheetRow(line=0, cells=[text]))
        elif visible(text) and not is_opening_title:
            loose_paragraphs.append(_LooseParagraph(text, tables_before=len(tables)))
    return _TablesAndRest(tables, loose_paragraphs)


def _rows(table_element: Any, paragraphs: ParagraphReader) -> list[SheetRow]:
    """A merged cell stands in the column that it begins in, and leaves the others empty."""
    rows = []
    merged_cells = []
    for line, row_element in enumerate(table_element.tr_lst, start=1):
        cells = _empty_cells(min(row_element.grid_before, _MOST_COLUMNS))
        for cell in row_element.tc_lst:
            width = min(cell.grid_span, _MOST_COLUMNS)
            if width > 1:
                merged_cells.append(MergedCell(line, column=len(cells)))
            texts = [paragraphs.text(paragraph) for paragraph in cell.xpath("./w:p")]
            cells.append(" ".join(texts).strip())
            cells += _empty_cells(width - 1)
        row = SheetRow(line, cells)
        if not row.is_blank:
            rows.append(row)
    check_merged(rows, merged_cells)
    return rows


def _empty_cells(count: int) -> list[str]:
    return [""] * count


def _has_hebrew(rows: list[SheetRow]) -> bool:
    return any(HEBREW_LETTER.search(cell) for row in rows for cell in row.cells)


def _check_loose_paragraphs(loose: list[_LooseParagraph], table_count: int, path: Path) -> None:
    """Beside tables there may be one Hebrew title above, and other scripts above and below."""
    if any(0 < paragraph.tables_before < table_count for paragraph in loose):
        raise InputError(
            "has text between its tables that is no heading such as Frg. 2; "
            "save each table on its own"
        )
    hebrew = [paragraph for paragraph in loose if HEBREW_LETTER.search(paragraph.text)]
    if not hebrew:
        return
    title, *others = hebrew
    if others or title.tables_before > 0:
        raise InputError("has Hebrew text both in a table and outside it; keep one of the two")
    log.warning("%s: left out the title %.60s", path, title.text)


READER = Reader(claims=lambda path: has_suffix(path, ".docx"), read=read)
