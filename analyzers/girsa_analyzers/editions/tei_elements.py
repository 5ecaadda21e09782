"""What the two TEI exports write alike."""

import re

from lxml import etree

from girsa.readers.xml import Element
from girsa.text import word as w

_NAMESPACE = "http://www.tei-c.org/ns/1.0"
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f]")


def tei_root() -> Element:
    return etree.Element(f"{{{_NAMESPACE}}}TEI", nsmap={None: _NAMESPACE})  # type: ignore[dict-item]


def child(parent: Element, name: str, text: str | None = None, **attributes: str) -> Element:
    clean = {key: _CONTROLS.sub("", value) for key, value in attributes.items()}
    element = etree.SubElement(parent, f"{{{_NAMESPACE}}}{name}", clean)
    element.text = text and _CONTROLS.sub("", text)
    return element


def append_text(parent: Element, text: str) -> None:
    last = next(parent.iterchildren(reversed=True), None)
    if last is None:
        parent.text = (parent.text or "") + text
    else:
        last.tail = (last.tail or "") + text


def write_gap(parent: Element, sign: str, marks: int, extent: int | None) -> None:
    size = {
        w.ILLEGIBLE: {"quantity": "1"},
        w.LOST: {"atLeast": "1"},
        w.GAP: {"extent": str(extent or "unknown")},
    }[sign]
    child(
        parent,
        "gap",
        None,
        reason="lost" if marks & w.RESTORED else "illegible",
        unit="character",
        **size,
    )
