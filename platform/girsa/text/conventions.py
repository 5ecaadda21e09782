"""Transcription conventions: tables that say what each editor's signs mean."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path

from girsa.errors import GirsaError
from girsa.text import word as w
from girsa.text.assembly import EXPANDED

ASIDE = 512
"""Marks what an edition prints in its text but is not the text, such as a citation."""

MEANINGS = {
    "restored": w.RESTORED,
    "doubtful": w.DOUBTFUL,
    "deleted": w.DELETED,
    "added": w.ADDED,
    "supplied": w.SUPPLIED,
    "surplus": w.SURPLUS,
    "expanded": EXPANDED,
    "aside": ASIDE,
}
_FOLDER = files("girsa.text") / "data" / "conventions"
BRACKETS = "[]{}<>()⟦⟧〚〛⟨⟩"


@dataclass(frozen=True)
class Bracket:
    mark: int
    opening: str
    closing: str


@dataclass(frozen=True)
class Convention:
    name: str
    brackets: tuple[Bracket, ...] = ()
    doubt: str = ""
    """Combining characters that mark the letter before them as doubtful."""
    doubt_after: tuple[str, ...] = ()
    illegible: str = ""
    """A regular expression for unread letters, a character for each."""
    gap: str = ""
    """A regular expression for a loss of unknown length."""
    ignored: tuple[str, ...] = ()
    dividers: tuple[str, ...] = ()
    """Brackets that, without a partner, only show where a line ended."""
    stray_brackets_are_punctuation: bool = False
    writes: dict[str, str] = field(default_factory=dict, compare=False)
    """How an export writes a gap, an estimate of its size, and an illegible letter."""

    @cached_property
    def signs(self) -> re.Pattern[str]:
        """Matches the next sign. The name of the matching group says what kind it is."""

        def any_of(signs: list[str]) -> str:
            return "|".join(map(re.escape, sorted(set(signs), key=lambda sign: (-len(sign), sign))))

        brackets = [
            sign for bracket in self.brackets for sign in (bracket.opening, bracket.closing)
        ]
        kinds = {
            "lost_word": r"\[\?\]",
            "doubt_after": any_of([*self.doubt_after]),
            "ignored": f"(?i:{any_of([*self.ignored])})" if self.ignored else "",
            "gap": self.gap,
            "illegible": self.illegible,
            "bracket": any_of(brackets),
            "undefined": "" if self.stray_brackets_are_punctuation else f"[{re.escape(BRACKETS)}]",
        }
        return re.compile(
            "|".join(f"(?P<{kind}>{signs})" for kind, signs in kinds.items() if signs)
        )


def convention_names() -> list[str]:
    return sorted(entry.name.removesuffix(".toml") for entry in _FOLDER.iterdir())


def convention(name: str) -> Convention:
    """A built-in one by its name, or the user's own from a TOML file."""
    if name.endswith(".toml"):
        try:
            return _from_table(Path(name).name, Path(name).read_text("utf-8-sig"))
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
    return _from_table(name, (_FOLDER / f"{name}.toml").read_text("utf-8"))


def _from_table(name: str, text: str) -> Convention:
    table = tomllib.loads(text)
    kinds: dict[str, object] = vars(Convention(name)) | {"brackets": {}}
    for key, value in table.items():
        if key == "name" or key not in kinds:
            raise ValueError(f"it has the key {key!r}; the keys are {', '.join(list(kinds)[1:])}")
        table[key] = tuple(value) if isinstance(value, list) else value
        if not isinstance(table[key], type(kinds[key])):
            raise ValueError(
                f"{key} must be a {type(kinds[key]).__name__.replace('tuple', 'list').replace('dict', 'table')}"
            )
        if isinstance(value, list) and not all(isinstance(sign, str) for sign in value):
            raise ValueError(f"{key} must be a list of signs in quotes")
    brackets = []
    for meaning, pairs in table.pop("brackets", {}).items():
        if meaning not in MEANINGS:
            raise ValueError(
                f"brackets cannot mean {meaning!r}; the meanings are {', '.join(MEANINGS)}"
            )
        for pair in pairs:
            if not (
                isinstance(pair, list)
                and len(pair) == 2
                and all(isinstance(sign, str) and sign for sign in pair)
            ):
                raise ValueError(f'{meaning} must be a list of pairs, such as [["[", "]"]]')
            brackets.append(Bracket(MEANINGS[meaning], *pair))
    if len({bracket.opening for bracket in brackets}) < len(brackets):
        raise ValueError("one bracket has two meanings")
    found = Convention(name, tuple(brackets), **table)
    if found.signs.search("אב גד"):
        raise ValueError("one of its signs matches plain text, or nothing at all")
    return found
