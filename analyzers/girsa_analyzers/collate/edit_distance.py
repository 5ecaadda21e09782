"""An edit distance between words, in which the changes that scribes often make are cheap."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled
from girsa.text.abbreviations import PREFIX_LETTERS
from girsa.text.letter_codes import ABBREVIATION, WIDTH, Codes, code
from girsa.text.spelling import LOOK_ALIKES, SOUND_ALIKES, in_both_orders
from girsa_analyzers.collate.alphabets import (
    CODE_COUNT,
    FIRST_OTHER_CODE,
    FIXED_CODES,
    OTHER_SCRIPTS,
)
from girsa_analyzers.collate.forms import VAV, YOD

Scratch = NDArray[np.float32]
"""Room for `closeness` to work in, which spares it making arrays for every two words."""

_ALEF = code("א")
_HE = code("ה")
_KAF = code("כ")
_MEM = code("מ")

# Where in a word a letter is added.
_AT_START = 0
_INSIDE = 1
_IN_ENDING = 2

_LONG_SPELLING_COST = 0.2
_LENGTH_PADDING = 0.4
"""Added to the length of a word, so that one change does not wholly estrange very short words."""


def _codes(letters: Iterable[str]) -> list[int]:
    return [FIXED_CODES[letter] for letter in letters]


def _substitution_costs() -> NDArray[np.float32]:
    """By the codes of the two letters."""
    costs = np.ones((CODE_COUNT, CODE_COUNT), np.float32)
    confusable = LOOK_ALIKES | SOUND_ALIKES
    for script in OTHER_SCRIPTS:
        confusable |= in_both_orders(script.look_alikes + script.sound_alikes)
    for letter, other in map(_codes, confusable):
        costs[letter, other] = 0.7
    # These stand for each other in spellings and endings.
    for letter, other in map(_codes, ("וי", "אה", "מנ")):
        costs[letter, other] = 0.45
        costs[other, letter] = 0.45
    np.fill_diagonal(costs, 0)
    return costs


def _insertion_costs() -> NDArray[np.float32]:
    """By the part of the word, and the code of the letter. Affixes and vowel letters are cheap."""
    costs = np.ones((3, CODE_COUNT), np.float32)
    costs[_AT_START, _codes(PREFIX_LETTERS + "יתאנ")] = 0.55
    costs[_AT_START, VAV] = 0.3
    costs[_INSIDE, _codes("אה")] = 0.5
    costs[_INSIDE, _codes("וי")] = 0.2
    costs[_IN_ENDING, _codes("אה")] = 0.5
    costs[_IN_ENDING, _codes("מנכת")] = 0.6
    costs[_IN_ENDING, _codes("וי")] = 0.4
    for script in OTHER_SCRIPTS:
        costs[:, _codes(script.vowel_letters)] = 0.6
    # The signs of abbreviation and damage are no letters, and cost nothing.
    costs[:, ABBREVIATION:FIRST_OTHER_CODE] = 0
    return costs


_SUBSTITUTION_COSTS = _substitution_costs()
_INSERTION_COSTS = _insertion_costs()


def scratch_space() -> Scratch:
    return np.empty((2, WIDTH + 1), np.float32)


@compiled
def word_length(word: Codes) -> int:
    length = 0
    while word[length]:
        length += 1
    return length


@compiled
def _insertion_cost(word: Codes, place: int, length: int) -> float:
    """What it costs that the word has the letter at this place, and another word lacks it."""
    sign = word[place]
    follows_conjunction = place == 1 and word[0] == VAV and length > 3
    if place == 0 or follows_conjunction:
        return float(_INSERTION_COSTS[_AT_START, sign])
    previous = word[place - 1]
    is_last = place == length - 1
    # The long spellings of Qumran, as in כיא and לכה.
    if sign == _ALEF and previous in (VAV, YOD):
        return _LONG_SPELLING_COST
    if sign == _HE and is_last and previous in (_KAF, _MEM):
        return _LONG_SPELLING_COST
    if is_last or (place == length - 2 and sign != VAV and sign != YOD):
        return float(_INSERTION_COSTS[_IN_ENDING, sign])
    return float(_INSERTION_COSTS[_INSIDE, sign])


@compiled
def closeness(first: Codes, second: Codes, scratch: Scratch) -> float:
    """One less the edit distance, as a share of what it costs to write the longer word.

    This is the usual dynamic programme, of whose table only the current row is kept.
    """
    distances = scratch[0]
    insertions = scratch[1]
    first_length = word_length(first)
    second_length = word_length(second)
    distances[0] = 0
    for j in range(second_length):
        insertions[j] = _insertion_cost(second, j, second_length)
        distances[j + 1] = distances[j] + insertions[j]
    second_cost = float(distances[second_length])
    first_cost = 0.0
    for i in range(first_length):
        deletion = _insertion_cost(first, i, first_length)
        first_cost += deletion
        diagonal = distances[0]
        distances[0] += deletion
        for j in range(second_length):
            by_substitution = diagonal + _SUBSTITUTION_COSTS[first[i], second[j]]
            by_deletion = distances[j + 1] + deletion
            by_insertion = distances[j] + insertions[j]
            diagonal = distances[j + 1]
            distances[j + 1] = min(by_substitution, by_deletion, by_insertion)
    distance = float(distances[second_length])
    return max(1 - distance / (max(first_cost, second_cost) + _LENGTH_PADDING), 0.0)
