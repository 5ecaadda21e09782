"""The one normaliser: tables that reduce written text to bare letters and to search keys."""

import re
import unicodedata

ALPHABET = "אבגדהוזחטיכלמנסעפצקרשת"
FINALS = "ךםןףץ"
MEDIALS = "כמנפצ"
GERESH, GERSHAYIM = "'", '"'


def _between(first: int, last: int) -> str:
    return "".join(map(chr, range(first, last + 1)))


POINTS = "".join(
    char
    for char in _between(0x0300, 0x036F) + _between(0x0591, 0x05C7) + "\ufb1e"
    if unicodedata.category(char) == "Mn"
)
INVISIBLE = (
    "\u00ad\u061c\u2060\ufeff"
    + _between(0x200B, 0x200F)
    + _between(0x202A, 0x202E)
    + _between(0x2066, 0x2069)
)
QUOTES = dict.fromkeys("'׳’‘′`´", GERESH) | dict.fromkeys('"״”“„″', GERSHAYIM)
MAQAF = "־"

_WIDE_AND_COMPOSED = {
    char: plain
    for char in _between(0xFB1D, 0xFB4F)
    if (plain := re.sub("[^א-ת]", "", unicodedata.normalize("NFKD", char)))
} | {"װ": "וו", "ױ": "וי", "ײ": "יי", "\ufb1f": "יי"}

_UNPOINTED = dict.fromkeys(POINTS + INVISIBLE, "") | _WIDE_AND_COMPOSED | QUOTES
_BARE = _UNPOINTED | dict.fromkeys(QUOTES, "")
FINALS_TABLE = dict(zip(FINALS, MEDIALS, strict=True))

KEY_TABLE = {char: "".join(FINALS_TABLE.get(c, c) for c in plain) for char, plain in _BARE.items()}
KEY_TABLE |= FINALS_TABLE | {MAQAF: " "}

# Hebrew, then the scripts that stand beside it in manuscripts and inscriptions.
_LETTERS = (
    "א-תװ-ײ"
    + "".join(_WIDE_AND_COMPOSED)
    + "A-Za-zÀ-ÖØ-öø-ɏ\u0386\u0388-\u03ff\u1e00-\u1ffc\u0400-\u04ff"
    "\u0620-\u065f\u0710-\u074a\u0800-\u082d\U00010840-\U00010855\U00010900-\U00010915"
)
WORD_CHARACTERS = _LETTERS + POINTS + INVISIBLE + "".join(QUOTES)
HEBREW_LETTER = re.compile("[א-ת\ufb1d-\ufb4f]")
LETTER = re.compile(f"[{_LETTERS}]")

_unpointed, _bare, _key, _folded = map(str.maketrans, (_UNPOINTED, _BARE, KEY_TABLE, FINALS_TABLE))
_visible = str.maketrans("", "", INVISIBLE)
_medial_vowels = str.maketrans("", "", "וי")


def visible(text: str) -> str:
    """Without direction marks and other characters that have no shape."""
    return text.translate(_visible)


def unpointed(text: str) -> str:
    """Without points and accents; geresh and gershayim become ASCII quotes."""
    return text.translate(_unpointed)


def bare(text: str) -> str:
    """Without points, accents, geresh or gershayim."""
    return text.translate(_bare)


def normalise(text: str) -> str:
    """The search key: bare letters, with final forms as medial ones."""
    return text.translate(_key)


def fold_finals(text: str) -> str:
    return text.translate(_folded)


def skeleton(word: str) -> str:
    """The search key without medial vav and yod, which scribes add and drop freely."""
    key = normalise(word)
    return key if len(key) < 3 else key[0] + key[1:-1].translate(_medial_vowels) + key[-1]
