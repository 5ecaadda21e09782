"""The apparatus as TEI, by parallel segmentation."""

import re
from collections.abc import Iterable, Sequence
from typing import IO

from lxml import etree

from girsa.readers.xml import XML_ID, XML_LANG, Element
from girsa.text import word as w
from girsa_analyzers.collate.rows import Row
from girsa_analyzers.editions.apparatus import ApparatusEntry
from girsa_analyzers.editions.tei_elements import append_text, child, tei_root, write_gap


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


def _base_word(parent: Element, row: Row, token: int) -> None:
    """The base's word. What its editor restored is marked as such."""
    word, ink = row.words[token], row.inks[token]
    signs: Iterable[tuple[str, int]] = ((sign, 0) for sign in ink)
    if w.is_damaged(ink):
        marks = word.marks or (0,) * len(word.signs)
        signs = (
            (s, m)
            for s, m in zip(word.signs, marks, strict=True)
            if not m & (w.ABSENT_FROM[row.layer] | w.SUPPLIED)
        )
    restoration = None
    for sign, mark in signs:
        if sign in w.UNREAD:
            write_gap(parent, sign, mark, word.extent)
        elif mark & w.RESTORED:
            restoration = (
                child(parent, "supplied", reason="lost") if restoration is None else restoration
            )
            append_text(restoration, sign)
            continue
        else:
            append_text(parent, sign)
        restoration = None
    append_text(parent, " ")


def _header(
    root: Element, title: str, method: str, rows: Sequence[Row], names: dict[str, str]
) -> None:
    header = child(root, "teiHeader")
    description = child(header, "fileDesc")
    child(child(description, "titleStmt"), "title", title)
    child(child(description, "publicationStmt"), "p", method)
    listing = child(child(description, "sourceDesc"), "listWit")
    for row in rows:
        witness = child(listing, "witness")
        witness.set(XML_ID, names[row.siglum])
        child(witness, "abbr", row.siglum, type="siglum")
    child(
        child(header, "encodingDesc"),
        "variantEncoding",
        method="parallel-segmentation",
        location="internal",
    )


def write_tei(
    file: IO[bytes], title: str, method: str, rows: Sequence[Row], entries: Iterable[ApparatusEntry]
) -> None:
    """`rows` begins with the base."""
    root, base = tei_root(), rows[0]
    names = identifiers(row.siglum for row in rows)
    _header(root, title, method, rows, names)
    body = child(child(root, "text"), "body")
    body.set(XML_LANG, base.witness.language)
    block, current, done = body, None, 0

    def advance(upto: int, into: int | None) -> None:
        """Writes the base up to a token, and then opens the passage of the token `into`."""
        nonlocal block, current, done
        for token in [*range(done, upto), *([] if into is None else [into])]:
            if base.passages[token] is not current:
                current = base.passages[token]
                block = child(body, "ab", n=current.ref)
                block.tail = "\n"
            if done < upto:
                _base_word(block, base, token)
                done += 1

    def cited(sigla: Iterable[str]) -> str:
        return " ".join(f"#{names[siglum]}" for siglum in sigla)

    for number, entry in enumerate(entries, 1):
        advance(entry.start, entry.start if entry.end > entry.start else max(entry.start - 1, 0))
        app = child(block, "app", n=str(number))
        app.set(XML_ID, f"app.{number}")
        for at, reading in enumerate(entry.readings):
            element = child(
                app,
                "rdg" if at else "lem",
                reading.text,
                n=str(at + 1),
                wit=cited(reading.witnesses),
            )
            if at:
                element.set(
                    "type",
                    "orthographic" if reading.categories == {"orthographical"} else "substantive",
                )
                element.set("cause", " ".join(sorted(reading.categories)))
        if entry.lacunose:
            child(app, "witDetail", n="Z", type="lac", wit=cited(entry.lacunose))
        app.tail, done = " ", entry.end
    advance(len(base.inks), None)
    etree.ElementTree(root).write(file, encoding="UTF-8", xml_declaration=True)
