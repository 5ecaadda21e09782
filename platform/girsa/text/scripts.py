"""The scripts of data/scripts.toml, and which of them a letter or a text is written in."""

import re
import tomllib
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from typing import Literal

from girsa.text.language import UNDETERMINED

Direction = Literal["rtl", "ltr"]

_RANGE = re.compile("(.)-(.)")
_FURTHER_BLOCK = re.compile(" (?:Extended|Extension|Supplement).*")
"""What tells a script's later blocks from its first, as in "Devanagari Extended-A"."""

_HEBREW_LETTER = re.compile("[א-ת]")
_MAYBE_ANOTHER_LETTER = re.compile(r"[^ -@\u0591-\u05f4\W\d_]")


@dataclass(frozen=True, eq=False)
class Script:
    """One way of writing. The head of data/scripts.toml says what each field means."""

    name: str
    direction: Direction
    language: str = UNDETERMINED
    tag: str = ""
    also_writes: list[str] = field(default_factory=list, repr=False)
    blocks: str = field(default="", repr=False)
    alphabet: str = field(default="", repr=False)
    marks: str = field(default="", repr=False)
    finals: dict[str, str] = field(default_factory=dict, repr=False)
    forms: dict[str, str] = field(default_factory=dict, repr=False)
    doubt: str = field(default="\N{COMBINING DOT BELOW}", repr=False)
    never_doubt: str = field(default="", repr=False)
    longest_word: int = field(default=16, repr=False)
    vowel_letters: str = field(default="", repr=False)
    look_alikes: list[str] = field(default_factory=list, repr=False)
    sound_alikes: list[str] = field(default_factory=list, repr=False)
    short_forms: dict[str, str] = field(default_factory=dict, repr=False)
    exchanged: list[str] = field(default_factory=list, repr=False)
    spellings: list[list[str]] = field(default_factory=list, repr=False)

    @cached_property
    def characters(self) -> frozenset[str]:
        """All those of its blocks."""
        return frozenset(spelled_out(self.blocks))


def spelled_out(ranges: str) -> str:
    """Every character of a list such as "a-dx"."""

    def whole_range(ends: re.Match[str]) -> str:
        first, last = map(ord, ends.groups())
        return "".join(map(chr, range(first, last + 1)))

    return _RANGE.sub(whole_range, ranges)


_DATA = tomllib.loads((files("girsa.text") / "data" / "scripts.toml").read_text("utf-8"))

SCRIPTS = {name: Script(name, **fields) for name, fields in _DATA.items()}
"""The listed scripts, by their names."""
HEBREW_SCRIPT = SCRIPTS["Hebrew"]


@cache
def script_of_letter(letter: str) -> Script | None:
    """None for what is no letter, and for the modifier letters that all scripts share."""
    if not letter.isalpha() or unicodedata.category(letter) == "Lm":
        return None
    # A sign such as µ belongs to the script of the letter that it stands for.
    plain = unicodedata.normalize("NFKD", letter)[0]
    for script in SCRIPTS.values():
        if plain in script.characters:
            return script
    if not plain.isalpha():
        return None
    name = _FURTHER_BLOCK.sub("", unicodedata.block(letter))
    is_right_to_left = unicodedata.bidirectional(letter) in ("R", "AL")
    return _unlisted_script(name, "rtl" if is_right_to_left else "ltr")


@cache
def _unlisted_script(name: str, direction: Direction) -> Script:
    return Script(name, direction)


def script_of(text: str) -> Script | None:
    """The script of most of a text's letters, or None if it has none. Hebrew wins a tie."""
    if not _MAYBE_ANOTHER_LETTER.search(text) and _HEBREW_LETTER.search(text):
        return HEBREW_SCRIPT
    letter_counts = Counter[Script]()
    for character, count in Counter(text).items():
        if script := script_of_letter(character):
            letter_counts[script] += count
    return max(
        letter_counts,
        key=lambda script: (letter_counts[script], script is HEBREW_SCRIPT),
        default=None,
    )


def direction_of(language: str) -> Direction:
    """How a language is usually written, unless its tag names a script, as `ar-Hebr` does.

    A language that no script lists counts as left to right. So does `und`: ask its text instead.
    """
    primary, *subtags = language.lower().split("-")
    for script in SCRIPTS.values():
        if script.tag.lower() in subtags:
            return script.direction
    for script in SCRIPTS.values():
        if primary != UNDETERMINED and primary in (script.language, *script.also_writes):
            return script.direction
    return "ltr"
