"""Marks that open on one line of a transcription and close on a later one.

`markup.parse` reads a line at a time, so such a mark is first closed at the end of each line that
it covers, and opened again on the next.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from girsa.errors import InputError
from girsa.text.account import LetterAccount
from girsa.text.brackets import Bracket
from girsa.text.conventions import Convention
from girsa.text.letters import LETTER
from girsa.text.markup_tokens import MarkupKind, MarkupToken, tokenise
from girsa.text.word import ASIDE, RESTORED

WHOLE_LINES_RESTORED = (
    "whole lines between an opening and a closing bracket are restored; "
    "if they are ink, close the bracket on its own line"
)
WHOLE_LINES_INTACT = "whole lines between two that are torn are ink"

# How many lines after its opening a bracket may close. Two that are further apart are strays.
_LONGEST_REACH = 30
_SHORT_REACH = 1
"""Of a bracket that often stands alone: one of an aside, or one that is also a symbol."""


class _LooseEnds(NamedTuple):
    """Where a line has letters under a bracket whose other end it lacks."""

    at_start: bool
    at_end: bool


def closed_on_each_line(
    lines: dict[int, str], convention: Convention, account: LetterAccount
) -> dict[int, str]:
    """Lines by their numbers, changed so that no mark runs on from one to the next."""
    closed = dict(lines)
    for bracket in convention.brackets:
        for covered in _lines_covered(lines, convention, bracket):
            first, *between, _ = covered
            if bracket.mark == RESTORED and between:
                # They look just like intact lines between two torn ones.
                if convention.open_brackets_are_tears and _are_tears(lines, covered, bracket):
                    account.assumed(WHOLE_LINES_INTACT, lines[first], first)
                    continue
                account.assumed(WHOLE_LINES_RESTORED, lines[first], first)
            for earlier, later in pairwise(covered):
                closed[earlier] = f"{closed[earlier]} {bracket.closing}"
                closed[later] = f"{bracket.opening} {closed[later]}"
    return closed


def _are_tears(lines: dict[int, str], covered: list[int], bracket: Bracket) -> bool:
    """Whether one of the two brackets cuts a word, or the file has other torn lines."""
    before_opening, _, _ = lines[covered[0]].rpartition(bracket.opening)
    _, _, after_closing = lines[covered[-1]].partition(bracket.closing)
    if LETTER.match(before_opening[-1:]) or LETTER.match(after_closing):
        return True
    others = [line for number, line in lines.items() if number not in covered]
    return any(line.count(bracket.opening) != line.count(bracket.closing) for line in others)


def _lines_covered(
    lines: dict[int, str], convention: Convention, bracket: Bracket
) -> Iterator[list[int]]:
    """For each time that the bracket runs on, the numbers of the lines that it touches."""
    is_often_alone = bracket.mark == ASIDE or bracket.closing in convention.symbols
    reach = _SHORT_REACH if is_often_alone else _LONGEST_REACH
    numbers = list(lines)
    opened_at = None
    for index, (number, line) in enumerate(lines.items()):
        if bracket.opening not in line and bracket.closing not in line:
            continue
        try:
            loose = _loose_ends(tokenise(line, convention), bracket)
        except InputError as error:
            raise InputError(error.cause, number) from None
        if loose is None:
            continue

        opens_here = loose.at_end
        if opened_at is not None and loose.at_start and index - opened_at <= reach:
            yield numbers[opened_at : index + 1]
            if bracket.is_symmetrical:
                # The line's one odd sign has been spent on closing.
                opens_here = False
        opened_at = index if opens_here else None


def _loose_ends(tokens: list[MarkupToken], bracket: Bracket) -> _LooseEnds | None:
    """None for a line that does not have the bracket at all."""
    indexes = [index for index, token in enumerate(tokens) if token.bracket == bracket]
    if not indexes:
        return None
    if bracket.is_symmetrical:
        # An odd sign may be either end.
        has_odd_sign = len(indexes) % 2 == 1
        return _LooseEnds(at_start=has_odd_sign, at_end=has_odd_sign)
    first = indexes[0]
    last = indexes[-1]
    return _LooseEnds(
        at_start=tokens[first].kind is MarkupKind.CLOSING and _has_letters(tokens[:first]),
        at_end=tokens[last].kind is MarkupKind.OPENING and _has_letters(tokens[last:]),
    )


def _has_letters(tokens: list[MarkupToken]) -> bool:
    return any(token.kind is MarkupKind.TEXT and LETTER.search(token.text) for token in tokens)
