"""ALTO and PAGE XML, as eScriptorium exports them: a file is a page, and a passage is a line."""

import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from girsa.errors import InputError
from girsa.readers.document import Document, Options, Reader, check_length
from girsa.readers.formatting import Run, with_signs
from girsa.readers.plain import Lines, document_of
from girsa.readers.xml import Element, has_root, parse_xml, text_of

log = logging.getLogger(__name__)

_NOT_THE_TEXT = re.compile(
    "margin|paratext|commentary|title|head|foot|number|catch|signature|quire|stamp|seal|illustration|graphic|decorat|running",
    re.IGNORECASE,
)
_BETWEEN_LINES = re.compile("correction|interlinear", re.IGNORECASE)
_FOLIO = re.compile(r"0*(\d+[rvab]?)$")


class _Line(NamedTuple):
    text: str
    region: str
    kind: str


def _alto_lines(page: Element, tags: dict[str, str]) -> Iterator[_Line]:
    def kind(element: Element) -> str:
        return " ".join(tags.get(tag, "") for tag in element.get("TAGREFS", "").split())

    for block in page.iter("{*}TextBlock"):
        for line in block.iter("{*}TextLine"):
            yield _Line(
                " ".join(word.get("CONTENT", "") for word in line.iter("{*}String")),
                kind(block),
                kind(line),
            )


def _page_lines(page: Element) -> Iterator[_Line]:
    def kind(element: Element) -> str:
        custom = re.search(r"structure\s*\{[^}]*?type:([^;}]*)", element.get("custom", ""))
        return custom[1] if custom else element.get("type", "")

    listed = sorted(page.iter("{*}RegionRefIndexed"), key=lambda ref: ref.get("index", "").zfill(9))
    order = {ref.get("regionRef"): at for at, ref in enumerate(listed)}
    for region in sorted(
        page.iter("{*}TextRegion"), key=lambda region: order.get(region.get("id"), len(order))
    ):
        for line in region.iterfind("{*}TextLine"):
            words = (
                text_of(word) or "" for word in line.iterfind("{*}Word/{*}TextEquiv[1]/{*}Unicode")
            )
            yield _Line(
                text_of(line.find("{*}TextEquiv/{*}Unicode")) or " ".join(words),
                kind(region),
                kind(line),
            )


@lru_cache(64)
def _warn_once(folder: Path, region: str) -> None:
    log.warning("%s: left out the regions that are not the main text: %s.", folder.name, region)


def _document(path: Path, pages: list[list[_Line]], options: Options) -> list[Document]:
    """A blank page gives no document. The witness is named after the folder that holds its pages."""
    if not pages:
        raise InputError("has no Page")
    name = number[1] if (number := _FOLIO.search(path.stem)) else path.stem
    lines, settings, skipped = Lines({}, {}, True), [], set()
    for count, page in enumerate(pages, 1):
        folio = name if len(pages) == 1 else f"{name}.{count}"
        skipped |= {
            line.region.strip()
            for line in page
            if line.text.strip() and _NOT_THE_TEXT.search(line.region)
        }
        for at, line in enumerate(
            (line for line in page if not _NOT_THE_TEXT.search(line.region)), 1
        ):
            check_length(line.text)
            settings.append({"folio": folio, "line": str(at)})
            lines.refs[len(settings)] = f"{folio}:{at}"
            lines.texts[len(settings)] = with_signs(
                [Run(line.text, raised=bool(_BETWEEN_LINES.search(line.kind)))]
            )
    for region in sorted(skipped):
        _warn_once(path.resolve().parent, region)
    document = document_of(lines, options)
    for passage, setting in zip(document.passages, settings, strict=True):
        passage.words[:] = [
            word._replace(folio=setting["folio"], line=setting["line"]) for word in passage.words
        ]
    return [replace(document, witness=path.resolve().parent.name, kind="manuscript")] * any(
        p.words for p in document.passages
    )


def read_alto(path: Path, options: Options) -> list[Document]:
    root = parse_xml(path)
    tags = {tag.get("ID", ""): tag.get("LABEL", "") for tag in root.iterfind("{*}Tags/*")}
    return _document(
        path, [list(_alto_lines(page, tags)) for page in root.iter("{*}Page")], options
    )


def read_page(path: Path, options: Options) -> list[Document]:
    return _document(
        path, [list(_page_lines(page)) for page in parse_xml(path).iter("{*}Page")], options
    )


ALTO = Reader(lambda path: has_root(path, "alto"), read_alto)
PAGE = Reader(lambda path: has_root(path, "PcGts"), read_page)
