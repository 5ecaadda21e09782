"""Ranges of references, such as `Bava Metzia 2` and `Sir 10:19..11:10`."""

import re
from typing import NamedTuple

from girsa.errors import GirsaError
from girsa.text.letters import visible
from girsa.text.references import (
    Level,
    Reference,
    Title,
    division_named,
    division_order,
    is_catalogued,
    levels,
    reference,
    with_digits,
    work_of,
)

_DOTS = re.compile(r"\s*\.\.+\s*")
_DASH = re.compile(r"(.*?\d[a-z]?)(?:\s*[-–]\s*| to )(.+)")
_ONE_PLACE = re.compile(r"\d+[a-z]?([:./ ]\d+[a-z]?)*")
_MORE_PLACES = re.compile(r"\d[:.]\d+[a-z]?,|[:.]\d+f$")
"""`1:1,3` and `1:5f` look like one place, and mean two."""
_EXAMPLES = 'such as "Bava Metzia 2" or "Sir 10:19..11:10"'


class Range(NamedTuple):
    """Both ends are included. An end without a locator is a whole book, and one without a book is in any book."""

    work: str
    first: Reference
    last: Reference

    def __str__(self) -> str:
        if self.first == self.last:
            return str(self.first)
        if self.first.division == self.last.division and self.last.locator and self.first.locator:
            return f"{self.first}..{self.last.locator}"
        return f"{self.first}..{self.last}"

    def has_division(self, division: str) -> bool:
        if self.first.division == self.last.division:
            return self.first.division.casefold() in ("", division.casefold())
        earliest = division_order(self.work, self.first.division)
        latest = division_order(self.work, self.last.division)
        return earliest <= division_order(self.work, division) <= latest

    def has(self, division: str, locator: str) -> bool:
        if not self.has_division(division):
            return False
        own = levels(locator)
        if not own and (self.first.locator or self.last.locator):
            return False
        in_one_book = self.first.division == self.last.division
        if (in_one_book or division == self.first.division) and _compare(
            own, levels(self.first.locator)
        ) < 0:
            return False
        in_last_book = in_one_book or division == self.last.division
        return not (in_last_book and _compare(own, levels(self.last.locator)) > 0)


def _compare(own: list[Level], bound: list[Level]) -> int:
    """Below, at or above 0. What lies within the bound, as 2:5 and 2b do within 2, is at it."""
    for ours, theirs in zip(own, bound, strict=False):
        if ours.number != theirs.number:
            return ours.number - theirs.number
        if ours.letter and theirs.letter and ours.letter != theirs.letter:
            return ord(ours.letter) - ord(theirs.letter)
    return 0


def _end(work: str, text: str) -> Reference:
    if division := division_named(work, text):
        return Reference(division, "")
    if not re.search(r"\d", with_digits(text)):
        return Reference(text, "")
    end = reference(Title(work), text)
    if _MORE_PLACES.search(text) or not _ONE_PLACE.fullmatch(end.locator):
        raise GirsaError(
            f"{text!r} is not one end of a range, {_EXAMPLES}; give each range by itself"
        )
    return end


def _ends(typed: str) -> list[str]:
    """A dash parts two ends, unless it lies in a name, as in `4Q22-paleo 3`."""
    dashed = _DASH.fullmatch(typed)
    if ".." in typed or not dashed:
        return _DOTS.split(typed)
    first, last = dashed.groups()
    return [first, last] if last[0].isdigit() or last[0] == first[0] or work_of(last) else [typed]


def _completed(first: Reference, last: Reference) -> Reference:
    """In `Sir 10:19..25` the end takes its book and chapter from the start."""
    if last.division:
        return last
    missing = len(levels(first.locator)) - len(levels(last.locator))
    leading = first.locator.split(":")[: max(missing, 0)]
    return Reference(first.division, ":".join([*leading, last.locator]))


def parse_range(work: str, text: str) -> Range:
    """The range as this work would have it. Where the work lacks the book that it names, no passage is in it."""
    typed = " ".join(visible(text).split())
    ends = _ends(typed)
    if len(ends) > 2 or not all(ends):
        raise GirsaError(f"{text!r} is not a range, {_EXAMPLES}")
    first = _end(work, ends[0])
    last = _completed(first, _end(work, ends[-1]))
    if first.division == last.division:
        backwards = _compare(levels(first.locator), levels(last.locator)) > 0
    elif (
        is_catalogued(work)
        and division_named(work, first.division)
        and division_named(work, last.division)
    ):
        backwards = division_order(work, first.division) > division_order(work, last.division)
    else:
        # Only the catalogue knows what lies between two books.
        nowhere = Reference(typed, "")
        return Range(work, nowhere, nowhere)
    if backwards:
        raise GirsaError(
            f"the range {text!r} ends at {last}, before it begins; write both ends in full"
        )
    return Range(work, first, last)
