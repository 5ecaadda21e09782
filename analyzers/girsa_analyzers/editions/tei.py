"""The apparatus as TEI, by parallel segmentation."""

from collections.abc import Iterable, Mapping, Sequence
from typing import IO

from girsa.corpus.texts import StoredPassage
from girsa.readers.tei_girsa import WITH_LACUNAE
from girsa.readers.xml import XML_ID, XML_LANG, Element, append_text
from girsa.text.word import ABSENT_FROM, RESTORED, SUPPLIED, UNREAD, is_damaged
from girsa_analyzers.collate.rows import Row
from girsa_analyzers.editions.apparatus import ApparatusEntry
from girsa_analyzers.editions.identifiers import identifiers
from girsa_analyzers.editions.tei_elements import (
    add_child,
    add_gap,
    tei_root,
    write_document,
)
from girsa_analyzers.editions.tei_lacunae import LacunaMarker
from girsa_analyzers.variants.classified_collation import ORTHOGRAPHICAL, Comparison


def write_tei(
    file: IO[bytes],
    title: str,
    method: str,
    base: Row,
    comparisons: Sequence[Comparison],
    entries: Iterable[ApparatusEntry],
) -> None:
    """`comparisons` are those of each other row with the base."""
    rows = [base, *(comparison.second.row for comparison in comparisons)]
    names = identifiers([row.siglum for row in rows])
    root = tei_root()
    _add_header(root, title, method, rows, names)
    body = add_child(add_child(root, "text"), "body")
    body.set(XML_LANG, base.language)

    lacunae = LacunaMarker(base, comparisons, names)
    blocks = _PassageBlocks(body, base, lacunae)
    next_token = 0
    for number, entry in enumerate(entries, 1):
        blocks.add_words(range(next_token, entry.tokens.start))
        block = blocks.block_of(entry.cited_tokens.start)
        lacunae.mark_before_entry(block, entry)
        _add_entry(block, number, entry, names)
        next_token = entry.tokens.stop
    blocks.add_words(range(next_token, len(base.inks)))
    write_document(file, root)


def _add_header(
    root: Element, title: str, method: str, rows: Sequence[Row], names: Mapping[str, str]
) -> None:
    header = add_child(root, "teiHeader")
    description = add_child(header, "fileDesc")
    add_child(add_child(description, "titleStmt"), "title", title)
    add_child(add_child(description, "publicationStmt"), "p", method)
    witnesses = add_child(add_child(description, "sourceDesc"), "listWit")
    for row in rows:
        is_edition = row.witness.kind == "edition"
        witness = add_child(witnesses, "witness", type="edition" if is_edition else None)
        witness.set(XML_ID, names[row.siglum])
        add_child(witness, "abbr", row.siglum, type="siglum")
    encoding = add_child(header, "encodingDesc")
    add_child(add_child(encoding, "editorialDecl"), "p", WITH_LACUNAE)
    add_child(encoding, "variantEncoding", method="parallel-segmentation", location="internal")


class _PassageBlocks:
    """Opens an `ab` for each passage of the base, as the writing reaches it."""

    def __init__(self, body: Element, base: Row, lacunae: LacunaMarker) -> None:
        self._body = body
        self._lacunae = lacunae
        self._base = base
        self._passage: StoredPassage | None = None
        self._block = body

    def block_of(self, token: int) -> Element:
        passage = self._base.passages[token]
        if passage is not self._passage:
            self._passage = passage
            self._block = add_child(self._body, "ab", n=passage.ref)
            self._block.tail = "\n"
        return self._block

    def add_words(self, tokens: range) -> None:
        for token in tokens:
            block = self.block_of(token)
            self._lacunae.mark_before_word(block, token)
            ink = self._base.printed_ink(token)
            if is_damaged(ink):
                _add_damaged_word(block, self._base, token)
            else:
                append_text(block, ink)
            append_text(block, " ")


def _add_damaged_word(block: Element, base: Row, token: int) -> None:
    """What cannot be read becomes a `gap`, and what the editor restored a `supplied`."""
    word = base.words[token]
    left_out = ABSENT_FROM[base.layer] | SUPPLIED
    restoration = None
    for sign, marks in zip(word.signs, word.marks or [0] * len(word.signs), strict=True):
        if marks & left_out:
            continue
        if sign in UNREAD:
            add_gap(block, sign, marks, word.extent)
            restoration = None
        elif marks & RESTORED:
            if restoration is None:
                restoration = add_child(block, "supplied", reason="lost")
            append_text(restoration, sign)
        else:
            append_text(block, sign)
            restoration = None


def _add_entry(
    block: Element, number: int, entry: ApparatusEntry, names: Mapping[str, str]
) -> None:
    def pointers(sigla: Iterable[str]) -> str:
        return " ".join(f"#{names[siglum]}" for siglum in sigla)

    app = add_child(block, "app", n=str(number))
    app.set(XML_ID, f"app.{number}")
    app.tail = " "
    lemma, *variants = entry.readings
    add_child(app, "lem", lemma.text, n="1", wit=pointers(lemma.witnesses))
    for reading_number, reading in enumerate(variants, 2):
        add_child(
            app,
            "rdg",
            reading.text,
            n=str(reading_number),
            wit=pointers(reading.witnesses),
            type="orthographic" if reading.categories == {ORTHOGRAPHICAL} else "substantive",
            cause=" ".join(sorted(reading.categories)),
        )
    if entry.lacunose:
        add_child(app, "witDetail", n="Z", type="lac", wit=pointers(entry.lacunose))
