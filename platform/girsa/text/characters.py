"""Unicode's letters and marks, as ranges for regular expressions, which have no class for them.

A regular expression looks up a character of the basic plane at once, but goes through any ranges
beyond it one by one. Listing those would make the reading of every text three times as slow. So
they are one range here, and `without_rare_punctuation` deals with the few texts that reach into it.
"""

import re
import unicodedata

from girsa.text.scripts import spelled_out

_BEYOND_BASIC_PLANE = "\U00010000-\U0003ffff"
_CHARACTER_BEYOND_BASIC_PLANE = re.compile(f"[{_BEYOND_BASIC_PLANE}]")
_IDEOGRAPHS_AND_SYLLABLES = "\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7fb"
"""These are all letters, and too many to look up at every start."""
_MIXED_BLOCKS = ("A-\u33ff", "\ua000-\uabff", "\uf900-\uffff")


def is_letter_or_mark(character: str) -> bool:
    return unicodedata.category(character)[0] in "LM"


def _ranges_in(block: str) -> str:
    characters = spelled_out(block)
    # A category has two letters, of which the first says whether it is a letter's or a mark's.
    classes = "".join(map(unicodedata.category, characters))[::2]
    runs = re.finditer("[LM]+", classes)
    return "".join(f"{characters[run.start()]}-{characters[run.end() - 1]}" for run in runs)


LETTERS_AND_MARKS = (
    "".join(map(_ranges_in, _MIXED_BLOCKS)) + _IDEOGRAPHS_AND_SYLLABLES + _BEYOND_BASIC_PLANE
)
"""To be put within square brackets."""


def without_rare_punctuation(text: str) -> str:
    """With a space for each divider, numeral or symbol that `LETTERS_AND_MARKS` would let in."""
    # Only the characters beyond the basic plane take four bytes. This is quicker than a search.
    if len(text.encode("utf-16-le", "surrogatepass")) == 2 * len(text):
        return text
    return _CHARACTER_BEYOND_BASIC_PLANE.sub(_space_unless_letter, text)


def _space_unless_letter(character: re.Match[str]) -> str:
    return character.group() if is_letter_or_mark(character.group()) else " "
