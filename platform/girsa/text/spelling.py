"""Spelling, affixes and numerals, from data/spelling.toml."""

import re
import tomllib
from collections.abc import Sequence
from functools import lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

from girsa.text.abbreviations import PREFIX_LETTERS
from girsa.text.letters import ALPHABET, normalise, skeleton

_DATA = tomllib.loads((files("girsa.text") / "data" / "spelling.toml").read_text("utf-8"))


class Affixes(NamedTuple):
    conjunction: str
    relative: str
    prepositions: str
    article: str
    preformatives: list[str]
    verb_endings: list[str]
    plurals: list[str]
    feminines: list[str]
    pronouns: list[str]


AFFIXES = Affixes(**_DATA["affixes"])
LOOK_ALIKES, SOUND_ALIKES = (
    frozenset(order for pair in _DATA[kind] for order in (pair, pair[::-1]))
    for kind in ("look_alikes", "sound_alikes")
)
SUPPLETION: dict[frozenset[str], str] = {
    frozenset(map(skeleton, pair.split())): kind
    for kind, pairs in _DATA["suppletion"].items()
    for pair in pairs
}
LEVELLING: list[list[str]] = _DATA["levelling"]
_LEVELLING = [(re.compile(pattern), replacement) for pattern, replacement in LEVELLING]
_LETTER_VALUES = dict(
    zip(ALPHABET, [*range(1, 10), *range(10, 100, 10), *range(100, 500, 100)], strict=True)
)


@lru_cache(maxsize=1 << 17)
def levelled(word: str) -> str:
    """The search key with the habits of scribal schools taken out, vowel letters still in."""
    key = normalise(word)
    for pattern, replacement in _LEVELLING:
        key = pattern.sub(replacement, key)
    return key


def _fuller(first: str, second: str) -> bool:
    """Whether one is the other with vav and yod put in. A swapped or moved one makes another word."""
    short, long = sorted((first, second), key=len)
    letters = iter(long)
    return skeleton(first) == skeleton(second) and all(letter in letters for letter in short)


def spelled_alike(first: str, second: str) -> bool:
    """Whether two words differ in spelling alone."""
    return _fuller(normalise(first), normalise(second)) or _fuller(
        levelled(first), levelled(second)
    )


_NUMBER_WORDS = {
    skeleton(word): int(n) for n, words in _DATA["numerals"].items() for word in words.split()
}


def numeral_value(letters: str) -> int | None:
    """The number that letters stand for, if they run from large to small as numerals do."""
    values = [_LETTER_VALUES.get(letter, 0) for letter in normalise(letters)]
    descending = all(len(str(a)) > len(str(b)) or a == 400 for a, b in pairwise(values))
    return (
        sum(values)
        if values and all(values) and (descending or values in ([9, 6], [9, 7]))
        else None
    )


def written_number(words: Sequence[str]) -> int | None:
    """The number that words spell out, such as 12 for שנים עשר."""
    total = 0
    for at, word in enumerate(words):
        plain = skeleton(levelled(word))
        if at and plain not in _NUMBER_WORDS:
            plain = plain.removeprefix(AFFIXES.conjunction)
        if plain not in _NUMBER_WORDS:
            return None
        total = (
            total * 100
            if plain == skeleton("מאות") and normalise(word)[-2] == "ו" and at
            else total + _NUMBER_WORDS[plain]
        )
    return total


def is_numeral_for(numeral: str, words: Sequence[str]) -> bool:
    """Whether letters such as בי"ב are the numeral for words such as בשנים עשר."""
    short, first = normalise(numeral), normalise(words[0])
    for cut in range(min(3, len(short))):
        if cut and (short[cut - 1] not in PREFIX_LETTERS or short[:cut] != first[:cut]):
            break
        if (value := numeral_value(short[cut:])) and value == written_number(
            [first[cut:], *words[1:]]
        ):
            return True
    return False


def number_words(value: int) -> list[str]:
    """Words with which a number may begin when it is spelled out."""
    parts = {value % 10, value % 100 - value % 10, value - value % 100}
    return [word for part in parts for word in _DATA["numerals"].get(str(part), "").split()]
