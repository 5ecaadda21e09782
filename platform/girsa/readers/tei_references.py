"""The references of a TEI text: from ids, from the numbers of divisions, or from milestones."""

import re

from girsa.readers.tei_meanings import PASSAGE_ELEMENTS
from girsa.readers.tei_vocabulary import LEVEL_OF_UNIT
from girsa.readers.xml import XML_ID, Element, name_of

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
_CODED_REFERENCE = re.compile(r"(?P<book>B\d+)K(?P<chapter>\d+)(?:V(?P<verse>\d+))?")
"""As editions of the New Testament write book, chapter and verse: B04K1V1."""


def level_of(milestone: Element) -> str | None:
    """Whether a milestone begins a `book`, a `chapter` or a `verse`."""
    if not milestone.get("n", "").strip():
        return None
    return LEVEL_OF_UNIT.get(milestone.get("unit", "").lower())


def reference_in_id(passage: Element) -> str | None:
    numbered = _NUMBERED_ID.fullmatch(passage.get(XML_ID, ""))
    return numbered["numbers"].replace(".", ":") if numbered else None


class Numbering:
    """The book, chapter and verse that milestones have reached, and the references they make."""

    def __init__(self) -> None:
        self._book = ""
        self._chapter = ""
        self._numbered_within: list[str] | None = None
        """The labels above the last passage that had a number of its own."""
        self.verse: str | None = None
        """The whole reference of the verse that the last milestone began, while that lasts."""

    def follow(self, milestone: Element, level: str) -> None:
        label = milestone.get("n", "").strip()
        self.verse = None
        if level == "book":
            self._book = label
            self._chapter = ""
        elif level == "chapter":
            self._chapter = label
        else:
            self.verse = _joined([*self._labels_above(milestone), label])

    def reference(self, passage: Element) -> str | None:
        """The numeric end of its id, or else its `n` after those of all that it lies in."""
        if in_id := reference_in_id(passage):
            return in_id
        labels = self._labels_above(passage)
        if label := _label_of(passage):
            self._numbered_within = labels
            return _joined([*labels, label])
        if labels == self._numbered_within:
            return None  # It goes on from a numbered passage of the same division.
        ref = _joined(labels)
        # A name alone, such as that of a book or a side of a stone, says no place.
        return ref if any(map(str.isdigit, ref)) else None

    def outside_passages(self) -> str | None:
        """The reference of text that stands in no element of its own."""
        if self.verse or not self._chapter:
            return self.verse
        return _joined([self._book, self._chapter])

    def _labels_above(self, element: Element) -> list[str]:
        """Those of the divisions around an element and of the milestones, the widest first."""
        labels: list[str] = []
        paragraph = ""
        for ancestor in element.iterancestors():
            name = name_of(ancestor)
            label = _label_of(ancestor)
            if name.startswith(("div", "lg")) and label:
                labels.insert(0, label)
            elif name in PASSAGE_ELEMENTS:
                paragraph = label or paragraph
        has_chapter = self._chapter or any(label[0].isdigit() for label in labels[-1:])
        if self._book and self._book not in labels:
            labels.insert(0, self._book)
        # A paragraph that is divided into verses stands for their chapter, if nothing else does.
        return [*labels, self._chapter if has_chapter else paragraph]


def _label_of(element: Element) -> str:
    """The `n` of a whole edition may be its address, which is no part of a reference."""
    label = element.get("n", "").strip()
    return "" if label.startswith("urn:") else label


def _joined(labels: list[str]) -> str:
    """Gen 1:3 for Gen, 1 and 3. A label may repeat those above it, as 1.3 does."""
    book = ""
    levels: list[str] = []
    for label in filter(None, labels):
        if coded := _CODED_REFERENCE.fullmatch(label):
            book = coded["book"]
            levels = [number for number in (coded["chapter"], coded["verse"]) if number]
        elif _FULL_REFERENCE.match(label):
            book = ""
            levels = [label]
        elif not book and not levels and not _is_number(label):
            book = label
        elif levels and label.startswith((f"{levels[-1]}.", f"{levels[-1]}:")):
            levels[-1] = label
        else:
            levels.append(label)
    return f"{book} {':'.join(levels)}".strip()


def _is_number(label: str) -> bool:
    """The name of a book may begin with a digit too, as 1Sam does."""
    return label[0].isdigit() and sum(map(str.isalpha, label)) < 3
