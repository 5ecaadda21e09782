"""Transcription conventions: tables that say what each editor's signs mean.

The built-in ones are the TOML files of data/conventions. A user may name a file like them.
"""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

from girsa.errors import GirsaError
from girsa.text.brackets import Bracket
from girsa.text.variant_signs import VariantSign
from girsa.text.word import ADDED, ASIDE, DELETED, DOUBTFUL, EXPANDED, RESTORED, SUPPLIED, SURPLUS

MEANINGS = {
    "restored": RESTORED,
    "doubtful": DOUBTFUL,
    "deleted": DELETED,
    "added": ADDED,
    "supplied": SUPPLIED,
    "surplus": SURPLUS,
    "expanded": EXPANDED,
    "aside": ASIDE,
}
"""What a convention's file may say that brackets mean, with the mark that each meaning gives."""

BRACKETS = "[]{}<>()⟦⟧〚〛⟨⟩［］【】\u2329\u232a\u3008\u3009⌈⌉⌊⌋⌜⌝⌞⌟⸢⸣⸤⸥"
"""Signs that always mean something, even where a convention does not say what. In pairs."""

LOST_WORD = "[?]"
"""One lost word, or the lost part of one, in every convention."""

_BUILT_IN_FOLDER = files("girsa.text") / "data" / "conventions"
_KEY_TYPES: dict[str, type] = {
    "brackets": dict,
    "doubt": str,
    "doubt_after": list,
    "illegible": str,
    "gap": str,
    "ignored": list,
    "dividers": list,
    "symbols": list,
    "variant_signs": list,
    "labels": str,
    "notes_heading": str,
    "note_words": str,
    "open_brackets_are_tears": bool,
    "numbers_some_lines": bool,
    "is_documentary": bool,
    "stray_brackets_are_punctuation": bool,
    "writes": dict,
}
"""The keys of a convention's file. Each is a field of `Convention`."""
_PLAIN_TEXT = "אב גד"


@dataclass(frozen=True)
class Convention:
    """The signs of one way of transcribing."""

    name: str
    brackets: tuple[Bracket, ...] = ()
    """Where several have one meaning, an export writes the first."""
    doubt: str = ""
    """Combining characters that mark the letter before them as doubtful."""
    doubt_after: tuple[str, ...] = ()
    """Signs that mark the whole word before them as doubtful."""
    illegible: str = ""
    """A regular expression for unread letters, a character for each."""
    gap: str = ""
    """A regular expression for a loss of unknown length."""
    ignored: tuple[str, ...] = ()
    """An editor's remarks that are not text, such as vacat, in either case."""
    dividers: tuple[str, ...] = ()
    """Brackets that, without a partner, only show where a line ended."""
    symbols: tuple[str, ...] = ()
    """Brackets that, without a partner, are signs of the scribe's."""
    variant_signs: tuple[VariantSign, ...] = ()
    """Other ways of typing its signs."""
    labels: str = ""
    """A regular expression for headings in the script of the text, such as the word for margin."""
    notes_heading: str = ""
    """A regular expression for the beginning of a heading above an editor's notes."""
    note_words: str = ""
    """A regular expression for what only an editor's note has."""
    open_brackets_are_tears: bool = False
    """Whether editors leave a restoration open at a torn edge, and never run one over lines."""
    numbers_some_lines: bool = False
    """Whether a file may number some of its lines and not others."""
    is_documentary: bool = False
    """Whether its files have no titles but in Latin script, and no text in that script."""
    stray_brackets_are_punctuation: bool = False
    """Whether a bracket without a partner is passed over, rather than taken for a tear."""
    writes: dict[str, str] = field(default_factory=dict, compare=False)
    """How an export writes a gap, an estimate of its size, and an illegible letter."""

    @cached_property
    def signs(self) -> re.Pattern[str]:
        """Matches the next sign. The name of the matching group says what kind it is."""
        openings = [bracket.opening for bracket in self.brackets]
        closings = [bracket.closing for bracket in self.brackets]
        # Where signs of two kinds begin at one place, the kind that is listed first wins.
        patterns = {
            "lost_word": re.escape(LOST_WORD),
            "doubt_after": _any_of(self.doubt_after),
            "ignored": f"(?i:{_any_of(self.ignored)})" if self.ignored else "",
            "gap": self.gap,
            "illegible": self.illegible,
            "bracket": _any_of(openings + closings),
        }
        if not self.stray_brackets_are_punctuation:
            patterns["undefined"] = f"[{re.escape(BRACKETS)}]"
        groups = [f"(?P<{kind}>{pattern})" for kind, pattern in patterns.items() if pattern]
        return re.compile("|".join(groups))


def _any_of(signs: Iterable[str]) -> str:
    """A pattern for any of the signs. It tries the longest first, so that [[ is not read as [."""
    longest_first = sorted(set(signs), key=lambda sign: (-len(sign), sign))
    return "|".join(map(re.escape, longest_first))


def convention_names() -> list[str]:
    """The names of the built-in conventions."""
    return sorted(file.name.removesuffix(".toml") for file in _BUILT_IN_FOLDER.iterdir())


def convention(name: str) -> Convention:
    """A built-in one by its name, or the user's own from a TOML file."""
    if name.endswith(".toml"):
        path = Path(name)
        try:
            return _from_toml(path.name, path.read_text("utf-8-sig"))
        except (OSError, ValueError, TypeError, re.error) as error:
            raise GirsaError(f"the convention {name} cannot be used: {error}") from None
    if name not in convention_names():
        choices = ", ".join(convention_names())
        raise GirsaError(
            f"there is no convention {name!r}; the choices are {choices}, or a TOML file"
        )
    return _built_in(name)


@cache
def _built_in(name: str) -> Convention:
    return _from_toml(name, (_BUILT_IN_FOLDER / f"{name}.toml").read_text("utf-8"))


def _from_toml(name: str, content: str) -> Convention:
    """Raises a ValueError that says what is wrong with the file."""
    fields: dict[str, Any] = {}
    for key, value in tomllib.loads(content).items():
        _check_setting(key, value)
        fields[key] = tuple(value) if isinstance(value, list) else value
    fields["brackets"] = _brackets(fields.get("brackets", {}))
    fields["variant_signs"] = tuple(map(_variant, fields.get("variant_signs", ())))
    loaded = Convention(name, **fields)
    for pattern in (loaded.labels, loaded.notes_heading, loaded.note_words):
        re.compile(pattern)
    if loaded.signs.search(_PLAIN_TEXT):
        raise ValueError("one of its signs matches plain text, or nothing at all")
    return loaded


def _check_setting(key: str, value: object) -> None:
    if key not in _KEY_TYPES:
        raise ValueError(f"it has the key {key!r}; the keys are {', '.join(_KEY_TYPES)}")
    expected = _KEY_TYPES[key]
    if not isinstance(value, expected):
        type_name = "table" if expected is dict else expected.__name__
        raise ValueError(f"{key} must be a {type_name}")
    signs = value if isinstance(value, list) and key != "variant_signs" else []
    if not all(isinstance(sign, str) for sign in signs):
        raise ValueError(f"{key} must be a list of signs in quotes")


def _variant(settings: object) -> VariantSign:
    if not isinstance(settings, dict) or not {"typed", "read_as"} <= settings.keys():
        raise ValueError("each of the variant_signs needs the keys typed and read_as")
    patterns: dict[str, Any] = {
        key: re.compile(settings[key]) for key in ("typed", "in_files_with") if key in settings
    }
    variant = VariantSign(**settings | patterns)
    variant.typed.sub(variant.read_as, "")  # Checks the groups that the replacement names.
    return variant


def _brackets(pairs_by_meaning: dict[str, Any]) -> tuple[Bracket, ...]:
    brackets = []
    for meaning, pairs in pairs_by_meaning.items():
        if meaning not in MEANINGS:
            choices = ", ".join(MEANINGS)
            raise ValueError(f"brackets cannot mean {meaning!r}; the meanings are {choices}")
        for pair in pairs:
            if not _is_pair_of_signs(pair):
                raise ValueError(f'{meaning} must be a list of pairs, such as [["[", "]"]]')
            opening, closing = pair
            brackets.append(Bracket(MEANINGS[meaning], opening, closing))
    openings = {bracket.opening for bracket in brackets}
    if len(openings) < len(brackets):
        raise ValueError("one bracket has two meanings")
    return tuple(brackets)


def _is_pair_of_signs(pair: object) -> bool:
    if not isinstance(pair, list) or len(pair) != 2:
        return False
    return all(isinstance(sign, str) and sign for sign in pair)
