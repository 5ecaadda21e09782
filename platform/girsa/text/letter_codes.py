"""Words as rows of small integers for compiled code, and which whole words a damaged one could be."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled
from girsa.text.letters import ALPHABET, FINALS, GERESH, GERSHAYIM, MEDIALS
from girsa.text.word import GAP, ILLEGIBLE, LOST

WIDTH = 24
"""Each row ends in a zero. Signs beyond WIDTH - 1 are dropped."""
LAST_LETTER = len(ALPHABET)
FOREIGN, ABBREVIATION, ANY_LETTER, ANYTHING = range(LAST_LETTER + 1, LAST_LETTER + 5)

Codes = NDArray[np.uint8]

_CODES = np.full(ord(ILLEGIBLE) + 2, FOREIGN, np.uint8)
_CODES[0] = 0
_CODES[[*map(ord, ALPHABET)]] = range(1, LAST_LETTER + 1)
_CODES[[*map(ord, FINALS)]] = _CODES[[*map(ord, MEDIALS)]]
_CODES[[*map(ord, GERESH + GERSHAYIM + ILLEGIBLE + GAP)]] = (
    ABBREVIATION,
    ABBREVIATION,
    ANY_LETTER,
    ANYTHING,
)
_OPEN_AFTER_FINAL = re.compile(f"(?<=[{FINALS}]){GAP}$")


def code(letter: str) -> int:
    return int(_CODES[ord(letter)])


def encode(forms: Sequence[str]) -> Codes:
    """One row for each unpointed word."""
    points = np.array(forms, f"U{WIDTH}").view(np.uint32).reshape(-1, WIDTH)
    codes: Codes = _CODES.take(points, mode="clip")
    codes[:, -1] = 0
    return codes


def encode_ink(inks: Sequence[str]) -> Codes:
    """One row for each word that may be damaged. Nothing can follow a final letter."""
    return encode([_OPEN_AFTER_FINAL.sub("", ink).replace(LOST, ILLEGIBLE + GAP) for ink in inks])


def letter_sets(codes: Codes) -> NDArray[np.uint32]:
    """For each row, a bit for every code in it."""
    sets = np.zeros(len(codes), np.uint32)
    for column in codes.T:
        sets |= np.uint32(1) << column.astype(np.uint32)
    return sets


@compiled
def fits(ink: Codes, word: Codes) -> bool:
    """Whether a whole word obeys the surviving letters of `ink`."""
    i = j = resume = 0
    star = -1
    while word[j]:
        if ink[i] == ANYTHING:
            star, resume = i, j
            i += 1
        elif ink[i] == word[j] or (ink[i] == ANY_LETTER and word[j] != ABBREVIATION):
            i += 1
            j += 1
        elif star >= 0:
            resume += 1
            i, j = star + 1, resume
        else:
            return False
    while ink[i] == ANYTHING:
        i += 1
    return bool(ink[i] == 0)


@compiled
def fitting(ink: Codes, words: Codes, sets: NDArray[np.uint32], limit: int) -> NDArray[np.int32]:
    """The first `limit` Hebrew words that fit."""
    needed = 0
    for sign in ink:
        if 0 < sign <= ABBREVIATION:
            needed |= 1 << int(sign)
    tested = needed | 1 << FOREIGN
    found = np.empty(limit, np.int32)
    count = 0
    for at in range(len(words)):
        if sets[at] & tested == needed and sets[at] < 1 << ANY_LETTER and fits(ink, words[at]):
            found[count] = at
            count += 1
            if count == limit:
                break
    return found[:count]
