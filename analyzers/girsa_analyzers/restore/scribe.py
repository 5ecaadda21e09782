"""A scribe's habits of spelling, read from the intact words and applied to candidates."""

import re
import tomllib
from collections.abc import Callable
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_TABLE = tomllib.loads((files("girsa_analyzers.restore") / "habits.toml").read_text("utf-8"))[
    "habits"
]
HABITS = len(_TABLE)
_USUAL = np.array([habit["usual"] for habit in _TABLE])
_RULES = [
    [(re.compile(habit[way][0]), habit[way][1]) for way in ("plain", "marked")] for habit in _TABLE
]
_ANY = re.compile("|".join(f"(?:{pattern.pattern})" for rules in _RULES for pattern, _ in rules))


class Spelling(NamedTuple):
    plain: str
    """The word without any habit."""
    possible: tuple[int, ...] = ()
    """The habits that could apply to it."""
    followed: tuple[int, ...] = ()


def spelling_of(word: str, count: Callable[[str], int]) -> Spelling:
    """`count` says how often the corpus has a spelling. It tells ידכה from ברכה, and ידך from מלך."""
    if not _ANY.search(word):
        return Spelling(word)

    def applies(habit: int, plain: str) -> bool:
        suffix = _TABLE[habit].get("suffix")
        return bool(_RULES[habit][0][0].search(plain)) and not (
            suffix and 8 * count(re.sub(f"{suffix}$", "ו", plain)) < count(plain)
        )

    followed = []
    for habit, (_, (pattern, replacement)) in reversed(list(enumerate(_RULES))):
        plain = pattern.sub(replacement, word)
        ending = pattern.pattern[0] != "^"
        if (
            plain != word
            and applies(habit, plain)
            and (not ending or count(plain) >= max(count(word), 1))
        ):
            word = plain
            followed.append(habit)
    return Spelling(
        word, tuple(habit for habit in range(HABITS) if applies(habit, word)), tuple(followed)
    )


@lru_cache(1 << 16)
def any_scribes(plain: str) -> list[str]:
    """Every spelling that habits could give a word, the plainest first."""
    found = [plain]
    for (pattern, replacement), _ in _RULES:
        found += [pattern.sub(replacement, text) for text in found if pattern.search(text)]
    return found


class Habits:
    def __init__(self, possible: NDArray[np.float32], followed: NDArray[np.float32]) -> None:
        """From how often each habit could be followed in the scribe's text, and how often it is."""
        self._possible, self._followed = possible.tolist(), followed.tolist()
        self._expected, self._seen = float(possible @ _USUAL), float(followed.sum())

    def school(self, source: float = 0.02) -> float:
        """From 0 for ordinary spelling to about 1. Where the text shows little, it leans on `source`."""
        return min((self._seen + 0.4 * source) / (self._expected + 0.4), 1.05)

    def spell(self, word: Spelling, source: float) -> dict[str, float]:
        """Its spellings with their shares. `source` is the share of the evidence that follows a habit."""
        spellings = {word.plain: 1.0}
        for habit in word.possible:
            rate = (self._followed[habit] + 1.5 * self.school(source) * _USUAL[habit]) / (
                self._possible[habit] + 1.5
            )
            if rate > 0.02:
                pattern, replacement = _RULES[habit][0]
                for text, share in list(spellings.items()):
                    spellings[text] = share * (1 - rate)
                    marked = pattern.sub(replacement, text)
                    spellings[marked] = spellings.get(marked, 0) + share * rate
        return spellings
