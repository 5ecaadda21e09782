"""What a lacuna allows: its surviving letters rule readings out, and its size weighs them."""

import math
import re
from functools import lru_cache

from girsa.text.letters import FINALS, fold_finals
from girsa.text.word import GAP, ILLEGIBLE, LOST
from girsa_analyzers.restore.damage.lacuna import LacunaInk

_MORE_WORDS = "\0"
"""Stands for a gap after a final letter, which can hold further words but no more of this one."""
_SIGN_PATTERNS = {GAP: ".*", LOST: "[^ ]+", ILLEGIBLE: "[^ ]", _MORE_WORDS: "(?: .*)?"}
_TOUCHING_GAPS = re.compile(f"{GAP}[ {GAP}]*{GAP}")
_GAP_AFTER_FINAL = re.compile(f"(?<=[{FINALS}]){GAP}$")

# An editor's estimate is off by about this many letters, and by more for each one that is lost.
_LEAST_ERROR = 0.6
_ERROR_PER_LOST_LETTER = 0.15
_DEGREES_OF_FREEDOM = 5


def obeys(text: str, ink: str) -> bool:
    """Whether a word or phrase has the surviving letters, in their places."""
    return bool(_pattern(ink).fullmatch(fold_finals(text)))


@lru_cache(1 << 12)
def _pattern(ink: str) -> re.Pattern[str]:
    signs = _TOUCHING_GAPS.sub(GAP, ink)
    signs = _GAP_AFTER_FINAL.sub(_MORE_WORDS, signs)
    parts = [_SIGN_PATTERNS.get(sign, re.escape(sign)) for sign in fold_finals(signs)]
    return re.compile("".join(parts))


def length_misfit(letters: int, lacuna: LacunaInk) -> float:
    """In nats, how badly a length agrees with the editor's estimate, or 0 if there is none.

    The error follows Student's t, whose long tails make no length impossible.
    """
    if not lacuna.letters:
        return 0.0
    usual_error = _LEAST_ERROR + _ERROR_PER_LOST_LETTER * lacuna.lost_letters
    error = (letters - lacuna.letters) / usual_error
    return (_DEGREES_OF_FREEDOM + 1) / 2 * math.log1p(error**2 / _DEGREES_OF_FREEDOM)
