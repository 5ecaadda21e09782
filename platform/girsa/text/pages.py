"""The order of the files that make up one witness, and whether its text runs on from each to the next."""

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

_PAGE_NAME = re.compile(r"(.*?)(\d{1,9})([rvab]?)")
_OTHER_SIDE = {"r": "v", "a": "b"}


class Pages(NamedTuple):
    """One file of a witness, by its first and last references."""

    id: int
    path: PurePath
    first: Reference
    last: Reference

    @property
    def is_placed(self) -> bool:
        """Line numbers start again on every leaf, so only a fuller reference tells where the file belongs."""
        return is_full_reference(self.first)


def is_full_reference(ref: Reference) -> bool:
    return bool(ref.division) or ":" in ref.locator


def counting_order(name: str) -> list[str]:
    """Sorts 2r before 10r."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


def _by_name(files: Sequence[Pages]) -> list[Pages]:
    """Folders count only where the names alone repeat, since pages may come from anywhere."""
    names = [file.path.name for file in files]
    if len(set(names)) == len(names):
        return sorted(files, key=lambda file: counting_order(file.path.name))
    return sorted(files, key=lambda file: counting_order(str(file.path)))


def _numbered_through(files: Sequence[Pages]) -> bool:
    """Whether each file's plain numbers take up where another's end, as in 1-10 and 11-20."""
    ordered = sorted(files, key=lambda file: levels(file.first.locator))
    return all(_takes_up(before, after) for before, after in pairwise(ordered))


def _takes_up(before: Pages, after: Pages) -> bool:
    end, start = levels(before.last.locator), levels(after.first.locator)
    return bool(end and start) and start[0].number == end[0].number + 1


def in_reading_order(work: str, files: Sequence[Pages]) -> list[Pages]:
    """By their references where those tell, and otherwise by their names. The order of `files` plays no part."""
    named = _by_name(files)
    placed = [file for file in named if file.is_placed]
    unplaced = [file for file in named if not file.is_placed]
    divisions = list(dict.fromkeys(file.first.division for file in placed))

    def place(file: Pages) -> tuple[int, int, list[Level]]:
        division = file.first.division
        return division_order(work, division), divisions.index(division), levels(file.first.locator)

    if _numbered_through(unplaced):
        unplaced.sort(key=lambda file: levels(file.first.locator))
    return sorted(placed, key=place) + unplaced


def _is_next_page(before: Level, after: Level) -> bool:
    if before.letter in _OTHER_SIDE:
        return after == Level(before.number, _OTHER_SIDE[before.letter])
    return after.number == before.number + 1 and after.letter not in _OTHER_SIDE.values()


def _names_follow(before: PurePath, after: PurePath) -> bool:
    earlier, later = _PAGE_NAME.fullmatch(before.stem), _PAGE_NAME.fullmatch(after.stem)
    if not earlier or not later or earlier[1] != later[1]:
        return False
    last_word = re.split(r"[\W_]+", earlier[1].strip(" ._-"))[-1]
    if names_a_fragment(last_word):
        return False
    return _is_next_page(Level(int(earlier[2]), earlier[3]), Level(int(later[2]), later[3]))


def runs_on(before: Pages, after: Pages) -> bool:
    """Whether, for all that references and names show, no text is missing between two files."""
    if before.is_placed != after.is_placed:
        return False
    end, start = levels(before.last.locator), levels(after.first.locator)
    if not after.is_placed:
        from_its_top = bool(start) and start[0].number <= 1
        return _takes_up(before, after) or (from_its_top and _names_follow(before.path, after.path))
    if not end or not start or start <= end or not follows(before.last, after.first):
        return False
    turns_a_leaf = len(start) > 1 and start[0] != end[0]
    return _is_next_page(end[0], start[0]) if turns_a_leaf else True
