"""The one normaliser, which reduces written text to bare letters and to search keys.

Each step takes away more. `visible` drops what has no shape, `unpointed` the points, accents and
capitals too, `bare` the marks of abbreviation, `normalise` the final forms, and `skeleton` Hebrew's
vowel letters within a word. Every step but the last takes each character by itself.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from girsa.text.characters import LETTERS_AND_MARKS, is_letter_or_mark
from girsa.text.scripts import HEBREW_SCRIPT, SCRIPTS, spelled_out

ALPHABET = HEBREW_SCRIPT.alphabet
FINALS = "".join(HEBREW_SCRIPT.finals)
MEDIALS = "".join(HEBREW_SCRIPT.finals.values())
"""The ordinary forms of `FINALS`, in the same order. These three are Hebrew's."""
GERESH = "'"
GERSHAYIM = '"'
MAQAF = "־"

POINTS = spelled_out("\u0300-\u036f" + HEBREW_SCRIPT.marks)
"""Hebrew's vowel points and accents, and the dots and circlets on doubtful letters."""

_RARER_DIACRITICS = "\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20f0\ufe00-\ufe0f\ufe20-\ufe2f"
_MARKS_OF_SCRIPTS = "".join(script.marks for script in SCRIPTS.values())
MARKS = POINTS + spelled_out(_RARER_DIACRITICS + _MARKS_OF_SCRIPTS)
"""All that goes with a letter without being one. An unlisted script's own marks are not among
them, since they may be its vowels: they count as letters do."""

INVISIBLE = "\N{SOFT HYPHEN}\N{ARABIC LETTER MARK}\N{WORD JOINER}\N{ZERO WIDTH NO-BREAK SPACE}"
INVISIBLE += spelled_out(
    "\u200b-\u200f"  # zero-width spaces and joiners, and direction marks
    "\u202a-\u202e"  # direction embeddings and overrides
    "\u2066-\u2069"  # direction isolates
)

QUOTES = dict.fromkeys("'׳’‘′`´\u02bc", GERESH) | dict.fromkeys('"״”“„″', GERSHAYIM)
"""Each character that people type for a geresh or gershayim, with the one that it stands for."""

WORD_CHARACTERS = LETTERS_AND_MARKS + MARKS + INVISIBLE + "".join(QUOTES)
"""All that a word may hold, to be put within the square brackets of a regular expression."""
LETTER = re.compile(rf"[^\W\d{MARKS}\u02bc](?<=[{LETTERS_AND_MARKS}])")
"""A letter of any script."""
HEBREW_LETTER = re.compile("[א-ת\ufb1d-\ufb4f]")

FINALS_TABLE = {
    final: medial for script in SCRIPTS.values() for final, medial in script.finals.items()
}
"""The final forms of all scripts, each with its ordinary form."""

_FORMS = {form: plain for script in SCRIPTS.values() for form, plain in script.forms.items()}
_IGNORED = frozenset(MARKS + INVISIBLE)
_LAST_CHANGED_CODE_POINT = 0x1FFFF
"""Beyond it are only ideographs, which stay as they are."""


def _unpointed_character(character: str) -> str:
    if character in _IGNORED:
        return ""
    if character in QUOTES:
        return QUOTES[character]
    if character in _FORMS:
        return _FORMS[character]
    if character in FINALS_TABLE or not is_letter_or_mark(character):
        return character
    decomposition = unicodedata.decomposition(character)
    if decomposition.startswith("<super>"):
        # A raised letter numbers a verse or a note, or is a sign of abbreviation.
        return ""
    is_korean_syllable = "\uac00" <= character <= "\ud7a3"
    if decomposition and not is_korean_syllable:
        parts = unicodedata.normalize("NFKD", character)
    else:
        parts = character.casefold()
    if parts == character:
        return character
    # A ligature of several words has spaces in it.
    return "".join(_unpointed_character(part) for part in parts if is_letter_or_mark(part))


def _bare_character(character: str) -> str:
    return _unpointed_character(character).replace(GERESH, "").replace(GERSHAYIM, "")


def _key_character(character: str) -> str:
    return " " if character == MAQAF else fold_finals(_bare_character(character))


class _Translation(dict[int, str]):
    """A table for `str.translate` that works each character out when it first meets it."""

    def __init__(self, translate_character: Callable[[str], str]) -> None:
        self._translate_character = translate_character

    def __missing__(self, code_point: int) -> str:
        character = chr(code_point)
        if code_point <= _LAST_CHANGED_CODE_POINT:
            character = self._translate_character(character)
        self[code_point] = character
        return character


_TO_VISIBLE = str.maketrans("", "", INVISIBLE)
_TO_MEDIALS = _Translation(lambda character: FINALS_TABLE.get(character, character))
_TO_UNPOINTED = _Translation(_unpointed_character)
_TO_BARE = _Translation(_bare_character)
_TO_KEY = _Translation(_key_character)
_WITHOUT_VOWEL_LETTERS = str.maketrans("", "", HEBREW_SCRIPT.vowel_letters)


@cache
def key_table() -> dict[str, str]:
    """Each character that a search key changes. The database's normaliser is made from it."""
    characters = map(chr, range(_LAST_CHANGED_CODE_POINT + 1))
    keys = {character: _key_character(character) for character in filter(_may_change, characters)}
    return {character: key for character, key in keys.items() if key != character}


def _may_change(character: str) -> bool:
    """A quick test, which spares most of Unicode the slow one."""
    if character in _IGNORED or character in QUOTES or character in _FORMS:
        return True
    if character in FINALS_TABLE or character == MAQAF:
        return True
    return character.casefold() != character or not unicodedata.is_normalized("NFKD", character)


def visible(text: str) -> str:
    """Without direction marks and other characters that have no shape."""
    return text.translate(_TO_VISIBLE)


def unpointed(text: str) -> str:
    """Plain small letters, without points or accents. Geresh and gershayim become ASCII quotes."""
    return text.translate(_TO_UNPOINTED)


def bare(text: str) -> str:
    """Without points, accents, capitals, geresh or gershayim."""
    return text.translate(_TO_BARE)


def normalise(text: str) -> str:
    """The search key: bare letters, with final forms as medial ones."""
    return text.translate(_TO_KEY)


def fold_finals(text: str) -> str:
    """With final forms as medial ones, and nothing else changed."""
    return text.translate(_TO_MEDIALS)


def skeleton(word: str) -> str:
    """The search key without medial vav and yod, which scribes add and drop freely."""
    key = normalise(word)
    if len(key) < 3:
        return key
    middle = key[1:-1].translate(_WITHOUT_VOWEL_LETTERS)
    return key[0] + middle + key[-1]
