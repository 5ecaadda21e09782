"""Names and references, brought to one form so that sources in different formats meet."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from girsa.text.letters import normalise, visible
from girsa.text.spelling import numeral_value

_NAMED = re.compile(r"(.*?[^\W\d_].*?)[\s.]+(\d.*)")
_NUMBERED = re.compile(r"(\d+:\d+):(\d.*)")
_FRAGMENT = re.compile(r"fr(a?g(ment)?s?)?\.?|קטע", re.IGNORECASE)
_NUMBER = re.compile(r"\d{1,9}")
_LEVEL = re.compile(r"(\d{1,9})([a-z]?)")
_SECOND_REFERENCE = re.compile("[/(–]")


class Title(NamedTuple):
    work: str
    division: str = ""


class Reference(NamedTuple):
    division: str
    locator: str

    def __str__(self) -> str:
        return f"{self.division} {self.locator}".strip()


class Level(NamedTuple):
    """One step of a locator: a chapter, verse, leaf or line."""

    number: int
    letter: str
    """The side of a leaf, as in 13v, or the part of a verse. It may be empty."""


@dataclass
class _Catalogue:
    titles: dict[str, Title] = field(default_factory=dict)
    divisions: dict[str, dict[str, str]] = field(default_factory=dict)
    full_names: dict[str, str] = field(default_factory=dict)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", normalise(name)).casefold()


@cache
def _catalogue() -> _Catalogue:
    data = tomllib.loads((files("girsa.text") / "data" / "works.toml").read_text("utf-8"))
    catalogue = _Catalogue()
    for work, entry in data["works"].items():
        known = catalogue.divisions[work] = {}
        names = [work, *entry["aliases"]]
        catalogue.titles |= {_plain(name): Title(work) for name in names if not name.endswith(".")}
        catalogue.titles |= {
            _plain(name): Title(work, part) for name, part in entry.get("titles", {}).items()
        }
        for division, details in data["divisions"][entry["divisions"]].items():
            if entry.get("numbered") and "number" in details:
                known[details["number"]] = division
            if entry["divisions"] == "books":
                catalogue.full_names[division] = details.get("name", division)
            for alias in (division, details.get("name", division), *details["aliases"]):
                known[_plain(alias)] = division
                for name in names + [""] * entry.get("implied", False):
                    catalogue.titles.setdefault(_plain(name + alias), Title(work, division))
    return catalogue


@lru_cache(maxsize=4096)
def known_title(name: str) -> Title | None:
    return _catalogue().titles.get(_plain(name))


def title(name: str) -> Title:
    """The work that a name means, and the book or tractate if it names one."""
    return known_title(name) or Title(" ".join(visible(name).split()))


def is_catalogued(work: str) -> bool:
    return work in _catalogue().divisions


def division_named(work: str, name: str) -> str | None:
    """The book or tractate of a catalogued work that a name means."""
    if (named := known_title(name)) and named.work == work and named.division:
        return named.division
    return _catalogue().divisions.get(work, {}).get(_plain(name))


def full_name(division: str) -> str:
    """Isaiah for Isa."""
    return _catalogue().full_names.get(division, division)


def locator_of(division: str, ref: str) -> str:
    """The part of a stored reference that follows its book or tractate."""
    return ref.removeprefix(division).strip()


def names_a_fragment(name: str) -> bool:
    return _FRAGMENT.fullmatch(name) is not None


def precedence(work: str) -> int:
    """Catalogued works, in the catalogue's order, come before the works that quote them."""
    return [*_catalogue().divisions, work].index(work)


@lru_cache(maxsize=4096)
def division_order(work: str, division: str) -> int:
    """Where a book or tractate stands in its work. All that are not catalogued tie, after the others."""
    return [*dict.fromkeys(_catalogue().divisions.get(work, {}).values()), division].index(division)


def with_digits(ref: str) -> str:
    """בראשית א:ב as בראשית 1:2."""
    words = ref.split()
    for cut in range(min(len(words) - 1, 4), -1, -1):
        name, rest = " ".join(words[:cut]), " ".join(words[cut:])
        values = [numeral_value(part) for part in re.split("[:,. ]+", rest)]
        if len(values) > 1 and all(values) and (not name or known_title(name)):
            return f"{name} {':'.join(map(str, values))}".strip()
    return ref


def work_of(ref: str) -> str | None:
    """The work that a reference such as `Isa 1:1` implies."""
    named = _NAMED.fullmatch(with_digits(ref))
    found = named and known_title(named[1])
    return found.work if found else None


def reference(within: Title, ref: str) -> Reference:
    """`ref` in Girsa's form. Only the names and separators of a catalogued work are rewritten."""
    if not ref.isascii():
        ref = with_digits(visible(ref)) if within.work in _catalogue().divisions else visible(ref)
    ref = " ".join(ref.split())
    named = _NAMED.fullmatch(ref)
    division, locator = named.groups() if named else (within.division, ref)
    divisions = _catalogue().divisions.get(within.work)
    if divisions is None:
        return Reference(division, locator)
    locator = re.sub(r"(?<=\d)[.,] ?(?=\d)", ":", locator)
    if named:
        full = known_title(division)
        division = divisions.get(_plain(division), division)
        if full and full.work == within.work and full.division:
            division = full.division
    elif (
        (numbered := _NUMBERED.fullmatch(locator))
        and numbered[1] in divisions
        and ":" in numbered[2]
    ):
        division, locator = divisions[numbered[1]], numbered[2]
    return Reference(division, locator)


def numbers(locator: str) -> list[int]:
    """The numbers of a locator, up to any second reference: 41 and 14 in `41:14bc//20:30`."""
    return [
        int(number) for number in _NUMBER.findall(_SECOND_REFERENCE.split(locator, maxsplit=1)[0])
    ]


def levels(locator: str) -> list[Level]:
    """As `numbers`, with the letter that follows each."""
    own = _SECOND_REFERENCE.split(locator, maxsplit=1)[0]
    return [Level(int(number), letter) for number, letter in _LEVEL.findall(own)]


def follows(before: Reference, after: Reference) -> bool:
    """Whether, for all that the references show, no text is missing between two passages."""
    if before.division != after.division:
        return False
    earlier, later = numbers(before.locator), numbers(after.locator)
    if earlier[:1] != later[:1] and names_a_fragment(before.division):
        return False
    for level, (first, second) in enumerate(zip(earlier, later, strict=False)):
        if first != second:
            next_unit = second == first + 1 or ("/" in before.locator and second == first + 2)
            other_side = (
                level > 0
                and before.locator.split(":")[0] != after.locator.split(":")[0]
                and second == 1
            )
            return (next_unit or other_side) and all(number <= 1 for number in later[level + 1 :])
    return True
