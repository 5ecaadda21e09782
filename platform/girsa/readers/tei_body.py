"""How the body of a TEI file divides into passages, and what their references are."""

import re

from girsa.readers.document import Passage
from girsa.readers.tei_meanings import PASSAGE_ELEMENTS, is_paratext
from girsa.readers.tei_text import ElementReader
from girsa.readers.xml import XML_ID, Element, name_of, source_of, text_of

_PASSAGE_TAGS = ["{*}" + name for name in PASSAGE_ELEMENTS]
_NOT_THE_TEXT = {"translation", "commentary", "apparatus", "bibliography"}
"""Types of division."""

_NUMBERED_ID = re.compile(
    r"""
    [^.]+                           # the witness, as in S01719.4.2.8.2,
    (?: \. [A-Za-z] [^.]* )*        # any words that qualify it,
    \. (?P<numbers> \d .* )         # and the place
    """,
    re.VERBOSE,
)
_FULL_REFERENCE = re.compile(
    r"""
    \S* [^\W\d] .*      # a name with a letter in its first word, as in "1Sam 3:4",
    [ .] \d             # and then a number
    """,
    re.VERBOSE,
)


class BodyWalker:
    """Goes through bodies in order, and collects their passages.

    Words that stand between passages become a passage of their own, without a reference.
    """

    def __init__(self) -> None:
        self.referenced = False
        """Whether any passage so far has a reference."""
        self._passages: list[Passage] = []
        self._reader = ElementReader()
        self._source: list[str] = []
        """The markup of the passage that is being read."""

    def walk(self, container: Element) -> None:
        self._read_text(container.text)
        for child in container:
            self._visit(child)
            self._read_text(child.tail)

    def finish(self) -> list[Passage]:
        """All the passages. If none has a reference, they are counted.

        Otherwise one without a reference takes that of the passage before.
        """
        self._end_passage(ref=None)
        passages = []
        ref = "0"
        for count, passage in enumerate(self._passages, start=1):
            if not self.referenced:
                ref = str(count)
            elif passage.ref:
                ref = passage.ref
            passages.append(passage._replace(ref=ref))
        return passages

    def _visit(self, element: Element) -> None:
        name = name_of(element)
        is_division = name.startswith("div")
        if is_division and _is_passed_over(element):
            return
        if name in PASSAGE_ELEMENTS or (is_division and not _holds_passages(element)):
            self._end_passage(ref=None)
            self._read_element(element)
            self._end_passage(_reference(element))
        elif _holds_passages(element) and not is_paratext(element, name):
            with self._reader.within(element, name):
                self.walk(element)
        else:
            self._read_element(element)

    def _read_element(self, element: Element) -> None:
        self._reader.read(element)
        self._source.append(source_of(element))

    def _read_text(self, text: str | None) -> None:
        if text:
            self._reader.builder.write(text)
            self._source.append(text)

    def _end_passage(self, ref: str | None) -> None:
        words = self._reader.builder.take()
        if words:
            self._passages.append(Passage(ref or "", "".join(self._source).strip(), words))
            if ref is not None:
                self.referenced = True
        self._source = []


def _holds_passages(element: Element) -> bool:
    return next(element.iterdescendants(*_PASSAGE_TAGS), None) is not None


def _is_passed_over(division: Element) -> bool:
    """EpiDoc may give a text twice, and then the diplomatic one lacks the division into words."""
    if division.get("subtype") != "diplomatic":
        return division.get("type") in _NOT_THE_TEXT
    siblings = [*division.itersiblings(), *division.itersiblings(preceding=True)]
    return any(other.get("subtype") == "transcription" and text_of(other) for other in siblings)


def _reference(passage: Element) -> str | None:
    """The numeric end of the `xml:id`, or else the `n` of the passage and of its divisions."""
    if numbered := _NUMBERED_ID.fullmatch(passage.get(XML_ID, "")):
        return numbered["numbers"].replace(".", ":")
    label = passage.get("n")
    if not label:
        return None
    if _FULL_REFERENCE.match(label):
        return label
    outermost, *inner = [*_division_labels(passage), label]
    if outermost[0].isdigit():
        return ":".join([outermost, *inner])
    return f"{outermost} {':'.join(inner)}".strip()


def _division_labels(passage: Element) -> list[str]:
    """The `n` of each division or group of lines around a passage, the outermost first."""
    labels: list[str] = []
    for ancestor in passage.iterancestors():
        label = ancestor.get("n")
        if label and name_of(ancestor).startswith(("div", "lg")):
            labels.insert(0, label)
    return labels
