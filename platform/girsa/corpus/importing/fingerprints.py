"""Tells, without reading a file's text, whether the very same import has been made before."""

from dataclasses import replace
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from girsa.db.database import Connection, value
from girsa.readers import formats
from girsa.readers.manifest import Entry

_PACKAGES_THAT_READ = ("text", "readers")


class Fingerprint(NamedTuple):
    content: str
    """A hash of the file alone."""
    request: str
    """A hash that also covers its path, the options of its import and the rules of reading."""


def convention_file(entry: Entry) -> Path | None:
    """The user's own table of signs, if the entry names one in place of a built-in convention."""
    if entry.convention and entry.convention.endswith(".toml"):
        return Path(entry.convention)
    return None


def fingerprint_of(entry: Entry) -> Fingerprint:
    content = formats.digest(entry.path)
    users_convention = convention_file(entry)
    users_rules = formats.digest(users_convention) if users_convention else ""
    options = replace(entry, path=entry.path.resolve())
    request = f"{content}{users_rules}{_built_in_rules()}{options!r}"
    return Fingerprint(content, sha256(request.encode()).hexdigest())


def is_stored(connection: Connection, fingerprint: Fingerprint) -> bool:
    """Whether this very import has been made, and every witness that it gave is still there."""
    query = "SELECT count(*) >= max(witness_count) FROM store.source WHERE request = %s"
    return bool(value(connection, query, [fingerprint.request]))


@cache
def _built_in_rules() -> str:
    """A hash of all readers and their tables, so that a file is read again after one is mended."""
    root = Path(formats.__file__).parents[1]
    paths = [path for package in _PACKAGES_THAT_READ for path in (root / package).rglob("*")]
    rules = sha256()
    for path in sorted(paths):
        if path.suffix in (".py", ".toml"):
            rules.update(path.read_bytes())
    return rules.hexdigest()
