"""Makes, from the body of an apparatus, the TEI that a transcription of one witness would have."""

from dataclasses import dataclass, field

from lxml import etree

from girsa.readers.tei_choices import WrittenForm
from girsa.readers.tei_entries import (
    BEGINNINGS,
    BOUNDARY_TAGS,
    ENDINGS,
    ApparatusUnit,
    Silence,
    is_undecided,
    says_lacuna,
    says_omitted,
)
from girsa.readers.tei_spacing import continues_word, touches_letters
from girsa.readers.tei_witnesses import WitnessList, cited_names
from girsa.readers.xml import Element, all_text, append_text, line_of, name_of
from girsa.text.word import ADDED, ADDED_LATER, DELETED, DELETED_LATER

_CORRECTIONS = ((DELETED, "del"), (ADDED, "add"), (DELETED_LATER, "del"), (ADDED_LATER, "add"))
_BREAKS = ("pb", "cb", "lb")
_STRUCTURE = ("milestone", "anchor", "handShift", *_BREAKS)
"""Empty elements that count even where the witness is not extant."""


@dataclass
class SharedApparatus:
    """What the texts of all witnesses are made from, and what has become of its parts."""

    witnesses: WitnessList
    units: dict[Element, ApparatusUnit]
    parts_words: bool
    """Whether the edges of every entry are those of words, even without a space."""
    used: set[Element] = field(default_factory=set)
    """The readings that some witness has taken."""
    given: set[tuple[Element, bool]] = field(default_factory=set)
    """The stretches of text that some witness has: an element, and whether it is its tail."""


class WitnessText:
    """Copies what one witness has. Whatever it lacks through damage becomes a `gap`."""

    def __init__(self, apparatus: SharedApparatus, siglum: str) -> None:
        self._apparatus = apparatus
        self._siglum = siglum
        self.uncollated: set[Element] = set()
        """The passages in which it has only what is expressly cited from it."""
        self._is_extant = True
        self._is_collated = True
        self._is_cited = False
        """Whether copying is within a reading that names the witness."""
        self.guesses: list[ApparatusUnit] = []
        """The entries that do not say what the witness has."""

    def copies(self, bodies: list[Element]) -> list[Element]:
        self._is_extant = self.first_boundary(bodies) not in BEGINNINGS
        holder = etree.Element("text")
        for body in bodies:
            self._copy(body, holder)
        for copy in holder:
            copy.tag = "body"
        return list(holder)

    def first_boundary(self, bodies: list[Element]) -> str | None:
        """The name of the first element that says where the witness begins or ends."""
        for body in bodies:
            for marker in body.iter(*BOUNDARY_TAGS, "{*}witDetail"):
                if _boundary(marker) and self._is_about_witness(marker):
                    return _boundary(marker)
        return None

    def _is_about_witness(self, marker: Element) -> bool:
        """A marker is about those that it names, or else about those of its reading."""
        if cited_names(marker):
            citations = self._apparatus.witnesses.citations(marker)
            return any(citation.siglum == self._siglum for citation in citations)
        reading = next(marker.iterancestors("{*}lem", "{*}rdg"), None)
        if reading is None:
            return True
        unit = self._apparatus.units.get(next(reading.iterancestors("{*}app"), reading))
        return unit is not None and any(
            form.element is reading for form in unit.forms_of(self._siglum)
        )

    @property
    def _has_text_here(self) -> bool:
        return self._is_cited or (self._is_extant and self._is_collated)

    def _copy(self, element: Element, parent: Element) -> None:
        name = name_of(element)
        if element in self._apparatus.units:
            self._copy_entry(self._apparatus.units[element], parent)
        elif boundary := _boundary(element):
            self._cross_boundary(element, boundary, parent)
        elif name in _BREAKS and not self._is_own_break(element):
            # Its page and line are those of an edition or of another witness.
            stand_in = etree.SubElement(parent, "milestone")
            if continues_word(element):
                stand_in.set("break", "no")
            elif name == "lb":
                append_text(parent, " ")
        elif len(element) or element.text or name in _STRUCTURE or self._has_text_here:
            self._copy_whole(element, parent)

    def _copy_whole(self, element: Element, parent: Element) -> None:
        copy = etree.SubElement(parent, name_of(element), element.attrib)  # type: ignore[arg-type]
        copy.sourceline = line_of(element) or 0  # type: ignore[assignment]
        was_collated = self._is_collated
        if element in self.uncollated:
            self._is_collated = False
        self._copy_content(element, copy)
        self._is_collated = was_collated
        was_emptied = len(copy) == 0 and not all_text(copy).strip() and all_text(element).strip()
        if was_emptied and copy.tag in ("unclear", "damage", "supplied"):
            # An empty `unclear` or `supplied` would say that something cannot be read.
            copy.tag = "hi"

    def _copy_content(self, element: Element, copy: Element) -> None:
        self._copy_text(element, copy, is_tail=False)
        for child in element:
            self._copy(child, copy)
            self._copy_text(child, copy, is_tail=True)

    def _copy_text(self, element: Element, copy: Element, is_tail: bool) -> None:
        text = element.tail if is_tail else element.text
        if not text:
            return
        if self._has_text_here or not any(map(str.isalpha, text)):
            self._apparatus.given.add((element, is_tail))
            append_text(copy, text)
            return
        append_text(copy, " " if text[0].isspace() else "")
        _add_gap(copy)
        append_text(copy, " " if text[-1].isspace() else "")

    def _is_own_break(self, element: Element) -> bool:
        pointers = element.get("ed") or element.get("edRef") or element.get("wit")
        if not pointers:
            return self._is_cited or len(self._apparatus.witnesses.descriptions) == 1
        names = [pointer.lstrip("#") for pointer in pointers.split()]
        citations = self._apparatus.witnesses.named(names)
        return any(citation.siglum == self._siglum for citation in citations)

    def _cross_boundary(self, marker: Element, boundary: str, parent: Element) -> None:
        if cited_names(marker) and not self._is_about_witness(marker):
            return
        self._is_extant = boundary in BEGINNINGS
        if boundary == "lacunaStart":
            _add_gap(parent)

    def _copy_entry(self, unit: ApparatusUnit, parent: Element) -> None:
        is_in_a_word = not self._apparatus.parts_words and _lies_in_a_word(unit.element)
        # Two entries that meet are two words, even where nothing stands between them.
        if self._apparatus.parts_words or (_follows_entry(unit.element) and not is_in_a_word):
            append_text(parent, " ")

        forms = unit.forms_of(self._siglum)
        if not any(form.marks != ADDED_LATER for form in forms):
            self._heed_silence(unit, parent)
            append_text(parent, " " if forms and not is_in_a_word else "")
        for index, form in enumerate(forms):
            if index > 0 and not is_in_a_word:
                append_text(parent, " ")
            self._copy_form(unit, form, parent)
        if self._apparatus.parts_words:
            append_text(parent, " ")

    def _heed_silence(self, unit: ApparatusUnit, parent: Element) -> None:
        """For an entry that has no reading of the witness's first hand."""
        if unit.silence is Silence.NOTHING_TO_READ:
            return
        if self._has_text_here:
            self.guesses.append(unit)
        if unit.silence is not Silence.OMITS or not self._has_text_here:
            _add_gap(parent)

    def _copy_form(self, unit: ApparatusUnit, form: WrittenForm, parent: Element) -> None:
        reading = form.element
        if says_lacuna(reading) or is_undecided(reading):
            if is_undecided(reading):
                self.guesses.append(unit)
            _add_gap(parent)
        if name_of(reading) == "witDetail" or says_omitted(reading) or is_undecided(reading):
            return
        if says_lacuna(reading) and len(reading) == 0:
            return
        for mark, name in _CORRECTIONS:
            if form.marks & mark:
                parent = etree.SubElement(parent, name)
                if form.hand and mark in (DELETED_LATER, ADDED_LATER):
                    parent.set("hand", form.hand)

        was_cited = self._is_cited
        is_named = any(
            cited.element is reading and not cited.citation.through_group
            for cited in unit.cited.get(self._siglum, ())
        )
        # What is cited from a witness is its text, unless a boundary in the reading says otherwise.
        has_boundary = any(map(_boundary, reading.iterdescendants()))
        was_collated = self._is_collated
        self._is_cited = is_named and not has_boundary
        self._is_collated = was_collated or is_named
        self._apparatus.used.add(reading)
        self._copy_content(reading, parent)
        self._is_cited = was_cited
        self._is_collated = was_collated


def _boundary(element: Element) -> str | None:
    """The name of the element, if it says that a witness begins, ends, breaks off or resumes."""
    name = name_of(element)
    if name == "witDetail":
        name = element.get("type", "")
    return name if name in BEGINNINGS or name in ENDINGS else None


def _lies_in_a_word(entry: Element) -> bool:
    return touches_letters(entry) or next(entry.iterancestors("{*}w"), None) is not None


def _follows_entry(entry: Element) -> bool:
    before = entry.getprevious()
    return before is not None and name_of(before) == "app" and not before.tail


def _add_gap(parent: Element) -> None:
    etree.SubElement(parent, "gap")
