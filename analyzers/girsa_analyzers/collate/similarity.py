"""How alike two words are, to someone who knows how Hebrew scribes write."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled
from girsa.text import letter_codes
from girsa.text.abbreviations import PREFIX_LETTERS, expansions
from girsa.text.letter_codes import ABBREVIATION, ANY_LETTER, WIDTH, Codes, code, fits
from girsa.text.letters import normalise
from girsa.text.spelling import LOOK_ALIKES, SOUND_ALIKES, number_words, numeral_value
from girsa.text.word import GAP, LOST

WHOLE, PARTIAL, LOST_WORD = range(3)
CLOSED, LOST_EDGE, OPEN_EDGE = range(3)
ALIKE = 0.55
"""The similarity from which two words are taken to be related."""

_VAV, _YOD, _ALEF, _HE, _KAF, _MEM = map(code, "ויאהכמ")
_MOST_MEANINGS = 12


def _costs() -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """What it costs to put one letter for another, and to add one: at a word's start, inside, at its end."""
    swap, add = np.ones((32, 32), np.float32), np.ones((3, 32), np.float32)
    for pairs, cost in (
        (LOOK_ALIKES | SOUND_ALIKES, 0.7),
        (("וי", "יו", "אה", "הא", "מנ", "נמ"), 0.45),
    ):
        for pair in pairs:
            swap[code(pair[0]), code(pair[1])] = cost
    np.fill_diagonal(swap, 0)
    add[0, [*map(code, PREFIX_LETTERS + "יתאנ")]] = 0.55
    add[0, _VAV] = 0.3
    add[1:, [*map(code, "אה")]] = 0.5
    add[2, [*map(code, "מנכת")]] = 0.6
    add[1, [_VAV, _YOD]], add[2, [_VAV, _YOD]] = 0.2, 0.4
    add[:, ABBREVIATION:] = 0
    return swap, add


_SWAP, _ADD = _costs()


class Forms(NamedTuple):
    """The distinct words of a collation."""

    codes: Codes
    kinds: NDArray[np.uint8]
    edges: NDArray[np.uint8]
    """Whether text may be missing before and after the word."""
    stems: NDArray[np.int64]
    """A hash of the word without its medial vowel letters."""
    keys: NDArray[np.int64]
    """A hash that is the same for the same reading."""
    letters: NDArray[np.uint32]
    meanings: NDArray[np.int64]
    """For an abbreviation or numeral, the stems of words with which it may be spelled out."""


def describe(inks: Sequence[str]) -> Forms:
    codes = letter_codes.encode_ink(inks)
    kinds, stems, keys, letters = _summarise(codes)
    edges = np.zeros((len(inks), 2), np.uint8)
    for at in np.flatnonzero(kinds != WHOLE).tolist():
        edges[at] = [
            OPEN_EDGE if sign == GAP else LOST_EDGE * (sign == LOST)
            for sign in (inks[at][0], inks[at][-1])
        ]
    meanings = np.zeros((len(inks), _MOST_MEANINGS), np.int64)
    for at in np.flatnonzero(
        (letters >> ABBREVIATION & 1).astype(bool) & (kinds == WHOLE)
    ).tolist():
        if words := _first_words(inks[at])[:_MOST_MEANINGS]:
            meanings[at, : len(words)] = _summarise(letter_codes.encode(words))[1]
    return Forms(codes, kinds, edges, stems, keys, letters, meanings)


def _first_words(abbreviation: str) -> list[str]:
    words, key = (
        [expansion.split()[0] for expansion in expansions(abbreviation)],
        normalise(abbreviation),
    )
    for cut in range(1 + (key[0] in PREFIX_LETTERS)):
        words += [key[:cut] + word for word in number_words(numeral_value(key[cut:]) or 0)]
    return words


@compiled
def _summarise(
    codes: Codes,
) -> tuple[NDArray[np.uint8], NDArray[np.int64], NDArray[np.int64], NDArray[np.uint32]]:
    kinds, letters = np.zeros(len(codes), np.uint8), np.zeros(len(codes), np.uint32)
    stems, keys = np.zeros(len(codes), np.int64), np.zeros(len(codes), np.int64)
    for at in range(len(codes)):
        stem = key = seen = 0
        for place in range(WIDTH - 1):
            sign = int(codes[at, place])
            if sign == 0:
                break
            seen |= 1 << sign
            if sign != ABBREVIATION:
                key = (key * 31 + sign) % 0x3FFFFFFFFFFFFC5
                if place == 0 or codes[at, place + 1] == 0 or (sign != _VAV and sign != _YOD):
                    stem = (stem * 31 + sign) % 0x3FFFFFFFFFFFFC5
        if seen >> ANY_LETTER:
            kinds[at] = PARTIAL if seen & ((1 << ABBREVIATION) - 1) else LOST_WORD
        stems[at], keys[at], letters[at] = stem, 2 * key + (seen >> ABBREVIATION & 1), seen
    return kinds, stems, keys, letters


@compiled
def _length(word: Codes) -> int:
    length = 0
    while word[length]:
        length += 1
    return length


@compiled
def _adding(word: Codes, at: int, length: int) -> float:
    if at == 0 or (at == 1 and word[0] == _VAV and length > 3):
        return float(_ADD[0, word[at]])
    sign, before = word[at], word[at - 1]
    if (sign == _ALEF and before in (_VAV, _YOD)) or (
        sign == _HE and at == length - 1 and before in (_KAF, _MEM)
    ):
        return 0.2  # the long spellings of Qumran
    in_ending = at == length - 1 or (at == length - 2 and word[at] != _VAV and word[at] != _YOD)
    return float(_ADD[2 if in_ending else 1, word[at]])


@compiled
def closeness(first: Codes, second: Codes, scratch: NDArray[np.float32]) -> float:
    """One less the weighted edit distance, as a share of the longer word. `scratch` is 2 by WIDTH + 1."""
    row, added = scratch[0], scratch[1]
    one, two = _length(first), _length(second)
    row[0] = 0
    for j in range(two):
        added[j] = _adding(second, j, two)
        row[j + 1] = row[j] + added[j]
    longer = row[two]
    weight = 0.0
    for i in range(one):
        dropped = _adding(first, i, one)
        weight += dropped
        diagonal = row[0]
        row[0] += dropped
        for j in range(two):
            best = min(
                diagonal + _SWAP[first[i], second[j]], row[j + 1] + dropped, row[j] + added[j]
            )
            diagonal, row[j + 1] = row[j + 1], best
    return max(1 - float(row[two]) / (max(weight, float(longer)) + 0.4), 0.0)


@compiled
def _abbreviates(forms: Forms, short: int, full: int) -> float:
    for meaning in forms.meanings[short]:
        if meaning == forms.stems[full]:
            return 0.92
    abbreviation, word = forms.codes[short], forms.codes[full]
    shared = 0
    while abbreviation[shared] == word[shared] and word[shared]:
        shared += 1
    if shared and abbreviation[shared] == ABBREVIATION:
        return 0.88 if abbreviation[shared + 1] == 0 else 0.75
    is_acronym = abbreviation[_length(abbreviation) - 1] != ABBREVIATION
    return 0.6 if shared and is_acronym else 0.0


@compiled
def similarity(forms: Forms, first: int, second: int, scratch: NDArray[np.float32]) -> float:
    """From 0 to 1. A word with nothing legible is like any other a little."""
    if forms.kinds[first] < forms.kinds[second]:
        first, second = second, first
    if forms.kinds[first] == LOST_WORD:
        return 0.4
    if forms.keys[first] == forms.keys[second] and forms.kinds[first] == WHOLE:
        return 1.0
    one, two = forms.codes[first], forms.codes[second]
    if forms.kinds[first] == PARTIAL:
        if forms.kinds[second] == WHOLE and fits(one, two):
            return min(0.5 + 0.13 * np.count_nonzero((one > 0) & (one < ABBREVIATION)), 0.95)
        return max(
            0.8 * closeness(one, two, scratch), 0.35 if forms.kinds[second] == PARTIAL else 0.1
        )
    if forms.stems[first] == forms.stems[second]:
        return 0.95
    score = (
        closeness(one, two, scratch) * 0.93 if forms.letters[first] & forms.letters[second] else 0.0
    )
    if forms.letters[first] >> ABBREVIATION & 1:
        score = max(score, _abbreviates(forms, first, second))
    if forms.letters[second] >> ABBREVIATION & 1:
        score = max(score, _abbreviates(forms, second, first))
    return score


def scratch_space() -> NDArray[np.float32]:
    return np.empty((2, WIDTH + 1), np.float32)
