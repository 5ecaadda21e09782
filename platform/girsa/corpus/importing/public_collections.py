"""The public collections that Girsa knows, as data/public.toml describes them."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files

from girsa.errors import GirsaError


@dataclass(frozen=True)
class PublicCollection:
    """The head of data/public.toml says what each field means."""

    name: str
    about: str
    licence: str = ""
    credit: str = ""
    size: int | None = None
    parts: Sequence[str] = ()

    repository: str = ""
    branch: str = ""
    commit: str | None = None
    folder: str = ""
    files: str = ""
    ending: str = ""
    archive: bool = False

    format: str | None = None
    work: str | None = None
    witness: str | None = None
    editions: str | None = None
    convention: str | None = None
    language: str | None = None
    credited_in_files: bool = False

    titles: Sequence[str] = ()
    classes: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @property
    def file_names(self) -> list[str]:
        return [f"{stem}{self.ending}" for stem in self.files.split()]

    @property
    def is_from_sefaria(self) -> bool:
        return self.format == "sefaria"


def _read() -> dict[str, PublicCollection]:
    tables = tomllib.loads((files("girsa.corpus") / "data" / "public.toml").read_text("utf-8"))
    return {name: PublicCollection(name, **table) for name, table in tables.items()}


PUBLIC = _read()


def parts_of(name: str) -> list[PublicCollection]:
    """The collections that a name stands for: itself, or those of a set such as `starter`."""
    if name not in PUBLIC:
        choices = ", ".join(PUBLIC)
        raise GirsaError(f"there is no public collection {name!r}; the choices are {choices}")
    return [PUBLIC[part] for part in PUBLIC[name].parts or [name]]


def megabytes(size: int) -> str:
    return f"{max(size / 1e6, 0.1):,.1f} MB"


def size_in_words(name: str) -> str:
    parts = parts_of(name)
    sizes = [part.size for part in parts if part.size]
    if len(sizes) < len(parts):
        return "as much as you choose"
    if all(part.commit for part in parts):
        return megabytes(sum(sizes))
    # An archive has other files too, and Sefaria has added to its texts.
    is_larger = any(part.archive or part.is_from_sefaria for part in parts)
    return f"{'over' if is_larger else 'about'} {sum(sizes) // 10**6:,} MB"


def listing() -> list[str]:
    """What each collection is, how large, and under which licence."""
    lines = []
    for name, public in PUBLIC.items():
        lines += [f"{name}: {public.about}", f"    Size: {size_in_words(name)}"]
        if public.parts:
            lines.append(f"    Parts: {', '.join(public.parts)}")
        lines.append(f"    Licence: {public.licence}")
    return lines
