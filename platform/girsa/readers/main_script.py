"""Tells the letters of a witness from those of its editor, who writes in Latin script."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from girsa.text.language import language_code

LATIN_LETTERS = "A-Za-z\u00aa\u00ba\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u1e00-\u1eff"
LATIN_LETTER = re.compile(f"[{LATIN_LETTERS}]")

_MODIFIERS = "\u00b2-\u00be\u0250-\u02ff\u1d00-\u1dbf\u2070-\u218f\ufffc"
"""Raised letters, fractions and the signs of transliteration, which belong to no script."""
_OTHER_LETTER = re.compile(rf"[^\W\d_{LATIN_LETTERS}{_MODIFIERS}]")

_LATIN_LANGUAGE = "la"

# How many lines of a Latin witness may have another script, and how many mostly that.
_SHARE_WITH_OTHER_SCRIPT = 0.1
_SHARE_IN_OTHER_SCRIPT = 0.02


class MainScript(NamedTuple):
    """What a file's text is written in. Scripts other than Latin may be mixed freely."""

    letter: re.Pattern[str]
    """Matches a letter of the text."""
    is_latin: bool

    def letters_in(self, text: str) -> int:
        return len(self.letter.findall(text))


LATIN = MainScript(re.compile(rf"[^\W\d_{_MODIFIERS}]"), is_latin=True)
NOT_LATIN = MainScript(_OTHER_LETTER, is_latin=False)


def main_script(texts: Iterable[str], language: str | None = None) -> MainScript:
    """Latin only if hardly any of the lines or cells have another script, or the user says so."""
    if language and language_code(language) == _LATIN_LANGUAGE:
        return LATIN
    latin_only = 0
    with_other_script = []
    for text in texts:
        if _OTHER_LETTER.search(text):
            with_other_script.append(text)
        elif LATIN_LETTER.search(text):
            latin_only += 1

    total = latin_only + len(with_other_script)
    if not latin_only or len(with_other_script) > total * _SHARE_WITH_OTHER_SCRIPT:
        return NOT_LATIN
    in_other_script = sum(map(_is_mostly_other_script, with_other_script))
    return NOT_LATIN if in_other_script > total * _SHARE_IN_OTHER_SCRIPT else LATIN


def _is_mostly_other_script(text: str) -> bool:
    return NOT_LATIN.letters_in(text) > len(LATIN_LETTER.findall(text))
