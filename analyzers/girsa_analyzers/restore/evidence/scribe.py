"""How a scribe spells, as the intact words show it.

Each word has a vector of traits: `_WordCounts`, then which habits it could follow, then which it
does follow. The sum of the vectors of a text describes its scribe.
"""

from typing import NamedTuple

import numpy as np

from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.restore.evidence.lookup import CorpusLookup
from girsa_analyzers.restore.evidence.statistics import VAVS, YODS
from girsa_analyzers.restore.spelling.habits import HABIT_COUNT, ScribeHabits


class ScribeProfile(NamedTuple):
    """A scribe's leanings, for compiled code. Each is drawn towards neutral in a short text."""

    vavs: np.float32
    """Positive if the scribe writes more medial vavs than the corpus does."""
    yods: np.float32
    nun_plurals: np.float32
    """From -1 if plurals always end in ים, to 1 if they always end in ין."""
    acronyms: np.float32
    """Grows with the share of words that have gershayim."""
    school: np.float32
    """See `ScribeHabits.school`."""


class _WordCounts(NamedTuple):
    extra_vavs: float
    extra_yods: float
    vav_variance: float
    yod_variance: float
    nun_plurals: float
    mem_plurals: float
    acronyms: float
    words: float


_WORDS = _WordCounts._fields.index("words")
_POSSIBLE_HABITS = len(_WordCounts._fields)
_FOLLOWED_HABITS = _POSSIBLE_HABITS + HABIT_COUNT
TRAIT_COUNT = _FOLLOWED_HABITS + HABIT_COUNT


def traits_of(word: str, lookup: CorpusLookup) -> Floats:
    """The traits of an intact word."""
    form = lookup.form(word)
    statistics = lookup.statistics
    traits = np.zeros(TRAIT_COUNT, np.float32)
    traits[:_POSSIBLE_HABITS] = _WordCounts(
        extra_vavs=statistics.fullness[form, VAVS],
        extra_yods=statistics.fullness[form, YODS],
        vav_variance=statistics.fullness_variance[form, VAVS],
        yod_variance=statistics.fullness_variance[form, YODS],
        nun_plurals=word.endswith("ין"),
        mem_plurals=word.endswith("ים"),
        acronyms='"' in word,
        words=1,
    )
    spelling = lookup.spelling(word)
    for habit in spelling.possible:
        traits[_POSSIBLE_HABITS + habit] = 1
    for habit in spelling.followed:
        traits[_FOLLOWED_HABITS + habit] = 1
    return traits


def scaled_down(traits: Floats, most_words: int) -> Floats:
    """Summed traits, made to count for no more than so many words."""
    scale = min(most_words / max(traits[_WORDS], 1), 1)
    return np.asarray(traits * scale, np.float32)


def habits_of(traits: Floats) -> ScribeHabits:
    return ScribeHabits(
        possible=traits[_POSSIBLE_HABITS:_FOLLOWED_HABITS], followed=traits[_FOLLOWED_HABITS:]
    )


def profile_of(traits: Floats, habits: ScribeHabits) -> ScribeProfile:
    counts = _WordCounts(*traits[:_POSSIBLE_HABITS].tolist())
    plurals = counts.nun_plurals + counts.mem_plurals
    return ScribeProfile(
        vavs=np.float32(counts.extra_vavs / (counts.vav_variance + 2)),
        yods=np.float32(counts.extra_yods / (counts.yod_variance + 2)),
        nun_plurals=np.float32((counts.nun_plurals - counts.mem_plurals) / (plurals + 3)),
        acronyms=np.float32((counts.acronyms + 0.1) ** 0.5 / (counts.words + 20) ** 0.5 * 5),
        school=np.float32(habits.school()),
    )
