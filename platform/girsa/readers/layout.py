"""ALTO and PAGE XML, as text recognition exports them: a file is a page, and a passage a line."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from girsa.errors import InputError
from girsa.readers.alto import alto_pages
from girsa.readers.document import Document, Options, Reader, check_length, has_words
from girsa.readers.hyphenation import joined_over_lines
from girsa.readers.layout_parts import Box, Page, Region, TaggedSpan, TextLine, box_around
from girsa.readers.lines import Lines, document_of
from girsa.readers.page_xml import page_xml_pages
from girsa.readers.reading_order import is_right_to_left, order_of_lines, order_of_regions
from girsa.readers.tag_signs import signed_text, with_expansions, with_tag_signs
from girsa.readers.xml import has_root, parse_xml
from girsa.text.account import LetterAccount
from girsa.text.folios import folios_of, manuscript_folder
from girsa.text.word import ADDED

NO_TEXT = "a page that has no transcription of its main text"
ORDER_FROM_COORDINATES = "the coordinates give the order of reading, which differs from the file's"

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


def read_alto(path: Path, options: Options) -> list[Document]:
    return _documents(path, alto_pages(parse_xml(path), options.account), options)


def read_page(path: Path, options: Options) -> list[Document]:
    return _documents(path, page_xml_pages(parse_xml(path), options.account), options)


def _documents(path: Path, pages: list[Page], options: Options) -> list[Document]:
    """One document, or none for a blank page. The witness is named after the file's folder."""
    if not pages:
        raise InputError("has no Page")
    path = path.resolve()
    names = {page.stem for page in path.parent.iterdir() if page.suffix == path.suffix}
    folio = folios_of(frozenset(names))[path.stem]
    if len(pages) == 1:
        documents = [_document(pages[0], folio, options)]
    else:
        numbered = enumerate(pages, start=1)
        documents = [_document(page, f"{folio}.{number}", options) for number, page in numbered]

    document = documents[0]
    document.passages = [passage for of_page in documents for passage in of_page.passages]
    document.work = None
    document.witness = manuscript_folder(path)
    document.kind = "manuscript"
    return [document] if has_words(document) else []


def _document(page: Page, folio: str, options: Options) -> Document:
    account = options.account
    lines = list(_main_text(page, account))
    numbered = Lines(referenced=True)
    for number, text in enumerate(_texts(lines, account), start=1):
        numbered.add(number, f"{folio}:{number}", text)
    first_entry = len(account.entries)
    try:
        document = document_of(numbered, options, machine_read=True, adapt=with_tag_signs)
    except InputError as error:
        raise InputError(error.cause, _line_in_file(error.line, lines)) from None
    account.entries[first_entry:] = [
        entry._replace(line=_line_in_file(entry.line, lines))
        for entry in account.entries[first_entry:]
    ]

    for index, (passage, line) in enumerate(zip(document.passages, lines, strict=True)):
        document.passages[index] = passage._replace(
            source=" ".join(line.text.split()),
            words=[
                word._replace(folio=folio, line=str(index + 1))
                for word in with_expansions(passage.words, line, account)
            ],
            layout=line.layout,
        )
    if not has_words(document):
        account.line = None
        account.left_out("", NO_TEXT)
    return document


def _line_in_file(number: int | None, lines: Sequence[TextLine]) -> int | None:
    """Lines are read under their numbers on the page, since a whole file may be one line of XML."""
    return lines[number - 1].line_in_file if number else None


def _texts(lines: Sequence[TextLine], account: LetterAccount) -> list[str]:
    """A line that was written between the others is the scribe's addition, and divides no word."""
    texts = []
    running = []
    for index, line in enumerate(lines):
        check_length(line.text, line.line_in_file)
        if _BETWEEN_LINES.search(line.type):
            line = line._replace(spans=[*line.spans, TaggedSpan(0, len(line.text), ADDED)])
        else:
            running.append(index)
        texts.append(signed_text(line, account))
    joined = joined_over_lines(
        [texts[index] for index in running], [lines[index] for index in running], account
    )
    for index, text in zip(running, joined, strict=True):
        texts[index] = text
    return texts


def _main_text(page: Page, account: LetterAccount) -> Iterator[TextLine]:
    regions = page.regions
    if not page.is_ordered:
        regions = _in_order_of_coordinates(regions)
        _note_new_order(page.regions, regions, account)
    for region in regions:
        if _is_main_text(region):
            yield from region.lines
        elif text := _text_of(region):
            reason = f"regions of the type {region.type}, which is not the main text"
            account.left_out(text, reason, region.lines[0].line_in_file)


def _is_main_text(region: Region) -> bool:
    return not _NOT_THE_MAIN_TEXT.search(region.type)


def _text_of(region: Region) -> str:
    return " ".join(line.text for line in region.lines).strip()


def _in_order_of_coordinates(regions: Sequence[Region]) -> list[Region]:
    right_to_left = is_right_to_left("".join(map(_text_of, filter(_is_main_text, regions))))
    boxes = [_region_box(region) for region in regions]
    are_read = [_is_main_text(region) or bool(_text_of(region)) for region in regions]
    ordered = []
    for index in order_of_regions(boxes, are_read, right_to_left):
        region = regions[index]
        if _is_main_text(region):
            line_boxes = [_line_box(line) for line in region.lines]
            order = order_of_lines(line_boxes, right_to_left)
            region = region._replace(lines=[region.lines[place] for place in order])
        ordered.append(region)
    return ordered


def _region_box(region: Region) -> Box | None:
    """It is drawn around the lines, since a region's own outline is often loose, or missing."""
    outlines = (line.layout.polygon or line.layout.baseline for line in region.lines)
    return box_around(point for outline in outlines for point in outline)


def _line_box(line: TextLine) -> Box | None:
    """An addition stands above the line that it belongs to, so its place tells nothing."""
    if _BETWEEN_LINES.search(line.type):
        return None
    return box_around(line.layout.polygon or line.layout.baseline)


def _note_new_order(
    before: Sequence[Region], after: Sequence[Region], account: LetterAccount
) -> None:
    def transcribed(regions: Sequence[Region]) -> list[TextLine]:
        main_text = filter(_is_main_text, regions)
        return [line for region in main_text for line in region.lines if line.text.strip()]

    for old, new in zip(transcribed(before), transcribed(after), strict=True):
        if old is not new:
            account.assumed(ORDER_FROM_COORDINATES, new.text, new.line_in_file)
            return


ALTO = Reader(claims=lambda path: has_root(path, "alto"), read=read_alto)
PAGE = Reader(claims=lambda path: has_root(path, "PcGts"), read=read_page)
