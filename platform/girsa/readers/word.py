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
from girsa.text.letters import HEBREW_LETTER, visible

log = logging.getLogger(__name__)

_RUNS = ".//w:r[not(ancestor::w:txbxContent)]"
_MOST_STYLES = 20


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
                for name in ("hidden", "strike", "double_strike", "superscript", "subscript", "underline", "italic")
                if next((own for font in fonts if (own := getattr(font, name)) is not None), False)
            }
            if "hidden" not in on:
                self.unread |= on & {"underline", "italic"} if HEBREW_LETTER.search(run.text) else set()
                yield Run(run.text, bool(on & {"strike", "double_strike"}), bool(on & {"superscript", "subscript"}))

    def of(self, paragraph: Any) -> str:
        return with_signs(self._runs(paragraph))

    def is_title(self, paragraph: Any) -> bool:
        return (paragraph.style or "").startswith(("Title", "Subtitle", "Heading"))


def read(path: Path, options: Options) -> list[Document]:
    import docx

    check_archive(path, "docx")
    try:
        document = docx.Document(io.BytesIO(path.read_bytes()))
        body, text = document.element.body, _Text(document)
        if body.xpath(".//w:ins[w:r] | .//w:del[w:r] | .//w:moveFrom | .//w:moveTo"):
            raise InputError("has tracked changes, which may be yours or a scribe's; accept or reject them first")
        # A title in Hebrew would be taken for text. One in Latin script divides fragments, as in a text file.
        lines = [
            line
            for paragraph in body.xpath(".//w:p[not(ancestor::w:tbl or ancestor::w:txbxContent)]")
            for line in text.of(paragraph).split("\n")
            if not (text.is_title(paragraph) and HEBREW_LETTER.search(line))
        ]
        rows = [
            [" ".join(map(text.of, cell.xpath("./w:p"))).strip() for cell in row.tc_lst]
            for row in body.xpath(".//w:tr")
        ]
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
    if not any(HEBREW_LETTER.search(cell) for row in rows for cell in row):
        return [plain.from_lines(lines, options)]
    if sum(bool(HEBREW_LETTER.search(line)) for line in lines) > 1:
        raise InputError("has Hebrew text both in a table and outside it; keep one of the two")
    numbered = [(number, row) for number, row in enumerate(rows, 1) if any(map(visible, row))]
    return table.of_one_work(table.documents_of(numbered, options), path)


READER = Reader(lambda path: path.suffix.lower() == ".docx" and path.is_file(), read)
