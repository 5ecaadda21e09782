"""The first consonants from each word on, sorted: an index that finds text whatever its spaces."""

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled
from girsa.text.letter_codes import LAST_LETTER, Codes, code

LENGTH, TOKEN_BITS = 7, 28
_VAV, _YOD = code("ו"), code("י")


@compiled
def consonants(codes: Codes) -> NDArray[np.uint8]:
    letters = codes.ravel()
    kept: NDArray[np.bool_] = (
        (letters > 0) & (letters <= LAST_LETTER) & (letters != _VAV) & (letters != _YOD)
    )
    return letters[kept]


@compiled
def pack(tokens: NDArray[np.int32], codes: Codes) -> NDArray[np.int64]:
    """Five bits for each consonant, and then the token's number."""
    heads, sizes = np.zeros(len(codes), np.int64), np.zeros(len(codes), np.int64)
    for form in range(len(codes)):
        for letter in consonants(codes[form : form + 1])[:LENGTH]:
            sizes[form] += 5
            heads[form] |= np.int64(letter) << (5 * LENGTH - sizes[form])
    packed, key = np.empty(len(tokens), np.int64), 0
    for token in range(len(tokens) - 1, -1, -1):
        key = heads[tokens[token]] | key >> sizes[tokens[token]]
        packed[token] = key << TOKEN_BITS | token
    return packed
