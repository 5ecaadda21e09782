"""Rey and Reymond's edition of the Hebrew manuscripts of Ben Sira, in the XML of its typesetting.

The text is in the djd notation, and elements stand within it for the numbers of verses and lines.
The editors also publish the edition word by word, but those files lack many of its lacunae.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from girsa.readers.document import Document, Options, Passage, Reader
from girsa.readers.xml import Element, all_text, has_root, line_of, parse_xml
from girsa.text.account import LetterAccount
from girsa.text.conventions import convention
from girsa.text.letters import visible
from girsa.text.markup import parse

MARGINS = "what is written in the margins, or apart between the lines"
RIVAL_RECONSTRUCTIONS = "rival reconstructions of a fragment whose place is not known"

_SIGLA = {"M": "Masada"}
_BYTES_TO_CLAIM_BY = 500
_RAISED = ("superscript", "supralinear")
_LABELS = ("ms", "chap", "verse_nb", "folio", "col", "line", "parallel", "vacat_car")

_STROKE = "\N{COMBINING LONG STROKE OVERLAY}"
_STRUCK_LETTERS = re.compile(f"(?:[א-ת][\u0307\u030a]*{_STROKE}[\u0307\u030a{_STROKE}]*)+")
_LINES_LOST = "(. . .)"
_CHAPTER = re.compile(r"Chapter (?P<number>\d+)")
_FRAGMENT = re.compile(r"frag\. (?P<number>\d+)")
_NOT_IN_A_VERSE_NUMBER = re.compile(r"[\s\[\]?]|^\(v\.|(?<=[a-z])\)$")
_NUMBER = re.compile(r"\d+")


class _LineStart(NamedTuple):
    """Where a line of the manuscript begins, or goes on, within a verse."""

    offset: int
    folio: str | None
    line: str | None


@dataclass
class _Verse:
    ref: str
    line_in_file: int | None
    text: str = ""
    line_starts: list[_LineStart] = field(default_factory=list)


def claims(path: Path) -> bool:
    if not has_root(path, "Root"):
        return False
    with path.open("rb") as file:
        return b"<ms>Manuscript" in file.read(_BYTES_TO_CLAIM_BY)


def read(path: Path, options: Options) -> Document:
    root = parse_xml(path)
    options.account.holds(all_text(root))
    edition = _Edition(options.account)
    for article in root:
        edition.read_within(article)
    passages = [_passage(verse, options.account) for verse in edition.verses]
    name = root.findtext(".//ms", path.stem).removeprefix("Manuscript").strip()
    return Document(passages, work="Ben Sira", witness=_SIGLA.get(name, name), convention="djd")


class _Edition:
    """Gathers the verses of one manuscript."""

    def __init__(self, account: LetterAccount) -> None:
        self.verses: list[_Verse] = []
        self._account = account
        self._heading = ""
        self._chapter = ""
        self._verse_number = ""
        self._folio: str | None = None
        self._line: str | None = None
        self._is_before_number = False
        """What a paragraph has before the number of its verse is printed in the margin."""

    def read_within(self, element: Element) -> None:
        self._write(element.text, element)
        for child in element:
            self._read(child)
            self._write(child.tail, child)

    def _read(self, element: Element) -> None:
        if element.tag == "text":
            self._write(" ", element)
            self._is_before_number = element.find("verse_nb") is not None
            self.read_within(element)
        elif element.tag in _RAISED and any(map(str.isalpha, all_text(element))):
            self._write(f"^{all_text(element)}^", element)
        elif element.tag in _LABELS:
            self._read_label(element)
        elif all_text(element).strip(" ∙."):
            self._account.left_out(all_text(element), MARGINS, line_of(element))

    def _read_label(self, element: Element) -> None:
        if element.tag == "chap":
            self._account.markup(all_text(element))
            self._begin_chapter(all_text(element))
            return
        label = " ".join(visible(element.text or "").split())
        self._account.markup(label)
        if element.tag == "verse_nb":
            self._is_before_number = False
        if element.tag == "verse_nb" and label:
            self._begin_verse(label, element)
        elif element.tag in ("folio", "col") and label:
            self._folio = label
        elif element.tag == "line" and label:
            self._begin_line(label, element)
        for child in element:
            self._read(child)
            self._write(child.tail, child)

    def _begin_chapter(self, heading: str) -> None:
        self._heading = heading
        if chapter := _CHAPTER.search(heading):
            self._chapter = chapter["number"]
        elif "Reconstruction" not in heading:
            self._verse_number = ""

    def _begin_verse(self, label: str, element: Element) -> None:
        if "Reconstruction" in self._heading:
            return
        number = _NOT_IN_A_VERSE_NUMBER.sub("", label)
        previous = _NUMBER.match(self._verse_number)
        if previous and not _NUMBER.match(number):
            # Letters alone, as in `cd`, name a further part of the verse before.
            number = previous.group() + number
        self._verse_number = number
        ref = number if re.match(r"\d+:", number) else f"{self._chapter}:{number}"
        self.verses.append(_Verse(f"Sir {ref}", line_of(element)))
        self._note_line()

    def _begin_line(self, label: str, element: Element) -> None:
        self._line = label
        if "Reconstruction" in self._heading:
            return
        fragment = _FRAGMENT.search(self._heading)
        if fragment and not self._verse_number:
            self.verses.append(_Verse(f"frag. {fragment['number']}:{label}", line_of(element)))
        if self.verses:
            self._note_line()

    def _note_line(self) -> None:
        verse = self.verses[-1]
        verse.line_starts.append(_LineStart(len(verse.text), self._folio, self._line))

    def _write(self, text: str | None, within: Element) -> None:
        if not text:
            return
        is_rival = "Reconstruction" in self._heading
        if is_rival or self._is_before_number:
            reason = RIVAL_RECONSTRUCTIONS if is_rival else MARGINS
            if text.strip():
                self._account.left_out(text, reason, line_of(within))
        elif self.verses:
            self.verses[-1].text += _in_djd_notation(text)


def _in_djd_notation(text: str) -> str:
    with_deletions = _STRUCK_LETTERS.sub(r"{{\g<0>}}", text).replace(_STROKE, "")
    return with_deletions.replace(_LINES_LOST, "[...]")


def _passage(verse: _Verse, account: LetterAccount) -> Passage:
    djd = convention("djd")
    account.line = verse.line_in_file
    words = parse(verse.text, djd, account)
    for start in verse.line_starts:
        words_before = len(parse(verse.text[: start.offset], djd, LetterAccount()))
        words[words_before:] = [
            word._replace(folio=start.folio, line=start.line) for word in words[words_before:]
        ]
    return Passage(verse.ref, " ".join(verse.text.split()), words)


READER = Reader(claims=claims, read=read)
