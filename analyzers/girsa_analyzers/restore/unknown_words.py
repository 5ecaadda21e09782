"""Words that the corpus lacks: the surviving letters, completed by what letters usually follow each other."""

import re

import numpy as np

from girsa.text.letter_codes import ANY_LETTER, ANYTHING, LAST_LETTER, encode_ink
from girsa.text.letters import ALPHABET, fold_finals
from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.restore.relatives import with_final
from girsa_analyzers.restore.statistics import SIGNS

_BEAM, _MOST_LETTERS, _LONGEST = 40, 3, 12
_FAR_LETTERS = re.compile("^[א-ת]+(?=[א-ת]{3}[^א-ת])"), re.compile("(?<=[^א-ת][א-ת]{3})[א-ת]+$")


def log_chance(letters: Floats, word: str) -> float:
    """Of this spelling, among words that the corpus lacks."""
    total = history = 0
    for sign in [*(min(sign, LAST_LETTER) for sign in encode_ink([word])[0].tolist() if sign), 0]:
        total, history = total + letters[history, sign], (history * SIGNS + sign) % len(letters)
    return float(total)


def completions(letters: Floats, ink: str, most: int) -> dict[str, float]:
    """The likeliest words that obey the ink, each with its share of all that were tried."""
    # Letters further than three from the damage do not bear on it.
    head, tail = ((found[0] if (found := end.search(ink)) else "") for end in _FAR_LETTERS)
    signs = [
        sign for sign in encode_ink([ink[len(head) : len(ink) - len(tail)]])[0].tolist() if sign
    ]
    if len(signs) > _LONGEST - _MOST_LETTERS or any(
        LAST_LETTER < sign < ANY_LETTER for sign in signs
    ):
        return {}
    # A word is a number with a digit for each letter, so its last three digits are its history.
    words, scores = np.zeros(1, np.int64), np.zeros(1, np.float32)
    for sign in signs:
        kept = [(words, scores)] * (sign == ANYTHING)
        following = np.arange(1, SIGNS) if sign > LAST_LETTER else np.array([sign])
        for _ in range(_MOST_LETTERS if sign == ANYTHING else 1):
            best = np.argsort(-scores)[: _BEAM if sign > LAST_LETTER else None]
            words, scores = words[best, None], scores[best, None]
            scores = np.where(
                words < SIGNS**_LONGEST, scores + letters[words % len(letters), following], -np.inf
            ).ravel()
            words = (words % SIGNS**_LONGEST * SIGNS + following).ravel()
            kept.append((words, scores))
        words, scores = (np.concatenate(column) for column in zip(*kept, strict=True))
    chances = np.exp(scores + letters[words % len(letters), 0], dtype=np.float64)
    made = {}
    for at in np.argsort(-chances)[: min(most, np.count_nonzero(chances))].tolist():
        digits = np.base_repr(int(words[at]), SIGNS)
        middle = "".join(ALPHABET[int(digit, SIGNS) - 1] for digit in digits)
        made[with_final(fold_finals(head + middle + tail))] = chances[at] / chances.sum()
    return made
