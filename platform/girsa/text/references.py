"""Names and references, brought to one form so that sources in different formats meet.

A reference is a *division*, which is a book or tractate, and a *locator* within it: `Gen` and
`1:2`. The catalogue, data/works.toml, lists the works whose divisions go by several names.
"""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

from girsa.text.letters import normalise, visible
from girsa.text.spelling import numeral_value

_NAMED_REFERENCE = re.compile(
    r"""
    (?P<name> .*? [^\W\d_] .*? )    # anything with a letter in it, such as "1Sam" or "Bava Kamma"
    [\s.]+
    (?P<locator> \d .* )
    """,
    re.VERBOSE,
)
_NUMBERED_REFERENCE = re.compile(
    r"""
    (?P<division> \d+ : \d+ )       # an order and a tractate, as in the Mishnah's 4:1:2:3
    :
    (?P<locator> \d .* )
    """,
    re.VERBOSE,
)
_STOP_BETWEEN_NUMBERS = re.compile(r"(?<=\d)[.,] ?(?=\d)")
"""What some write for the colon of 1:2."""
_BETWEEN_NUMERALS = re.compile("[:,. ]+")
_NOT_PART_OF_A_NAME = re.compile(r"[\W_]")
_FRAGMENT = re.compile(r"(?:fr|fra?gs?|fra?gments?)\.?|קטע", re.IGNORECASE)
_NUMBER = re.compile(r"\d{1,9}")
_NUMBER_AND_LETTER = re.compile(r"(\d{1,9})([a-z]?)")
_SECOND_REFERENCE = re.compile("[/(–]")
"""Begins another numbering of the same passage, or the end of a passage of several verses."""
_MOST_WORDS_IN_A_NAME = 4


class Title(NamedTuple):
    """What a name stands for: a work, or one book or tractate of it."""

    work: str
    division: str = ""


class Reference(NamedTuple):
    division: str
    """The book or tractate. It is empty in a work that has none."""
    locator: str

    def __str__(self) -> str:
        return f"{self.division} {self.locator}".strip()


class Level(NamedTuple):
    """One step of a locator: a chapter, verse, leaf or line."""

    number: int
    letter: str
    """The side of a leaf, as in 13v, or the part of a verse. It may be empty."""


@dataclass
class _WorkCatalogue:
    """The names of data/works.toml, each under its `_name_key`."""

    titles: dict[str, Title] = field(default_factory=dict)
    divisions: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each work, its divisions in order, by their names and by any numbers that they have."""
    full_names: dict[str, str] = field(default_factory=dict)
    """The books of the Bible, by the abbreviations that references have."""

    def add_work(self, work: str, entry: dict[str, Any], divisions: dict[str, Any]) -> None:
        """`entry` is the work's table in the file, and `divisions` the table that it names."""
        work_names = [work, *entry["aliases"]]
        for name in work_names:
            # An abbreviation such as "m." means the work only before the name of a tractate.
            if not name.endswith("."):
                self.titles[_name_key(name)] = Title(work)
        for name, division in entry.get("titles", {}).items():
            self.titles[_name_key(name)] = Title(work, division)

        if entry.get("implied"):
            work_names.append("")
        self.divisions[work] = {}
        for division, details in divisions.items():
            spelled_out = details.get("name", division)
            if entry.get("numbered") and "number" in details:
                self.divisions[work][details["number"]] = division
            if entry["divisions"] == "books":
                self.full_names[division] = spelled_out
            for name in (division, spelled_out, *details["aliases"]):
                self._add_name(Title(work, division), name, work_names)

    def _add_name(self, title: Title, name: str, work_names: Sequence[str]) -> None:
        """Lists one name of a division, alone within its work and after each name of the work."""
        self.divisions[title.work][_name_key(name)] = title.division
        for work_name in work_names:
            self.titles.setdefault(_name_key(work_name + name), title)


def _name_key(name: str) -> str:
    """Case, spaces, pointing and punctuation do not count in a name."""
    return _NOT_PART_OF_A_NAME.sub("", normalise(name)).casefold()


@cache
def _catalogue() -> _WorkCatalogue:
    data = tomllib.loads((files("girsa.text") / "data" / "works.toml").read_text("utf-8"))
    catalogue = _WorkCatalogue()
    for work, entry in data["works"].items():
        catalogue.add_work(work, entry, data["divisions"][entry["divisions"]])
    return catalogue


@lru_cache(maxsize=4096)
def known_title(name: str) -> Title | None:
    """What a name means, if the catalogue has it."""
    return _catalogue().titles.get(_name_key(name))


def title(name: str) -> Title:
    """The work that a name means, and the book or tractate if it names one."""
    return known_title(name) or Title(" ".join(visible(name).split()))


def is_catalogued(work: str) -> bool:
    return work in _catalogue().divisions


def division_named(work: str, name: str) -> str | None:
    """The book or tractate of a catalogued work that a name means."""
    named = known_title(name)
    if named and named.work == work and named.division:
        return named.division
    return _catalogue().divisions.get(work, {}).get(_name_key(name))


def full_name(division: str) -> str:
    """Isaiah for Isa."""
    return _catalogue().full_names.get(division, division)


def precedence(work: str) -> int:
    """Catalogued works, in the catalogue's order, come before the works that quote them."""
    return _rank(work, list(_catalogue().divisions))


@lru_cache(maxsize=4096)
def division_order(work: str, division: str) -> int:
    """Where a book or tractate stands in its work. Those not catalogued tie, after the others."""
    by_name = _catalogue().divisions.get(work, {})
    in_order = list(dict.fromkeys(by_name.values()))
    return _rank(division, in_order)


def _rank(name: str, listed: list[str]) -> int:
    return listed.index(name) if name in listed else len(listed)


def locator_of(division: str, ref: str) -> str:
    """The part of a stored reference that follows its book or tractate."""
    return ref.removeprefix(division).strip()


def names_a_fragment(name: str) -> bool:
    """Whether a name is the word "fragment", in Hebrew or English, or an abbreviation of it."""
    return _FRAGMENT.fullmatch(name) is not None


def with_digits(ref: str) -> str:
    """בראשית א:ב as בראשית 1:2.

    The longest name is tried first, since that of a book may itself end in a numeral.
    """
    words = ref.split()
    longest_name = min(len(words) - 1, _MOST_WORDS_IN_A_NAME)
    for name_length in range(longest_name, -1, -1):
        name = " ".join(words[:name_length])
        locator = " ".join(words[name_length:])
        values = [numeral_value(numeral) for numeral in _BETWEEN_NUMERALS.split(locator)]
        if len(values) > 1 and all(values) and (not name or known_title(name)):
            digits = ":".join(map(str, values))
            return f"{name} {digits}".strip()
    return ref


def work_of(ref: str) -> str | None:
    """The work that a reference such as `Isa 1:1` implies."""
    named = _NAMED_REFERENCE.fullmatch(with_digits(ref))
    if not named:
        return None
    implied = known_title(named["name"])
    return implied.work if implied else None


def reference(within: Title, ref: str) -> Reference:
    """`ref` in Girsa's form. Only the names and separators of a catalogued work are rewritten."""
    catalogued = is_catalogued(within.work)
    if not ref.isascii():
        ref = visible(ref)
        if catalogued:
            ref = with_digits(ref)
    ref = " ".join(ref.split())

    named = _NAMED_REFERENCE.fullmatch(ref)
    division = named["name"] if named else within.division
    locator = named["locator"] if named else ref
    if not catalogued:
        return Reference(division, locator)

    locator = _STOP_BETWEEN_NUMBERS.sub(":", locator)
    if named:
        return Reference(division_named(within.work, division) or division, locator)
    return _with_numbered_division(within.work, locator) or Reference(division, locator)


def _with_numbered_division(work: str, ref: str) -> Reference | None:
    """Bava Kamma 2:3 for the Mishnah's 4:1:2:3. With fewer than four levels it is ambiguous."""
    numbered = _NUMBERED_REFERENCE.fullmatch(ref)
    if not numbered or ":" not in numbered["locator"]:
        return None
    division = _catalogue().divisions[work].get(numbered["division"])
    return Reference(division, numbered["locator"]) if division else None


def numbers(locator: str) -> list[int]:
    """The numbers of a locator, up to any second reference: 41 and 14 in `41:14bc//20:30`."""
    return [int(number) for number in _NUMBER.findall(_first_reference(locator))]


def levels(locator: str) -> list[Level]:
    """As `numbers`, with the letter that follows each."""
    steps = _NUMBER_AND_LETTER.findall(_first_reference(locator))
    return [Level(int(number), letter) for number, letter in steps]


def _first_reference(locator: str) -> str:
    return _SECOND_REFERENCE.split(locator, maxsplit=1)[0]


def follows(before: Reference, after: Reference) -> bool:
    """Whether, for all that the references show, no text is missing between two passages.

    The first number that differs must have gone up by one, and all below it must start afresh.
    """
    if before.division != after.division:
        return False
    earlier = numbers(before.locator)
    later = numbers(after.locator)
    if earlier[:1] != later[:1] and names_a_fragment(before.division):
        return False
    for level, (old, new) in enumerate(zip(earlier, later, strict=False)):
        if old == new:
            continue
        if any(number > 1 for number in later[level + 1 :]):
            return False
        # A passage such as 5/6 holds two verses.
        if new == old + 1 or (new == old + 2 and "/" in before.locator):
            return True
        # From 2a:9 to 2b:1 the leaf keeps its number, and its lines start again.
        return level > 0 and new == 1 and _top_level(before) != _top_level(after)
    return True


def _top_level(ref: Reference) -> str:
    return ref.locator.split(":")[0]
