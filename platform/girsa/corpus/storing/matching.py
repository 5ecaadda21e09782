"""Tells which stored passage each passage of a newer file is."""

from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from rapidfuzz import fuzz

from girsa.text.letters import normalise

OldIndexes = dict[int, int]
"""For the index of each new passage that has a match, the index of the old one."""

_LEAST_LIKENESS = 55
"""In percent, for one line to be a version of another. Unrelated lines of Hebrew score about 35."""

_LEAST_REACH = 20
"""An edited line is looked for this many lines away, and further by as many as came or went."""
_MOST_REACH = 200
"""This bounds the time that a wholly rewritten file takes."""


class _LinePair(NamedTuple):
    """Two lines that are alike. Pairs sort with the best first."""

    unlikeness: float
    distance: int
    new_index: int
    old_index: int


def are_alike(old: str, new: str) -> bool:
    return fuzz.ratio(_letters_of(old), _letters_of(new)) >= _LEAST_LIKENESS


def match_equal(old: Sequence[str], new: Sequence[str]) -> OldIndexes:
    """Matches equal references or lines. Where one is repeated, they are matched in order."""
    unmatched = defaultdict(list)
    for old_index in reversed(range(len(old))):
        unmatched[old[old_index]].append(old_index)
    matches = {}
    for new_index, key in enumerate(new):
        if unmatched[key]:
            matches[new_index] = unmatched[key].pop()
    return matches


def match_by_text(
    old_lines: Sequence[str], withdrawn_lines: Sequence[str], new_lines: Sequence[str]
) -> OldIndexes:
    """Matches the lines of a file whose references only count them.

    It takes first the lines that are unchanged and in order, then those that have moved or come
    back, and then those that have been edited. Withdrawn lines are numbered after the old ones.
    """
    old = [_letters_of(line) for line in (*old_lines, *withdrawn_lines)]
    new = [_letters_of(line) for line in new_lines]
    differences = SequenceMatcher(None, old[: len(old_lines)], new).get_opcodes()

    matches: OldIndexes = {}
    for operation, old_start, old_end, new_start, new_end in differences:
        if operation == "equal":
            matches.update(zip(range(new_start, new_end), range(old_start, old_end), strict=True))

    matches.update(_match_moved(old, new, matches))

    taken = set(matches.values())
    for operation, old_start, old_end, new_start, new_end in differences:
        if operation == "replace":
            old_indexes = [index for index in range(old_start, old_end) if index not in taken]
            new_indexes = [index for index in range(new_start, new_end) if index not in matches]
            matches.update(_match_edited(old, new, old_indexes, new_indexes))
    return matches


def _letters_of(line: str) -> str:
    return "".join(filter(str.isalpha, normalise(line)))


def _match_moved(old: Sequence[str], new: Sequence[str], matches: OldIndexes) -> OldIndexes:
    """Matches the equal lines that are left. A line without letters is like too many others."""
    taken = set(matches.values())
    old_indexes = [index for index, letters in enumerate(old) if letters and index not in taken]
    new_indexes = [index for index in range(len(new)) if index not in matches]
    ranks = match_equal(
        old=[old[index] for index in old_indexes], new=[new[index] for index in new_indexes]
    )
    return {new_indexes[new_rank]: old_indexes[old_rank] for new_rank, old_rank in ranks.items()}


def _match_edited(
    old: Sequence[str], new: Sequence[str], old_indexes: list[int], new_indexes: list[int]
) -> OldIndexes:
    """Matches the lines of one stretch that differs, taking the likest pairs first.

    If as many lines went as came, the rest are matched in order, however unlike they are.
    """
    matches: OldIndexes = {}
    taken = set()
    for pair in sorted(_alike_pairs(old, new, old_indexes, new_indexes)):
        if pair.new_index not in matches and pair.old_index not in taken:
            matches[pair.new_index] = pair.old_index
            taken.add(pair.old_index)
    if len(old_indexes) == len(new_indexes):
        old_left = [index for index in old_indexes if index not in taken]
        new_left = [index for index in new_indexes if index not in matches]
        matches.update(zip(new_left, old_left, strict=True))
    return matches


def _alike_pairs(
    old: Sequence[str], new: Sequence[str], old_indexes: list[int], new_indexes: list[int]
) -> list[_LinePair]:
    reach = min(_LEAST_REACH + abs(len(old_indexes) - len(new_indexes)), _MOST_REACH)
    pairs = []
    for new_rank, new_index in enumerate(new_indexes):
        nearby = range(max(new_rank - reach, 0), min(new_rank + reach + 1, len(old_indexes)))
        for old_rank in nearby:
            old_index = old_indexes[old_rank]
            likeness = fuzz.ratio(old[old_index], new[new_index], score_cutoff=_LEAST_LIKENESS)
            if likeness:
                pairs.append(_LinePair(-likeness, abs(new_rank - old_rank), new_index, old_index))
    return pairs
