"""The apparatus as TEI, by parallel segmentation."""

import re
from collections.abc import Iterable, Sequence
from typing import IO

from lxml import etree

from girsa.readers.xml import XML_ID, XML_LANG, Element
from girsa.text import word as w
from girsa_analyzers.collate.rows import Row
from girsa_analyzers.editions.apparatus import Entry

_NAMESPACE = "http://www.tei-c.org/ns/1.0"


def identifiers(sigla: Iterable[str]) -> dict[str, str]:
    """A distinct name for each siglum that XML and NEXUS both accept."""
    names: dict[str, str] = {}
    for siglum in sigla:
        name = re.sub("[^A-Za-z0-9א-ת]+", "_", siglum.replace("*", " ac").replace("ᶜ", " pc"))
        name = name if name[:1].isalpha() else f"w{name}"
        while name in names.values():
            name += "_"
        names[siglum] = name
    return names


def _child(parent: Element, name: str, text: str | None = None, **attributes: str) -> Element:
    element = etree.SubElement(parent, f"{{{_NAMESPACE}}}{name}", attributes)
    element.text = text and re.sub("[\x00-\x08\x0b-\x1f]", "", text)
    return element


def _write(parent: Element, text: str) -> None:
    last = next(parent.iterchildren(reversed=True), None)
    if last is None:
        parent.text = (parent.text or "") + text
    else:
        last.tail = (last.tail or "") + text


def _base_word(parent: Element, row: Row, token: int) -> None:
    """The base's word. What its editor restored is marked as such."""
    word, ink = row.words[token], row.inks[token]
    signs: Iterable[tuple[str, int]] = ((sign, 0) for sign in ink)
    if w.is_damaged(ink):
        marks = word.marks or (0,) * len(word.signs)
        signs = (
            (s, m) for s, m in zip(word.signs, marks, strict=True) if not m & (w.ABSENT_FROM[row.layer] | w.SUPPLIED)
        )
    restoration = None
    for sign, mark in signs:
        if sign == w.ILLEGIBLE:
            _child(parent, "gap", reason="lost" if mark & w.RESTORED else "illegible", quantity="1", unit="character")
        elif sign in w.UNREAD:
            _child(parent, "gap", reason="lost", extent="unknown")
        elif mark & w.RESTORED:
            restoration = _child(parent, "supplied", reason="lost") if restoration is None else restoration
            _write(restoration, sign)
            continue
        else:
            _write(parent, sign)
        restoration = None
    _write(parent, " ")


def _header(root: Element, title: str, method: str, rows: Sequence[Row], names: dict[str, str]) -> None:
    header = _child(root, "teiHeader")
    description = _child(header, "fileDesc")
    _child(_child(description, "titleStmt"), "title", title)
    _child(_child(description, "publicationStmt"), "p", method)
    listing = _child(_child(description, "sourceDesc"), "listWit")
    for row in rows:
        witness = _child(listing, "witness")
        witness.set(XML_ID, names[row.siglum])
        _child(witness, "abbr", row.siglum, type="siglum")
    _child(_child(header, "encodingDesc"), "variantEncoding", method="parallel-segmentation", location="internal")


def write_tei(file: IO[bytes], title: str, method: str, rows: Sequence[Row], entries: Iterable[Entry]) -> None:
    """`rows` begins with the base."""
    root, base = etree.Element(f"{{{_NAMESPACE}}}TEI", nsmap={None: _NAMESPACE}), rows[0]  # type: ignore[dict-item]
    names = identifiers(row.siglum for row in rows)
    _header(root, title, method, rows, names)
    body = _child(_child(root, "text"), "body")
    body.set(XML_LANG, base.witness.language)
    block, current, done = body, None, 0

    def advance(upto: int, into: int | None) -> None:
        """Writes the base up to a token, and then opens the passage of the token `into`."""
        nonlocal block, current, done
        for token in [*range(done, upto), *([] if into is None else [into])]:
            if base.passages[token] is not current:
                current = base.passages[token]
                block = _child(body, "ab", n=current.ref)
                block.tail = "\n"
            if done < upto:
                _base_word(block, base, token)
                done += 1

    def cited(sigla: Iterable[str]) -> str:
        return " ".join(f"#{names[siglum]}" for siglum in sigla)

    for number, entry in enumerate(entries, 1):
        advance(entry.start, entry.start if entry.end > entry.start else max(entry.start - 1, 0))
        app = _child(block, "app", n=str(number))
        app.set(XML_ID, f"app.{number}")
        for at, reading in enumerate(entry.readings):
            element = _child(app, "rdg" if at else "lem", reading.text, n=str(at + 1), wit=cited(reading.witnesses))
            if at:
                element.set("type", "orthographic" if reading.categories == {"orthographical"} else "substantive")
                element.set("cause", " ".join(sorted(reading.categories)))
        if entry.lacunose:
            _child(app, "witDetail", n="Z", type="lac", wit=cited(entry.lacunose))
        app.tail, done = " ", entry.end
    advance(len(base.inks), None)
    etree.ElementTree(root).write(file, encoding="UTF-8", xml_declaration=True)
