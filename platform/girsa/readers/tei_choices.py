"""Which of several forms are on the page, in a transcription of one witness."""

from typing import NamedTuple

from girsa.readers.tei_marks import UNNAMED_CORRECTOR, Stage, hand_of, stage_of
from girsa.readers.tei_meanings import is_known, is_paratext, kind_of_reading, readings_of
from girsa.readers.xml import Element, all_text, name_of
from girsa.text.letters import skeleton
from girsa.text.word import ADDED, ADDED_LATER, DELETED, DELETED_LATER, SUPPLIED


class WrittenForm(NamedTuple):
    element: Element
    marks: int = 0
    """Those of the corrections that put it in or took it out."""
    hand: str | None = None


def forms_on_page(element: Element, name: str) -> list[WrittenForm]:
    """What is read of a `choice` or an `app`, in order."""
    if name == "app":
        return _forms_of_entry(element)
    forms = [form for form in element if not is_paratext(form, name_of(form))]
    abbreviations = [form for form in forms if name_of(form) in ("choice", "abbr")]
    written = [form for form in forms if name_of(form) != "expan"]
    return [WrittenForm(form) for form in abbreviations or (written or forms)[:1]]


def _forms_of_entry(entry: Element) -> list[WrittenForm]:
    """The lemma or else the first reading, unless the readings are those of several hands."""
    readings = readings_of(entry)
    lemmas = [reading for reading in readings if name_of(reading) == "lem"]
    attested = [reading for reading in readings if not _is_conjecture(reading, entry)]
    if not lemmas and any(name in entry.attrib for name in ("from", "to", "loc")):
        # The text stands outside such an entry, which only points at it.
        return []
    by_stage: dict[Stage, list[Element]] = {stage: [] for stage in Stage}
    for reading in sorted(attested, key=lambda reading: reading not in lemmas):
        by_stage[stage_of(reading)].append(reading)
    stages = corrections(
        uncorrected=next(iter(by_stage[Stage.UNCORRECTED]), None),
        plain=next(iter(by_stage[Stage.PLAIN]), None),
        corrected=next(reversed(by_stage[Stage.CORRECTED]), None),
    )
    return stages or [WrittenForm(reading, SUPPLIED) for reading in readings[:1]]


def _is_conjecture(reading: Element, entry: Element) -> bool:
    """In EpiDoc, a reading that names an editor is what that editor saw on the stone."""
    if kind_of_reading(reading) == "conjecture":
        return True
    if "resp" not in reading.attrib and "source" not in reading.attrib:
        return False
    in_epidoc = any(part.get("type") == "edition" for part in entry.iterancestors("{*}div"))
    is_of_page = "hand" in reading.attrib or entry.get("type") in ("editorial", "alternative")
    return not in_epidoc and not is_of_page


def corrections(
    uncorrected: Element | None,
    plain: Element | None,
    corrected: Element | None,
    corrector: str = "",
) -> list[WrittenForm]:
    """The readings of one manuscript, marked so that each of its layers has the right one.

    Where a reading before correction stands beside a plain one, the scribe corrected himself.
    """
    if plain is None:
        plain = uncorrected
        uncorrected = None
    hand = None
    if corrected is not None:
        hand = hand_of(corrected) or corrector or UNNAMED_CORRECTOR

    forms = []
    plain_marks = 0 if corrected is None else DELETED_LATER
    if uncorrected is not None:
        forms.append(WrittenForm(uncorrected, DELETED))
        plain_marks |= ADDED
    if plain is not None:
        forms.append(WrittenForm(plain, plain_marks, hand))
    if corrected is not None:
        forms.append(WrittenForm(corrected, ADDED_LATER, hand))
    return forms


def repeats_its_word(element: Element) -> bool:
    """Whether an unknown element spells the same word as another kind that comes before it.

    Projects invent such elements to give a word both with its points and without them.
    """
    before = element.getprevious()
    parent = element.getparent()
    if before is None or parent is None or name_of(parent) != "w":
        return False
    if before.tag == element.tag or is_known(name_of(before)):
        return False
    return skeleton(all_text(before).strip()) == skeleton(all_text(element).strip())
