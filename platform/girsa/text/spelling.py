"""Spelling, affixes and numerals, from data/spelling.toml and data/scripts.toml."""

import re
import tomllib
from collections.abc import Sequence
from functools import lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

from girsa.text.abbreviations import PREFIX_LETTERS
from girsa.text.letters import ALPHABET, normalise, skeleton
from girsa.text.scripts import HEBREW_SCRIPT, SCRIPTS

_DATA = tomllib.loads((files("girsa.text") / "data" / "spelling.toml").read_text("utf-8"))


class Affixes(NamedTuple):
    """What may be joined to a stem. In a field that is a string, each letter is one prefix."""

    conjunction: str
    relative: str
    prepositions: str
    article: str
    preformatives: list[str]
    """What inflection puts before a verb's stem."""
    verb_endings: list[str]
    plurals: list[str]
    feminines: list[str]
    pronouns: list[str]
    """The suffixes of a possessor or an object."""


def in_both_orders(pairs: list[str]) -> frozenset[str]:
    turned_round = ["".join(reversed(pair)) for pair in pairs]
    return frozenset(pairs + turned_round)


def _suppletion() -> dict[frozenset[str], str]:
    subcategories = {}
    for subcategory, pairs in _DATA["suppletion"].items():
        for pair in pairs:
            skeletons = frozenset(map(skeleton, pair.split()))
            subcategories[skeletons] = subcategory
    return subcategories


def _number_by_skeleton() -> dict[str, int]:
    numbers = {}
    for number, words in _DATA["numerals"].items():
        for word in words.split():
            numbers[skeleton(word)] = int(number)
    return numbers


AFFIXES = Affixes(**_DATA["affixes"])

LOOK_ALIKES = in_both_orders(HEBREW_SCRIPT.look_alikes)
"""Pairs of letters that the eye confuses, each as a string of two."""
SOUND_ALIKES = in_both_orders(HEBREW_SCRIPT.sound_alikes)
"""Pairs of letters that the ear confuses, each as a string of two."""

SUPPLETION = _suppletion()
"""Two forms of a word that no affix relates, by their skeletons, with how they differ."""

LEVELLING: list[list[str]] = _DATA["levelling"]
"""Regular expressions over the search key, each with its replacement, in the order of use."""
_LEVELLING_RULES = [(re.compile(pattern), replacement) for pattern, replacement in LEVELLING]

OTHER_LEVELLING = [rule for script in SCRIPTS.values() for rule in script.spellings]
"""The same for the other scripts. Each rule matches the letters of one script alone."""
SHORT_FORMS = {
    short: full for script in SCRIPTS.values() for short, full in script.short_forms.items()
}
"""Elided and contracted words of the other scripts, each with the word in full."""
EXCHANGED_LETTERS = {
    letter: group[0]
    for script in SCRIPTS.values()
    for group in script.exchanged
    for letter in group[1:]
}
"""Letters of the other scripts that are written for each other, each with the one that stays."""
_WITHOUT_EXCHANGES = str.maketrans(EXCHANGED_LETTERS)
_OTHER_LEVELLING_RULES = [(re.compile(old), new) for old, new in OTHER_LEVELLING]
_NO_HEBREW_LETTER = re.compile("[^א-ת]")

_UNITS = range(1, 10)
_TENS = range(10, 100, 10)
_HUNDREDS = range(100, 500, 100)
_LETTER_VALUES = dict(zip(ALPHABET, [*_UNITS, *_TENS, *_HUNDREDS], strict=True))
_HIGHEST_LETTER_VALUE = max(_HUNDREDS)
_FIFTEEN_AND_SIXTEEN = ([9, 6], [9, 7])
"""They are written so because ten and five, or ten and six, would spell a divine name."""
_LONGEST_PREFIX_OF_NUMERAL = 2
_NUMBER_BY_SKELETON = _number_by_skeleton()
_HUNDRED = skeleton("מאות")


@lru_cache(maxsize=1 << 17)
def levelled(word: str) -> str:
    """The search key with the habits of scribal schools taken out, vowel letters still in."""
    key = normalise(word)
    if _NO_HEBREW_LETTER.search(key):
        key = SHORT_FORMS.get(key, key).translate(_WITHOUT_EXCHANGES)
        for pattern, replacement in _OTHER_LEVELLING_RULES:
            key = pattern.sub(replacement, key)
    for pattern, replacement in _LEVELLING_RULES:
        key = pattern.sub(replacement, key)
    return key


def spelled_alike(first: str, second: str) -> bool:
    """Whether two words differ in spelling alone."""
    if _one_is_fuller(normalise(first), normalise(second)):
        return True
    return _one_is_fuller(levelled(first), levelled(second))


def _one_is_fuller(first: str, second: str) -> bool:
    """Whether one is the other with vav and yod put in. Swapping or moving one changes the word."""
    if skeleton(first) != skeleton(second):
        return False
    defective, plene = sorted((first, second), key=len)
    # Looking for a letter in an iterator uses it up as far as that letter, so order counts.
    remaining = iter(plene)
    return all(letter in remaining for letter in defective)


def numeral_value(letters: str) -> int | None:
    """The number that letters stand for, if they run from large to small as numerals do."""
    values = [_LETTER_VALUES.get(letter, 0) for letter in normalise(letters)]
    if not values or not all(values):
        return None
    is_descending = all(_may_precede(value, following) for value, following in pairwise(values))
    if is_descending or values in _FIFTEEN_AND_SIXTEEN:
        return sum(values)
    return None


def _may_precede(value: int, following: int) -> bool:
    """Hundreds come before tens, and tens before units. Numbers above 499 take several hundreds."""
    return len(str(value)) > len(str(following)) or value == _HIGHEST_LETTER_VALUE


def written_number(words: Sequence[str]) -> int | None:
    """The number that words spell out, such as 12 for שנים עשר."""
    total = 0
    for index, word in enumerate(words):
        is_first = index == 0
        key = skeleton(levelled(word))
        if not is_first and key not in _NUMBER_BY_SKELETON:
            key = key.removeprefix(AFFIXES.conjunction)
        if key not in _NUMBER_BY_SKELETON:
            return None
        # "Hundreds" multiplies what comes before it. Only its vav tells it from "a hundred of".
        if not is_first and key == _HUNDRED and normalise(word)[-2] == "ו":
            total *= 100
        else:
            total += _NUMBER_BY_SKELETON[key]
    return total


def is_numeral_for(numeral: str, words: Sequence[str]) -> bool:
    """Whether letters such as בי"ב are the numeral for words such as בשנים עשר."""
    letters = normalise(numeral)
    first_word = normalise(words[0])
    for prefix_length in range(min(_LONGEST_PREFIX_OF_NUMERAL + 1, len(letters))):
        prefix = letters[:prefix_length]
        if prefix and (prefix[-1] not in PREFIX_LETTERS or not first_word.startswith(prefix)):
            break
        value = numeral_value(letters[prefix_length:])
        if value and value == written_number([first_word[prefix_length:], *words[1:]]):
            return True
    return False


def number_words(value: int) -> list[str]:
    """Words with which a number may begin when it is spelled out."""
    units = value % 10
    tens = value % 100 - units
    hundreds = value - value % 100
    parts = {units, tens, hundreds}
    words: list[str] = []
    for part in parts:
        words += _DATA["numerals"].get(str(part), "").split()
    return words
