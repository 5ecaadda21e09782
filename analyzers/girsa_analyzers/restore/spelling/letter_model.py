"""Words that the corpus lacks, judged and completed by which letters usually follow each other.

A string of letters is held as a number in base `_SIGNS`, with a digit for each letter and 0 for
the edge of a word. Its last three digits are its history, and choose a row of the table.
"""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.corpus.index.tokens import Arrays
from girsa.text.letter_codes import ANY_LETTER, ANYTHING, LAST_LETTER, encode_ink
from girsa.text.letters import ALPHABET, fold_finals
from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.restore.spelling.relatives import with_final

_SIGNS = LAST_LETTER + 1
_WORD_END = 0
_HISTORY = 3
_SMOOTHING = 10
"""How many occurrences the chances after a shorter history count for."""

_BEAM = 40
_MOST_LETTERS_IN_A_LOSS = 3
_LONGEST = 12
"""The most letters that a 64-bit number holds, with room to add one."""

# Letters that are further than the history from any damage do not bear on it.
_FAR_HEAD = re.compile("^[א-ת]+(?=[א-ת]{3}[^א-ת])")
_FAR_TAIL = re.compile("(?<=[^א-ת][א-ת]{3})[א-ת]+$")


class _Beginnings(NamedTuple):
    """The ways in which a word may begin."""

    numbers: NDArray[np.int64]
    log_chances: Floats


def letter_table(corpus: Arrays) -> Floats:
    """For each history, the log probability of each letter and of the word's end.

    Distinct words are counted, since a word that the corpus lacks is like its rare ones.
    """
    counts = _count_letter_sequences(corpus)
    chances = np.full(_SIGNS, 1 / _SIGNS)
    for forgotten in range(_HISTORY, -1, -1):
        shorter = counts.sum(axis=tuple(range(forgotten)))
        totals = shorter.sum(axis=-1, keepdims=True)
        chances = (shorter + _SMOOTHING * chances) / (totals + _SMOOTHING)
    return np.asarray(np.log(chances).reshape(-1, _SIGNS), np.float32)


def _count_letter_sequences(corpus: Arrays) -> NDArray[np.intp]:
    """An array with an axis for each letter of the history, and one for the letter after it."""
    has_only_letters = corpus.form_letters < 1 << _SIGNS
    words = corpus.form_codes[has_only_letters]
    width = words.shape[1]
    padded = np.pad(words, ((0, 0), (_HISTORY, 0))).astype(np.int32)
    is_letter_or_end = (padded[:, _HISTORY:] > 0) | (padded[:, _HISTORY - 1 : -1] > 0)
    sequences = np.zeros(np.count_nonzero(is_letter_or_end), np.int32)
    for shift in range(_HISTORY + 1):
        sequences = sequences * _SIGNS + padded[:, shift : shift + width][is_letter_or_end]
    shape = (_SIGNS,) * (_HISTORY + 1)
    return np.bincount(sequences, minlength=_SIGNS ** len(shape)).reshape(shape)


def log_chance(table: Floats, word: str) -> float:
    """The log probability of this spelling, among words that the corpus lacks."""
    letters = [min(sign, LAST_LETTER) for sign in _signs_of(word)]
    total = np.float32(0)
    history = 0
    for sign in [*letters, _WORD_END]:
        total += table[history, sign]
        history = (history * _SIGNS + sign) % len(table)
    return float(total)


def completions(table: Floats, ink: str, most: int) -> dict[str, float]:
    """The likeliest words that obey the ink, each with its share of all that were tried."""
    head = _matched(_FAR_HEAD, ink)
    tail = _matched(_FAR_TAIL, ink)
    signs = _signs_of(ink[len(head) : len(ink) - len(tail)])
    is_too_long = len(signs) > _LONGEST - _MOST_LETTERS_IN_A_LOSS
    is_foreign_or_abbreviated = any(LAST_LETTER < sign < ANY_LETTER for sign in signs)
    if is_too_long or is_foreign_or_abbreviated:
        return {}

    words = _Beginnings(np.zeros(1, np.int64), np.zeros(1, np.float32))
    for sign in signs:
        words = _across_loss(table, words) if sign == ANYTHING else _extended(table, words, sign)
    endings = table[words.numbers % len(table), _WORD_END]
    chances = np.exp(words.log_chances + endings, dtype=np.float64)

    shares = {}
    for best in np.argsort(-chances)[: min(most, np.count_nonzero(chances))].tolist():
        word = head + _letters_of(int(words.numbers[best])) + tail
        shares[with_final(fold_finals(word))] = chances[best] / chances.sum()
    return shares


def _extended(table: Floats, words: _Beginnings, sign: int) -> _Beginnings:
    """Adds a surviving letter to every word, or every letter to the likeliest words."""
    order = np.argsort(-words.log_chances)
    if sign <= LAST_LETTER:
        letters = np.array([sign])
    else:
        letters = np.arange(1, _SIGNS)
        order = order[:_BEAM]
    numbers = words.numbers[order, None]
    log_chances = words.log_chances[order, None] + table[numbers % len(table), letters]
    has_room = numbers < _SIGNS**_LONGEST
    return _Beginnings(
        numbers=(numbers % _SIGNS**_LONGEST * _SIGNS + letters).ravel(),
        log_chances=np.where(has_room, log_chances, -np.inf).ravel(),
    )


def _across_loss(table: Floats, words: _Beginnings) -> _Beginnings:
    """The words as they are, and with one or a few more letters."""
    by_length = [words]
    for _ in range(_MOST_LETTERS_IN_A_LOSS):
        by_length.append(_extended(table, by_length[-1], ANY_LETTER))
    return _Beginnings(
        numbers=np.concatenate([longer.numbers for longer in by_length]),
        log_chances=np.concatenate([longer.log_chances for longer in by_length]),
    )


def _matched(pattern: re.Pattern[str], ink: str) -> str:
    match = pattern.search(ink)
    return match[0] if match else ""


def _signs_of(ink: str) -> list[int]:
    return [sign for sign in encode_ink([ink])[0].tolist() if sign]


def _letters_of(number: int) -> str:
    return "".join(ALPHABET[int(digit, _SIGNS) - 1] for digit in np.base_repr(number, _SIGNS))
