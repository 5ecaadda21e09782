"""What single TEI elements mean, as far as that can be told without the text around them."""

from girsa.readers.xml import Element, name_of, text_of
from girsa.text.letters import HEBREW_LETTER

PASSAGE_ELEMENTS = ("ab", "p", "l")

_NOTES = {"note", "gloss", "desc", "certainty", "bibl", "figure"}
_PAGE_FURNITURE = {"head", "trailer", "label", "fw", "metamark", "listTranspose"}
_PARATEXT = _NOTES | _PAGE_FURNITURE
_LINE_FILLERS = ("fill", "typemark")
"""Reasons of a `surplus`."""
_NOT_DAMAGE = {"talmud", "maimonides", "commentary", "sampling", "editorial", "irrelevant"}
"""Reasons of a `gap` for which the transcriber skipped something that is no part of the work."""

_BESIDE_ABBREVIATION = "(.. | preceding-sibling::*[1])[local-name() = 'abbr']"
"""Selects the parent and the element just before, if they are an `abbr`."""

_EXTENT_UNKNOWN = 999
"""Some editions give this size where they have not counted."""
MOST_DIGITS = 9
"""No more than this is read of a number in an attribute."""


def is_paratext(element: Element, name: str) -> bool:
    """Whether an element, whose name is given, holds no part of the witness's text."""
    if name == "surplus":
        return element.get("reason") in _LINE_FILLERS or _ends_line(element)
    if name in ("corr", "reg"):
        # Where the file gives what the scribe wrote, the editor's form is not needed.
        return any(name_of(sibling) in ("sic", "orig") for sibling in element.iterfind("../*"))
    if name == "add":
        return element.get("type") == "comm"
    if name == "del":
        return is_by_editor(element)
    return name in _PARATEXT


def _ends_line(element: Element) -> bool:
    following = element.getnext()
    if following is None or name_of(following) != "lb":
        return False
    return not (element.tail or "").strip()


def is_by_editor(correction: Element) -> bool:
    """Whether an `add` or a `del` names someone responsible for it, and no scribe's hand."""
    return "resp" in correction.attrib and "hand" not in correction.attrib


def only_parts_words(element: Element, name: str) -> bool:
    """Whether an element is punctuation, a space, a bare pointer, or a glyph that is no letter."""
    if name in ("ref", "ptr"):
        return len(element) == 0 and not element.text
    if name == "g":
        return not HEBREW_LETTER.search(element.text or "")
    return name in ("pc", "space")


def is_unread(element: Element, name: str) -> bool:
    """Whether an element marks damage, and has no letters in it."""
    if name not in ("unclear", "damage", "del", "supplied"):
        return False
    return len(element) == 0 and not text_of(element)


def is_skipped_matter(gap: Element) -> bool:
    """Whether a `gap` is one in the transcription alone, and not on the page."""
    return gap.get("reason", "").lower() in _NOT_DAMAGE


def is_loose_expansion(element: Element, name: str) -> bool:
    """Whether an element is an `expan` of plain text, within or right after its `abbr`."""
    return name == "expan" and len(element) == 0 and bool(element.xpath(_BESIDE_ABBREVIATION))


def offers_alternatives(element: Element, name: str) -> bool:
    """Whether an element may hold both what the scribe wrote and what an editor makes of it."""
    if name in ("choice", "app"):
        return True
    if name == "expan" or len(element) == 0:
        return False
    return element.find("{*}abbr") is not None


def size_in_letters(element: Element, attribute: str) -> int | None:
    """The size that an attribute gives, unless it is in another unit, such as lines."""
    value = element.get(attribute, "").strip()
    is_in_letters = element.get("unit", "char").startswith(("ch", "letter"))
    if not is_in_letters or not value.isdecimal():
        return None
    size = int(value[:MOST_DIGITS])
    return size if 0 < size < _EXTENT_UNKNOWN else None


def pointer(element: Element, attribute: str) -> str:
    """The id that an attribute points to, or nothing."""
    return element.get(attribute, "").lstrip("#")
