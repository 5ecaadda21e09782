"""The folio of a page, and the name of its manuscript, as the names of its file tell them."""

import re
from collections import Counter
from functools import lru_cache
from pathlib import PurePath
from typing import NamedTuple

FORMAT_FOLDERS = ("page", "alto", "pagexml", "altoxml", "page-xml", "page_xml", "xml")
"""Folders that an export makes within that of the manuscript."""

_ADDED_BY_TOOLS = re.compile(
    r"""
    (?: _ [0-9a-f]{5} _default \d*      # eScriptorium, to an image that it took from a IIIF server
      | [._-] (?: default | jpe?g | png | tiff? | jp2 | alto | page | ocr | gt )
      | [ ]? \( \d \)                     # a browser, to a second download
    )+ $
    """,
    re.VERBOSE | re.IGNORECASE,
)
_IMAGE_ID = re.compile(r"(?<![a-z])FL\d{5,}$", re.IGNORECASE)
"""The National Library of Israel's number for an image, which counts no pages."""
_COUNT_BEFORE_IMAGE_ID = re.compile(r"(?:^|[\W_])(?:P0*|0+)(?P<leaf>\d{1,4})(?=[\W_])")
_SIDE = r"(?: [ _-]? (?P<long_side> recto | verso ) | [ _-]? (?P<side> [rv][ab]? ) )"
_FOLIOS = tuple(
    re.compile(rf"(?<!\d) (?P<leaf> \d+ ) {ending}", re.VERBOSE | re.IGNORECASE)
    for ending in (
        rf"{_SIDE} $",
        rf"{_SIDE} (?= [\W_] (?: \D* | \d{{4,}} ) $ )",  # 12r_cropped, 12r_004711
        r"(?P<side> [ab]? ) $",
        r"(?P<side> [ab]? ) (?= \D* $ )",
    )
)
"""In the order of their trustworthiness."""
_RUNNING_NUMBER = re.compile(r"^(?P<number>0\d{2,})[\W_]+")
"""Transkribus numbers the files of an export."""
_WORD_FOR_PAGE = re.compile(r"(?:^|[\W_])(?:f|fol|folio|p|page)?[\W_]*$", re.IGNORECASE)


class _PageName(NamedTuple):
    folio: str
    volume: str = ""
    """What the name has before the folio, such as a shelfmark."""


def manuscript_folder(path: PurePath) -> str:
    """The name of the folder that holds a page's manuscript."""
    folder = path.parent
    if folder.name.lower() in FORMAT_FOLDERS and folder.parent.name:
        return folder.parent.name
    return folder.name


@lru_cache(maxsize=8)
def folios_of(names: frozenset[str]) -> dict[str, str]:
    """A folio for each page of a folder, by the name of its file without `.xml`. No two are alike.

    Where the pages are of several volumes or fragments, the beginnings of their names tell them
    apart.
    """
    pages = {name: _page_name(name) for name in names}
    if len(set(pages.values())) <= len(pages) / 2:
        # What was taken for the folio is the number of the manuscript.
        pages = {name: _serial_name(name) or page for name, page in pages.items()}
    has_volumes = _are_of_several_volumes(set(pages.values()))
    folios = {
        name: f"{page.volume} {page.folio}".strip() if has_volumes else page.folio
        for name, page in pages.items()
    }
    seen = Counter[str]()
    for name in sorted(names):
        folio = folios[name]
        seen[folio] += 1
        # A further image of one page, or a leaf that the foliation counts twice.
        folios[name] = folio + "_bis" * (seen[folio] - 1)
    return folios


def _are_of_several_volumes(pages: set[_PageName]) -> bool:
    """The beginnings of names may also differ only in a word, or from each image to the next."""
    if len({page.folio for page in pages}) < len(pages):
        return True
    shelfmarks = [page.volume for page in pages if any(map(str.isdecimal, page.volume))]
    return 1 < len(set(shelfmarks)) < len(shelfmarks)


def _serial_name(name: str) -> _PageName | None:
    if image_id := _IMAGE_ID.search(_ADDED_BY_TOOLS.sub("", name)):
        return _PageName(image_id.group())
    running = _RUNNING_NUMBER.match(name)
    return _PageName(str(int(running["number"]))) if running else None


def _page_name(name: str) -> _PageName:
    name = _ADDED_BY_TOOLS.sub("", name) or name
    image_id = _IMAGE_ID.search(name)
    if image_id is None:
        return _folio_in(name, _FOLIOS) or _PageName(name)
    before = name[: image_id.start()]
    if with_side := _folio_in(before.rstrip("_- "), _FOLIOS[:1]):
        return with_side
    if counts := list(_COUNT_BEFORE_IMAGE_ID.finditer(before)):
        return _PageName(counts[-1]["leaf"], _volume(before[: counts[-1].start()]))
    return _PageName(image_id.group())


def _folio_in(name: str, patterns: tuple[re.Pattern[str], ...]) -> _PageName | None:
    for pattern in patterns:
        if found := pattern.search(name):
            side = found["side"] or (found.groupdict().get("long_side") or "")[:1]
            leaf = found["leaf"].lstrip("0") or "0"
            return _PageName(leaf + side.lower(), _volume(name[: found.start()]))
    return None


def _volume(beginning: str) -> str:
    """It gets no space or full stop, after which a reference's own numbers would seem to begin."""
    volume = _WORD_FOR_PAGE.sub("", _RUNNING_NUMBER.sub("", beginning))
    return re.sub(r"[\s.:/]+", "_", volume)
