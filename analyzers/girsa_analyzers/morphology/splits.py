"""The ways in which a word could be prefixes, a preformative, a core of consonants and an ending.

One split of וישמרו is the prefix ו, the preformative י, the core שמר and the ending ו. The stem is
all that follows the prefixes. Only letters are considered here, so most splits of a word are wrong.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from girsa.text.letters import normalise
from girsa.text.spelling import AFFIXES, levelled

_PREFIXES = re.compile(
    f"{AFFIXES.conjunction}?"
    f"(?:כ?[{AFFIXES.relative}])?"
    f"[{AFFIXES.prepositions}]{{0,2}}"
    f"{AFFIXES.article}?"
)
_MOST_PREFIXES = 4
_PREFORMATIVES = {"", *AFFIXES.preformatives}
_LONGEST_PREFORMATIVE = 2
_ENDING = re.compile("[הויתמנכ]{0,6}")
_WITHOUT_VOWEL_LETTERS = str.maketrans("", "", "וי")


class Split(NamedTuple):
    prefixes: str
    """Particles: the conjunction, the relative, prepositions and the article."""
    preformative: str
    """The letters that inflection puts before the core."""
    core: str
    """Without vav and yod, unless little else is left."""
    ending: str
    """Without vav and yod, except as its last letter."""
    written_core: str
    """The core with its vowel letters."""


@lru_cache(maxsize=1 << 16)
def splits(word: str) -> tuple[Split, ...]:
    """The splits of a word as it is written and, where that differs, with its spelling levelled."""
    word_splits: list[Split] = []
    for key in dict.fromkeys((normalise(word), levelled(word))):
        for length in prefix_lengths(key):
            word_splits += stem_splits(prefixes=key[:length], stem=key[length:])
    return tuple(word_splits)


def prefix_lengths(key: str) -> list[int]:
    """How many of a search key's first letters could be prefixes. One letter is always left."""
    lengths = range(min(_MOST_PREFIXES + 1, len(key)))
    return [length for length in lengths if _PREFIXES.fullmatch(key, 0, length)]


def stem_splits(prefixes: str, stem: str) -> Iterator[Split]:
    """The splits of a word whose prefixes are known."""
    for start in range(min(_LONGEST_PREFORMATIVE + 1, len(stem))):
        preformative = stem[:start]
        if preformative not in _PREFORMATIVES:
            continue
        for end in range(len(stem), start, -1):
            written_ending = stem[end:]
            if not _ENDING.fullmatch(written_ending):
                break
            written_core = stem[start:end]
            consonants = written_core.translate(_WITHOUT_VOWEL_LETTERS)
            core = consonants if len(consonants) > 1 else written_core
            ending = written_ending[:-1].translate(_WITHOUT_VOWEL_LETTERS) + written_ending[-1:]
            yield Split(prefixes, preformative, core, ending, written_core)
