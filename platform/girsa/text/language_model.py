"""Tells Hebrew, Aramaic and Judaeo-Arabic apart, which are all written in Hebrew letters.

It is a linear model of runs of two to five letters. Each run is hashed to a row of weights, so the
model holds no text. `girsa train languages` fits it.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from girsa.text.language import ARAMAIC, HEBREW, JUDAEO_ARABIC
from girsa.text.letters import ALPHABET, GERESH, GERSHAYIM
from girsa.text.scripts import HEBREW_SCRIPT

LANGUAGES = (HEBREW, ARAMAIC, JUDAEO_ARABIC)
WEIGHTS_FILE = Path(__file__).parent / "data" / "language_weights.npy"

_ROW_BITS = 16
ROWS = 2**_ROW_BITS
WEIGHT_UNIT = 1 / 100
"""In nats. The file has the weights as whole numbers of these."""

_LONGEST_RUN = 5
_BITS_PER_SIGN = 5
_HASH_FACTOR = np.uint32(2654435761)
"""Knuth's multiplicative hash, whose high bits are the row."""
_UNREAD_CODE = 1
"""Stands for damage, and for the letters of other scripts."""

# These are in nats. They keep a few torn words from changing the language.
_COST_OF_A_CHANGE = 4.0
_COST_OF_BEGINNING_IN = np.array([0.0, 3.0, 3.0])
"""For each language. A text that shows too little to tell is taken for Hebrew."""

Scores = NDArray[np.float64]
"""For each text, how much likelier each of `LANGUAGES` is than Hebrew, in nats."""


def _codes_by_code_point() -> NDArray[np.uint8]:
    signs = [" ", GERESH, *ALPHABET]
    codes = {sign: code for code, sign in enumerate(signs, _UNREAD_CODE + 1)}
    codes |= {final: codes[medial] for final, medial in HEBREW_SCRIPT.finals.items()}
    codes[GERSHAYIM] = codes[GERESH]
    table = np.full(max(map(ord, codes)) + 2, _UNREAD_CODE, np.uint8)
    for sign, code in codes.items():
        table[ord(sign)] = code
    return table


_CODES = _codes_by_code_point()


class LetterRuns:
    """The runs of letters in some texts, each of which is unpointed words between spaces."""

    def __init__(self, texts: Sequence[str]) -> None:
        # No run reaches from one text into the next, since none has an unread sign.
        padded = [f" {text} ?" for text in texts]
        encoded = "".join(padded).encode("utf-32-le", "surrogatepass")
        self._codes = _CODES.take(np.frombuffer(encoded, np.uint32), mode="clip")
        lengths = np.array([len(text) for text in padded])
        self.starts = lengths.cumsum() - lengths
        """The first sign of each text."""

    def rows(self) -> Iterator[NDArray[Any]]:
        """For each length of run, the row of the one that begins at each sign, or else `ROWS`."""
        size = len(self._codes)
        codes = np.pad(self._codes, (0, _LONGEST_RUN), constant_values=_UNREAD_CODE)
        is_unread = codes == _UNREAD_CODE
        runs = codes[:size].astype(np.uint32)
        is_broken = is_unread[:size].copy()
        for offset in range(1, _LONGEST_RUN):
            following = slice(offset, offset + size)
            runs <<= _BITS_PER_SIGN
            runs |= codes[following]
            is_broken |= is_unread[following]
            rows = (runs * _HASH_FACTOR) >> (32 - _ROW_BITS)
            rows[is_broken] = ROWS
            yield rows


class LanguageModel:
    def __init__(self, weights: NDArray[np.int8]) -> None:
        """`weights` has a row for each hash, and a column for each language after Hebrew."""
        self.weights = weights
        self._with_empty_row = np.pad(weights, [(0, 1), (0, 0)]).astype(np.int16)

    def scores(self, texts: Sequence[str]) -> Scores:
        runs = LetterRuns(texts)
        of_signs = sum(self._with_empty_row.take(rows, axis=0) for rows in runs.rows())
        scores = np.zeros((len(texts), len(LANGUAGES)))
        scores[:, 1:] = np.add.reduceat(of_signs, runs.starts, dtype=np.int64) * WEIGHT_UNIT
        return scores

    def languages(self, lines: Sequence[str]) -> list[str]:
        """The language of each line of a running text. One that shows little follows the others."""
        if not lines:
            return []
        return [LANGUAGES[number] for number in _likeliest_path(self.scores(lines))]


def _likeliest_path(scores: Scores) -> list[int]:
    """The language of each line, as its number, by Viterbi's algorithm."""
    if not scores.argmax(axis=1).any():
        return [0] * len(scores)
    totals = (-_COST_OF_BEGINNING_IN).tolist()
    totals_after_line = []
    for line in scores.tolist():
        after_a_change = max(totals) - _COST_OF_A_CHANGE
        totals = [
            max(total, after_a_change) + score for total, score in zip(totals, line, strict=True)
        ]
        totals_after_line.append(totals)

    path = []
    language = totals.index(max(totals))
    for totals in reversed(totals_after_line):
        if max(totals) - _COST_OF_A_CHANGE > totals[language]:
            language = totals.index(max(totals))
        path.append(language)
    return path[::-1]


@cache
def shipped_model() -> LanguageModel:
    return LanguageModel(np.load(WEIGHTS_FILE))
