"""Tells the white space that parts words in a TEI file from what only lays out its XML.

Many files have been re-indented, which puts new lines between the elements of one word.
"""

import re
from typing import NamedTuple

from girsa.readers.xml import Element, all_text, name_of, text_of
from girsa.text.builder import WordBuilder
from girsa.text.letters import GERSHAYIM, bare, unpointed

_ALWAYS_ONE_WORD = {"w", "abbr", "am", "c", "choice", "subst", "app"}
_WHOLE_WORDS = {"w", "choice", "seg"}
_MAY_BE_INDENTED = {
    "damage",
    "unclear",
    "supplied",
    "add",
    "del",
    "surplus",
    "sic",
    "orig",
    "expan",
    "num",
    "lem",
}
"""Elements that often lie within a word, so that a new line in one is seldom a space."""
_DAMAGED_PIECES = {"supplied", "unclear"}

_LONGEST_PART_OF_A_WORD = 2

_TWO_WORDS = re.compile(r"\S\s+\S")
_WHITE_SPACE = re.compile(r"\s")
_LETTER_ON_ITS_OWN = re.compile(r"\s+[א-ת](?![א-ת])")


class TextNode(NamedTuple):
    """A stretch of text, with the elements around it."""

    text: str
    parent_name: str
    before: Element | None
    """The child that it follows, or None at the beginning of its parent."""
    after: Element | None
    """The child that follows it, or None at the end of its parent."""


def continues_word(milestone: Element | None) -> bool:
    """Whether a line or page break says that it falls within a word."""
    return milestone is not None and milestone.get("break") == "no"


def lies_within_a_word(element: Element, in_w: bool) -> bool:
    """Whether an element of uncertain reach goes on with the letters beside it.

    One that has a letter or two does, as an initial would. Within a `w` so does any that is
    empty or has text beside it, but not one of several that fill the `w` between them.
    """
    letters = bare(all_text(element).strip())
    if 0 < len(letters) <= _LONGEST_PART_OF_A_WORD and touches_letters(element):
        return True
    if name_of(element) == "app":
        return touches_letters(element)
    return in_w and (not letters or touches_letters(element) or _is_only_child(element))


def touches_letters(element: Element) -> bool:
    """Whether plain text runs right up to an element, or on from it."""
    neighbour = element.getprevious()
    parent = element.getparent()
    before = None
    if neighbour is not None:
        before = neighbour.tail
    elif parent is not None:
        before = parent.text
    return bare(before or "")[-1:].isalpha() or (element.tail or "")[:1].isalpha()


def _is_only_child(element: Element) -> bool:
    return element.getprevious() is None and element.getnext() is None


def is_one_word(element: Element, name: str) -> bool:
    """Whether all the white space beside an element's children is only layout.

    That is so of a `seg` that has markup and no spaces, since it wraps a corrected word.
    """
    if name != "seg":
        return name in _ALWAYS_ONE_WORD
    if len(element) == 0 or element.get("type") == "transp":
        return False
    whole_words = [child for child in element if name_of(child) in _WHOLE_WORDS]
    texts = [element.text, *(child.tail for child in element)]
    return len(whole_words) < 2 and not any(_has_typed_space(text) for text in texts if text)


def _has_typed_space(text: str) -> bool:
    has_space_at_edge = text != text.strip() and "\n" not in text
    return has_space_at_edge or bool(_TWO_WORDS.search(text))


def without_layout(node: TextNode, in_one_word: bool, builder: WordBuilder) -> str:
    """The text as it should be written to the builder, which has all that comes before it."""
    text = node.text
    if "\n" in text and text.isspace():
        if node.parent_name in _MAY_BE_INDENTED:
            return " " if _indentation_parts_words(node, builder) else ""
        if _breaks_damaged_word(node, builder):
            return ""
    if in_one_word:
        return text.strip()
    if continues_word(node.before) or _is_end_of_acronym(node):
        text = text.lstrip()
    if continues_word(node.after) or _is_abbreviation_mark(node.after):
        text = text.rstrip()
    return text


def _indentation_parts_words(node: TextNode, builder: WordBuilder) -> bool:
    """It does between two elements if one is a whole word, or the word so far looks complete."""
    if node.before is None or node.after is None:
        return False
    if continues_word(node.before) or continues_word(node.after):
        return False
    if name_of(node.before) in _WHOLE_WORDS or name_of(node.after) in _WHOLE_WORDS:
        return True
    return builder.after_final_letter


def _breaks_damaged_word(node: TextNode, builder: WordBuilder) -> bool:
    """A new line between two damaged pieces is layout if either is one letter, which is no word."""
    if node.before is None or node.after is None:
        return False
    if name_of(node.before) not in _DAMAGED_PIECES or name_of(node.after) not in _DAMAGED_PIECES:
        return False
    if builder.after_final_letter:
        return False
    following = (text_of(node.after) or "") + (node.after.tail or "")
    next_piece = _WHITE_SPACE.split(following)[0]
    return len(builder.under_way) == 1 or len(next_piece) == 1


def _is_abbreviation_mark(element: Element | None) -> bool:
    return element is not None and name_of(element) == "am"


def _is_end_of_acronym(node: TextNode) -> bool:
    """Whether text begins with the one letter that follows gershayim, cut off by white space."""
    mark = node.before
    if mark is None or not _is_abbreviation_mark(mark):
        return False
    return unpointed(mark.text or "") == GERSHAYIM and bool(_LETTER_ON_ITS_OWN.match(node.text))
