"""What copyists make of a word: the same with another prefix or ending, or another weak letter."""

from collections.abc import Iterator
from functools import lru_cache

from girsa.text.letters import FINALS, MEDIALS, fold_finals
from girsa.text.spelling import AFFIXES

_TO_FINAL = str.maketrans(MEDIALS, FINALS)

# Each affix has a rough weight. The conjunction and a final he come and go most.
_PREFIXES = {
    "": 1.0,
    AFFIXES.conjunction: 1.0,
    AFFIXES.article: 0.25,
    **dict.fromkeys(AFFIXES.prepositions + AFFIXES.relative, 0.05),
}
_ENDINGS = {
    "": 1.0,
    "ה": 0.45,
    "ו": 0.2,
    "י": 0.12,
    "א": 0.1,
    **dict.fromkeys(["ת", "כ", "מ", "נ", "ימ", "ות"], 0.04),
}
_WEAK_LETTERS = {"א": ("", "ה", "ע"), "ה": ("א", "ח"), "ע": ("א",), "ו": ("וא",)}
"""What each may become."""
_WEAK_LETTER_WEIGHT = 0.06


def with_final(letters: str) -> str:
    """The word with its last letter in its final form."""
    return letters[:-1] + letters[-1:].translate(_TO_FINAL)


@lru_cache(maxsize=1 << 14)
def relatives(word: str) -> dict[str, float]:
    """The words that are one change away, with their weights, the likeliest first."""
    letters = fold_finals(word)
    weights: dict[str, float] = {}
    for weight, relative in sorted(_changes(letters), reverse=True):
        if len(relative) > 1 and relative != letters and not relative.startswith("וו"):
            weights.setdefault(with_final(relative), weight)
    return weights


def _changes(letters: str) -> Iterator[tuple[float, str]]:
    """The weight and the outcome of each change."""
    for old, old_weight in _PREFIXES.items():
        if letters.startswith(old):
            for new, new_weight in _PREFIXES.items():
                yield old_weight * new_weight, new + letters.removeprefix(old)
    for old, old_weight in _ENDINGS.items():
        if letters.endswith(old):
            for new, new_weight in _ENDINGS.items():
                yield old_weight * new_weight, letters.removesuffix(old) + new
    for position, old in enumerate(letters):
        for new in _WEAK_LETTERS.get(old, ()):
            yield _WEAK_LETTER_WEIGHT, letters[:position] + new + letters[position + 1 :]
