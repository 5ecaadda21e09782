"""The distinct words of a collation, as arrays that compiled code can compare."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled
from girsa.text import letter_codes
from girsa.text.abbreviations import PREFIX_LETTERS, expansions
from girsa.text.letter_codes import ABBREVIATION, ANY_LETTER, FOREIGN, WIDTH, Codes, code
from girsa.text.letters import GERESH, GERSHAYIM, normalise, skeleton
from girsa.text.spelling import levelled, number_words, numeral_value
from girsa.text.word import GAP, LOST, is_damaged, surviving
from girsa_analyzers.collate.alphabets import encode_in_own_letters

# How much of a word can be read.
WHOLE = 0
PARTIAL = 1
UNREADABLE = 2

# What may be missing at the edge of a word.
CLOSED_EDGE = 0  # nothing
LOST_EDGE = 1  # letters
OPEN_EDGE = 2  # any amount of text

# The two columns of `Forms.edges`.
BEFORE = 0
AFTER = 1

# Bits of `Forms.sign_sets`.
ABBREVIATION_BIT = 1 << ABBREVIATION
_FOREIGN_BIT = 1 << FOREIGN
_LETTER_BITS = ABBREVIATION_BIT - 1
_FIRST_UNREAD_BIT = 1 << ANY_LETTER

VAV = code("ו")
YOD = code("י")

_EDGE_OF_SIGN = {GAP: OPEN_EDGE, LOST: LOST_EDGE}
_MOST_MEANINGS = 12
_HASH_MODULUS = 0x3FFFFFFFFFFFFC5


class Forms(NamedTuple):
    """A form is a distinct ink, and is known by its index in each of these arrays."""

    codes: Codes
    legibility: NDArray[np.uint8]
    """WHOLE, PARTIAL or UNREADABLE."""
    edges: NDArray[np.uint8]
    """What may be missing BEFORE the word and AFTER it."""
    skeletons: NDArray[np.int64]
    """A hash of the word without its medial vowel letters, which its spellings share."""
    keys: NDArray[np.int64]
    """A hash that is the same for the same reading."""
    sign_sets: NDArray[np.uint32]
    """A bit for each code that the word has. The letters of other scripts share that of FOREIGN."""
    meanings: NDArray[np.int64]
    """For an abbreviation or numeral, the skeletons of the words that may begin its full form."""


def describe(inks: Sequence[str]) -> Forms:
    forms = _forms_of(letter_codes.encode_ink(inks))
    _describe_other_words(forms, inks)
    is_whole = forms.legibility == WHOLE
    for form in np.flatnonzero(~is_whole).tolist():
        forms.edges[form, BEFORE] = _EDGE_OF_SIGN.get(inks[form][0], CLOSED_EDGE)
        forms.edges[form, AFTER] = _EDGE_OF_SIGN.get(inks[form][-1], CLOSED_EDGE)
    is_abbreviated = (forms.sign_sets & ABBREVIATION_BIT) != 0
    for form in np.flatnonzero(is_abbreviated & is_whole).tolist():
        words = _first_words(inks[form])[:_MOST_MEANINGS]
        if words:
            forms.meanings[form, : len(words)] = _skeletons(letter_codes.encode(words))
    return forms


def _describe_other_words(forms: Forms, inks: Sequence[str]) -> None:
    """Those that Hebrew's codes cannot tell apart: words of other scripts, and very long ones."""
    has_foreign_letter = (forms.sign_sets & _FOREIGN_BIT) != 0
    fills_its_row = forms.codes[:, WIDTH - 2] != 0
    others = np.flatnonzero(has_foreign_letter | fills_its_row).tolist()
    if not others:
        return
    forms.codes[others] = encode_in_own_letters([inks[form] for form in others])
    for form in others:
        ink = inks[form]
        is_abbreviated = GERESH in ink or GERSHAYIM in ink
        forms.keys[form] = _hash_of(normalise(ink) + (GERESH if is_abbreviated else ""))
        forms.skeletons[form] = _hash_of(skeleton(levelled(ink)))
        if is_damaged(ink) and surviving(ink):
            forms.legibility[form] = PARTIAL


def _hash_of(letters: str) -> int:
    return int.from_bytes(blake2b(letters.encode(), digest_size=7).digest())


def _first_words(abbreviation: str) -> list[str]:
    """The first word of each way to spell it out, as an abbreviation or as a numeral."""
    words = [expansion.split()[0] for expansion in expansions(abbreviation)]
    letters = normalise(abbreviation)
    words += number_words(numeral_value(letters) or 0)
    prefix = letters[0]
    if prefix in PREFIX_LETTERS:
        words += [prefix + word for word in number_words(numeral_value(letters[1:]) or 0)]
    return words


def _forms_of(codes: Codes) -> Forms:
    """With what the codes alone tell. All edges are closed, and nothing has a meaning."""
    count = len(codes)
    forms = Forms(
        codes=codes,
        legibility=np.zeros(count, np.uint8),
        edges=np.full((count, 2), CLOSED_EDGE, np.uint8),
        skeletons=_skeletons(codes),
        keys=np.zeros(count, np.int64),
        sign_sets=np.zeros(count, np.uint32),
        meanings=np.zeros((count, _MOST_MEANINGS), np.int64),
    )
    _read_signs(forms)
    return forms


@compiled
def _hashed(so_far: int, sign: int) -> int:
    return (so_far * 31 + sign) % _HASH_MODULUS


@compiled
def _skeletons(codes: Codes) -> NDArray[np.int64]:
    skeletons = np.zeros(len(codes), np.int64)
    for form in range(len(codes)):
        for place in range(WIDTH - 1):
            sign = codes[form, place]
            if sign == 0:
                break
            is_medial = place > 0 and codes[form, place + 1] != 0
            if is_medial and sign in (VAV, YOD):
                continue
            if sign != ABBREVIATION:
                skeletons[form] = _hashed(skeletons[form], sign)
    return skeletons


@compiled
def _read_signs(forms: Forms) -> None:
    """Sets the key, the set of signs and the legibility of each form."""
    for form in range(len(forms.codes)):
        key = 0
        signs = 0
        for place in range(WIDTH - 1):
            sign = forms.codes[form, place]
            if sign == 0:
                break
            signs |= 1 << sign
            if sign != ABBREVIATION:
                key = _hashed(key, sign)
        # That a word is abbreviated is part of its reading. Where the sign stands is not.
        forms.keys[form] = 2 * key + 1 if signs & ABBREVIATION_BIT else 2 * key
        forms.sign_sets[form] = signs
        if signs < _FIRST_UNREAD_BIT:
            forms.legibility[form] = WHOLE
        elif signs & _LETTER_BITS:
            forms.legibility[form] = PARTIAL
        else:
            forms.legibility[form] = UNREADABLE
