"""TEI and EpiDoc files: what the header says, and how the body divides into passages."""

import re
from pathlib import Path

from girsa.errors import InputError
from girsa.readers.document import Document, Manuscript, Options, Reader, ReadPassage
from girsa.readers.tei_text import Transcription
from girsa.readers.xml import (
    XML_ID,
    XML_LANG,
    Element,
    has_root,
    name_of,
    parse_fragment,
    parse_xml,
    source_of,
    text_of,
)
from girsa.text.references import known_title

EXPORTED = "Exported from Girsa"
"""The authority of a file whose title and siglum can be taken as they are."""
_UNITS = ("{*}ab", "{*}p", "{*}l")
_NOT_THE_TEXT = {"translation", "commentary", "apparatus", "bibliography"}
_NUMBERED_ID = re.compile(r"[^.]+(?:\.[A-Za-z][^.]*)*\.(\d.*)")


def _reference(unit: Element) -> str | None:
    if numbered := _NUMBERED_ID.fullmatch(unit.get(XML_ID, "")):
        return numbered[1].replace(".", ":")
    if not unit.get("n"):
        return None
    outer = [
        n
        for div in unit.iterancestors()
        if name_of(div).startswith(("div", "lg")) and (n := div.get("n"))
    ]
    labels = [*reversed(outer), unit.get("n", "")]
    if re.match(r"\S*[^\W\d].*[ .]\d", labels[-1]):
        return labels[-1]
    return (
        ":".join(labels)
        if labels[0][0].isdigit()
        else f"{labels[0]} {':'.join(labels[1:])}".strip()
    )


class _Body:
    def __init__(self) -> None:
        self.passages: list[ReadPassage] = []
        self.referenced = False
        self._text = Transcription()
        self._loose: list[str] = []

    def walk(self, container: Element) -> None:
        self._loose_text(container.text)
        for child in container:
            name = name_of(child)
            holds_units = next(child.iterdescendants(*_UNITS), None) is not None
            if name.startswith("div") and _is_passed_over(child):
                pass
            elif name in ("ab", "p", "l") or (name.startswith("div") and not holds_units):
                self.end_passage(None)
                self._text.read(child)
                self._loose = [source_of(child)]
                self.end_passage(_reference(child))
            elif holds_units and not self._text.is_paratext(child):
                with self._text.marked(child, name):
                    self.walk(child)
            else:
                self._text.read(child)
                self._loose.append(source_of(child))
            self._loose_text(child.tail)

    def _loose_text(self, text: str | None) -> None:
        self._text.builder.write(text or "")
        self._loose.append(text or "")

    def end_passage(self, ref: str | None) -> None:
        if words := self._text.builder.take():
            self.referenced |= ref is not None
            self.passages.append(ReadPassage(ref or "", "".join(self._loose).strip(), words))
        self._loose = []

    def numbered(self) -> list[ReadPassage]:
        """Where a file has references, a passage without one takes that of the passage before."""
        passages, ref = [], "0"
        for count, passage in enumerate(self.passages, 1):
            ref = passage.ref or (ref if self.referenced else str(count))
            passages.append(passage._replace(ref=ref))
        return passages


def _is_passed_over(div: Element) -> bool:
    if div.get("subtype") == "diplomatic":
        return any(
            other.get("subtype") == "transcription" and text_of(other)
            for other in (*div.itersiblings(), *div.itersiblings(preceding=True))
        )
    return div.get("type") in _NOT_THE_TEXT


def _manuscript(root: Element) -> Manuscript:
    marks = root.findall(".//{*}msIdentifier/{*}idno")
    place = (
        text_of(root.find(f".//{{*}}msIdentifier/{{*}}{part}"))
        for part in ("settlement", "repository")
    )
    images = (page.get("facs", "") for page in root.iter("{*}pb"))
    return Manuscript(
        library=", ".join(filter(None, place)) or None,
        shelfmarks=tuple(filter(None, map(text_of, marks))),
        date=text_of(root.find(".//{*}origDate")) or text_of(root.find(".//{*}origin/{*}date")),
        image=next((image for image in images if image.startswith("http")), None),
    )


def _credit(root: Element) -> str | None:
    people = root.findall(".//{*}titleStmt/{*}principal") + root.findall(
        ".//{*}titleStmt/{*}editor"
    )
    for statement in root.iterfind(".//{*}titleStmt/{*}respStmt"):
        people += [part for part in statement if name_of(part) != "resp"]
    return "; ".join(dict.fromkeys(filter(None, map(text_of, people)))) or None


def read(path: Path, options: Options) -> Document:
    root = parse_xml(path)
    bodies = root.findall(".//{*}text/{*}body")
    if not bodies:
        raise InputError("not a TEI transcription: it has no text with a body")
    body = _Body()
    for element in bodies:
        body.walk(element)
    body.end_passage(None)
    titles = filter(None, map(text_of, root.iterfind("{*}teiHeader//{*}title")))
    ours = text_of(root.find(".//{*}publicationStmt/{*}authority")) == EXPORTED
    exported = root.findall(".//{*}msDesc") if ours else []
    declared = [element.get("mainLang") for element in root.iter("{*}textLang")]
    declared += [
        element.get(XML_LANG) for element in (bodies[0], *bodies[0].iterancestors("{*}text"))
    ]
    declared += [div.get(XML_LANG) for div in bodies[0].iterfind("{*}div[@type='edition']")]
    return Document(
        body.numbered(),
        referenced=body.referenced,
        work=next(filter(None if ours else known_title, titles), None),
        witness=next((description.get("n") for description in exported), None),
        kind="edition"
        if ours and root.find("{*}text[@type='edition']") is not None
        else "manuscript",
        language=next(filter(None, declared), None),
        licence=text_of(root.find(".//{*}availability")),
        credit=_credit(root),
        manuscript=_manuscript(root),
    )


def quoted_positions(source: str) -> set[int]:
    """The words of a stored passage that its edition marks as quoted."""
    text = Transcription()
    text.read(parse_fragment(source))
    return text.quoted


READER = Reader(lambda path: has_root(path, "TEI", "teiCorpus", "TEI.2"), read)
