"""The words within a TEI passage: damage, corrections, abbreviations and lines.

docs/xml-formats.md lists what each element is read as.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from girsa.readers import tei_meanings as meanings
from girsa.readers.tei_choices import WrittenForm, forms_on_page, repeats_its_word
from girsa.readers.tei_foliation import Foliation
from girsa.readers.tei_marks import hand_of, language_of, mark_of, mark_of_correction
from girsa.readers.tei_spacing import (
    TextNode,
    continues_word,
    is_one_word,
    lies_within_a_word,
    without_layout,
)
from girsa.readers.tei_vocabulary import BLOCKS
from girsa.readers.typed_brackets import ENDS_OF_SENTENCES, TypedBrackets
from girsa.readers.xml import (
    XML_ID,
    Element,
    all_text,
    line_of,
    name_of,
    text_beside,
    text_of,
)
from girsa.text.abbreviations import PREFIX_LETTERS
from girsa.text.account import LetterAccount
from girsa.text.builder import WordBuilder
from girsa.text.letters import unpointed
from girsa.text.word import EXPANDED, RESTORED, Word

_TWO_HEBREW_LETTERS = re.compile("[א-ת]{2}")
_UNFINISHED_PARTS = ("I", "M")
"""A `w` that is the initial or a medial part of a word."""


class ElementReader:
    """Reads elements in document order, and writes their words to its `builder`."""

    def __init__(self, account: LetterAccount) -> None:
        self.builder = WordBuilder()
        self._account = account
        self.brackets = TypedBrackets(self.builder, account)
        self.quoted: set[int] = set()
        """The positions of words within quote elements, while the builder holds them."""
        self._foliation = Foliation()
        self._span_marks: dict[str, int] = {}
        """The mark of each open `addSpan` or `delSpan`, by the id of the anchor that ends it."""
        self._in_w = False
        """Whether reading is within a `w`, where the file has said what a word is."""

    def read(self, element: Element) -> None:
        """Reads an element with all that it holds, but not the text that follows it."""
        name = name_of(element)
        if self._read_sign(element, name):
            if len(element) or element.text:
                self._account.markup(all_text(element))
        elif reason := meanings.why_left_out(element, name):
            self._pass_over(element, name, reason)
        elif name in BLOCKS:
            self.builder.split()
            self._read_content(element, name)
            self.builder.split()
        elif meanings.offers_alternatives(element, name):
            self._read_alternatives(element, name)
        elif meanings.is_unread(element, name):
            self._read_unread(element, name)
        elif meanings.is_known(name):
            self._read_phrase(element, name)
        else:
            self._read_unknown(element, name)

    def take(self) -> list[Word]:
        """Ends a passage, and gives its words."""
        self.brackets.end_passage()
        return self.builder.take()

    def _read_sign(self, element: Element, name: str) -> bool:
        """Reads an element whose content, if any, is not letters of the text. Otherwise False."""
        if name in ("lb", "pb", "cb"):
            self._read_milestone(element, name)
        elif name == "g" and self._in_w and not all_text(element):
            # Within a word it is a letter, though the file does not say which.
            self.builder.illegible()
        elif meanings.only_parts_words(element, name):
            self.builder.split()
            if element.text in ENDS_OF_SENTENCES:
                self.brackets.end_sentence()
        elif name == "gap":
            self._read_gap(element)
        elif meanings.is_loose_expansion(element, name):
            self._expand_last_word(element)
        elif name in ("addSpan", "delSpan"):
            self._open_span(element, name)
        elif name == "anchor":
            self._close_span(element)
        elif name == "handShift":
            self.builder.setting["hand"] = meanings.pointer(element, "new") or None
        elif name in ("lacunaStart", "lacunaEnd"):
            self.builder.gap()
        else:
            return name in ("witStart", "witEnd", "witDetail", "listWit")
        return True

    @contextmanager
    def within(self, element: Element, name: str) -> Iterator[None]:
        """Gives whatever is read meanwhile the element's mark, hand and language."""
        builder = self.builder
        outer_hand = builder.hand
        if name in ("add", "del"):
            builder.hand = hand_of(element) or outer_hand

        outer_language = builder.setting.get("language")
        language = language_of(element, name)
        if language:
            builder.setting["language"] = language

        # A mark that was on already must outlast this element.
        new_mark = mark_of(element, name) & ~builder.marks
        builder.marks |= new_mark

        yield

        builder.marks &= ~new_mark
        builder.hand = outer_hand
        if language:
            builder.setting["language"] = outer_language

    def _read_content(self, element: Element, name: str, skip: Element | None = None) -> None:
        """Reads an element's text and children, all but `skip`."""
        in_one_word = is_one_word(element, name)
        was_in_w = self._in_w
        self._in_w = was_in_w or name == "w"
        with self.within(element, name):
            text = element.text
            previous = None
            for child in element:
                if text:
                    self.write(TextNode(text, name, previous, child), in_one_word)
                if child is not skip:
                    self.read(child)
                text = child.tail
                previous = child
            if text:
                self.write(TextNode(text, name, previous, None), in_one_word)
        self._in_w = was_in_w

    def write(self, node: TextNode, in_one_word: bool = False) -> None:
        if not node.text.isspace():
            self._foliation.has_text = True
        text = without_layout(node, in_one_word, self.builder)
        if self.builder.marks & EXPANDED:
            self._account.markup(text)
        if node.parent_name not in ("unclear", "damage"):
            self.brackets.write(text)
            return
        # Here each question mark stands for a letter that cannot be read.
        first, *others = text.split("?")
        self.brackets.write(first)
        for piece in others:
            self.builder.illegible()
            self.brackets.write(piece)

    def _read_phrase(self, element: Element, name: str) -> None:
        """Reads any element whose content is ordinary text."""
        builder = self.builder
        start = builder.count
        self._read_content(element, name)
        if name == "quote":
            end = builder.count + 1 if builder.under_way else builder.count
            self.quoted.update(index + 1 for index in range(start, end))
        elif name == "w":
            builder.annotate(start, lemma=element.get("lemma"), morphology=element.get("msd"))
            if element.get("part") not in _UNFINISHED_PARTS:
                builder.split()
        elif name == "seg" and builder.count > start and builder.after_final_letter:
            # A `seg` of several words may have no space after its last.
            builder.split()

    def _read_unknown(self, element: Element, name: str) -> None:
        text = all_text(element)
        if repeats_its_word(element):
            reason = f"the unknown element <{name}>, where it repeats a word"
            self._account.left_out(text, reason, line_of(element))
            return
        reason = f"the unknown element <{name}> holds ordinary text"
        self._account.assumed(reason, text, line_of(element))
        parts_words = not lies_within_a_word(element, self._in_w)
        if parts_words:
            self.builder.split()
        self._read_content(element, name)
        if parts_words:
            self.builder.split()

    def _read_milestone(self, element: Element, name: str) -> None:
        if not continues_word(element) and not self._in_w:
            self.builder.split()
        self.brackets.end_sentence()
        self._foliation.follow(element, name)
        self.builder.setting["folio"] = self._foliation.folio
        self.builder.setting["line"] = self._foliation.line

    def _pass_over(self, paratext: Element, name: str, reason: str) -> None:
        """A title is not read, but it is on the page, and takes up its lines."""
        self._leave_out(all_text(paratext), reason, paratext)
        if name not in ("head", "trailer", "label", *meanings.PASSAGE_ELEMENTS):
            return
        self.builder.split()
        self._foliation.has_text = True
        for milestone in paratext.iter("{*}lb", "{*}pb", "{*}cb"):
            self._read_milestone(milestone, name_of(milestone))

    def _leave_out(self, text: str, reason: str, element: Element) -> None:
        if any(map(str.isalpha, text)):
            self._account.left_out(text, reason, line_of(element))

    def _read_gap(self, gap: Element) -> None:
        builder = self.builder
        if meanings.is_skipped_matter(gap):
            builder.split()
            return
        self._foliation.has_text = True
        quantity = meanings.size_in_letters(gap, "quantity")
        is_one_or_more = gap.get("atLeast") == "1" and "atMost" not in gap.attrib
        if is_one_or_more and (self._in_w or gap.get("unit") == "character"):
            builder.lost_word()
        elif quantity and not gap.get("precision"):
            outer_marks = builder.marks
            if gap.get("reason") != "illegible":
                builder.marks |= RESTORED
            builder.illegible(quantity)
            builder.marks = outer_marks
        else:
            builder.gap(quantity or meanings.size_in_letters(gap, "extent"))

    def _read_unread(self, element: Element, name: str) -> None:
        """Reads an empty `unclear`, `damage`, `del` or `supplied`."""
        size = meanings.size_in_letters(element, "quantity")
        size = size or meanings.size_in_letters(element, "extent")
        with self.within(element, name):
            if size and name != "supplied":
                self.builder.illegible(size)
            elif name == "unclear":
                self.builder.illegible()
            elif name != "del":
                self.builder.gap(size)

    def _expand_last_word(self, expansion: Element) -> None:
        index = self.builder.count
        if not self.builder.under_way and index > 0:
            index -= 1
        self.builder.annotate(index, expansion=unpointed(expansion.text or ""))

    def _read_alternatives(self, element: Element, name: str) -> None:
        """Reads what the scribe wrote, and keeps the editor's expansion beside it.

        Editions often leave out the spaces around an abbreviation. So it is parted from letters
        before it that are no prefix, and from two letters or more after it.
        """
        builder = self.builder
        is_abbreviation = element.find(".//{*}expan") is not None
        if is_abbreviation and not self._in_w and builder.under_way.strip(PREFIX_LETTERS):
            builder.split()

        expansion = element.find("{*}expan")
        if name in ("choice", "app"):
            last_start = self._read_forms(element, forms_on_page(element, name))
        else:
            last_start = builder.count
            self._read_content(element, name, skip=expansion)
            self._account.markup(text_of(expansion) or "")

        # An `expan` that holds its own `abbr` is read as text, with `ex` marking what is added.
        if expansion is None or expansion.find("{*}abbr") is not None:
            return
        if full_form := text_of(expansion):
            builder.annotate(last_start, expansion=unpointed(full_form))
            if not self._in_w and _TWO_HEBREW_LETTERS.match(element.tail or ""):
                builder.split()

    def _read_forms(self, choice: Element, forms: list[WrittenForm]) -> int:
        """Returns the index of the word with which the last form begins."""
        builder = self.builder
        last_start = builder.count
        in_a_word = name_of(choice) == "app" and lies_within_a_word(choice, self._in_w)
        for index, form in enumerate(forms):
            if index > 0 and not in_a_word:
                builder.split()
                last_start = builder.count
            outer_hand = builder.hand
            new_marks = form.marks & ~builder.marks
            builder.hand = form.hand or outer_hand
            builder.marks |= new_marks
            self.read(form.element)
            builder.marks &= ~new_marks
            builder.hand = outer_hand

        read = [form.element for form in forms]
        expansions = [child for child in choice.iterfind("{*}expan") if child not in read]
        self._account.markup("".join(map(all_text, expansions)))
        others = text_beside(choice, read + expansions)
        self._leave_out(others, meanings.EDITORS_FORMS, choice)
        return last_start

    def _open_span(self, span: Element, name: str) -> None:
        mark = mark_of_correction(span, name)
        self._span_marks[meanings.pointer(span, "spanTo")] = mark
        self.builder.marks |= mark

    def _close_span(self, anchor: Element) -> None:
        mark = self._span_marks.pop(anchor.get(XML_ID, ""), 0)
        self.builder.marks &= ~mark
