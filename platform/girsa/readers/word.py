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
_MOVED = "w:rPr/w:position[@w:val >= 4 or @w:val <= -4]"
"""By two points or more."""
_MOST_STYLES, _MOST_COLUMNS = 20, 63


class _Text:
    def __init__(self, document: Any) -> None:
        self._document, self._fonts = document, dict[str | None, list[Any]]()
        self.unread: set[str] = set()

    def _inherited(self, style_id: str | None) -> list[Any]:
        if style_id not in self._fonts:
            chain = [style for style in self._document.styles if style_id and style.style_id == style_id][:1]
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
                    self.unread |= {name.removeprefix("cs_") for name in on} & {"underline", "italic"}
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


def read(path: Path, options: Options) -> list[Document]:
    import docx

    check_archive(path, "docx")
    try:
        document = docx.Document(io.BytesIO(path.read_bytes()))
        body, text = document.element.body, _Text(document)
        if body.xpath(".//w:ins[w:r] | .//w:del[w:r] | .//w:moveFrom | .//w:moveTo"):
            raise InputError("has tracked changes, which may be yours or a scribe's; accept or reject them first")
        # A title in Hebrew would be taken for text. One in Latin script divides fragments, as in a text file.
        paragraphs = [
            (paragraph, text.of(paragraph))
            for paragraph in body.xpath(".//w:p[not(ancestor::w:tbl or ancestor::w:txbxContent)]")
        ]
        lines = [
            line
            for paragraph, own in paragraphs
            for line in own.split("\n")
            if plain.is_hebrew_heading(line) or not (text.is_title(paragraph) and HEBREW_LETTER.search(line))
        ]
        tables = [_rows(each, text) for each in body.xpath(".//w:tbl[not(ancestor::w:txbxContent)]")]
        outside = [own for own, words in paragraphs if HEBREW_LETTER.search(words) and not text.is_title(own)]
        is_mixed = len(outside) > 1 or any(own.xpath("preceding::w:tbl") for own in outside)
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
    tables = [rows for rows in tables if any(HEBREW_LETTER.search(cell) for _, cells in rows for cell in cells)]
    if not tables:
        return [plain.from_lines(lines, options)]
    if is_mixed:
        raise InputError("has Hebrew text both in a table and outside it; keep one of the two")
    return table.of_one_work(table.documents_of(table.joined(tables), options), path)


READER = Reader(lambda path: path.suffix.lower() == ".docx" and path.is_file(), read)
