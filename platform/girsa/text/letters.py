"""The one normaliser: tables that reduce written text to bare letters and to search keys.

Each step takes away more. `visible` drops what has no shape, `unpointed` the points and accents
too, `bare` the marks of abbreviation, `normalise` the final forms, and `skeleton` the vowel
letters within a word.
"""

import re
import unicodedata

ALPHABET = "אבגדהוזחטיכלמנסעפצקרשת"
FINALS = "ךםןףץ"
MEDIALS = "כמנפצ"
"""The ordinary forms of `FINALS`, in the same order."""
GERESH = "'"
GERSHAYIM = '"'
MAQAF = "־"


def _characters(first: int, last: int) -> str:
    """Every character from one code point to another, both included."""
    return "".join(map(chr, range(first, last + 1)))


_COMBINING_DIACRITICS = _characters(0x0300, 0x036F)
_HEBREW_POINTS_AND_PUNCTUATION = _characters(0x0591, 0x05C7)
_VARIKA = "\ufb1e"

POINTS = "".join(
    character
    for character in _COMBINING_DIACRITICS + _HEBREW_POINTS_AND_PUNCTUATION + _VARIKA
    if unicodedata.category(character) == "Mn"
)
"""Vowel points, accents, and the dots and circlets that editors put on doubtful letters."""

INVISIBLE = (
    "\N{SOFT HYPHEN}\N{ARABIC LETTER MARK}\N{WORD JOINER}\N{ZERO WIDTH NO-BREAK SPACE}"
    + _characters(0x200B, 0x200F)  # zero-width spaces and joiners, and direction marks
    + _characters(0x202A, 0x202E)  # direction embeddings and overrides
    + _characters(0x2066, 0x2069)  # direction isolates
)

QUOTES = dict.fromkeys("'׳’‘′`´", GERESH) | dict.fromkeys('"״”“„″', GERSHAYIM)
"""Each character that people type for a geresh or gershayim, with the one that it stands for."""


def _variant_letter_forms() -> dict[str, str]:
    """Wide, ready-pointed and joined letters, each with the plain letters that it stands for."""
    forms = {}
    for character in _characters(0xFB1D, 0xFB4F):
        decomposed = unicodedata.normalize("NFKD", character)
        letters = re.sub("[^א-ת]", "", decomposed)
        if letters:
            forms[character] = letters
    # Unicode does not take the Yiddish ligatures apart.
    return forms | {"װ": "וו", "ױ": "וי", "ײ": "יי", "\ufb1f": "יי"}


_VARIANT_FORMS = _variant_letter_forms()

_LETTER_RANGES = (
    "א-תװ-ײ"
    + "".join(_VARIANT_FORMS)
    # The scripts that stand beside Hebrew in manuscripts and inscriptions.
    + "A-Za-zÀ-ÖØ-öø-ɏ"  # Latin
    + "\u0386\u0388-\u03ff"  # Greek
    + "\u1e00-\u1ffc"  # Latin and Greek with diacritics
    + "\u0400-\u04ff"  # Cyrillic
    + "\u0620-\u065f"  # Arabic
    + "\u0710-\u074a"  # Syriac
    + "\u0800-\u082d"  # Samaritan
    + "\U00010840-\U00010855"  # Imperial Aramaic
    + "\U00010900-\U00010915"  # Phoenician, which serves for Palaeo-Hebrew
)
WORD_CHARACTERS = _LETTER_RANGES + POINTS + INVISIBLE + "".join(QUOTES)
"""All that a word may hold, to be put within the square brackets of a regular expression."""
LETTER = re.compile(f"[{_LETTER_RANGES}]")
HEBREW_LETTER = re.compile("[א-ת\ufb1d-\ufb4f]")

FINALS_TABLE = dict(zip(FINALS, MEDIALS, strict=True))
_UNPOINTED_TABLE = dict.fromkeys(POINTS + INVISIBLE, "") | _VARIANT_FORMS | QUOTES
_BARE_TABLE = _UNPOINTED_TABLE | dict.fromkeys(QUOTES, "")

_TO_MEDIALS = str.maketrans(FINALS_TABLE)

KEY_TABLE = {character: plain.translate(_TO_MEDIALS) for character, plain in _BARE_TABLE.items()}
"""What each character becomes in a search key. The database's normaliser is made from it too."""
KEY_TABLE |= FINALS_TABLE | {MAQAF: " "}

_TO_VISIBLE = str.maketrans("", "", INVISIBLE)
_TO_UNPOINTED = str.maketrans(_UNPOINTED_TABLE)
_TO_BARE = str.maketrans(_BARE_TABLE)
_TO_KEY = str.maketrans(KEY_TABLE)
_WITHOUT_VOWEL_LETTERS = str.maketrans("", "", "וי")


def visible(text: str) -> str:
    """Without direction marks and other characters that have no shape."""
    return text.translate(_TO_VISIBLE)


def unpointed(text: str) -> str:
    """Without points and accents; geresh and gershayim become ASCII quotes."""
    return text.translate(_TO_UNPOINTED)


def bare(text: str) -> str:
    """Without points, accents, geresh or gershayim."""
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
