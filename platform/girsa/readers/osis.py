"""OSIS Bibles, with lemmas, morphology and the qere where they have them."""

from pathlib import Path

from girsa.errors import InputError
from girsa.readers.document import Document, Options, Passage, Reader
from girsa.readers.osis_verse import OpenVerse, is_paragraph_sign, without_verse_numbers
from girsa.readers.xml import (
    XML_LANG,
    Element,
    all_text,
    has_root,
    line_of,
    name_of,
    parse_xml,
    text_of,
)
from girsa.text.account import LetterAccount
from girsa.text.references import work_of

OUTSIDE_VERSES = "what stands outside the verses"

_WHY_LEFT_OUT = {"note": "notes", "title": "titles", "figure": "figures"}
_BLOCKS = {"p", "l", "lg", "lb", "div", "list", "item", "row", "cell", "speaker"}
"""Elements at whose edges a word ends."""


def read(path: Path, options: Options) -> Document:
    root = parse_xml(path)
    text = root.find("{*}osisText")
    if text is None:
        raise InputError("not OSIS: it has no osisText")
    options.account.holds(all_text(root))
    walker = _VerseWalker(options.account)
    walker.walk(root)
    walker.end_verse()
    options.account.line = None
    passages = without_verse_numbers(walker.passages, options.account)
    return Document(
        passages,
        work=work_of(passages[0].ref) if passages else None,
        witness=text.get("osisIDWork"),
        language=text.get(XML_LANG),
        licence=text_of(text.find("{*}header/{*}work/{*}rights")),
        credit=text_of(text.find("{*}header/{*}work/{*}title")),
    )


class _VerseWalker:
    """Goes through a text in order, and collects its verses. What is outside them is left out."""

    def __init__(self, account: LetterAccount) -> None:
        self.passages: list[Passage] = []
        self._account = account
        self._verse: OpenVerse | None = None

    def walk(self, element: Element) -> None:
        name = name_of(element)
        verse = self._verse
        if name == "w" and verse:
            verse.add_word(element)
        elif name == "header" or is_paragraph_sign(element):
            self._account.markup(all_text(element))
            if verse:
                verse.pass_over(element)
        elif verse and (qere := _qere_in(element, name)) is not None:
            verse.add_qere(element, qere)
        elif name in _WHY_LEFT_OUT and not (verse and _is_scripture(element, name)):
            self._leave_out(all_text(element), _WHY_LEFT_OUT[name], element)
            if verse:
                verse.pass_over(element)
        else:
            self._walk_into(element, name)

    def _walk_into(self, element: Element, name: str) -> None:
        if name == "verse":
            self.end_verse()
            self._begin_verse(element)
        parts_words = name in _BLOCKS or name == "title"
        if parts_words:
            self._write(" ", element)
        self._write(element.text, element)
        for child in element:
            self.walk(child)
            self._write(child.tail, child)
        if parts_words:
            self._write(" ", element)
        if name == "verse" and not element.get("sID"):
            self.end_verse()

    def _begin_verse(self, element: Element) -> None:
        if element.get("eID"):
            return
        # Verses that a Bible has joined list all their references, and go under the first.
        refs = (element.get("osisID") or element.get("sID", "")).split()
        if refs:
            self._verse = OpenVerse(refs[0], element, self._account)

    def end_verse(self) -> None:
        passage = self._verse.finish() if self._verse else None
        if passage:
            self.passages.append(passage)
        self._verse = None

    def _write(self, text: str | None, near: Element) -> None:
        if text and self._verse:
            self._verse.add_text(text)
        elif text:
            self._leave_out(text, OUTSIDE_VERSES, near)

    def _leave_out(self, text: str, reason: str, near: Element) -> None:
        if any(map(str.isalpha, text)):
            self._account.left_out(text, reason, line_of(near))


def _qere_in(element: Element, name: str) -> Element | None:
    return element.find("{*}rdg[@type='x-qere']") if name == "note" else None


def _is_scripture(element: Element, name: str) -> bool:
    """The title of a psalm is part of its verse."""
    return name == "title" and element.get("canonical") == "true"


READER = Reader(claims=lambda path: has_root(path, "osis"), read=read)
