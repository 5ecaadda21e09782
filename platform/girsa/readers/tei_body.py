"""How the body of a TEI file divides into passages."""

from html import escape

from girsa.readers.document import Passage
from girsa.readers.tei_meanings import PASSAGE_ELEMENTS, is_paratext
from girsa.readers.tei_references import Numbering, level_of, reference_in_id
from girsa.readers.tei_spacing import TextNode
from girsa.readers.tei_text import ElementReader
from girsa.readers.xml import Element, all_text, name_of, source_of
from girsa.text.account import LetterAccount

UNNUMBERED = "words that have no reference of their own belong with the passage before"

_PASSAGE_TAGS = ["{*}" + name for name in PASSAGE_ELEMENTS]


class BodyWalker:
    """Goes through bodies in order, and collects their passages.

    A passage is an element, or a verse that runs from its milestone to the next. Words that stand
    between passages become a passage of their own.
    """

    def __init__(self, account: LetterAccount) -> None:
        self.referenced = False
        """Whether any passage so far has a reference."""
        self._account = account
        self._passages: list[Passage] = []
        self._reader = ElementReader(account)
        self._numbering = Numbering()
        self._source: list[str] = []
        """The markup of the passage that is being read."""
        self._enclosing_ref: str | None = None
        """The reference of the paragraph that is being walked, for words before its first verse."""

    def walk(self, container: Element) -> None:
        name = name_of(container)
        previous = None
        text = container.text
        with self._reader.within(container, name):
            for child in container:
                self._read_text(TextNode(text or "", name, previous, child))
                self._visit(child)
                previous = child
                text = child.tail
            self._read_text(TextNode(text or "", name, previous, None))

    def finish(self) -> list[Passage]:
        """All the passages. If none has a reference, they are counted.

        Otherwise one without a reference takes that of the passage before.
        """
        self._end_loose_text()
        passages = []
        ref = "0"
        for count, passage in enumerate(self._passages, start=1):
            if not self.referenced:
                ref = str(count)
            elif passage.ref:
                ref = passage.ref
            else:
                self._account.assumed(UNNUMBERED, " ".join(word.text for word in passage.words))
            passages.append(passage._replace(ref=ref))
        return passages

    def _visit(self, element: Element) -> None:
        name = name_of(element)
        if name == "milestone" and (level := level_of(element)):
            self._end_loose_text()
            self._numbering.follow(element, level)
            self._reader.read(element)
        elif is_paratext(element, name) or name in ("app", "choice"):
            self._read_element(element)
        elif name.startswith("div"):
            self._visit_division(element)
        elif name in PASSAGE_ELEMENTS:
            self._visit_passage(element)
        elif _holds_passages(element) or _holds_milestones(element):
            self.walk(element)
        else:
            self._read_element(element)

    def _visit_division(self, division: Element) -> None:
        """A numbered division ends the verse before it. Any other may only be a column."""
        if division.get("n"):
            self._end_verse()
        if _holds_passages(division):
            self._reader.builder.split()
            self.walk(division)
            self._reader.builder.split()
        else:
            self._visit_passage(division)
        if division.get("n"):
            self._end_verse()

    def _visit_passage(self, element: Element) -> None:
        """Milestones outrank the numbers of paragraphs and lines, but not a reference in an id."""
        has_milestones = self._numbering.verse or _holds_milestones(element)
        if reference_in_id(element) or not has_milestones:
            self._end_verse()
            self._source.append(source_of(element))
            following = element.getnext() if "[" in self._source[-1] else None
            next_text = "" if following is None else all_text(following)
            self._reader.brackets.foresee(self._source[-1], next_text)
            self._reader.read(element)
            self._end_passage(self._numbering.reference(element))
            return
        if not self._numbering.verse:
            self._end_loose_text()
        self._part_words()
        self._enclosing_ref = self._numbering.reference(element)
        self.walk(element)
        self._part_words()
        if not self._numbering.verse:
            self._end_loose_text()
        self._enclosing_ref = None

    def _part_words(self) -> None:
        self._reader.builder.split()
        self._source.append(" ")

    def _read_element(self, element: Element) -> None:
        self._reader.read(element)
        self._source.append(source_of(element))

    def _read_text(self, node: TextNode) -> None:
        if node.text:
            self._reader.write(node)
            self._source.append(escape(node.text, quote=False))

    def _end_verse(self) -> None:
        self._end_loose_text()
        self._numbering.verse = None

    def _end_loose_text(self) -> None:
        self._end_passage(self._numbering.outside_passages() or self._enclosing_ref)

    def _end_passage(self, ref: str | None) -> None:
        words = self._reader.take()
        if words:
            self._passages.append(Passage(ref or "", "".join(self._source).strip(), words))
            if ref is not None:
                self.referenced = True
        self._source = []


def _holds_passages(element: Element) -> bool:
    return next(element.iterdescendants(*_PASSAGE_TAGS), None) is not None


def _holds_milestones(element: Element) -> bool:
    return any(map(level_of, element.iterdescendants("{*}milestone")))
