"""Transcription conventions: tables that say what each editor's signs mean."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

from girsa.errors import GirsaError
from girsa.text import word as w
from girsa.text.assembly import EXPANDED

ASIDE = 512
"""Marks what an edition prints in its text but is not the text, such as a citation."""

_MEANINGS = {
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

    @cached_property
    def signs(self) -> re.Pattern[str]:
        """Matches the next sign. The name of the matching group says what kind it is."""

        def any_of(signs: list[str]) -> str:
            return "|".join(map(re.escape, sorted(set(signs), key=lambda sign: (-len(sign), sign))))

        brackets = [sign for bracket in self.brackets for sign in (bracket.opening, bracket.closing)]
        kinds = {
            "lost_word": r"\[\?\]",
            "doubt_after": any_of([*self.doubt_after]),
            "ignored": f"(?i:{any_of([*self.ignored])})" if self.ignored else "",
            "gap": self.gap,
            "illegible": self.illegible,
            "bracket": any_of(brackets),
            "undefined": "" if self.stray_brackets_are_punctuation else f"[{re.escape(BRACKETS)}]",
        }
        return re.compile("|".join(f"(?P<{kind}>{signs})" for kind, signs in kinds.items() if signs))


def convention_names() -> list[str]:
    return sorted(entry.name.removesuffix(".toml") for entry in _FOLDER.iterdir())


@cache
def convention(name: str) -> Convention:
    if name not in convention_names():
        raise GirsaError(f"there is no convention {name!r}; the choices are {', '.join(convention_names())}")
    table = tomllib.loads((_FOLDER / f"{name}.toml").read_text("utf-8"))
    brackets = tuple(
        Bracket(_MEANINGS[meaning], *pair) for meaning, pairs in table.pop("brackets").items() for pair in pairs
    )
    fields = {field: tuple(value) if isinstance(value, list) else value for field, value in table.items()}
    return Convention(name, brackets, **fields)  # type: ignore[arg-type]
