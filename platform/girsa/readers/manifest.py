"""Manifests: tables that list files to import and what each one is."""

from dataclasses import dataclass, fields
from difflib import get_close_matches
from pathlib import Path

from girsa.errors import InputError
from girsa.readers.sheets import AMBIGUOUS, column_name, sheet_rows


@dataclass(frozen=True)
class Entry:
    """A file to import. Whatever is None is taken from the file."""

    path: Path
    format: str | None = None
    collection: str | None = None
    work: str | None = None
    witness: str | None = None
    kind: str | None = None
    convention: str | None = None
    style_class: str | None = None
    style_refs: str | None = None
    licence: str | None = None
    credit: str | None = None
    language: str | None = None
    encoding: str | None = None


def table_rows(
    path: Path, first_column: str, encoding: str | None = None
) -> list[tuple[int, dict[str, str]]]:
    """The filled cells of each row, with its line, below the header that has `first_column`."""
    try:
        rows = sheet_rows(path, encoding)
    except InputError as error:
        raise InputError(error.cause, error.line, path) from None
    except OSError as error:
        raise InputError(error.strerror or str(error), path=path) from None
    for at, (_, cells) in enumerate(rows):
        if first_column in (header := [*map(column_name, cells)]):
            return [
                (
                    line,
                    {
                        name: cell.removeprefix(AMBIGUOUS)
                        for name, cell in zip(header, row, strict=False)
                        if cell
                    },
                )
                for line, row in rows[at + 1 :]
            ]
    raise InputError(f"has no header row with a column {first_column!r}", path=path)


def read_manifest(path: Path) -> list[Entry]:
    known = [column.name for column in fields(Entry)]
    entries = []
    for line, cells in table_rows(path, "path"):
        if "license" in cells:
            cells["licence"] = cells.pop("license")
        for name in cells.keys() - known:
            if meant := get_close_matches(name, known, 1, 0.8):
                raise InputError(
                    f"unknown column {name!r}; is it meant to be {meant[0]!r}?", line, path
                )
            del cells[name]
        if "path" not in cells:
            raise InputError("the row has no path", line, path)
        if cells.get("convention", "").endswith(".toml"):
            cells["convention"] = str(path.parent / cells["convention"])
        entries.append(Entry(path.parent / cells.pop("path").replace("\\", "/"), **cells))
    return entries
