"""Pairs of differing readings, and the categories that they are given."""

from collections.abc import Iterable
from typing import NamedTuple

from girsa.text.letters import normalise

MORPHOLOGICAL = "morphological"
LEXICAL = "lexical"
PLUS_MINUS = "plus_minus"
INVERSION = "inversion"
UNCLASSIFIABLE = "unclassifiable"
SAME = "same"
CATEGORIES = (SAME, PLUS_MINUS, INVERSION, MORPHOLOGICAL, LEXICAL, UNCLASSIFIABLE)

RELATIONS = ("synonym", "antonym")
"""The subcategories of lexical variants that only a scholar's list can give."""

ReadingPair = tuple[str, str]
PairKey = frozenset[str]


def pair_key(first: str, second: str) -> PairKey:
    """What identifies a pair, whichever reading comes first and however they are pointed."""
    return frozenset((normalise(first), normalise(second)))


class LabelledPair(NamedTuple):
    first: str
    second: str
    category: str
    subcategory: str | None = None

    @property
    def readings(self) -> ReadingPair:
        return self.first, self.second

    @property
    def key(self) -> PairKey:
        return pair_key(self.first, self.second)

    @property
    def is_lexical(self) -> bool:
        return self.category == LEXICAL


def distinct(pairs: Iterable[LabelledPair]) -> list[LabelledPair]:
    """The morphological and lexical pairs, each once. Where labels disagree, the last stands.

    The other categories say something about one place in a text, so two words cannot teach them.
    """
    by_key = {
        pair.key: pair
        for pair in pairs
        if pair.category in (MORPHOLOGICAL, LEXICAL) and pair.first and pair.second
    }
    return list(by_key.values())


def has_both_categories(pairs: Iterable[LabelledPair]) -> bool:
    return {MORPHOLOGICAL, LEXICAL} <= {pair.category for pair in pairs}
