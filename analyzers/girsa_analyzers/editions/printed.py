"""The apparatus as a Word document: each passage of the base, with its variants beneath."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import IO

import docx
from docx.document import Document
from docx.shared import Pt

from girsa_analyzers.collate.rows import Row
from girsa_analyzers.editions.apparatus import ApparatusEntry
from girsa_analyzers.editions.directed_paragraph import DirectedParagraph

_LEGEND = (
    "After each passage stand the witnesses that have some of it. "
    "Those not cited agree with the lemma. + adds after the lemma, pr. before it, om. omits it, "
    "and lac. is damaged there or breaks off."
)

# Sizes of type, in points.
_TEXT_SIZE = 13
_NOTE_SIZE = 9
_SIGLA_SIZE = 8

_LONGEST_LEMMA = 6
"""Of a lemma of more words, only the first two and the last two are printed."""
_LONGEST_TITLE = 250
"""A document's properties cannot hold much more."""
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def write_docx(
    file: IO[bytes],
    title: str,
    method: str,
    base: Row,
    extant_sigla: Mapping[int, Sequence[str]],
    entries: Iterable[ApparatusEntry],
) -> None:
    """`extant_sigla` has the other witnesses of each passage of the base, by its id."""
    entries_by_passage: dict[int, list[ApparatusEntry]] = defaultdict(list)
    for entry in entries:
        passage = base.passages[entry.cited_tokens.start]
        entries_by_passage[passage.id].append(entry)

    document = _new_document(title, method)
    for start, end in base.passage_bounds():
        passage = base.passages[start]
        tokens = range(start, end)
        text = _add_passage(document, base, tokens, extant_sigla.get(passage.id, ()))
        if passage.id in entries_by_passage:
            text.format.keep_with_next = True
            text.format.space_after = Pt(2)
            _add_notes(document, base, tokens, entries_by_passage[passage.id])
    document.save(file)


def _new_document(title: str, method: str) -> Document:
    document = docx.Document()
    document.core_properties.title = title[:_LONGEST_TITLE]
    # By default these name the library.
    document.core_properties.author = ""
    document.core_properties.comments = ""
    document.add_heading(title)
    document.add_paragraph(method)
    document.add_paragraph(_LEGEND)
    return document


def _add_passage(
    document: Document, base: Row, tokens: range, sigla: Sequence[str]
) -> DirectedParagraph:
    paragraph = DirectedParagraph(document, base.script, base.language)
    text = " ".join(base.shown(token) for token in tokens)
    paragraph.add(base.passages[tokens.start].ref, _NOTE_SIZE, bold=True)
    paragraph.add(f"  {text}", _TEXT_SIZE)
    if sigla:
        paragraph.add("  ", _SIGLA_SIZE)
        paragraph.add(" ".join(sigla), _SIGLA_SIZE)
    return paragraph


def _add_notes(
    document: Document, base: Row, passage_tokens: range, entries: Sequence[ApparatusEntry]
) -> None:
    paragraph = DirectedParagraph(document, base.script, base.language)
    for number, entry in enumerate(entries):
        separator = "  ‖  " if number else ""
        lemma = _lemma(base, entry.cited_tokens, passage_tokens)
        paragraph.add(f"{separator}{lemma} ]", _NOTE_SIZE, bold=True)
        _add_readings(paragraph, entry)


def _add_readings(paragraph: DirectedParagraph, entry: ApparatusEntry) -> None:
    adds_before = entry.is_addition and entry.tokens.start == 0
    adds_after = entry.is_addition and not adds_before
    for number, reading in enumerate(entry.readings[1:]):
        separator = ";" if number else ""
        text = f"+ {reading.text}" if adds_after else reading.text
        paragraph.add(f"{separator} {text} ", _NOTE_SIZE)
        citation = " ".join(reading.witnesses)
        if adds_before:
            citation = f"pr. {citation}"
        if not reading.text:
            citation = f"om. {citation}"
        paragraph.add(citation, _SIGLA_SIZE)
    if entry.lacunose:
        paragraph.add("; ", _NOTE_SIZE)
        paragraph.add(f"lac. {' '.join(entry.lacunose)}", _SIGLA_SIZE)


def _lemma(base: Row, tokens: range, passage_tokens: range) -> str:
    """The lemma as it is printed. One that the passage has more than once is numbered."""
    words = [base.shown(token) for token in tokens]
    if len(words) > _LONGEST_LEMMA:
        words = [*words[:2], "…", *words[-2:]]
    lemma = " ".join(words)
    inks = base.inks[tokens.start : tokens.stop]
    occurrences = [
        start for start in passage_tokens if base.inks[start : start + len(inks)] == inks
    ]
    if len(occurrences) > 1:
        lemma += str(occurrences.index(tokens.start) + 1).translate(_SUPERSCRIPTS)
    return lemma
