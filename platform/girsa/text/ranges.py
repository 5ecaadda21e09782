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
)

_DOTS = re.compile(r"\s*\.\.+\s*")
_DASH = re.compile(r"(?<=\d)([a-z]?)\s*[-–]\s*(?=\d)")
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
        if (in_one_book or division == self.first.division) and _compare(own, levels(self.first.locator)) < 0:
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
    return reference(Title(work), text)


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
    ends = _DOTS.split(typed if ".." in typed else _DASH.sub(r"\1..", typed))
    if len(ends) > 2 or not all(ends):
        raise GirsaError(f"{text!r} is not a range, {_EXAMPLES}")
    first = _end(work, ends[0])
    last = _completed(first, _end(work, ends[-1]))
    if first.division == last.division:
        backwards = _compare(levels(first.locator), levels(last.locator)) > 0
    elif is_catalogued(work) and division_named(work, first.division) and division_named(work, last.division):
        backwards = division_order(work, first.division) > division_order(work, last.division)
    else:
        # Only the catalogue knows what lies between two books.
        nowhere = Reference(typed, "")
        return Range(work, nowhere, nowhere)
    if backwards:
        raise GirsaError(f"the range {text!r} ends before it begins; write both ends in full, {_EXAMPLES}")
    return Range(work, first, last)
