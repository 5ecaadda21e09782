"""Which edition a file of Sefaria's has, with its licence and credit."""

import tomllib
from importlib.resources import files
from typing import Any, NamedTuple

from girsa.text.account import LetterAccount

MERGED = "merged"
"""Sefaria's title for the version that it makes of all the others."""
UNSTATED = "unstated, so treat it as non-commercial"
MIXED = "a merged file of several editions is one witness, since it does not say which is where"

_DATA = tomllib.loads((files("girsa.readers") / "data" / "sefaria.toml").read_text("utf-8"))


class SefariaEdition(NamedTuple):
    siglum: str | None
    licence: str | None
    credit: str


def field_of(export: dict[str, Any], name: str) -> str | None:
    value = export.get(name)
    return str(value) if value else None


def edition_of(export: dict[str, Any], account: LetterAccount) -> SefariaEdition:
    title = field_of(export, "versionTitle")
    licence = field_of(export, "license")
    sources = _merged_sources(export) if title == MERGED else {}
    if not sources:
        source = field_of(export, "versionSource")
        return SefariaEdition(title, licence, f"Sefaria; {source}" if source else "Sefaria")

    first, *others = sources
    if others:
        account.assumed(MIXED, first)
    credits = [f"{name} ({source})" if source else name for name, source in sources.items()]
    return SefariaEdition(
        siglum=f"{first} and others" if others else first,
        licence=licence or _licence_of(list(sources)),
        credit="; ".join(["Sefaria", *credits]),
    )


def _merged_sources(export: dict[str, Any]) -> dict[str, str | None]:
    """Where each edition came from, by its title, in Sefaria's order."""
    versions = export.get("versions")
    sources = {}
    for version in versions if isinstance(versions, list) else ():
        if isinstance(version, list) and version and isinstance(version[0], str):
            title, source, *_ = [*version, None]
            sources[title.strip()] = source
    sources.pop("", None)
    return sources


def _licence_of(titles: list[str]) -> str:
    licences = {title: _known_licence(title) for title in titles}
    if len(set(licences.values())) == 1:
        return licences[titles[0]]
    return "; ".join(f"{title}: {licence}" for title, licence in licences.items())


def _known_licence(title: str) -> str:
    for beginning, licence in _DATA["licences"].items():
        if title.startswith(beginning):
            return str(licence)
    return UNSTATED
