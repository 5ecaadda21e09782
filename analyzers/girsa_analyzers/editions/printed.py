"""The apparatus as a Word document: each passage of the base, with its variants beneath."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import IO, Any

from docx import Document
from docx.oxml import OxmlElement
from docx.shared import Pt

from girsa.text.letters import HEBREW_LETTER
from girsa_analyzers.collate.rows import Row
from girsa_analyzers.editions.apparatus import ApparatusEntry

_LONGEST_LEMMA = 6


def _paragraph(document: Any) -> Any:
    paragraph = document.add_paragraph()
    paragraph._p.get_or_add_pPr().append(OxmlElement("w:bidi"))
    return paragraph


def _run(paragraph: Any, text: str, size: int, bold: bool = False) -> None:
    """Sigla run left to right between marks, so that their digits stay beside their letters."""
    text = re.sub("[\x00-\x1f]", "", text)
    hebrew = bool(HEBREW_LETTER.search(text)) or not re.search(r"\w", text)
    font = paragraph.add_run(text if hebrew else f"\u200e{text}\u200e").font
    font.size, font.bold, font.cs_bold, font.rtl = (
        Pt(size),
        bold or None,
        bold or None,
        hebrew or None,
    )


def _lemma(base: Row, entry: ApparatusEntry, start: int, end: int) -> str:
    """An addition is cited after the word before it. A word that the passage has twice is numbered."""
    first = entry.start if entry.end > entry.start else max(entry.start - 1, 0)
    words = [base.shown(token) for token in range(first, max(entry.end, first + 1))]
    if len(words) > _LONGEST_LEMMA:
        words = [*words[:2], "…", *words[-2:]]
    own = base.inks[first : max(entry.end, first + 1)]
    places = [at for at in range(start, end) if base.inks[at : at + len(own)] == own]
    number = (
        str(places.index(first) + 1).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
        if len(places) > 1
        else ""
    )
    return " ".join(words) + number


def write_docx(
    file: IO[bytes],
    title: str,
    method: str,
    base: Row,
    extant: Mapping[int, list[str]],
    entries: Iterable[ApparatusEntry],
) -> None:
    document = Document()
    (
        document.core_properties.title,
        document.core_properties.author,
        document.core_properties.comments,
    ) = (
        title[:250],
        "",
        "",
    )
    document.add_heading(title)
    document.add_paragraph(method)
    document.add_paragraph(
        "After each passage stand the witnesses that have some of it. Those not cited agree with the lemma. "
        "+ adds after the lemma, pr. before it, om. omits it, and lac. is damaged there or breaks off."
    )
    by_passage: dict[int, list[ApparatusEntry]] = defaultdict(list)
    for entry in entries:
        by_passage[
            base.passages[entry.start if entry.end > entry.start else max(entry.start - 1, 0)].id
        ].append(entry)
    for start, end in pairwise([*base.starts, len(base.inks)]):
        text = _paragraph(document)
        _run(text, base.passages[start].ref, 9, bold=True)
        _run(text, "  " + " ".join(map(base.shown, range(start, end))), 13)
        if others := extant.get(base.passages[start].id):
            _run(text, "  ", 8)
            _run(text, " ".join(others), 8)
        if not (own := by_passage[base.passages[start].id]):
            continue
        text.paragraph_format.keep_with_next, text.paragraph_format.space_after = True, Pt(2)
        notes = _paragraph(document)
        for at, entry in enumerate(own):
            _run(
                notes,
                ("  ‖  " if at else "") + f"{_lemma(base, entry, start, end)} ]",
                9,
                bold=True,
            )
            for number, reading in enumerate(entry.readings[1:]):
                _run(
                    notes,
                    f"{';' * bool(number)} {'+ ' * (entry.start == entry.end > 0)}{reading.text} ",
                    9,
                )
                _run(
                    notes,
                    "om. " * (not reading.text)
                    + "pr. " * (entry.end == 0)
                    + " ".join(reading.witnesses),
                    8,
                )
            if entry.lacunose:
                _run(notes, "; ", 9)
                _run(notes, f"lac. {' '.join(entry.lacunose)}", 8)
    document.save(file)
