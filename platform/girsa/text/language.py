"""Language codes, and telling undeclared Judaeo-Arabic from Hebrew."""

import re
import tomllib
from collections.abc import Sequence
from functools import lru_cache
from importlib.resources import files

from girsa.text.letters import HEBREW_LETTER, normalise

HEBREW, ARAMAIC, JUDAEO_ARABIC, UNDETERMINED = "he", "arc", "jrb", "und"

_DATA = tomllib.loads((files("girsa.text") / "data" / "languages.toml").read_text("utf-8"))
_CODES: dict[str, str] = {
    other: code for code, others in _DATA["codes"].items() for other in others
}
_ARABIC_WORDS = frozenset(normalise(_DATA["judaeo_arabic"]["words"]).split())
_NOT_ARTICLE = "|".join(normalise(_DATA["judaeo_arabic"]["not_the_article"]).split())
_ARTICLE = re.compile(f"[ובפכ]?(?!{_NOT_ARTICLE})אל..")


def language_code(name: str) -> str:
    name = name.strip().lower()
    primary = name.split("-")[0]
    return _CODES.get(name) or _CODES.get(primary, primary)


@lru_cache(maxsize=1 << 16)
def _sign_of(word: str) -> str:
    key = normalise(word)
    if not HEBREW_LETTER.match(key):
        return UNDETERMINED
    return JUDAEO_ARABIC if key in _ARABIC_WORDS or _ARTICLE.match(key) else HEBREW


def apparent_language(words: Sequence[str]) -> str:
    """Hebrew (which here includes Aramaic), unless the words look Judaeo-Arabic or are in another script."""
    distinct = [_sign_of(word) for word in set(words)]
    if distinct.count(UNDETERMINED) > len(distinct) / 2:
        return UNDETERMINED
    arabic = distinct.count(JUDAEO_ARABIC)
    return (
        JUDAEO_ARABIC if arabic >= max(len(distinct) / 5, 2 if len(distinct) < 7 else 3) else HEBREW
    )
