"""Language codes, and which languages are evidence for each other."""

import re
import tomllib
from collections.abc import Mapping
from importlib.resources import files

from girsa.errors import GirsaError

HEBREW = "he"
ARAMAIC = "arc"
JUDAEO_ARABIC = "jrb"
UNDETERMINED = "und"
SEVERAL = "mul"
AUTOMATIC = "auto"
"""What a user gives in place of a language, to have it told from the text again."""

_DATA = tomllib.loads((files("girsa.text") / "data" / "languages.toml").read_text("utf-8"))
_CODE_BY_ALIAS: dict[str, str] = {
    alias.lower(): code for code, names in _DATA["names"].items() for alias in names
}
_WEIGHT_OF_JUDAEO_ARABIC = 1.5
"""Its letters and deeds open with long Hebrew formulae, and editors still call them Arabic."""
_CODE = re.compile("[a-z]{2,3}")


def language_code(name: str) -> str:
    """Girsa's code for a language's name or tag: `he` for `Hebrew`, `hbo` and `he-IL`."""
    name = name.strip().lower().replace("_", "-")
    if name in _CODE_BY_ALIAS:
        return _CODE_BY_ALIAS[name]
    primary_tag = name.split("-")[0]
    return _CODE_BY_ALIAS.get(primary_tag, primary_tag)


def stated_language(name: str) -> str | None:
    """The code of a language that a user names, or None for `auto`."""
    code = language_code(name)
    if code == AUTOMATIC:
        return None
    for known in _DATA["names"]:
        if code != known and sorted(code) == sorted(known):
            raise GirsaError(
                f"{name!r} is not a language that Girsa knows; is it meant to be {known}?"
            )
    if not _CODE.fullmatch(code):
        raise GirsaError(
            f"{name!r} is not a language that Girsa knows by name; "
            f"give its code, such as he, arc, jrb or grc, or else {AUTOMATIC}"
        )
    return code


def language_name(code: str) -> str:
    """The name that messages use, which for an unlisted language is its code."""
    names: list[str] = _DATA["names"].get(code, [code])
    return names[0]


def evidence_language(code: str) -> str:
    """The language whose texts are evidence for a text in this one.

    Hebrew and Aramaic count as one, since the Talmuds and midrashim mix them within a sentence.
    """
    return HEBREW if code == ARAMAIC else code


def main_language(words: Mapping[str, int]) -> str:
    """The language of a whole text, given how many words it has in each. Hebrew wins a tie."""

    def weight(language: str) -> tuple[float, bool, str]:
        factor = _WEIGHT_OF_JUDAEO_ARABIC if language == JUDAEO_ARABIC else 1
        return factor * words[language], language == HEBREW, language

    return max(words, key=weight, default=HEBREW)
