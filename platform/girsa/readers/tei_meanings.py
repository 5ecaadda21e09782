"""What single TEI elements mean, as far as that can be told without the text around them."""

import re

from girsa.readers import tei_vocabulary as vocabulary
from girsa.readers.xml import Element, all_text, name_of, text_of
from girsa.text.letters import bare

PASSAGE_ELEMENTS = ("ab", "p", "l")

EDITORS_FORMS = "an editor's corrections and other readings of what the scribe wrote"

_NOT_PART_OF_A_TYPE = re.compile(r"[\s._-]")
_LONGEST_GLYPH = 2
"""More Latin letters than this in a `g` are the name of a symbol, such as "cross"."""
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
    return why_left_out(element, name) is not None


def why_left_out(element: Element, name: str) -> str | None:
    """What the report calls an element that holds no part of the witness's text."""
    if name == "surplus":
        is_filler = element.get("reason") in _LINE_FILLERS or _ends_line(element)
        return "letters that only fill up a line" if is_filler else None
    if name in ("corr", "reg"):
        # Where the file gives what the scribe wrote, the editor's form is not needed.
        siblings = map(name_of, element.iterfind("../*"))
        return EDITORS_FORMS if {"sic", "orig"}.intersection(siblings) else None
    if name == "add":
        return vocabulary.WHY_LEFT_OUT["gloss"] if element.get("type") == "comm" else None
    if name == "del":
        return "what the editor deletes" if is_by_editor(element) else None
    if name in PASSAGE_ELEMENTS or name.startswith("div"):
        return _why_block_is_left_out(element)
    return vocabulary.WHY_LEFT_OUT.get(name)


def _why_block_is_left_out(block: Element) -> str | None:
    if block.get("subtype") == "diplomatic":
        # EpiDoc may give a text twice, and then the diplomatic one lacks the division into words.
        siblings = block.iterfind("../*[@subtype='transcription']")
        return "a second, diplomatic transcription" if any(map(text_of, siblings)) else None
    kind = block.get("type", "").lower()
    if kind in vocabulary.NOT_THE_TEXT or kind in vocabulary.PARATEXT_TYPES:
        return f"parts of the type {kind!r}"
    return None


def is_known(name: str) -> bool:
    """Whether Girsa knows an element that has ordinary text in it."""
    return name in vocabulary.PHRASES or name in vocabulary.BLOCKS


def kind_of_reading(reading: Element) -> str | None:
    """What the `type` of a reading says: one of the names under `readings` in data/tei.toml."""
    for name in (reading.get("type", ""), *reading.get("type", "").split()):
        if kind := vocabulary.KIND_OF_READING.get(_NOT_PART_OF_A_TYPE.sub("", name).lower()):
            return kind
    return None


def readings_of(entry: Element) -> list[Element]:
    """The `lem` and `rdg` elements of an `app`, however they are grouped."""
    readings = []
    for child in entry:
        if name_of(child) == "rdgGrp":
            readings += readings_of(child)
        elif name_of(child) in ("lem", "rdg"):
            readings.append(child)
    return readings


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
        glyph = bare(all_text(element).strip())
        is_name = glyph.isascii() and len(glyph) > _LONGEST_GLYPH
        return is_name or not any(map(str.isalpha, glyph))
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
