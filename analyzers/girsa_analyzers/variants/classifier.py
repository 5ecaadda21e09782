"""Gives differing readings their category: by rule where one applies, and otherwise by a model."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from girsa.text.abbreviations import expansions
from girsa.text.letters import GERESH, normalise
from girsa.text.spelling import spelled_alike
from girsa_analyzers.collate.equivalence import equivalence
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.variants import differences, other_scripts
from girsa_analyzers.variants.differences import Difference
from girsa_analyzers.variants.model import VariantModel
from girsa_analyzers.variants.pairs import LEXICAL, MORPHOLOGICAL, RELATIONS, ReadingPair, pair_key

_CERTAIN = 1.0
_LETTERS_THAT_MARK_THE_BREAK = 2

LexicalChances = Callable[[Sequence[ReadingPair]], NDArray[np.float64]]
"""Says how likely each pair is to be lexical rather than morphological."""


class Verdict(NamedTuple):
    category: str
    subcategory: str | None
    probability: float
    """Of the category."""
    reason: str


class Classifier:
    def __init__(
        self, model: VariantModel, lexicon: Lexicon, chances: LexicalChances | None = None
    ) -> None:
        """`chances`, if it is given, takes the place of the model's network."""
        self._lexicon = lexicon
        self._lexical_chances = chances or partial(model.lexical_chances, lexicon=lexicon)
        self._taught = {pair.key: pair for pair in model.labelled}
        self._relations = {
            key: pair.subcategory
            for key, pair in self._taught.items()
            if pair.subcategory in RELATIONS
        }

    def classify(self, pairs: Sequence[ReadingPair]) -> list[Verdict]:
        """A verdict for each pair. Those that no rule settles go to the model in one batch."""
        by_rule = [self._by_rule(first, second) for first, second in pairs]
        unsettled = [pair for pair, verdict in zip(pairs, by_rule, strict=True) if verdict is None]
        by_model = iter(self._by_model(unsettled))
        return [verdict or next(by_model) for verdict in by_rule]

    def _by_rule(self, first: str, second: str) -> Verdict | None:
        is_hebrew = other_scripts.are_hebrew(first, second)
        if taught := self._taught.get(pair_key(first, second)):
            subcategory = taught.subcategory
            if is_hebrew and not subcategory:
                subcategory = self._difference(taught.category, first, second).subcategory
            reason = "labelled so in the training data"
            return Verdict(taught.category, subcategory, _CERTAIN, reason)
        if why_equivalent := equivalence(tuple(first.split()), tuple(second.split())):
            return Verdict(MORPHOLOGICAL, "orthographical", _CERTAIN, why_equivalent)
        if not is_hebrew:
            return _in_another_script(first, second)
        if spelled_alike(first, second):
            subcategory, reason = differences.morphological(first, second, self._lexicon)
            return Verdict(MORPHOLOGICAL, subcategory, _CERTAIN, reason)
        if subcategory := differences.suppletive(first, second):
            return Verdict(MORPHOLOGICAL, subcategory, _CERTAIN, "irregular forms of one word")
        return None

    def _by_model(self, pairs: Sequence[ReadingPair]) -> list[Verdict]:
        if not pairs:
            return []
        spelled_out = [_spelled_out(first, second) for first, second in pairs]
        chances = self._lexical_chances(spelled_out).tolist()
        verdicts = []
        for (first, second), lexical_chance in zip(spelled_out, chances, strict=True):
            category = LEXICAL if lexical_chance >= 0.5 else MORPHOLOGICAL
            probability = max(lexical_chance, 1 - lexical_chance)
            subcategory, reason = self._difference(category, first, second)
            verdicts.append(Verdict(category, subcategory, probability, reason))
        return verdicts

    def _difference(self, category: str, first: str, second: str) -> Difference:
        if category == MORPHOLOGICAL:
            return differences.morphological(first, second, self._lexicon)
        if category == LEXICAL:
            return differences.lexical(first, second, self._relations)
        return Difference(subcategory=None, reason="")


def _in_another_script(first: str, second: str) -> Verdict:
    """Hebrew's affixes, lexicon and network know nothing of it."""
    if spelled_alike(first, second):
        reason = other_scripts.why_spelled_alike(first, second)
        return Verdict(MORPHOLOGICAL, "orthographical", _CERTAIN, reason)
    subcategory, reason = other_scripts.substitution(first, second)
    return Verdict(other_scripts.SUBSTITUTION, subcategory, _CERTAIN, reason)


def _spelled_out(first: str, second: str) -> ReadingPair:
    """The pair without abbreviations, whose missing letters would look like a difference.

    An abbreviation becomes its expansion that is nearest to the other reading. If it has none, it
    is completed from the other reading, and then comes first.
    """
    first, second = min(product(_full_forms(first), _full_forms(second)), key=_edit_distance)
    if completed := _completed(first, like=second):
        return completed, second
    if completed := _completed(second, like=first):
        return completed, first
    return first, second


def _full_forms(reading: str) -> list[str]:
    single_words = [expansion for expansion in expansions(reading) if " " not in expansion]
    return single_words or [reading]


def _edit_distance(pair: ReadingPair) -> int:
    first, second = pair
    return Levenshtein.distance(normalise(first), normalise(second))


def _completed(abbreviation: str, like: str) -> str | None:
    """A word that breaks off at a geresh, with what follows its last letters in the other word."""
    if not abbreviation.endswith(GERESH):
        return None
    letters = normalise(abbreviation)
    if len(letters) < _LETTERS_THAT_MARK_THE_BREAK:
        return None
    start = normalise(like).rfind(letters[-_LETTERS_THAT_MARK_THE_BREAK:])
    if start < 0:
        return None
    return letters + like[start + _LETTERS_THAT_MARK_THE_BREAK :]
