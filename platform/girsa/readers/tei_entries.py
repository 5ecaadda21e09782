"""What each entry of a TEI apparatus says of each witness, and what its silence means."""

from collections import defaultdict
from enum import Enum, auto
from typing import NamedTuple

from girsa.readers.tei_choices import WrittenForm, corrections
from girsa.readers.tei_marks import Stage, stage_of
from girsa.readers.tei_meanings import kind_of_reading, readings_of
from girsa.readers.tei_witnesses import Citation, WitnessList
from girsa.readers.xml import Element, all_text, name_of
from girsa.text.letters import normalise

BEGINNINGS = ("witStart", "lacunaEnd")
ENDINGS = ("witEnd", "lacunaStart")
BOUNDARY_TAGS = ["{*}" + name for name in BEGINNINGS + ENDINGS]

_WORDS_FOR_OMISSION = ("om", "om.", "omit", "omit.", "omisit", "omiserunt", "deest")
_WORDS_FOR_LACUNA = ("lac", "lac.", "lacuna")


class Silence(Enum):
    """What it means that an entry does not cite a witness."""

    AGREES = auto()
    """The apparatus is negative: it cites only those that differ from the lemma."""
    OMITS = auto()
    UNKNOWN = auto()
    """The apparatus is positive, so the witness was not there to be cited."""
    UNDER_CONJECTURE = auto()
    """The lemma is an editor's, and nothing says what the witness has."""
    NOTHING_TO_READ = auto()
    """The entry only says where some witnesses begin or end."""


class CitedReading(NamedTuple):
    element: Element
    citation: Citation

    @property
    def stage(self) -> Stage:
        return self.citation.stage or stage_of(self.element)


def is_conjecture(reading: Element) -> bool:
    """Of a reading that cites no witness."""
    is_attributed = any(name in reading.attrib for name in ("resp", "source", "wit"))
    return is_attributed or kind_of_reading(reading) == "conjecture"


def says_omitted(reading: Element) -> bool:
    """Whether its text is only the editor's word for an omission."""
    text = all_text(reading).strip().lower()
    is_typed = reading.get("type", "").startswith("om")
    return text in _WORDS_FOR_OMISSION and (is_typed or text.endswith("."))


def says_lacuna(reading: Element) -> bool:
    """A reading of that type may still have the letters that survive."""
    text = all_text(reading).strip().lower()
    if name_of(reading) == "witDetail" or not text or text in _WORDS_FOR_LACUNA:
        return kind_of_reading(reading) == "lacuna" or text == "lac."
    return False


def is_undecided(reading: Element) -> bool:
    """Whether its witnesses have one of several readings, and the editor cannot tell which."""
    return kind_of_reading(reading) == "undecided"


def _is_empty(reading: Element) -> bool:
    return says_omitted(reading) or says_lacuna(reading) or not _letters(reading)


def _letters(reading: Element) -> str:
    return "".join(filter(str.isalpha, normalise(all_text(reading))))


class ApparatusUnit:
    """One `app`."""

    def __init__(self, element: Element, witnesses: WitnessList) -> None:
        self.element = element
        self.readings = readings_of(element)
        self.cited: dict[str, list[CitedReading]] = defaultdict(list)
        """By siglum."""
        self.with_witnesses: list[Element] = []
        """The readings that cite any."""
        for reading in self.readings:
            citations = witnesses.citations(reading)
            if citations:
                self.with_witnesses.append(reading)
            for citation in citations:
                self.cited[citation.siglum].append(CitedReading(reading, citation))
        for detail in element.iterfind("{*}witDetail"):
            if says_lacuna(detail) or is_undecided(detail):
                self._add_detail(detail, witnesses.citations(detail))

        self.lemma = next((part for part in self.readings if name_of(part) == "lem"), None)
        self.default = self._reading_of_the_rest()
        """The reading of all witnesses that are not cited, if there is one."""
        self.silence = Silence.UNKNOWN
        """It depends on the habits of the whole file, so `interpret_silence` sets it."""

    def _add_detail(self, detail: Element, citations: list[Citation]) -> None:
        """A detail counts only for a hand that has no reading."""
        for citation in citations:
            added = CitedReading(detail, citation)
            if all(other.stage != added.stage for other in self.cited[citation.siglum]):
                self.cited[citation.siglum].append(added)

    def _reading_of_the_rest(self) -> Element | None:
        """A lemma that one of the readings repeats is only a heading over them."""
        candidates = self.readings if self.lemma is None else [self.lemma]
        for reading in candidates:
            if reading in self.with_witnesses or is_conjecture(reading):
                continue
            if not self.only_marks_boundaries and self._is_repeated(reading):
                return None
            return reading
        return None

    def _is_repeated(self, lemma: Element) -> bool:
        """Readings that differ in their points, or in a correction, do not repeat it."""
        text = all_text(lemma).split()
        return any(
            all_text(reading).split() == text
            and stage_of(reading) is Stage.PLAIN
            and not says_lacuna(reading)
            and _element_names(reading) == _element_names(lemma)
            for reading in self.with_witnesses
        )

    @property
    def only_marks_boundaries(self) -> bool:
        return all(map(_is_empty, self.readings))

    @property
    def states_an_omission(self) -> bool:
        return not self.only_marks_boundaries and any(
            says_omitted(reading) or (len(reading) == 0 and _is_empty(reading))
            for reading in self.with_witnesses
        )

    def readings_of_witness(self, siglum: str) -> dict[Stage, list[CitedReading]]:
        """A witness that is named by itself leaves the reading of its group."""
        by_stage: dict[Stage, list[CitedReading]] = {stage: [] for stage in Stage}
        cited = self.cited.get(siglum, [])
        for reading in sorted(cited, key=lambda reading: reading.citation.through_group):
            by_stage[reading.stage].append(reading)
        return by_stage

    def forms_of(self, siglum: str) -> list[WrittenForm]:
        """What the witness has here, with its corrections. It is empty if nothing is said."""
        by_stage = self.readings_of_witness(siglum)
        uncorrected = next((cited.element for cited in by_stage[Stage.UNCORRECTED]), None)
        plain = next((cited.element for cited in by_stage[Stage.PLAIN]), None)
        corrected = None
        corrector = ""
        if by_stage[Stage.CORRECTED]:
            last = by_stage[Stage.CORRECTED][-1]
            corrected = last.element
            corrector = last.citation.hand

        if self.silence is Silence.AGREES and plain is None:
            # The lemma is the state of the manuscript that is not cited.
            if uncorrected is None:
                plain = self.default
            elif corrected is None:
                corrected = self.default
        if corrected is not None and (says_lacuna(corrected) or is_undecided(corrected)):
            corrected = None
        if corrected is (uncorrected if plain is None else plain):
            corrected = None
        if uncorrected is plain:
            uncorrected = None
        return corrections(uncorrected, plain, corrected, corrector)


def _element_names(reading: Element) -> list[str]:
    return [name_of(element) for element in reading.iterdescendants()]


def interpret_silence(units: list[ApparatusUnit], is_surely_positive: bool) -> None:
    """Sets the `silence` of each entry.

    CollateX says nothing of a witness that omits the words. A file that has empty readings for
    omissions, and is not negative, says nothing only of those that are not extant.
    """
    if not is_surely_positive:
        _take_base_for_default(units)
    is_negative = is_negative_apparatus(units)
    states_omissions = any(unit.states_an_omission for unit in units)
    for unit in units:
        if unit.lemma is None and states_omissions and not is_negative:
            # In such a file a reading without witnesses is one that only a version or a father has.
            unit.default = None
        if unit.default is not None:
            unit.silence = Silence.AGREES
        elif unit.only_marks_boundaries:
            unit.silence = Silence.NOTHING_TO_READ
        elif unit.lemma is None and (is_negative or not states_omissions):
            unit.silence = Silence.OMITS
        elif _is_editors_lemma(unit):
            unit.silence = Silence.UNDER_CONJECTURE


def is_negative_apparatus(units: list[ApparatusUnit]) -> bool:
    """Whether it is the habit of the file to leave out the witnesses of the lemma."""
    telling = [
        unit
        for unit in units
        if unit.with_witnesses and not unit.only_marks_boundaries and not _is_editors_lemma(unit)
    ]
    negative = [unit for unit in telling if unit.default is not None]
    return bool(negative) and len(negative) >= len(telling) / 2


def _is_editors_lemma(unit: ApparatusUnit) -> bool:
    lemma = unit.lemma
    return lemma is not None and lemma not in unit.with_witnesses and is_conjecture(lemma)


def _take_base_for_default(units: list[ApparatusUnit]) -> None:
    """Where every lemma cites one and the same witness, that only names the base text.

    A positive apparatus would sooner or later cite another witness that agrees with it.
    """
    with_lemma = [unit for unit in units if unit.lemma in unit.with_witnesses]
    sigla = set()
    for unit in with_lemma:
        for siglum, readings in unit.cited.items():
            if any(reading.element is unit.lemma for reading in readings):
                sigla.add(siglum)
    if len(sigla) == 1:
        for unit in with_lemma:
            unit.default = unit.lemma
