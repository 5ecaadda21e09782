"""Collations that have only the places of variation, as teiphy and the CBGM use them.

The words between their entries are in no element, so each witness gets gaps in their place.
"""

import re
from itertools import pairwise

from lxml import etree

from girsa.readers.tei_meanings import PASSAGE_ELEMENTS
from girsa.readers.xml import (
    XML_ID,
    Element,
    all_text,
    line_of,
    name_of,
    outermost,
    take_out_content,
    text_beside,
)
from girsa.text.account import LetterAccount

EXCERPTS = "text is missing between entries, since the file has nothing but its entries"
OVERLAPS = "entries about words that an earlier entry has given"
POINTERS = "a witness has a gap where its reading only points to other entries"

_ADDRESS = re.compile(r"(?P<verse>B\d+K\d+V\d+)U(?P<first>\d{1,4})(?:-(?P<last>\d{1,4}))?")
"""As editions of the New Testament place an entry. They give words the even numbers."""


def mark_unrecorded_text(body: Element, account: LetterAccount) -> None:
    """Changes a body that has no text outside its entries. Any other is left as it is."""
    if any(map(str.isalpha, text_beside(body, outermost(body, "app")))):
        return
    _replace_pointers(body, account)
    for entry in _overlapping_entries(outermost(body, "app")):
        account.left_out(all_text(entry), OVERLAPS, line_of(entry))
        take_out_content(entry)
        entry.tag = "space"

    entries = outermost(body, "app")
    after_unrecorded = set(_entries_after_unrecorded_text(entries))
    last_verse = None
    for entry in entries:
        verse = _verse_in_address(entry)
        if verse and verse != last_verse and entry.getparent() is body:
            entry.addprevious(etree.Element("milestone", unit="verse", n=verse))
        last_verse = verse
        if entry in after_unrecorded:
            account.assumed(EXCERPTS, line=line_of(entry))
            for name in ("space", "gap", "space"):
                entry.addprevious(etree.Element(name))


def _replace_pointers(body: Element, account: LetterAccount) -> None:
    """A transposition may be written as a row of references to the entries that it moves."""
    entry_ids = {f"#{entry.get(XML_ID)}" for entry in body.iter("{*}app")}
    for pointer in list(body.iter("{*}ref")):
        if pointer.get("target") in entry_ids:
            account.markup(all_text(pointer))
            account.assumed(POINTERS, all_text(pointer), line_of(pointer))
            take_out_content(pointer)
            pointer.tag = "gap"


def _verse_in_address(entry: Element) -> str | None:
    address = _address(entry)
    return address["verse"] if address else None


def _address(entry: Element) -> re.Match[str] | None:
    return _ADDRESS.fullmatch(entry.get("n", "")) or _ADDRESS.fullmatch(entry.get(XML_ID, ""))


def _overlapping_entries(entries: list[Element]) -> list[Element]:
    """Those whose words, by their addresses, an earlier entry has already given."""
    overlapping = []
    last_words: dict[str, int] = {}
    for entry in entries:
        address = _address(entry)
        if address is None:
            continue
        if int(address["first"]) <= last_words.get(address["verse"], -1):
            overlapping.append(entry)
        else:
            last_words[address["verse"]] = int(address["last"] or address["first"])
    return overlapping


def _entries_after_unrecorded_text(entries: list[Element]) -> list[Element]:
    """In a file that has only entries, those that do not follow on from the one before.

    Entries that have no addresses follow each other if they stand in a passage.
    """
    apart = []
    for before, entry in pairwise(entries):
        earlier = _address(before)
        later = _address(entry)
        if earlier and later:
            end = int(earlier["last"] or earlier["first"])
            if earlier["verse"] != later["verse"]:
                end = 0
            if int(later["first"]) > end + 2:
                apart.append(entry)
        elif not any(name_of(parent) in PASSAGE_ELEMENTS for parent in entry.iterancestors()):
            apart.append(entry)
    return apart
