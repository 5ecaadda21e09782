"""Word documents: read as a table if they have one with text, and otherwise as a text file."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

lazy import docx

from girsa.errors import InputError
from girsa.readers import plain, table
from girsa.readers.archives import check_archive
from girsa.readers.document import Document, Options, Reader, has_suffix
from girsa.readers.editors_notes import LATIN_NOTES
from girsa.readers.headings import TITLES, section_kind
from girsa.readers.lines import of_one_work
from girsa.readers.main_script import LATIN_LETTER, MainScript, main_script
from girsa.readers.rows import MergedCell, SheetRow, check_merged
from girsa.readers.word_paragraphs import ParagraphReader
from girsa.readers.word_parts import account_for_parts, writing_in
from girsa.text.account import LetterAccount
from girsa.text.letters import visible

# Paths into the document's XML, in which txbxContent is a text box.
_PARAGRAPHS = ".//w:p[not(ancestor::w:tbl or ancestor::w:txbxContent)]"
_TABLES = ".//w:tbl[not(ancestor::w:txbxContent)]"
_LINES_AND_ROWS = f"{_PARAGRAPHS} | {_TABLES}/w:tr"
_TRACKED_CHANGES = ".//w:ins[w:r] | .//w:del[w:r] | .//w:moveFrom | .//w:moveTo"

_MOST_COLUMNS = 63
"""Word's own limit, which keeps a damaged file from asking for millions."""


class _LooseParagraph(NamedTuple):
    """Text that stands outside the tables of a document that has some."""

    text: str
    tables_before: int


class _WordParagraph(NamedTuple):
    text: str
    is_title: bool


type _Block = _WordParagraph | list[SheetRow]
"""A paragraph or a table."""


def read(path: Path, options: Options) -> list[Document]:
    check_archive(path, "docx")
    account = options.account
    try:
        document = docx.Document(io.BytesIO(path.read_bytes()))
        body = document.element.body
        _check_no_tracked_changes(body)
        account_for_parts(document, account)
        script = main_script(map(writing_in, body.xpath(_LINES_AND_ROWS)), options.language)
        blocks = list(_blocks(body, ParagraphReader(document, script, account)))
    except InputError:
        raise
    except Exception as error:
        # A damaged file makes python-docx raise errors of almost any type, at any step.
        message = f"not a Word document that can be read: {error}"
        raise InputError(message.splitlines()[0]) from None

    blocks = _without_tables_of_remarks(blocks, script, account)
    paragraphs = [block for block in blocks if isinstance(block, _WordParagraph)]
    if len(paragraphs) == len(blocks):
        return [plain.from_lines(_lines(paragraphs, script, account), options, script)]
    tables = _tables(blocks, script, account)
    return of_one_work(table.documents_of(table.joined(tables), options), path)


def _check_no_tracked_changes(body: Any) -> None:
    if body.xpath(_TRACKED_CHANGES):
        raise InputError(
            "has tracked changes, which may be yours or a scribe's; accept or reject them first"
        )


def _blocks(body: Any, paragraphs: ParagraphReader) -> Iterator[_Block]:
    line = 1
    for element in body.xpath(f"{_PARAGRAPHS} | {_TABLES}"):
        if element.tag.endswith("}tbl"):
            yield _rows(element, paragraphs)
        else:
            text = paragraphs.text(element, line)
            yield _WordParagraph(text, paragraphs.is_title(element))
            line += text.count("\n") + 1


def _rows(table_element: Any, paragraphs: ParagraphReader) -> list[SheetRow]:
    """A merged cell stands in the column that it begins in, and leaves the others empty."""
    rows = []
    merged_cells = []
    for line, row_element in enumerate(_children(table_element, "tr"), start=1):
        cells = _empty_cells(min(row_element.grid_before, _MOST_COLUMNS))
        for cell in _children(row_element, "tc"):
            width = min(cell.grid_span, _MOST_COLUMNS)
            if width > 1:
                merged_cells.append(MergedCell(line, column=len(cells)))
            texts = [paragraphs.text(paragraph, line) for paragraph in _children(cell, "p")]
            cells.append(" ".join(texts).strip())
            cells += _empty_cells(width - 1)
        row = SheetRow(line, cells)
        if not row.is_blank:
            rows.append(row)
    check_merged(rows, merged_cells)
    return rows


def _children(element: Any, tag: str) -> Any:
    """Those within a content control too."""
    return element.xpath(f"./w:{tag} | ./w:sdt/w:sdtContent/w:{tag}")


def _empty_cells(count: int) -> list[str]:
    return [""] * count


def _without_tables_of_remarks(
    blocks: list[_Block], script: MainScript, account: LetterAccount
) -> list[_Block]:
    kept = []
    for block in blocks:
        if isinstance(block, list):
            writing = " ".join(cell for row in block for cell in row.filled)
            if not script.letter.search(writing):
                _leave_out_remark(writing, account)
                continue
        kept.append(block)
    return kept


def _leave_out_remark(remark: str, account: LetterAccount) -> None:
    if LATIN_LETTER.search(remark):
        account.left_out(remark, LATIN_NOTES)


def _lines(
    paragraphs: list[_WordParagraph], script: MainScript, account: LetterAccount
) -> list[str]:
    """A title in the main script would be taken for text, so its line is left empty.

    Other titles stay, since they divide fragments as they do in a text file.
    """
    lines: list[str] = []
    for paragraph in paragraphs:
        for line in paragraph.text.split("\n"):
            if paragraph.is_title and script.letter.search(line) and not section_kind(line):
                account.left_out(line, TITLES, len(lines) + 1)
                lines.append("")
            else:
                lines.append(line)
    return lines


def _tables(
    blocks: list[_Block], script: MainScript, account: LetterAccount
) -> list[list[SheetRow]]:
    """Each table, beginning with the headings that stand above it."""
    tables: list[list[SheetRow]] = []
    loose_paragraphs: list[_LooseParagraph] = []
    headings: list[SheetRow] = []
    for block in blocks:
        if isinstance(block, list):
            tables.append(headings + block)
            headings = []
            continue
        text = block.text.strip()
        if section_kind(text):
            # Rows get their lines when the tables are joined.
            headings.append(SheetRow(line=0, cells=[text]))
        elif block.is_title and not tables and text:
            account.left_out(text, TITLES)
        elif visible(text):
            loose_paragraphs.append(_LooseParagraph(text, tables_before=len(tables)))
    tables[-1] += headings
    _leave_out_loose(loose_paragraphs, len(tables), script, account)
    return tables


def _leave_out_loose(
    loose: list[_LooseParagraph], table_count: int, script: MainScript, account: LetterAccount
) -> None:
    """Beside tables there may be one title above, and remarks above and below."""
    if any(0 < paragraph.tables_before < table_count for paragraph in loose):
        raise InputError(
            "has text between its tables that is no heading such as Frg. 2; "
            "save each table on its own"
        )
    has_title = False
    for paragraph in loose:
        if not script.letter.search(paragraph.text):
            _leave_out_remark(paragraph.text, account)
        elif has_title or paragraph.tables_before > 0:
            raise InputError("has text both in a table and outside it; keep one of the two")
        else:
            account.left_out(paragraph.text, TITLES)
            has_title = True


READER = Reader(claims=lambda path: has_suffix(path, ".docx"), read=read)
