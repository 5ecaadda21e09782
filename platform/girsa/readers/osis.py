"""OSIS Bibles, with lemmas, morphology and the qere where they have them."""

from pathlib import Path
from typing import NamedTuple

from girsa.errors import InputError
from girsa.readers.document import Document, Options, Passage, Reader
from girsa.readers.xml import XML_LANG, Element, has_root, name_of, parse_xml, source_of, text_of
from girsa.text.builder import WordBuilder
from girsa.text.letters import bare
from girsa.text.references import work_of
from girsa.text.word import Word

_READ_WHOLE = {"w", "note", "title", "header", "figure"}
"""Elements that are not walked into: a word, and what is no part of the running text."""
_PARAGRAPH_SIGNS = {"x-samekh", "x-pe", "x-reversednun"}
"""The types of the letters that stand for the divisions of the text, and are no words."""
_BETWEEN_MORPHEMES = "/"


def read(path: Path, options: Options) -> Document:
    text = parse_xml(path).find("{*}osisText")
    if text is None:
        raise InputError("not OSIS: it has no osisText")
    walker = _VerseWalker()
    walker.walk(text)
    walker.end_verse()
    passages = walker.passages
    return Document(
        passages,
        work=work_of(passages[0].ref) if passages else None,
        witness=text.get("osisIDWork"),
        language=text.get(XML_LANG),
        licence=text_of(text.find("{*}header/{*}work/{*}rights")),
        credit=text_of(text.find("{*}header/{*}work/{*}title")),
    )


class _Qere(NamedTuple):
    """What is read in place of some words of a verse."""

    letters: str
    ketiv: list[int]
    """The indexes of the words that it replaces. There are none if it is read but not written."""
    words_before: int


class _OpenVerse:
    """The verse that is being read.

    A verse either contains its text, or is a milestone with an `sID`, whose text follows it as far
    as another with an `eID`.
    """

    def __init__(self, ref: str, element: Element) -> None:
        self._ref = ref
        self._is_milestone = "sID" in element.attrib
        self._source = [] if self._is_milestone else [source_of(element)]
        self._builder = WordBuilder()
        self._ketiv: list[int] = []
        """The indexes of the latest words, if they wait for a qere."""
        self._qeres: list[_Qere] = []

    def add_text(self, text: str) -> None:
        if self._is_milestone:
            self._source.append(text)
        self._builder.write(text)

    def add_element(self, name: str, element: Element) -> None:
        """Takes a word or a qere. Any other element only parts the words around it."""
        if self._is_milestone:
            self._source.append(source_of(element))
        self._builder.split()
        if name == "w":
            self._add_word(element)
            return
        reading = element.find("{*}rdg[@type='x-qere']")
        if reading is not None:
            self._add_qere(reading)

    def _add_word(self, word: Element) -> None:
        index = self._builder.count
        self._builder.write(_text_of_word(word))
        self._builder.annotate(index, lemma=word.get("lemma"), morphology=word.get("morph"))
        self._builder.split()
        if word.get("type") == "x-ketiv":
            self._ketiv.append(index)
        else:
            self._ketiv = []

    def _add_qere(self, reading: Element) -> None:
        text = " ".join(_text_of_word(word) for word in reading.iter("{*}w"))
        self._qeres.append(_Qere(bare(text), self._ketiv, words_before=self._builder.count))
        self._ketiv = []

    def finish(self) -> Passage | None:
        """The verse as a passage, if it has any words."""
        words = self._builder.take()
        if not words:
            return None
        for qere in self._qeres:
            if qere.ketiv:
                _read_instead(words, qere)
            else:
                _read_beside(words, qere)
        return Passage(self._ref, "".join(self._source).strip(), words)


class _VerseWalker:
    """Goes through a text in order, and collects its verses. What is outside them is left out."""

    def __init__(self) -> None:
        self.passages: list[Passage] = []
        self._verse: _OpenVerse | None = None

    def walk(self, element: Element) -> None:
        name = name_of(element)
        if name == "verse":
            self.end_verse()
            self._begin_verse(element)
        if name in _READ_WHOLE or element.get("type") in _PARAGRAPH_SIGNS:
            if self._verse:
                self._verse.add_element(name, element)
            return
        self._write(element.text)
        for child in element:
            self.walk(child)
            self._write(child.tail)
        if name == "verse" and not element.get("sID"):
            self.end_verse()

    def _begin_verse(self, element: Element) -> None:
        if element.get("eID"):
            return
        # Verses that a Bible has joined list all their references, and go under the first.
        refs = (element.get("osisID") or element.get("sID", "")).split()
        if refs:
            self._verse = _OpenVerse(refs[0], element)

    def end_verse(self) -> None:
        passage = self._verse.finish() if self._verse else None
        if passage:
            self.passages.append(passage)
        self._verse = None

    def _write(self, text: str | None) -> None:
        if text and self._verse:
            self._verse.add_text(text)


def _text_of_word(word: Element) -> str:
    # Few words have markup within them, and `text_of` is slow.
    text = text_of(word) if len(word) else word.text
    return (text or "").replace(_BETWEEN_MORPHEMES, "")


def _read_instead(words: list[Word], qere: _Qere) -> None:
    """Gives the whole qere to the first word of the ketiv, and nothing to be read to the others."""
    for index in qere.ketiv:
        if index < len(words):
            letters = qere.letters if index == qere.ketiv[0] else ""
            words[index] = words[index]._replace(qere=letters)


def _read_beside(words: list[Word], qere: _Qere) -> None:
    """A word that is read but not written joins the word before it, or else the verse's first."""
    index = max(qere.words_before - 1, 0)
    neighbour = words[index]
    reading = neighbour.letters if neighbour.qere is None else neighbour.qere
    both = f"{reading} {qere.letters}" if qere.words_before else f"{qere.letters} {reading}"
    words[index] = neighbour._replace(qere=both)


READER = Reader(claims=lambda path: has_root(path, "osis"), read=read)
