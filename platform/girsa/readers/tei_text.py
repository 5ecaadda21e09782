"""The words within a TEI passage: damage, corrections, abbreviations and lines.

docs/importing.md lists what each element is read as.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from girsa.readers import tei_meanings as meanings
from girsa.readers.tei_foliation import Foliation
from girsa.readers.tei_spacing import TextNode, continues_word, is_one_word, without_layout
from girsa.readers.xml import XML_ID, XML_LANG, Element, name_of, text_of
from girsa.text.abbreviations import PREFIX_LETTERS
from girsa.text.builder import WordBuilder
from girsa.text.language import HEBREW, language_code
from girsa.text.letters import unpointed
from girsa.text.word import (
    ADDED,
    ADDED_LATER,
    DELETED,
    DELETED_LATER,
    DOUBTFUL,
    EXPANDED,
    RESTORED,
    SUPPLIED,
    SURPLUS,
)

_FIRST_HAND = re.compile(
    r"""
    (?: .* \. )?                                        # the witness's id, as in S01719.h1,
    (?: h1 | 1h | m1 | hand1 | scribe | main )?         # and a name for its scribe, or none
    """,
    re.VERBOSE | re.IGNORECASE,
)
_TWO_HEBREW_LETTERS = re.compile("[א-ת]{2}")
_PLAIN_MARKS = {"unclear": DOUBTFUL, "surplus": SURPLUS, "ex": EXPANDED}
_UNFINISHED_PARTS = ("I", "M")
"""A `w` that is the initial or a medial part of a word."""


class ElementReader:
    """Reads elements in document order, and writes their words to its `builder`."""

    def __init__(self) -> None:
        self.builder = WordBuilder()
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
        if name in ("lb", "pb", "cb"):
            self._read_milestone(element, name)
        elif meanings.is_paratext(element, name):
            self._pass_over(element, name)
        elif meanings.only_parts_words(element, name):
            self.builder.split()
        elif name in meanings.PASSAGE_ELEMENTS:
            self.builder.split()
            self._read_content(element, name)
            self.builder.split()
        elif name == "gap":
            self._read_gap(element)
        elif meanings.is_loose_expansion(element, name):
            self._expand_last_word(element)
        elif meanings.offers_alternatives(element, name):
            self._read_alternatives(element, name)
        elif name in ("addSpan", "delSpan"):
            self._open_span(element, name)
        elif name == "anchor":
            self._close_span(element)
        elif name == "handShift":
            self.builder.setting["hand"] = meanings.pointer(element, "new") or None
        elif meanings.is_unread(element, name):
            self._read_unread(element, name)
        else:
            self._read_phrase(element, name)

    @contextmanager
    def within(self, element: Element, name: str) -> Iterator[None]:
        """Gives whatever is read meanwhile the element's mark, hand and language."""
        builder = self.builder
        outer_hand = builder.hand
        if name in ("add", "del"):
            builder.hand = meanings.pointer(element, "hand") or outer_hand

        outer_language = builder.setting.get("language")
        language = _language_of(element, name)
        if language:
            builder.setting["language"] = language

        # A mark that was on already must outlast this element.
        new_mark = _mark_of(element, name) & ~builder.marks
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
                    self._write(TextNode(text, name, previous, child), in_one_word)
                if child is not skip:
                    self.read(child)
                text = child.tail
                previous = child
            if text:
                self._write(TextNode(text, name, previous, None), in_one_word)
        self._in_w = was_in_w

    def _write(self, node: TextNode, in_one_word: bool) -> None:
        if not node.text.isspace():
            self._foliation.has_text = True
        text = without_layout(node, in_one_word, self.builder)
        if node.parent_name not in ("unclear", "damage"):
            self.builder.write(text)
            return
        # Here each question mark stands for a letter that cannot be read.
        first, *others = text.split("?")
        self.builder.write(first)
        for piece in others:
            self.builder.illegible()
            self.builder.write(piece)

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

    def _read_milestone(self, element: Element, name: str) -> None:
        if not continues_word(element) and not self._in_w:
            self.builder.split()
        self._foliation.follow(element, name)
        self.builder.setting["folio"] = self._foliation.folio
        self.builder.setting["line"] = self._foliation.line

    def _pass_over(self, paratext: Element, name: str) -> None:
        """A title is not read, but it is on the page, and takes up its lines."""
        if name not in ("head", "trailer", "label"):
            return
        self.builder.split()
        self._foliation.has_text = True
        for milestone in paratext.iter("{*}lb", "{*}pb", "{*}cb"):
            self.read(milestone)

    def _read_gap(self, gap: Element) -> None:
        builder = self.builder
        if meanings.is_skipped_matter(gap):
            builder.split()
            return
        self._foliation.has_text = True
        quantity = meanings.size_in_letters(gap, "quantity")
        is_one_or_more = gap.get("atLeast") == "1" and "atMost" not in gap.attrib
        if self._in_w and is_one_or_more:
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
        last_start = builder.count
        if name in ("choice", "app"):
            for index, form in enumerate(_forms_on_page(element)):
                if index > 0:
                    builder.split()
                    last_start = builder.count
                self.read(form)
        else:
            self._read_content(element, name, skip=expansion)

        # An `expan` that holds its own `abbr` is read as text, with `ex` marking what is added.
        if expansion is None or expansion.find("{*}abbr") is not None:
            return
        if full_form := text_of(expansion):
            builder.annotate(last_start, expansion=unpointed(full_form))
            if not self._in_w and _TWO_HEBREW_LETTERS.match(element.tail or ""):
                builder.split()

    def _open_span(self, span: Element, name: str) -> None:
        mark = _mark_of_correction(span, name)
        self._span_marks[meanings.pointer(span, "spanTo")] = mark
        self.builder.marks |= mark

    def _close_span(self, anchor: Element) -> None:
        mark = self._span_marks.pop(anchor.get(XML_ID, ""), 0)
        self.builder.marks &= ~mark


def _forms_on_page(choice: Element) -> list[Element]:
    """What is read of a `choice` or an `app`: its abbreviations, or else one of its forms."""
    forms = [form for form in choice if not meanings.is_paratext(form, name_of(form))]
    abbreviations = [form for form in forms if name_of(form) in ("choice", "abbr")]
    if abbreviations:
        return abbreviations
    on_page = [form for form in forms if name_of(form) not in ("expan", "rdg")]
    return (on_page or forms)[:1]


def is_first_hand(hand: str) -> bool:
    """Whether the id of a hand is one that editions give to a manuscript's own scribe."""
    return bool(_FIRST_HAND.fullmatch(hand))


def _mark_of(element: Element, name: str) -> int:
    """The mark that an element puts on the letters within it, or 0."""
    if name in ("add", "del"):
        return _mark_of_correction(element, name)
    if name == "supplied":
        was_never_written = element.get("reason") in ("omitted", "subaudible")
        return SUPPLIED if was_never_written else RESTORED
    if name in ("corr", "reg") or (name == "expan" and len(element) == 0):
        # These are read only where the file does not give what the scribe wrote.
        return SUPPLIED
    return _PLAIN_MARKS.get(name, 0)


def _mark_of_correction(element: Element, name: str) -> int:
    is_by_scribe = is_first_hand(meanings.pointer(element, "hand"))
    if name in ("del", "delSpan"):
        return DELETED if is_by_scribe else DELETED_LATER
    if element.get("type") == "edit" or meanings.is_by_editor(element):
        return SUPPLIED
    return ADDED if is_by_scribe else ADDED_LATER


def _language_of(element: Element, name: str) -> str | None:
    """Editions tag Aramaic in Hebrew script as Hebrew, so that tag counts only on `foreign`."""
    tag = element.get(XML_LANG)
    if not tag:
        return None
    language = language_code(tag)
    return language if language != HEBREW or name == "foreign" else None
