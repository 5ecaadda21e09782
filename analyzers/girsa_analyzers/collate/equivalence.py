"""When one word stands for one or several others: abbreviations, numerals, and words joined or split."""

from collections.abc import Sequence
from functools import lru_cache

from girsa.text.abbreviations import expansions
from girsa.text.letters import GERESH, GERSHAYIM, normalise, skeleton
from girsa.text.spelling import is_numeral_for, spelled_alike

ABBREVIATED, NUMERAL, DIVIDED = (
    "an abbreviation",
    "a numeral",
    "the same letters divided differently",
)


def _is_marked(word: str) -> bool:
    return GERESH in word or GERSHAYIM in word


def _begins(letters: str, word: str) -> bool:
    """Whether `word` could be cut short to `letters`, with vowel letters as a scribe pleases."""
    key = normalise(word)
    if key.startswith(letters):
        return True
    consonants = skeleton(letters + "א")[:-1]
    return len(consonants) > 1 and skeleton(key).startswith(consonants)


def _spells(letters: str, words: Sequence[str]) -> bool:
    """Whether the letters can be cut into the beginnings of the words."""
    if len(words) == 1:
        return bool(letters) and _begins(letters, words[0])
    first = normalise(words[0])
    return any(
        first.startswith(letters[:cut]) and _spells(letters[cut:], words[1:])
        for cut in range(1, len(letters))
    )


def _abbreviates(short: str, words: Sequence[str]) -> str | None:
    for expansion in map(str.split, expansions(short)):
        if len(expansion) == len(words) and all(
            spelled_alike(full, word) or (_is_marked(word) and _begins(normalise(word), full))
            for full, word in zip(expansion, words, strict=True)
        ):
            return ABBREVIATED
    letters = normalise(short)
    if (_is_marked(short) or len(letters) == 1) and is_numeral_for(short, words):
        return NUMERAL
    return ABBREVIATED if _is_marked(short) and _spells(letters, words) else None


@lru_cache(maxsize=1 << 17)
def equivalence(first: tuple[str, ...], second: tuple[str, ...]) -> str | None:
    """How two readings are the same words, if one of them is a single word that stands for the other."""
    for one, other in ((first, second), (second, first)):
        if len(one) == 1:
            if reason := _abbreviates(one[0], other):
                return reason
            if len(other) > 1 and _run_together(one[0], other):
                return DIVIDED
    if len(first) == len(second) == 1 and set(expansions(first[0])) & set(expansions(second[0])):
        return ABBREVIATED
    return None


def _run_together(word: str, parts: Sequence[str]) -> bool:
    """As in שלבית and של הבית, the article may go when words are joined; a whole part may not."""
    joined = "".join(parts)
    if normalise(word) == normalise(joined):
        return True
    if any(len(part) < 2 or _is_marked(part) or spelled_alike(word, part) for part in parts):
        return False
    return spelled_alike(word, joined) or (
        parts[0].endswith("ל") and spelled_alike(word, joined.replace("לה", "ל", 1))
    )
