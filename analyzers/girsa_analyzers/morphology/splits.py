"""The ways in which a word could be prefixes, a preformative, a core of consonants and an ending."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from girsa.text.letters import normalise
from girsa.text.spelling import AFFIXES, levelled

PARTICLES = re.compile(
    f"{AFFIXES.conjunction}?(?:כ?[{AFFIXES.relative}])?[{AFFIXES.prepositions}]{{0,2}}{AFFIXES.article}?"
)
_PREFORMATIVES = {"", *AFFIXES.preformatives}
_ENDING = re.compile("[הויתמנכ]{0,6}")
_VOWELS = str.maketrans("", "", "וי")


class Split(NamedTuple):
    prefixes: str
    preformative: str
    core: str
    """Without vav and yod, unless little else is left."""
    ending: str
    written: str
    """The core with its vowel letters."""


def stem_splits(prefixes: str, stem: str) -> Iterator[Split]:
    for start in range(min(3, len(stem))):
        if stem[:start] in _PREFORMATIVES:
            for end in range(len(stem), start, -1):
                if not _ENDING.fullmatch(stem, end):
                    break
                core = stem[start:end].translate(_VOWELS)
                ending = stem[end:-1].translate(_VOWELS) + stem[end:][-1:]
                yield Split(
                    prefixes,
                    stem[:start],
                    core if len(core) > 1 else stem[start:end],
                    ending,
                    stem[start:end],
                )


def prefix_lengths(key: str) -> list[int]:
    return [cut for cut in range(min(5, len(key))) if PARTICLES.fullmatch(key, 0, cut)]


@lru_cache(maxsize=1 << 16)
def splits(word: str) -> tuple[Split, ...]:
    """As written and, where that differs, with its spelling levelled."""
    keys = dict.fromkeys((normalise(word), levelled(word)))
    return tuple(
        split
        for key in keys
        for cut in prefix_lengths(key)
        for split in stem_splits(key[:cut], key[cut:])
    )
