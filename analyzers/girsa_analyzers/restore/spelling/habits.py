"""A scribe's habits of spelling, such as כיא for כי: read from intact words, applied to candidates.

The habits are listed in restore/habits.toml, and are known here by their number in that list.
"""

import re
import tomllib
from collections.abc import Callable
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from girsa_analyzers.networks.dense import Floats

ORDINARY_SCHOOL = 0.02
"""The value of `ScribeHabits.school` that is assumed of a text which shows no habit."""

_SUFFIX_RARITY = 8
"""An ending is no suffix if the word is this many times commoner with it than with the suffix ו."""
_PRIOR_OF_SCHOOL = 0.4
"""How many words of the scribe's own the assumed school counts for."""
_PRIOR_OF_HABIT = 1.5
"""The same for the rate of one habit, which is assumed to follow the school."""
_FULLEST_SCHOOL = 1.05
_RAREST_HABIT = 0.02


class _Rewrite(NamedTuple):
    pattern: re.Pattern[str]
    replacement: str

    def apply(self, word: str) -> str:
        return self.pattern.sub(self.replacement, word)


class _Habit(NamedTuple):
    follow: _Rewrite
    """From the ordinary spelling to the habit's."""
    undo: _Rewrite
    usual_rate: float
    """How often a scribe of the Qumran school follows it."""
    suffix: str | None
    """A pattern for the ending, if the habit applies only where that ending is a suffix."""

    @property
    def changes_any_ending(self) -> bool:
        """The other habits are for listed words, which their patterns match from the start."""
        return not self.undo.pattern.pattern.startswith("^")


def _read_habits() -> list[_Habit]:
    def rewrite(pattern: str, replacement: str) -> _Rewrite:
        return _Rewrite(re.compile(pattern), replacement)

    text = (files("girsa_analyzers.restore") / "habits.toml").read_text("utf-8")
    return [
        _Habit(rewrite(*row["plain"]), rewrite(*row["marked"]), row["usual"], row.get("suffix"))
        for row in tomllib.loads(text)["habits"]
    ]


_HABITS = _read_habits()
HABIT_COUNT = len(_HABITS)
_USUAL_RATES = np.array([habit.usual_rate for habit in _HABITS])
_ANY_HABIT = re.compile(
    "|".join(f"(?:{h.follow.pattern.pattern})|(?:{h.undo.pattern.pattern})" for h in _HABITS)
)


class Spelling(NamedTuple):
    """How a word stands to the habits."""

    plain: str
    """The word without any habit."""
    possible: tuple[int, ...] = ()
    """The habits that could apply to it."""
    followed: tuple[int, ...] = ()
    """The habits that it shows."""


def spelling_of(word: str, count: Callable[[str], int]) -> Spelling:
    """Finds the habits in a word.

    `count` says how often the corpus has a spelling. It tells ידכה from ברכה, and ידך from מלך.
    """
    if not _ANY_HABIT.search(word):
        return Spelling(word)
    followed = []
    for number in reversed(range(HABIT_COUNT)):
        habit = _HABITS[number]
        plain = habit.undo.apply(word)
        if plain == word or not _applies(habit, plain, count):
            continue
        if habit.changes_any_ending and count(plain) < max(count(word), 1):
            continue
        word = plain
        followed.append(number)
    possible = [number for number, habit in enumerate(_HABITS) if _applies(habit, word, count)]
    return Spelling(word, tuple(possible), tuple(followed))


def _applies(habit: _Habit, plain: str, count: Callable[[str], int]) -> bool:
    if not habit.follow.pattern.search(plain):
        return False
    if not habit.suffix:
        return True
    with_other_suffix = re.sub(f"{habit.suffix}$", "ו", plain)
    return _SUFFIX_RARITY * count(with_other_suffix) >= count(plain)


@lru_cache(1 << 16)
def habitual_spellings(plain: str) -> list[str]:
    """Every spelling that habits could give a word, the plainest first."""
    spellings = [plain]
    for habit in _HABITS:
        follow = habit.follow
        spellings += [follow.apply(text) for text in spellings if follow.pattern.search(text)]
    return spellings


class ScribeHabits:
    """How far one scribe follows each habit."""

    def __init__(self, possible: Floats, followed: Floats) -> None:
        """Takes, for each habit, how often the scribe's text could follow it and does."""
        self._possible = possible.tolist()
        self._followed = followed.tolist()
        self._expected_of_school = float(possible @ _USUAL_RATES)
        self._all_followed = float(followed.sum())

    def school(self, assumed: float = ORDINARY_SCHOOL) -> float:
        """From 0 for ordinary spelling to about 1 for that of Qumran.

        Where the text shows little, the answer leans towards `assumed`.
        """
        followed = self._all_followed + _PRIOR_OF_SCHOOL * assumed
        return min(followed / (self._expected_of_school + _PRIOR_OF_SCHOOL), _FULLEST_SCHOOL)

    def spell(self, word: Spelling, assumed_school: float = ORDINARY_SCHOOL) -> dict[str, float]:
        """The spellings that this scribe may give a word, each with its share."""
        shares = {word.plain: 1.0}
        for number in word.possible:
            rate = self._rate(number, assumed_school)
            if rate <= _RAREST_HABIT:
                continue
            for text, share in list(shares.items()):
                shares[text] = share * (1 - rate)
                habitual = _HABITS[number].follow.apply(text)
                shares[habitual] = shares.get(habitual, 0) + share * rate
        return shares

    def _rate(self, number: int, assumed_school: float) -> float:
        prior = _PRIOR_OF_HABIT * self.school(assumed_school) * _HABITS[number].usual_rate
        return float((self._followed[number] + prior) / (self._possible[number] + _PRIOR_OF_HABIT))
