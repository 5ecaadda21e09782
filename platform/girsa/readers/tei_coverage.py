"""Which of the text between the entries of a positive apparatus a witness can be said to have.

An editor cites a fragment only where it is extant, and some witnesses only now and then. Neither
may be given the words of passages in which it was never collated.
"""

from girsa.readers.tei_entries import ApparatusUnit, Silence, says_lacuna
from girsa.readers.tei_meanings import PASSAGE_ELEMENTS
from girsa.readers.xml import Element, outermost


class Coverage:
    """The passages of an apparatus, each with those of its entries that should cite everyone."""

    def __init__(self, bodies: list[Element], units: dict[Element, ApparatusUnit]) -> None:
        passages = [passage for body in bodies for passage in outermost(body, *PASSAGE_ELEMENTS)]
        self._entries: dict[Element, list[ApparatusUnit]] = {}
        for passage in passages or bodies:
            entries = [units[entry] for entry in outermost(passage, "app") if entry in units]
            self._entries[passage] = [
                unit for unit in entries if unit.silence is not Silence.NOTHING_TO_READ
            ]

    def passages_without(self, siglum: str) -> set[Element]:
        """One that has no entries goes by the nearest that have, if either lacks the witness."""
        lacking = set()
        without_entries: list[Element] = []
        was_lacking = False
        for passage, units in self._entries.items():
            if not units:
                without_entries.append(passage)
                continue
            is_lacking = _lacks(units, siglum)
            if is_lacking or was_lacking:
                lacking.update(without_entries)
            if is_lacking:
                lacking.add(passage)
            without_entries = []
            was_lacking = is_lacking
        if was_lacking:
            lacking.update(without_entries)
        return lacking


def _lacks(units: list[ApparatusUnit], siglum: str) -> bool:
    """Whether most entries pass over the witness, or each of several calls it lacunose."""
    silent = 0
    lacunose = 0
    for unit in units:
        readings = unit.cited.get(siglum)
        if not readings:
            if unit.silence in (Silence.UNKNOWN, Silence.UNDER_CONJECTURE):
                silent += 1
        elif all(says_lacuna(reading.element) for reading in readings):
            lacunose += 1
    return silent > len(units) / 2 or 1 < len(units) == silent + lacunose
