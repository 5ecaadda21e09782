"""OSIS Bibles, with lemmas, morphology and the qere where they have them."""

from pathlib import Path

from girsa.errors import InputError
from girsa.readers.document import Document, Options, Reader, ReadPassage
from girsa.readers.xml import XML_LANG, Element, has_root, name_of, parse_xml, source_of, text_of
from girsa.text.builder import WordBuilder
from girsa.text.letters import bare
from girsa.text.references import work_of
from girsa.text.word import Word

_NOT_TEXT = {"title", "header", "figure"}
_PARAGRAPH_SIGNS = {"x-samekh", "x-pe", "x-reversednun"}


class _Verses:
    """Collects verses, whether they are containers or pairs of milestones."""

    def __init__(self) -> None:
        self.passages: list[ReadPassage] = []
        self._builder = WordBuilder()
        self._ref: str | None = None
        self._milestones = False
        self._source: list[str] = []
        self._ketiv: list[int] = []
        self._qeres: list[tuple[list[int], int, str]] = []

    def walk(self, element: Element) -> None:
        name = name_of(element)
        if name == "verse":
            self.finish()
            self._ref = None if element.get("eID") else element.get("osisID") or element.get("sID")
            self._milestones = "sID" in element.attrib
            self._source = [] if self._milestones else [source_of(element)]
        if name in ("w", "note") or name in _NOT_TEXT or element.get("type") in _PARAGRAPH_SIGNS:
            if self._ref:
                if self._milestones:
                    self._source.append(source_of(element))
                self._leaf(name, element)
            return
        self._write(element.text)
        for child in element:
            self.walk(child)
            self._write(child.tail)
        if name == "verse" and not element.get("sID"):
            self.finish()

    def _write(self, text: str | None) -> None:
        if text and self._ref:
            if self._milestones:
                self._source.append(text)
            self._builder.write(text)

    def _leaf(self, name: str, element: Element) -> None:
        self._builder.split()
        start = self._builder.count
        if name == "w":
            self._builder.write(_written(element))
            self._builder.annotate(
                start, lemma=element.get("lemma"), morphology=element.get("morph")
            )
            self._builder.split()
            self._ketiv = [*self._ketiv, start] if element.get("type") == "x-ketiv" else []
        elif (qere := element.find("{*}rdg[@type='x-qere']")) is not None:
            self._qeres.append((self._ketiv, start, " ".join(map(_written, qere.iter("{*}w")))))
            self._ketiv = []

    def finish(self) -> None:
        words = self._builder.take()
        if self._ref and words:
            for ketiv, before, qere in self._qeres:
                _read_instead(words, ketiv, before, bare(qere))
            self.passages.append(
                ReadPassage(self._ref.split()[0], "".join(self._source).strip(), words)
            )
        self._ref, self._source, self._ketiv, self._qeres = None, [], [], []


def _written(word: Element) -> str:
    return ((text_of(word) if len(word) else word.text) or "").replace("/", "")


def _read_instead(words: list[Word], ketiv: list[int], before: int, qere: str) -> None:
    """`qere` is what is read in place of a word, so a word read but not written joins its neighbour."""
    if not ketiv:
        neighbour = words[max(before - 1, 0)]
        own = neighbour.letters if neighbour.qere is None else neighbour.qere
        ketiv, qere = [max(before - 1, 0)], f"{own} {qere}" if before else f"{qere} {own}"
    for at in ketiv:
        if at < len(words):
            words[at] = words[at]._replace(qere=qere if at == ketiv[0] else "")


def read(path: Path, options: Options) -> Document:
    text = parse_xml(path).find("{*}osisText")
    if text is None:
        raise InputError("not OSIS: it has no osisText")
    verses = _Verses()
    verses.walk(text)
    verses.finish()
    return Document(
        verses.passages,
        work=work_of(verses.passages[0].ref) if verses.passages else None,
        witness=text.get("osisIDWork"),
        language=text.get(XML_LANG),
        licence=text_of(text.find("{*}header/{*}work/{*}rights")),
        credit=text_of(text.find("{*}header/{*}work/{*}title")),
    )


READER = Reader(lambda path: has_root(path, "osis"), read)
