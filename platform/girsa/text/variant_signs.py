"""Other ways in which editors type a convention's signs, and their replacement by its own."""

import re
from typing import NamedTuple

from girsa.text.account import LetterAccount
from girsa.text.letters import visible

_GROUP_REFERENCE = re.compile(r"\\g<\w+>")


class VariantSign(NamedTuple):
    """One of the `variant_signs` of a convention's file."""

    typed: re.Pattern[str]
    read_as: str
    """Its replacement, which must keep all its letters."""
    in_files_with: re.Pattern[str] | None = None
    """What a file must have somewhere, for this to be its editor's habit."""
    assumed: str | None = None
    """What the report says, if the replacement is a guess."""


def in_standard_signs(
    lines: dict[int, str], variants: tuple[VariantSign, ...], account: LetterAccount
) -> dict[int, str]:
    """A file's lines by their numbers, with each variant replaced in turn."""
    if not variants:
        return lines
    lines = {number: " ".join(visible(line).split()) for number, line in lines.items()}
    for variant in variants:
        habit = variant.in_files_with
        if habit and not habit.search("\n".join(lines.values())):
            continue
        for number, line in lines.items():
            if found := variant.typed.search(line):
                lines[number], count = variant.typed.subn(variant.read_as, line)
                # A replacement may give a letter for a sign that was typed in its place.
                account.holds(_GROUP_REFERENCE.sub("", variant.read_as) * count)
                if variant.assumed:
                    account.assumed(variant.assumed, line[found.start() :], number)
    return lines
