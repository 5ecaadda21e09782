"""Imports files, folders and manifests: one transaction for each witness."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import psycopg

from girsa.allocation import many_objects
from girsa.corpus.sources import Allowed, Fingerprint, store_source
from girsa.db.database import Connection, Database, value
from girsa.errors import InputError
from girsa.readers import formats
from girsa.readers.manifest import Entry
from girsa.text.references import title


@dataclass
class ImportReport:
    files: int = 0
    """Files whose text went in or changed."""
    words: int = 0
    unchanged: int = 0
    errors: list[InputError] = field(default_factory=list)


def _by_witness(entries: Iterable[Entry]) -> list[list[Entry]]:
    groups: dict[object, list[Entry]] = {}
    for entry in entries:
        for path in formats.documents_in(entry.path):
            work = entry.work and title(entry.work).work
            key = (work, entry.witness or (path.parent if formats.is_page(path, entry.format) else len(groups)))
            groups.setdefault(key, []).append(replace(entry, path=path))
    return list(groups.values())


@cache
def _rules() -> str:
    """Changes with any reader or table, so that a file imported before a fix is read again."""
    package = Path(formats.__file__).parents[1]
    rules = sorted(
        p for part in ("text", "readers") for p in (package / part).rglob("*") if p.suffix in (".py", ".toml")
    )
    return hashlib.sha256(b"".join(map(Path.read_bytes, rules))).hexdigest()


def _fingerprint(entry: Entry) -> Fingerprint:
    content = formats.digest(entry.path)
    own_rules = formats.digest(Path(str(entry.convention))) if (entry.convention or "").endswith(".toml") else ""
    request = f"{content}{own_rules}{_rules()}{replace(entry, path=entry.path.resolve())!r}"
    return Fingerprint(content, hashlib.sha256(request.encode()).hexdigest())


def _import_witness(
    connection: Connection, entries: list[Entry], allowed: Allowed, advance: Callable[[Path], None]
) -> ImportReport:
    report, siblings = ImportReport(), [str(entry.path.resolve()) for entry in entries]
    with connection.transaction() as transaction:
        for entry in entries:
            try:
                fingerprint = _fingerprint(entry)
                if value(connection, "SELECT true FROM store.source WHERE request = %s", [fingerprint.request]):
                    report.unchanged += 1
                else:
                    with connection.transaction(), many_objects():
                        stored = store_source(connection, entry, fingerprint, allowed, siblings)
                    report.files += bool(stored.changed_passages)
                    report.words += stored.words * bool(stored.changed_passages)
                    report.unchanged += not stored.changed_passages
            except InputError as error:
                report.errors.append(InputError(error.cause, error.line, error.path or entry.path))
            except (psycopg.DataError, psycopg.errors.ProgramLimitExceeded, UnicodeError) as error:
                report.errors.append(InputError(f"cannot be stored: {error}".splitlines()[0], path=entry.path))
            advance(entry.path)
        if report.errors:
            if report.files:
                cause = f"its witness was left out whole, with {report.files} other files that could be read"
                report.errors.append(InputError(cause, path=report.errors[0].path))
            report.files = report.words = 0
            raise psycopg.Rollback(transaction)
    return report


def import_entries(
    database: Database,
    entries: Iterable[Entry],
    allowed: Allowed,
    progress: Callable[[int, int, Path], None] = lambda done, total, path: None,
) -> ImportReport:
    """Imports every witness whose files can all be read, and reports the others."""
    witnesses = _by_witness(entries)
    total, done = sum(map(len, witnesses)), 0

    def advance(path: Path) -> None:
        nonlocal done
        done += 1
        progress(done, total, path)

    report = ImportReport()
    with database.connect() as connection:
        connection.execute("SET gin_pending_list_limit = '64MB'")
        for group in witnesses:
            one = _import_witness(connection, group, allowed, advance)
            report.files += one.files
            report.words += one.words
            report.unchanged += one.unchanged
            report.errors += one.errors
        if report.words > 20_000:
            # Until autovacuum gets to them, the planner would take these tables to be empty.
            connection.execute("ANALYZE store.work, store.witness, store.source, store.passage, store.lacuna")
            connection.execute("ANALYZE store.segment, store.term, store.word (passage_id, position, state)")
            for index in ("passage_keys_idx", "term_trigrams_idx"):
                connection.execute("SELECT gin_clean_pending_list(%s)", [f"store.{index}"])
    return report
