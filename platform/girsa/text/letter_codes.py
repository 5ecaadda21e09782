"""Words as rows of small integers for compiled code, and which words a damaged one could be.

The letters of the alphabet are 1 to `LAST_LETTER`, and a final form has its medial form's code.
A zero ends a word. The alphabet is Hebrew's, unless another script is named: an index has the words
of one language, and takes the letters of any other script than its own for FOREIGN.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled
from girsa.text.letters import ALPHABET, FINALS_TABLE, GERESH, GERSHAYIM
from girsa.text.scripts import HEBREW_SCRIPT, Script, script_of, script_of_letter
from girsa.text.word import GAP, ILLEGIBLE, LOST

WIDTH = 24
"""Each row ends in a zero. Signs beyond WIDTH - 1 are dropped."""

LAST_LETTER = len(ALPHABET)
FOREIGN = LAST_LETTER + 1  # any character that has no other code
ABBREVIATION = LAST_LETTER + 2  # a geresh or gershayim
ANY_LETTER = LAST_LETTER + 3  # one illegible letter
ANYTHING = LAST_LETTER + 4  # a gap of any length, even none

Codes = NDArray[np.uint8]

_GAP_AFTER_FINAL_LETTER = re.compile(f"(?<=[{''.join(FINALS_TABLE)}]){GAP}$")
_SIGN_CODES = {GERESH: ABBREVIATION, GERSHAYIM: ABBREVIATION, ILLEGIBLE: ANY_LETTER, GAP: ANYTHING}
_TELLING_FORMS = 200
"""So many of a vocabulary's commonest words tell its script."""


def _codes_by_code_point() -> Codes:
    """The last entry is `FOREIGN`, and stands for all the code points beyond it too."""
    codes = {letter: number for number, letter in enumerate(ALPHABET, start=1)}
    codes |= {final: codes[medial] for final, medial in HEBREW_SCRIPT.finals.items()}
    codes |= _SIGN_CODES
    highest = max(map(ord, codes))
    table = np.full(highest + 2, FOREIGN, np.uint8)
    table[0] = 0
    for sign, number in codes.items():
        table[ord(sign)] = number
    return table


_CODES = _codes_by_code_point()


def code(letter: str) -> int:
    return int(_CODES[ord(letter)])


def script_of_vocabulary(forms: Sequence[str]) -> Script:
    """The script in which to encode an index, whose forms run from the most frequent."""
    return script_of(" ".join(forms[:_TELLING_FORMS])) or HEBREW_SCRIPT


def encode(forms: Sequence[str], script: Script = HEBREW_SCRIPT) -> Codes:
    """One row for each unpointed word.

    Some letters of a longer alphabet share a code. These codes therefore serve to find words that
    may be alike, and never prove two words equal.
    """
    if script is not HEBREW_SCRIPT:
        return encode_with(forms, partial(_code_in, script))
    return _looked_up(_code_points(forms), _CODES)


def encode_with(forms: Sequence[str], code_of_letter: Callable[[str], int]) -> Codes:
    """One row for each unpointed word. `code_of_letter` is given no final forms."""
    code_points = _code_points(forms)
    occurrences = np.bincount(code_points.ravel(), minlength=1)
    table = np.zeros(len(occurrences), np.uint8)
    for code_point in np.flatnonzero(occurrences).tolist():
        sign = chr(code_point)
        if code_point:
            table[code_point] = _SIGN_CODES.get(sign) or code_of_letter(
                FINALS_TABLE.get(sign, sign)
            )
    return _looked_up(code_points, table)


def _code_points(forms: Sequence[str]) -> NDArray[np.uint32]:
    # NumPy holds such strings as WIDTH code points each, padded with zeros.
    return np.array(forms, f"U{WIDTH}").view(np.uint32).reshape(-1, WIDTH)


def _looked_up(code_points: NDArray[np.uint32], table: Codes) -> Codes:
    codes: Codes = table.take(code_points, mode="clip")
    codes[:, -1] = 0
    return codes


@cache
def _code_in(script: Script, letter: str) -> int:
    """A script's two least stable letters get the codes of vav and yod, which openings omit."""
    if script_of_letter(letter) is not script:
        return FOREIGN
    unstable_codes = [code(vowel_letter) for vowel_letter in HEBREW_SCRIPT.vowel_letters]
    unstable = dict(zip(script.vowel_letters, unstable_codes, strict=False))
    if letter in unstable:
        return unstable[letter]
    stable = [other for other in script.alphabet if other not in unstable]
    stable_codes = [number for number in range(1, FOREIGN) if number not in unstable_codes]
    place = stable.index(letter) if letter in stable else ord(letter)
    return stable_codes[place % len(stable_codes)]


def as_pattern(ink: str) -> str:
    """A word that may be damaged, in the signs that `fits` knows."""
    # Nothing of the same word can follow a final letter.
    pattern = _GAP_AFTER_FINAL_LETTER.sub("", ink)
    # A lost part is one letter, and then any number more.
    return pattern.replace(LOST, ILLEGIBLE + GAP)


def encode_ink(inks: Sequence[str]) -> Codes:
    """One row for each Hebrew word that may be damaged."""
    return encode([as_pattern(ink) for ink in inks])


def letter_sets(codes: Codes) -> NDArray[np.uint32]:
    """For each row, a bit for every code in it."""
    sets = np.zeros(len(codes), np.uint32)
    for column in codes.T:
        sets |= np.uint32(1) << column.astype(np.uint32)
    return sets


@compiled
def fits(ink: Codes, word: Codes) -> bool:
    """Whether a whole word obeys the surviving letters of `ink`.

    This is wildcard matching. A gap first takes no letter, and whenever what follows it fails to
    match, the latest gap takes one more.
    """
    in_ink = 0
    in_word = 0
    latest_gap = -1
    end_of_gap = 0  # where in the word the letters that the latest gap has taken end
    while word[in_word]:
        sign = ink[in_ink]
        letter = word[in_word]
        if sign == ANYTHING:
            latest_gap = in_ink
            end_of_gap = in_word
            in_ink += 1
        elif sign == letter or (sign == ANY_LETTER and letter != ABBREVIATION):
            in_ink += 1
            in_word += 1
        elif latest_gap >= 0:
            end_of_gap += 1
            in_ink = latest_gap + 1
            in_word = end_of_gap
        else:
            return False
    while ink[in_ink] == ANYTHING:
        in_ink += 1
    return bool(ink[in_ink] == 0)


@compiled
def fitting(ink: Codes, words: Codes, sets: NDArray[np.uint32], limit: int) -> NDArray[np.int32]:
    """The rows of the first `limit` whole Hebrew words that fit.

    `sets` are the words' `letter_sets`, which rule most of them out without a comparison.
    """
    required = 0
    for sign in ink:
        if 0 < sign <= ABBREVIATION:
            required |= 1 << int(sign)
    # A word may have a foreign sign only if the ink has one.
    tested = required | (1 << FOREIGN)
    lowest_bit_of_damage = 1 << ANY_LETTER

    rows = np.empty(limit, np.int32)
    count = 0
    for row in range(len(words)):
        if (sets[row] & tested) != required or sets[row] >= lowest_bit_of_damage:
            continue
        if fits(ink, words[row]):
            rows[count] = row
            count += 1
            if count == limit:
                break
    return rows[:count]
