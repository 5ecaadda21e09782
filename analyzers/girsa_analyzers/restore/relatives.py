"""What copyists make of a word: the same with another prefix or ending, or with a weak letter changed."""

from functools import lru_cache

from girsa.text.letters import FINALS, MEDIALS, fold_finals
from girsa.text.spelling import AFFIXES

_FINAL = str.maketrans(MEDIALS, FINALS)
# Each with a rough weight: the conjunction and a final he come and go most.
_PREFIXES = {"": 1.0, AFFIXES.conjunction: 1.0, AFFIXES.article: 0.25} | dict.fromkeys(
    AFFIXES.prepositions + AFFIXES.relative, 0.05
)
_ENDINGS = {"": 1.0, "ה": 0.45, "ו": 0.2, "י": 0.12, "א": 0.1} | dict.fromkeys(
    ["ת", "כ", "מ", "נ", "ימ", "ות"], 0.04
)
_WEAK = {"א": ("", "ה", "ע"), "ה": ("א", "ח"), "ע": ("א",), "ו": ("וא",)}


def with_final(letters: str) -> str:
    return letters[:-1] + letters[-1:].translate(_FINAL)


@lru_cache(maxsize=1 << 14)
def relatives(word: str) -> dict[str, float]:
    """With their weights, the likeliest first."""
    key = fold_finals(word)
    found = [
        (a * b, new + key[len(old) :])
        for old, a in _PREFIXES.items()
        if key.startswith(old)
        for new, b in _PREFIXES.items()
    ]
    found += [
        (a * b, key.removesuffix(old) + new)
        for old, a in _ENDINGS.items()
        if key.endswith(old)
        for new, b in _ENDINGS.items()
    ]
    found += [
        (0.06, key[:at] + new + key[at + 1 :])
        for at, old in enumerate(key)
        for new in _WEAK.get(old, ())
    ]
    weights: dict[str, float] = {}
    for weight, other in sorted(found, reverse=True):
        if len(other) > 1 and other != key and not other.startswith("וו"):
            weights.setdefault(with_final(other), weight)
    return weights
