"""Which texts obey the surviving letters, as they stand or in some scribe's spelling."""

import re
from functools import lru_cache
from itertools import product

from girsa.text.letters import FINALS, fold_finals
from girsa.text.word import GAP, ILLEGIBLE, LOST
from girsa_analyzers.restore.scribe import any_scribes
from girsa_analyzers.restore.setting import Surroundings

_MORE_WORDS = "\0"
_PATTERNS = {GAP: ".*", LOST: "[^ ]+", ILLEGIBLE: "[^ ]", _MORE_WORDS: "(?: .*)?"}


@lru_cache(1 << 12)
def _pattern(ink: str) -> re.Pattern[str]:
    merged = re.sub(f"(?<=[{FINALS}]){GAP}$", _MORE_WORDS, re.sub(f"{GAP}[ {GAP}]*{GAP}", GAP, ink))
    return re.compile("".join(_PATTERNS.get(sign, re.escape(sign)) for sign in fold_finals(merged)))


def obeys(text: str, ink: str) -> bool:
    return bool(_pattern(ink).fullmatch(fold_finals(text)))


def respelled(settings: Surroundings, text: str, ink: str) -> str | None:
    """The text, with its first and last words spelled by a habit if the ink demands it. None if it cannot obey."""
    if obeys(text, ink):
        return text
    words = text.split()
    ends = (0, len(words) - 1)
    choices = [
        any_scribes(settings.spelling(w).plain) if at in ends else [w] for at, w in enumerate(words)
    ]
    return next((other for other in map(" ".join, product(*choices)) if obeys(other, ink)), None)
