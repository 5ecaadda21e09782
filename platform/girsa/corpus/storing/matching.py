"""Tells which stored passage each passage of a newer file is."""

from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher

from rapidfuzz import fuzz

from girsa.text.letters import normalise

_ALIKE = 55
"""Percent. Unrelated lines of Hebrew score about 35."""
_NEAREST, _FARTHEST = 20, 200
"""How many lines away an edited line is looked for."""


def letters_of(line: str) -> str:
    return "".join(filter(str.isalpha, normalise(line)))


def are_alike(old: str, new: str) -> bool:
    return fuzz.ratio(letters_of(old), letters_of(new)) >= _ALIKE


def by_reference(old_refs: Sequence[str], new_refs: Sequence[str]) -> dict[int, int]:
    """For the index of each new passage, that of the old one. A repeated reference is matched in order."""
    waiting = defaultdict(list)
    for at in reversed(range(len(old_refs))):
        waiting[old_refs[at]].append(at)
    return {at: waiting[ref].pop() for at, ref in enumerate(new_refs) if waiting[ref]}


def _edited(
    old: Sequence[str], new: Sequence[str], olds: list[int], news: list[int]
) -> dict[int, int]:
    """Within one stretch of differing lines: the likest pairs first, and then the rest if as many went as came."""
    reach = min(_NEAREST + abs(len(olds) - len(news)), _FARTHEST)
    scored = []
    for rank, ours in enumerate(news):
        for other_rank in range(max(rank - reach, 0), min(rank + reach + 1, len(olds))):
            if score := fuzz.ratio(old[olds[other_rank]], new[ours], score_cutoff=_ALIKE):
                scored.append((-score, abs(rank - other_rank), ours, olds[other_rank]))
    matches: dict[int, int] = {}
    taken = set()
    for _, _, ours, theirs in sorted(scored):
        if ours not in matches and theirs not in taken:
            matches[ours] = theirs
            taken.add(theirs)
    if len(olds) == len(news):
        unmatched = [at for at in news if at not in matches]
        matches |= zip(unmatched, [at for at in olds if at not in taken], strict=True)
    return matches


def by_text(
    old_lines: Sequence[str], withdrawn_lines: Sequence[str], new_lines: Sequence[str]
) -> dict[int, int]:
    """For a file whose references only count its lines. Withdrawn lines are numbered after the old ones."""
    old = [letters_of(line) for line in (*old_lines, *withdrawn_lines)]
    new = [letters_of(line) for line in new_lines]
    steps = SequenceMatcher(None, old[: len(old_lines)], new).get_opcodes()
    matches: dict[int, int] = {}
    for kind, start, end, new_start, new_end in steps:
        if kind == "equal":
            matches |= zip(range(new_start, new_end), range(start, end), strict=True)

    # Lines that have moved, or come back.
    taken = set(matches.values())
    olds = [at for at in range(len(old)) if at not in taken and old[at]]
    news = [at for at in range(len(new)) if at not in matches]
    for ours, theirs in by_reference([old[at] for at in olds], [new[at] for at in news]).items():
        matches[news[ours]] = olds[theirs]

    taken = set(matches.values())
    for kind, start, end, new_start, new_end in steps:
        if kind == "replace":
            olds = [at for at in range(start, end) if at not in taken]
            news = [at for at in range(new_start, new_end) if at not in matches]
            matches |= _edited(old, new, olds, news)
    return matches
