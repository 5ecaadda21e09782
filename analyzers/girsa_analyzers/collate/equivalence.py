"""When one word stands for one or several others: abbreviations, numerals, words run together."""

from collections.abc import Sequence
from functools import lru_cache

from girsa.text.abbreviations import expansions
from girsa.text.letters import GERESH, GERSHAYIM, normalise, skeleton
from girsa.text.spelling import is_numeral_for, spelled_alike

# The reasons that a user is shown.
ABBREVIATED = "an abbreviation"
NUMERAL = "a numeral"
DIVIDED = "the same letters divided differently"


@lru_cache(maxsize=1 << 17)
def equivalence(first: tuple[str, ...], second: tuple[str, ...]) -> str | None:
    """Why two readings are the same words, if one is a single word that stands for the other."""
    for reading, other in ((first, second), (second, first)):
        if len(reading) == 1 and (reason := _why_it_stands_for(reading[0], other)):
            return reason
    if len(first) == len(second) == 1 and _share_an_expansion(first[0], second[0]):
        return ABBREVIATED
    return None


def _why_it_stands_for(word: str, words: Sequence[str]) -> str | None:
    if any(_is_spelling_of(expansion.split(), words) for expansion in expansions(word)):
        return ABBREVIATED
    letters = normalise(word)
    may_be_numeral = _is_abbreviated(word) or len(letters) == 1
    if may_be_numeral and is_numeral_for(word, words):
        return NUMERAL
    if _is_abbreviated(word) and _are_beginnings_of(letters, words):
        return ABBREVIATED
    if len(words) > 1 and _is_run_together(word, words):
        return DIVIDED
    return None


def _share_an_expansion(first: str, second: str) -> bool:
    return not set(expansions(first)).isdisjoint(expansions(second))


def _is_abbreviated(word: str) -> bool:
    return GERESH in word or GERSHAYIM in word


def _is_spelling_of(expansion: Sequence[str], words: Sequence[str]) -> bool:
    """Whether the words are those of the expansion, each in some spelling or itself cut short."""
    if len(expansion) != len(words):
        return False
    for full, word in zip(expansion, words, strict=True):
        if spelled_alike(full, word):
            continue
        if not (_is_abbreviated(word) and _is_beginning_of(normalise(word), full)):
            return False
    return True


def _is_beginning_of(letters: str, word: str) -> bool:
    """Whether `word` could be cut short to `letters`, with vowel letters as a scribe pleases."""
    full_letters = normalise(word)
    if full_letters.startswith(letters):
        return True
    # The word goes on, so a letter is lent to make the last of these a medial one.
    consonants = skeleton(letters + "א")[:-1]
    return len(consonants) > 1 and skeleton(full_letters).startswith(consonants)


def _are_beginnings_of(letters: str, words: Sequence[str]) -> bool:
    """Whether the letters can be cut into the beginnings of the words."""
    if len(words) == 1:
        return bool(letters) and _is_beginning_of(letters, words[0])
    first_word = normalise(words[0])
    return any(
        first_word.startswith(letters[:cut]) and _are_beginnings_of(letters[cut:], words[1:])
        for cut in range(1, len(letters))
    )


def _is_run_together(word: str, parts: Sequence[str]) -> bool:
    """Whether the word is the parts written as one.

    The article may go when words are joined, as in שלבית and של הבית. A whole part may not.
    """
    joined = "".join(parts)
    if normalise(word) == normalise(joined):
        return True
    if any(len(part) < 2 or _is_abbreviated(part) or spelled_alike(word, part) for part in parts):
        return False
    if spelled_alike(word, joined):
        return True
    return parts[0].endswith("ל") and spelled_alike(word, joined.replace("לה", "ל", 1))
