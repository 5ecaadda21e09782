"""Word documents: a paragraph or line is a passage, as in a text file; or a table, as in a spreadsheet."""

import io
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from girsa.errors import InputError
from girsa.readers import plain, table
from girsa.readers.document import Document, Options, Reader
from girsa.readers.formatting import Run, check_archive, with_signs
from girsa.readers.sheets import Rows, check_merged
from girsa.text.letters import HEBREW_LETTER, visible

log = logging.getLogger(__name__)

_RUNS = ".//w:r[not(ancestor::w:txbxContent)]"
_PARAGRAPHS = ".//w:p[not(ancestor::w:tbl or ancestor::w:txbxContent)]"
_TABLES = ".//w:tbl[not(ancestor::w:txbxContent)]"
_MOVED = "w:rPr/w:position[@w:val >= 4 or @w:val <= -4]"
"""By two points or more."""
_MOST_STYLES, _MOST_COLUMNS = 20, 63


class _Text:
    def __init__(self, document: Any) -> None:
        self._document, self._fonts = document, dict[str | None, list[Any]]()
        self.unread: set[str] = set()

    def _inherited(self, style_id: str | None) -> list[Any]:
        if style_id not in self._fonts:
            chain = [
                style for style in self._document.styles if style_id and style.style_id == style_id
            ][:1]
            while chain and chain[-1].base_style is not None and len(chain) < _MOST_STYLES:
                chain.append(chain[-1].base_style)
            self._fonts[style_id] = [style.font for style in chain]
        return self._fonts[style_id]

    def _runs(self, paragraph: Any) -> Iterator[Run]:
        from docx.text.font import Font

        for run in paragraph.xpath(_RUNS):
            fonts = [
                *([Font(run), *self._inherited(run.style)] if run.rPr is not None else ()),
                *self._inherited(paragraph.style),
            ]
            on = {
                name
                for name in (
                    "hidden",
                    "strike",
                    "double_strike",
                    "superscript",
                    "subscript",
                    "underline",
                    "italic",
                    "cs_italic",
                )
                if next((own for font in fonts if (own := getattr(font, name)) is not None), False)
            }
            if "hidden" not in on:
                if HEBREW_LETTER.search(run.text):
                    self.unread |= {name.removeprefix("cs_") for name in on} & {
                        "underline",
                        "italic",
                    }
                moved = run.rPr is not None and run.xpath(_MOVED)
                raised = bool(moved or on & {"superscript", "subscript"})
                yield Run(run.text, bool(on & {"strike", "double_strike"}), raised)

    def of(self, paragraph: Any) -> str:
        return with_signs(self._runs(paragraph))

    def is_title(self, paragraph: Any) -> bool:
        return (paragraph.style or "").startswith(("Title", "Subtitle", "Heading"))


def _rows(element: Any, text: _Text) -> Rows:
    """Each cell stands in the column that it begins in."""
    rows, merged = Rows(), []
    for line, row in enumerate(element.tr_lst, 1):
        cells = [""] * min(row.grid_before, _MOST_COLUMNS)
        for cell in row.tc_lst:
            merged += [(line, len(cells))] * (cell.grid_span > 1)
            cells += [" ".join(map(text.of, cell.xpath("./w:p"))).strip()]
            cells += [""] * (min(cell.grid_span, _MOST_COLUMNS) - 1)
        rows += [(line, cells)] * any(map(visible, cells))
    check_merged(rows, merged)
    return rows


def _tables(body: Any, text: _Text) -> tuple[list[Rows], list[tuple[int, str]]]:
    """Those with Hebrew, each under its headings; and other text, with the number of tables before it."""
    tables, headings, beside = list[Rows](), Rows(), []
    for element in body.xpath(f"{_PARAGRAPHS} | {_TABLES}") if body.xpath(_TABLES) else ():
        if element.tag.endswith("}tbl"):
            rows = _rows(element, text)
            if any(HEBREW_LETTER.search(cell) for _, cells in rows for cell in cells):
                tables.append(headings + rows)
                headings = []
        elif plain.section_kind(line := text.of(element).strip()):
            headings.append((0, [line]))
        elif visible(line) and (tables or not text.is_title(element)):
            beside.append((len(tables), line))
    return tables, beside


def read(path: Path, options: Options) -> list[Document]:
    import docx

    check_archive(path, "docx")
    try:
        document = docx.Document(io.BytesIO(path.read_bytes()))
        body, text = document.element.body, _Text(document)
        if body.xpath(".//w:ins[w:r] | .//w:del[w:r] | .//w:moveFrom | .//w:moveTo"):
            raise InputError(
                "has tracked changes, which may be yours or a scribe's; accept or reject them first"
            )
        # A title in Hebrew would be taken for text. One in Latin script divides fragments, as in a text file.
        lines = [
            line
            for paragraph in body.xpath(_PARAGRAPHS)
            for line in text.of(paragraph).split("\n")
            if plain.section_kind(line)
            or not (text.is_title(paragraph) and HEBREW_LETTER.search(line))
        ]
        tables, beside = _tables(body, text)
        boxed = HEBREW_LETTER.search("".join(body.xpath(".//w:txbxContent//w:t/text()")))
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"not a Word document that can be read: {error}".splitlines()[0]) from None
    if text.unread:
        log.warning(
            "%s: %s is read as plain ink. If it means more, use the convention's signs.",
            path,
            " and ".join(sorted(text.unread)),
        )
    if boxed:
        log.warning("%s: left out what stands in text boxes.", path)
    if not tables:
        return [plain.from_lines(lines, options)]
    if any(0 < after < len(tables) for after, _ in beside):
        raise InputError(
            "has text between its tables that is no heading such as Frg. 2; save each table on its own"
        )
    if hebrew := [(after, line) for after, line in beside if HEBREW_LETTER.search(line)]:
        if len(hebrew) > 1 or hebrew[0][0]:
            raise InputError("has Hebrew text both in a table and outside it; keep one of the two")
        log.warning("%s: left out the title %.60s", path, hebrew[0][1])
    return table.of_one_work(table.documents_of(table.joined(tables), options), path)


READER = Reader(lambda path: path.suffix.lower() == ".docx" and path.is_file(), read)
