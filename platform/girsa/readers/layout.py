"""ALTO and PAGE XML, as eScriptorium exports them: a file is a page, and a passage is a line."""

import logging
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from girsa.errors import InputError
from girsa.readers.document import Document, Options, Reader, check_length, has_words
from girsa.readers.formatting import FormattedText, with_signs
from girsa.readers.lines import Lines, document_of
from girsa.readers.xml import Element, has_root, parse_xml, text_of

log = logging.getLogger(__name__)

# Projects name the types of their regions and lines freely, so these are looked for within names.
_NOT_THE_MAIN_TEXT = re.compile(
    """
      margin | paratext | commentary                        # other writing
    | title | head | foot | running                         # titles
    | number | catch | signature | quire                    # what keeps the leaves in order
    | stamp | seal | illustration | graphic | decorat       # what is not writing
    """,
    re.VERBOSE | re.IGNORECASE,
)
_BETWEEN_LINES = re.compile("correction|interlinear", re.IGNORECASE)

_FOLIO_AT_END = re.compile(r"0*(?P<folio>\d+[rvab]?)$")
"""The 2r of a file named f_002r."""
_CUSTOM_TYPE = re.compile(r"structure\s*\{[^}]*?type:(?P<type>[^;}]*)")
"""The Main of PAGE's custom="structure {type:Main;}"."""
_PADDED_DIGITS = 9


class _TextLine(NamedTuple):
    """A line as either format gives it."""

    text: str
    region_type: str
    line_type: str

    @property
    def is_main_text(self) -> bool:
        return not _NOT_THE_MAIN_TEXT.search(self.region_type)


class _PlacedLine(NamedTuple):
    """A line of the main text."""

    folio: str
    number: str
    """Its place among the lines of the main text on its page."""
    text: str


def read_alto(path: Path, options: Options) -> list[Document]:
    root = parse_xml(path)
    labels = {tag.get("ID", ""): tag.get("LABEL", "") for tag in root.iterfind("{*}Tags/*")}
    pages = [list(_alto_lines(page, labels)) for page in root.iter("{*}Page")]
    return _documents(path, pages, options)


def _alto_lines(page: Element, labels: dict[str, str]) -> Iterator[_TextLine]:
    for block in page.iter("{*}TextBlock"):
        region_type = _alto_type(block, labels)
        for line in block.iter("{*}TextLine"):
            words = [word.get("CONTENT", "") for word in line.iter("{*}String")]
            yield _TextLine(" ".join(words), region_type, _alto_type(line, labels))


def _alto_type(element: Element, labels: dict[str, str]) -> str:
    tag_ids = element.get("TAGREFS", "").split()
    return " ".join(labels.get(tag_id, "") for tag_id in tag_ids)


def read_page(path: Path, options: Options) -> list[Document]:
    root = parse_xml(path)
    pages = [list(_page_lines(page)) for page in root.iter("{*}Page")]
    return _documents(path, pages, options)


def _page_lines(page: Element) -> Iterator[_TextLine]:
    for region in _regions_in_reading_order(page):
        region_type = _page_type(region)
        for line in region.iterfind("{*}TextLine"):
            yield _TextLine(_page_text(line), region_type, _page_type(line))


def _regions_in_reading_order(page: Element) -> list[Element]:
    """Regions that the page's reading order lacks come last, in the file's order."""
    listed = sorted(
        page.iter("{*}RegionRefIndexed"),
        key=lambda entry: entry.get("index", "").zfill(_PADDED_DIGITS),
    )
    ranks = {entry.get("regionRef"): rank for rank, entry in enumerate(listed)}
    regions = page.iter("{*}TextRegion")
    return sorted(regions, key=lambda region: ranks.get(region.get("id"), len(ranks)))


def _page_text(line: Element) -> str:
    """The text of the whole line, or else the first reading of each of its words."""
    if text := text_of(line.find("{*}TextEquiv/{*}Unicode")):
        return text
    words = line.iterfind("{*}Word/{*}TextEquiv[1]/{*}Unicode")
    return " ".join(text_of(word) or "" for word in words)


def _page_type(element: Element) -> str:
    custom = _CUSTOM_TYPE.search(element.get("custom", ""))
    return custom["type"] if custom else element.get("type", "")


def _documents(path: Path, pages: list[list[_TextLine]], options: Options) -> list[Document]:
    """One document, or none for a blank page. The witness is named after the file's folder."""
    if not pages:
        raise InputError("has no Page")
    folder = path.resolve().parent
    placed_lines = list(_main_text(_folio_of(path), pages))
    for region_type in _regions_left_out(pages):
        _warn_once(folder, region_type)

    lines = Lines(referenced=True)
    for count, line in enumerate(placed_lines, start=1):
        lines.add(count, f"{line.folio}:{line.number}", line.text)
    document = document_of(lines, options)
    document.witness = folder.name
    document.kind = "manuscript"
    for passage, line in zip(document.passages, placed_lines, strict=True):
        for index, word in enumerate(passage.words):
            passage.words[index] = word._replace(folio=line.folio, line=line.number)
    return [document] if has_words(document) else []


def _folio_of(path: Path) -> str:
    numbered = _FOLIO_AT_END.search(path.stem)
    return numbered["folio"] if numbered else path.stem


def _main_text(file_folio: str, pages: list[list[_TextLine]]) -> Iterator[_PlacedLine]:
    """A line that was written between the others is marked as the scribe's addition."""
    for page_number, page in enumerate(pages, start=1):
        folio = file_folio if len(pages) == 1 else f"{file_folio}.{page_number}"
        main_lines = [line for line in page if line.is_main_text]
        for number, line in enumerate(main_lines, start=1):
            check_length(line.text)
            text = line.text
            if _BETWEEN_LINES.search(line.line_type):
                text = with_signs([FormattedText(text, raised=True)])
            yield _PlacedLine(folio, str(number), text)


def _regions_left_out(pages: list[list[_TextLine]]) -> list[str]:
    """The types of the regions that have writing, but not the main text."""
    region_types = set()
    for page in pages:
        for line in page:
            if line.text.strip() and not line.is_main_text:
                region_types.add(line.region_type.strip())
    return sorted(region_types)


@lru_cache(maxsize=64)
def _warn_once(folder: Path, region_type: str) -> None:
    """The cache keeps each page of a manuscript from repeating the warning."""
    log.warning(
        "%s: left out the regions that are not the main text: %s.", folder.name, region_type
    )


ALTO = Reader(claims=lambda path: has_root(path, "alto"), read=read_alto)
PAGE = Reader(claims=lambda path: has_root(path, "PcGts"), read=read_page)
