"""The order of the files that make up one witness, and whether its text runs on between them."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple

from girsa.text.references import (
    Level,
    Reference,
    division_order,
    follows,
    levels,
    names_a_fragment,
)

_PAGE_NAME = re.compile(
    r"""
    (?P<prefix> .*? )        # such as "folio_"
    (?P<leaf> \d{1,9} )
    (?P<side> [rvab]? )
    """,
    re.VERBOSE,
)
_DIGITS = re.compile(r"(\d+)")
_BETWEEN_WORDS = re.compile(r"[\W_]+")
_BACK_OF = {"r": "v", "a": "b"}
"""The two ways of naming the sides of a leaf."""
_PADDED_DIGITS = 20


class WitnessFile(NamedTuple):
    """One file of a witness, by its first and last references."""

    id: int
    path: PurePath
    first: Reference
    last: Reference

    @property
    def is_placed(self) -> bool:
        """Whether its references tell where the file belongs."""
        return is_full_reference(self.first)


def is_full_reference(ref: Reference) -> bool:
    """Whether a reference is more than a line's number, which starts again on every leaf."""
    return bool(ref.division) or ":" in ref.locator


def counting_order(name: str) -> list[str]:
    """A key that sorts 2r before 10r."""
    parts = _DIGITS.split(name)
    return [part.zfill(_PADDED_DIGITS) if part.isdecimal() else part for part in parts]


def in_reading_order(work: str, files: Sequence[WitnessFile]) -> list[WitnessFile]:
    """The files by their references where those tell, and then the others by their names.

    The order in which they are given plays no part.
    """
    by_name = _sorted_by_name(files)
    placed = [file for file in by_name if file.is_placed]
    unplaced = [file for file in by_name if not file.is_placed]
    return _sorted_by_reference(work, placed) + _sorted_if_numbered_through(unplaced)


def _sorted_by_name(files: Sequence[WitnessFile]) -> list[WitnessFile]:
    """Folders count only where the names alone repeat, since pages may come from anywhere."""
    names = {file.path.name for file in files}
    if len(names) == len(files):
        return sorted(files, key=lambda file: counting_order(file.path.name))
    return sorted(files, key=lambda file: counting_order(str(file.path)))


def _sorted_by_reference(work: str, files: list[WitnessFile]) -> list[WitnessFile]:
    """Books that the catalogue lacks stay in the order in which they first come."""
    divisions = list(dict.fromkeys(file.first.division for file in files))

    def order(file: WitnessFile) -> tuple[int, int, list[Level]]:
        division = file.first.division
        return division_order(work, division), divisions.index(division), _first_levels(file)

    return sorted(files, key=order)


def _sorted_if_numbered_through(files: list[WitnessFile]) -> list[WitnessFile]:
    """Plain numbers order files only if each takes up where another ends, as 1-10 and 11-20 do."""
    by_number = sorted(files, key=_first_levels)
    if all(_numbering_goes_on(before, after) for before, after in pairwise(by_number)):
        return by_number
    return files


def _first_levels(file: WitnessFile) -> list[Level]:
    return levels(file.first.locator)


def _numbering_goes_on(before: WitnessFile, after: WitnessFile) -> bool:
    end = levels(before.last.locator)
    start = _first_levels(after)
    if not end or not start:
        return False
    return start[0].number == end[0].number + 1


def runs_on(before: WitnessFile, after: WitnessFile) -> bool:
    """Whether, for all that references and names show, no text is missing between two files."""
    if before.is_placed != after.is_placed:
        return False
    if after.is_placed:
        return _references_run_on(before.last, after.first)
    if _numbering_goes_on(before, after):
        return True
    start = _first_levels(after)
    begins_at_top = bool(start) and start[0].number <= 1
    return begins_at_top and _names_follow(before.path, after.path)


def _references_run_on(last: Reference, first: Reference) -> bool:
    end = levels(last.locator)
    start = levels(first.locator)
    if not end or not start or start <= end or not follows(last, first):
        return False
    turns_a_page = len(start) > 1 and start[0] != end[0]
    return not turns_a_page or _is_next_page(end[0], start[0])


def _names_follow(before: PurePath, after: PurePath) -> bool:
    """Whether two files are named for one page and the next. Fragments are never neighbours."""
    earlier = _PAGE_NAME.fullmatch(before.stem)
    later = _PAGE_NAME.fullmatch(after.stem)
    if not earlier or not later or earlier["prefix"] != later["prefix"]:
        return False
    words = _BETWEEN_WORDS.split(earlier["prefix"].strip(" ._-"))
    if names_a_fragment(words[-1]):
        return False
    return _is_next_page(_page_named(earlier), _page_named(later))


def _page_named(name: re.Match[str]) -> Level:
    return Level(int(name["leaf"]), name["side"])


def _is_next_page(before: Level, after: Level) -> bool:
    """The front of a leaf is followed by its back, and anything else by the next leaf's front."""
    if before.letter in _BACK_OF:
        return after == Level(before.number, _BACK_OF[before.letter])
    return after.number == before.number + 1 and after.letter not in _BACK_OF.values()
