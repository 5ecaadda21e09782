"""Language codes, and telling undeclared Judaeo-Arabic from Hebrew, from data/languages.toml."""

import re
import tomllib
from collections.abc import Sequence
from functools import lru_cache
from importlib.resources import files

from girsa.text.letters import HEBREW_LETTER, normalise

HEBREW = "he"
ARAMAIC = "arc"
JUDAEO_ARABIC = "jrb"
UNDETERMINED = "und"

_DATA = tomllib.loads((files("girsa.text") / "data" / "languages.toml").read_text("utf-8"))
_CODE_BY_ALIAS: dict[str, str] = {
    alias: code for code, aliases in _DATA["codes"].items() for alias in aliases
}
_ARABIC_WORDS = frozenset(normalise(_DATA["judaeo_arabic"]["words"]).split())
_NOT_THE_ARTICLE = normalise(_DATA["judaeo_arabic"]["not_the_article"]).split()
_WITH_ARABIC_ARTICLE = re.compile(
    f"""
    [ובפכ]?                            # a conjunction or preposition
    (?!{"|".join(_NOT_THE_ARTICLE)})   # no Hebrew word that happens to begin like the article
    אל..                               # the article, and two letters or more
    """,
    re.VERBOSE,
)

# A text is Judaeo-Arabic if one in five of its distinct words looks it, and at least three do.
# In a very short text two are enough.
_WORDS_PER_ARABIC_WORD = 5
_FEWEST_ARABIC_WORDS = 3
_FEWEST_ARABIC_WORDS_IF_SHORT = 2
_LONGEST_SHORT_TEXT = 6


def language_code(name: str) -> str:
    """Girsa's code for a language's name or tag: `he` for `Hebrew`, `hbo` and `he-IL`."""
    name = name.strip().lower()
    if name in _CODE_BY_ALIAS:
        return _CODE_BY_ALIAS[name]
    primary_tag = name.split("-")[0]
    return _CODE_BY_ALIAS.get(primary_tag, primary_tag)


def apparent_language(words: Sequence[str]) -> str:
    """Hebrew, unless the words look Judaeo-Arabic or are mostly in another script.

    Aramaic is not told from Hebrew.
    """
    languages = [_language_of_word(word) for word in set(words)]
    if languages.count(UNDETERMINED) > len(languages) / 2:
        return UNDETERMINED
    is_short = len(languages) <= _LONGEST_SHORT_TEXT
    fewest = _FEWEST_ARABIC_WORDS_IF_SHORT if is_short else _FEWEST_ARABIC_WORDS
    needed = max(len(languages) / _WORDS_PER_ARABIC_WORD, fewest)
    return JUDAEO_ARABIC if languages.count(JUDAEO_ARABIC) >= needed else HEBREW


@lru_cache(maxsize=1 << 16)
def _language_of_word(word: str) -> str:
    key = normalise(word)
    if not HEBREW_LETTER.match(key):
        return UNDETERMINED
    if key in _ARABIC_WORDS or _WITH_ARABIC_ARTICLE.match(key):
        return JUDAEO_ARABIC
    return HEBREW
