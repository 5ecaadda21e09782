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
_DASHED_RANGE = re.compile(
    r"""
    (?P<first> .*? \d [a-z]? )        # up to a number, as in "Ruth 1:1" or "2b"
    (?: \s* [-–] \s* | [ ]to[ ] )
    (?P<last> .+ )
    """,
    re.VERBOSE,
)
_ONE_PLACE = re.compile(
    r"""
    \d+ [a-z]?                  # a chapter or leaf
    (?: [:./ ] \d+ [a-z]? )*    # and any levels below it
    """,
    re.VERBOSE,
)
_SEVERAL_PLACES = re.compile(
    r"""
      \d [:.] \d+ [a-z]? ,      # a list of verses, as in 1:1,3
    | [:.] \d+ f $              # a verse and the following, as in 1:5f
    """,
    re.VERBOSE,
)
"""What looks like one place, and means two."""
_DIGIT = re.compile(r"\d")
_EXAMPLES = 'such as "Bava Metzia 2" or "Sir 10:19..11:10"'


class Range(NamedTuple):
    """The passages of a work from one reference to another, both included.

    An end without a locator is a whole book, and one without a book is in any book.
    """

    work: str
    first: Reference
    last: Reference

    def __str__(self) -> str:
        if self.first == self.last:
            return str(self.first)
        if self._is_in_one_book and self.first.locator and self.last.locator:
            return f"{self.first}..{self.last.locator}"
        return f"{self.first}..{self.last}"

    @property
    def _is_in_one_book(self) -> bool:
        return self.first.division == self.last.division

    def has_division(self, division: str) -> bool:
        """Whether any of a book or tractate is in the range."""
        if self._is_in_one_book:
            named = self.first.division
            return not named or named.casefold() == division.casefold()
        earliest = division_order(self.work, self.first.division)
        latest = division_order(self.work, self.last.division)
        return earliest <= division_order(self.work, division) <= latest

    def has(self, division: str, locator: str) -> bool:
        """Whether a passage is in the range. One without a number is only in whole books."""
        if not self.has_division(division):
            return False
        place = levels(locator)
        if not place and (self.first.locator or self.last.locator):
            return False
        in_first_book = self._is_in_one_book or division == self.first.division
        in_last_book = self._is_in_one_book or division == self.last.division
        is_too_early = in_first_book and _comes_before(place, levels(self.first.locator))
        is_too_late = in_last_book and _comes_before(levels(self.last.locator), place)
        return not is_too_early and not is_too_late


def _comes_before(one: list[Level], other: list[Level]) -> bool:
    """Where one place lies within the other, as 2:5 and 2b do within 2, neither comes before."""
    for level, other_level in zip(one, other, strict=False):
        if level.number != other_level.number:
            return level.number < other_level.number
        if level.letter and other_level.letter and level.letter != other_level.letter:
            return level.letter < other_level.letter
    return False


def parse_range(work: str, text: str) -> Range:
    """The range as this work would have it.

    Where the work lacks the book that it names, no passage is in it.
    """
    typed = " ".join(visible(text).split())
    ends = _split_ends(typed)
    if len(ends) > 2 or not all(ends):
        raise GirsaError(f"{text!r} is not a range, {_EXAMPLES}")
    first = _parse_end(work, ends[0])
    last = _completed_from(first, _parse_end(work, ends[-1]))

    if first.division == last.division:
        is_backwards = _comes_before(levels(last.locator), levels(first.locator))
    elif _is_book_of(work, first.division) and _is_book_of(work, last.division):
        is_backwards = division_order(work, last.division) < division_order(work, first.division)
    else:
        # Only the catalogue knows what lies between two books.
        nowhere = Reference(division=typed, locator="")
        return Range(work, nowhere, nowhere)
    if is_backwards:
        raise GirsaError(
            f"the range {text!r} ends at {last}, before it begins; write both ends in full"
        )
    return Range(work, first, last)


def _is_book_of(work: str, division: str) -> bool:
    return is_catalogued(work) and bool(division_named(work, division))


def _split_ends(typed: str) -> list[str]:
    """Dots part two ends. So does a dash, unless it lies in a name, as in `4Q22-paleo 3`."""
    dashed = _DASHED_RANGE.fullmatch(typed)
    if ".." in typed or not dashed:
        return _DOTS.split(typed)
    first = dashed["first"]
    last = dashed["last"]
    last_is_a_reference = last[0].isdigit() or last[0] == first[0] or work_of(last)
    return [first, last] if last_is_a_reference else [typed]


def _parse_end(work: str, text: str) -> Reference:
    if division := division_named(work, text):
        return Reference(division, locator="")
    if not _DIGIT.search(with_digits(text)):
        return Reference(division=text, locator="")
    end = reference(Title(work), text)
    if _SEVERAL_PLACES.search(text) or not _ONE_PLACE.fullmatch(end.locator):
        raise GirsaError(
            f"{text!r} is not one end of a range, {_EXAMPLES}; give each range by itself"
        )
    return end


def _completed_from(first: Reference, last: Reference) -> Reference:
    """In `Sir 10:19..25` the end takes its book and chapter from the start."""
    if last.division:
        return last
    missing_levels = max(len(levels(first.locator)) - len(levels(last.locator)), 0)
    borrowed = first.locator.split(":")[:missing_levels]
    return Reference(first.division, ":".join([*borrowed, last.locator]))
