"""Imports files, folders and manifests: one transaction for each witness."""

import hashlib
import logging
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import psycopg

from girsa.allocation import many_objects
from girsa.corpus.changes import settle
from girsa.corpus.importing.sources import Allowed, Fingerprint, Importer, is_stored
from girsa.corpus.reviews.anchors import Followed
from girsa.corpus.storing.concluding import conclude
from girsa.corpus.storing.passages import Changes
from girsa.db.database import Connection, Database, column
from girsa.errors import InputError, WouldWithdraw
from girsa.readers import formats
from girsa.readers.manifest import Entry
from girsa.text.references import title

log = logging.getLogger(__name__)


@dataclass
class ImportReport:
    files: int = 0
    """Files whose text went in or changed."""
    words: int = 0
    unchanged: int = 0
    errors: list[InputError] = field(default_factory=list)
    added: int = 0
    changed: int = 0
    renumbered: int = 0
    withdrawn: int = 0
    """This and the three before count passages."""
    reviews: Followed = field(default_factory=Followed)
    work_ids: set[int] = field(default_factory=set)
    """The works of the witnesses that were read."""

    def include(self, other: "ImportReport") -> None:
        self.files += other.files
        self.words += other.words
        self.unchanged += other.unchanged
        self.errors += other.errors
        self.added += other.added
        self.changed += other.changed
        self.renumbered += other.renumbered
        self.withdrawn += other.withdrawn
        self.reviews.include(other.reviews)
        self.work_ids |= other.work_ids

    def lines(self) -> list[str]:
        """What the import did, in words."""
        lines = [
            f"Files imported: {self.files:,} ({self.words:,} words). Unchanged: {self.unchanged:,}."
        ]
        if self.files:
            lines.append(
                f"Passages added: {self.added:,}. Changed: {self.changed:,}. Withdrawn: {self.withdrawn:,}."
            )
        if self.renumbered:
            lines.append(f"Passages with a new number: {self.renumbered:,}.")
        carried, outdated, returned = (
            self.reviews.carried,
            self.reviews.outdated,
            self.reviews.returned,
        )
        if carried or outdated or returned:
            lines.append(
                f"Reviews that followed their words: {len(carried):,}. Outdated: {len(outdated):,}. "
                f"Standing again: {len(returned):,}."
            )
        return lines


def _by_witness(entries: Iterable[Entry]) -> list[list[Entry]]:
    groups: dict[object, list[Entry]] = {}
    for entry in entries:
        for path in formats.documents_in(entry.path):
            work = entry.work and title(entry.work).work
            key = (
                work,
                entry.witness
                or (path.parent if formats.is_page(path, entry.format) else len(groups)),
            )
            groups.setdefault(key, []).append(replace(entry, path=path))
    return list(groups.values())


@cache
def _rules() -> str:
    """Changes with any reader or table, so that a file imported before a fix is read again."""
    package = Path(formats.__file__).parents[1]
    rules = sorted(
        p
        for part in ("text", "readers")
        for p in (package / part).rglob("*")
        if p.suffix in (".py", ".toml")
    )
    return hashlib.sha256(b"".join(map(Path.read_bytes, rules))).hexdigest()


def _fingerprint(entry: Entry) -> Fingerprint:
    content = formats.digest(entry.path)
    own_rules = (
        formats.digest(Path(str(entry.convention)))
        if (entry.convention or "").endswith(".toml")
        else ""
    )
    request = f"{content}{own_rules}{_rules()}{replace(entry, path=entry.path.resolve())!r}"
    return Fingerprint(content, hashlib.sha256(request.encode()).hexdigest())


def _paths(entries: Iterable[Entry]) -> set[str]:
    return {str(entry.path.resolve()) for entry in entries}


def _import_witness(
    connection: Connection,
    entries: list[Entry],
    allowed: Allowed,
    companions: Collection[str],
    advance: Callable[[Path], None],
) -> ImportReport:
    report = ImportReport()
    importer = Importer(connection, allowed, _paths(entries), companions)
    by_witness: dict[int, Changes] = {}
    with connection.transaction() as transaction:
        for entry in entries:
            try:
                _import_file(importer, entry, report, by_witness)
            except InputError as error:
                report.errors.append(error.at(entry.path))
            except (psycopg.DataError, psycopg.errors.ProgramLimitExceeded, UnicodeError) as error:
                report.errors.append(
                    InputError(f"cannot be stored: {error}".splitlines()[0], path=entry.path)
                )
            advance(entry.path)
        if report.errors:
            if report.files:
                cause = f"its witness was left out whole, with {report.files} other files that could be read"
                report.errors.append(InputError(cause, path=report.errors[0].path))
            report.files = report.words = 0
            raise psycopg.Rollback(transaction)
        if by_witness:
            report.reviews = conclude(connection, by_witness, more_to_come=True)
            report.added = sum(len(changes.added) for changes in by_witness.values())
            report.changed = sum(len(changes.changed) for changes in by_witness.values())
            report.renumbered = sum(len(changes.renumbered) for changes in by_witness.values())
            report.withdrawn = sum(len(changes.withdrawn) for changes in by_witness.values())
            query = "SELECT work_id FROM store.witness WHERE id = ANY(%s)"
            report.work_ids = set(column(connection, query, [list(by_witness)]))
    return report


def _import_file(
    importer: Importer, entry: Entry, report: ImportReport, by_witness: dict[int, Changes]
) -> None:
    fingerprint = _fingerprint(entry)
    if is_stored(importer.connection, fingerprint):
        report.unchanged += 1
        return
    with importer.connection.transaction(), many_objects():
        stored = importer.store(entry, fingerprint)
    for witness_id, changes in stored.changes.items():
        by_witness.setdefault(witness_id, Changes()).include(changes)
    if any(stored.changes.values()):
        report.files += 1
        report.words += stored.words
    else:
        report.unchanged += 1


def _warn_of_missing_pages(connection: Connection, imported: Collection[str]) -> None:
    """A file that has gone from beside the others of its witness withdraws nothing, since it may only have moved."""
    rows = connection.execute(
        """SELECT path, siglum FROM store.source JOIN store.witness w ON w.id = witness_id
           WHERE witness_id IN (SELECT witness_id FROM store.source WHERE path = ANY(%s)) ORDER BY path""",
        [list(imported)],
    )
    folders = {Path(path).parent for path in imported}
    for path, siglum in rows.fetchall():
        if Path(path).parent in folders and not Path(path).exists():
            log.warning(
                "%s is gone, but its passages stay in %r until that witness is removed.",
                path,
                siglum,
            )


def _has_consent(report: ImportReport, consent: Callable[[WouldWithdraw], bool]) -> bool:
    questions = [error for error in report.errors if isinstance(error, WouldWithdraw)]
    return bool(questions) and all(map(consent, questions))


def import_entries(
    database: Database,
    entries: Iterable[Entry],
    allowed: Allowed,
    progress: Callable[[int, int, Path], None] = lambda done, total, path: None,
    consent: Callable[[WouldWithdraw], bool] | None = None,
) -> ImportReport:
    """Imports every witness whose files can all be read, and reports the others.

    `consent` is asked, while nothing is locked, whether a file may withdraw much of its witness.
    """
    witnesses = _by_witness(entries)
    total, done = sum(map(len, witnesses)), 0

    def advance(path: Path) -> None:
        nonlocal done
        done += 1
        progress(done, total, path)

    report = ImportReport()
    with database.connect() as connection:
        connection.execute("SET gin_pending_list_limit = '64MB'")
        companions = _paths(entry for group in witnesses for entry in group)
        for group in witnesses:
            one = _import_witness(connection, group, allowed, companions, advance)
            if consent and _has_consent(one, consent):
                one = _import_witness(
                    connection,
                    group,
                    allowed._replace(withdraw=True),
                    companions,
                    lambda path: None,
                )
            report.include(one)
        settle(connection)
        _warn_of_missing_pages(connection, companions)
        if report.words > 20_000:
            # Until autovacuum gets to them, the planner would take these tables to be empty.
            connection.execute(
                "ANALYZE store.work, store.witness, store.source, store.passage, store.lacuna"
            )
            connection.execute(
                "ANALYZE store.segment, store.term, store.word (passage_id, position, state)"
            )
            for index in ("passage_keys_idx", "term_trigrams_idx"):
                connection.execute("SELECT gin_clean_pending_list(%s)", [f"store.{index}"])
    return report
