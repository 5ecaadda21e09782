"""Gives a file's passages the style class that its import names."""

import re

from girsa.corpus.importing.remembering import Given
from girsa.corpus.storing.drafts import PlacedPassage
from girsa.errors import InputError
from girsa.text.references import Reference, numbers

NO_STYLE_CLASS = "none"
"""As a class, it removes the one that the file had."""

_SECTIONS = re.compile(r"(?P<first>\d+)(?: ?[-–] ?(?P<last>\d+))?")


def with_style_class(passages: list[PlacedPassage], given: Given) -> list[PlacedPassage]:
    """The class goes to all passages, or to those in the top-level sections of `style_refs`."""
    style_class = given.get("style_class")
    if style_class is None or style_class == NO_STYLE_CLASS:
        return passages
    style_refs = given.get("style_refs")
    sections = _sections(style_refs) if style_refs else None
    classed = []
    for placed in passages:
        if sections is None or _is_in(placed.reference, sections):
            classed.append(placed._replace(style_class=style_class))
        else:
            classed.append(placed)
    return classed


def _sections(style_refs: str) -> range:
    bounds = _SECTIONS.fullmatch(style_refs)
    if not bounds:
        raise InputError(f"style_refs is {style_refs!r}, not a range such as 15-23")
    first = int(bounds["first"])
    last = int(bounds["last"] or first)
    return range(first, last + 1)


def _is_in(reference: Reference, sections: range) -> bool:
    levels = numbers(reference.locator)
    return bool(levels) and levels[0] in sections
