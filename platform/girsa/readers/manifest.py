"""Manifests: tables that list files to import and what each one is."""

from dataclasses import dataclass, fields
from difflib import get_close_matches
from pathlib import Path

from girsa.errors import InputError
from girsa.readers.rows import AMBIGUOUS, SheetRow, column_name
from girsa.readers.sheets import sheet_rows

_LIKENESS_OF_A_MISSPELLING = 0.8
"""An unknown column whose name is so like a known one's is refused. Any other is ignored."""


@dataclass(frozen=True)
class Entry:
    """A file to import. Whatever is None is taken from the file."""

    path: Path
    format: str | None = None
    collection: str | None = None
    work: str | None = None
    witness: str | None = None
    kind: str | None = None
    """Either "manuscript" or "edition"."""
    convention: str | None = None
    """The name of a built-in one, or the path of a TOML file."""
    style_class: str | None = None
    style_refs: str | None = None
    """A range of top-level sections, such as 15-23, to which the style class is limited."""
    licence: str | None = None
    credit: str | None = None
    language: str | None = None
    encoding: str | None = None


_COLUMNS = [field.name for field in fields(Entry)]


def read_manifest(path: Path) -> list[Entry]:
    """An entry for each row. The paths in a manifest are relative to its own folder."""
    entries = []
    for line, cells in table_rows(path, "path"):
        try:
            entries.append(_entry(cells, path.parent))
        except InputError as error:
            raise InputError(error.cause, line, path) from None
    return entries


def _entry(cells: dict[str, str], folder: Path) -> Entry:
    if "license" in cells:
        cells["licence"] = cells.pop("license")
    for name in cells:
        _check_not_misspelled(name)
    known = {name: cell for name, cell in cells.items() if name in _COLUMNS}
    if "path" not in known:
        raise InputError("the row has no path")
    if known.get("convention", "").endswith(".toml"):
        known["convention"] = str(folder / known["convention"])
    relative_path = known.pop("path").replace("\\", "/")
    return Entry(folder / relative_path, **known)


def _check_not_misspelled(name: str) -> None:
    if name in _COLUMNS:
        return
    similar = get_close_matches(name, _COLUMNS, n=1, cutoff=_LIKENESS_OF_A_MISSPELLING)
    if similar:
        raise InputError(f"unknown column {name!r}; is it meant to be {similar[0]!r}?")


def table_rows(
    path: Path, first_column: str, encoding: str | None = None
) -> list[tuple[int, dict[str, str]]]:
    """The line of each row, and its filled cells by the names of their columns.

    The header is the first row that has a column named `first_column`.
    """
    try:
        rows = sheet_rows(path, encoding)
    except InputError as error:
        raise error.at(path) from None
    except OSError as error:
        raise InputError(error.strerror or str(error), path=path) from None
    for index, row in enumerate(rows):
        names = [column_name(cell) for cell in row.cells]
        if first_column in names:
            return [(below.line, _cells_by_name(names, below)) for below in rows[index + 1 :]]
    raise InputError(f"has no header row with a column {first_column!r}", path=path)


def _cells_by_name(names: list[str], row: SheetRow) -> dict[str, str]:
    return {
        name: cell.removeprefix(AMBIGUOUS)
        for name, cell in zip(names, row.cells, strict=False)
        if cell
    }
