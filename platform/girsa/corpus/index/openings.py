"""The opening of a token is the first few consonants from there on, across the words that follow.

A sorted array of all openings finds a text by its letters, whatever its spaces.
"""

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled
from girsa.text.letter_codes import LAST_LETTER, Codes, code

OPENING_LENGTH = 7
LETTER_BITS = 5
TOKEN_BITS = 28
"""What seven letters leave of a signed 64-bit integer: room for 268 million tokens."""

_VAV = code("ו")
_YOD = code("י")


@compiled
def consonants(codes: Codes) -> NDArray[np.uint8]:
    """The letters of these words in one row, without vav and yod, which spellings differ in."""
    signs = codes.ravel()
    is_letter = (signs > 0) & (signs <= LAST_LETTER)
    is_consonant: NDArray[np.bool_] = is_letter & (signs != _VAV) & (signs != _YOD)
    return signs[is_consonant]


@compiled
def packed_openings(tokens: NDArray[np.int32], form_codes: Codes) -> NDArray[np.int64]:
    """For each token, an integer with its opening in the high bits and its number in the low."""
    # Each form's own consonants stand at the top of an opening, and take up so many bits.
    form_openings = np.zeros(len(form_codes), np.int64)
    form_bits = np.zeros(len(form_codes), np.int64)
    for form in range(len(form_codes)):
        for letter in consonants(form_codes[form : form + 1])[:OPENING_LENGTH]:
            form_bits[form] += LETTER_BITS
            shift = OPENING_LENGTH * LETTER_BITS - form_bits[form]
            form_openings[form] |= np.int64(letter) << shift

    # From the end backwards, each word pushes the opening of the next one down to make room.
    packed = np.empty(len(tokens), np.int64)
    opening = 0
    for token in range(len(tokens) - 1, -1, -1):
        form = tokens[token]
        opening = form_openings[form] | (opening >> form_bits[form])
        packed[token] = (opening << TOKEN_BITS) | token
    return packed
