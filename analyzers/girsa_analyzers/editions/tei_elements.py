"""What the two TEI exports write alike."""

import re
from typing import IO

from lxml import etree

from girsa.readers.xml import Element
from girsa.text.word import ILLEGIBLE, LOST, RESTORED

_NAMESPACE = "http://www.tei-c.org/ns/1.0"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f]")


def tei_root() -> Element:
    return etree.Element(f"{{{_NAMESPACE}}}TEI", nsmap={None: _NAMESPACE})  # type: ignore[dict-item]


def write_document(file: IO[bytes], root: Element) -> None:
    etree.ElementTree(root).write(file, encoding="UTF-8", xml_declaration=True)


def add_child(
    parent: Element, name: str, text: str | None = None, /, **attributes: str | None
) -> Element:
    """Appends a TEI element. An attribute that is None is left out."""
    element = etree.SubElement(parent, f"{{{_NAMESPACE}}}{name}")
    for key, value in attributes.items():
        if value is not None:
            element.set(key, _NOT_IN_XML.sub("", value))
    if text is not None:
        element.text = _NOT_IN_XML.sub("", text)
    return element


def add_gap(parent: Element, sign: str, marks: int, extent: int | None) -> None:
    """Appends a `gap` for one of the signs for what cannot be read."""
    reason = "lost" if marks & RESTORED else "illegible"
    gap = add_child(parent, "gap", reason=reason, unit="character")
    if sign == ILLEGIBLE:
        gap.set("quantity", "1")
    elif sign == LOST:
        gap.set("atLeast", "1")
    else:
        gap.set("extent", str(extent or "unknown"))
