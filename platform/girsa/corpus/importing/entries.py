"""Imports files, folders and manifests, with one transaction for each witness."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import psycopg

from girsa.allocation import many_objects
from girsa.corpus.changes import settle
from girsa.corpus.importing.fingerprints import fingerprint_of, is_stored
from girsa.corpus.importing.leftovers import warn_of_missing_files
from girsa.corpus.importing.sources import Allowed, FileImporter
from girsa.corpus.reviews.following import AffectedReviews
from girsa.corpus.storing.concluding import conclude
from girsa.corpus.storing.passage_changes import PassageChanges
from girsa.db.database import Connection, Database
from girsa.errors import InputError, WouldWithdraw
from girsa.readers import formats
from girsa.readers.balance import ImportNote, summed
from girsa.readers.manifest import Entry
from girsa.text.language import HEBREW, language_name
from girsa.text.references import title

_MANY_WORDS = 20_000
"""After an import of more words than this, the database is told to look at its tables again."""

_UNSTORABLE = (psycopg.DataError, psycopg.errors.ProgramLimitExceeded, UnicodeError)
"""What is raised for a text that can be read, but that PostgreSQL cannot hold."""


@dataclass
class ImportReport:
    """What an import did."""

    files: int = 0
    """The files whose text went in or changed."""
    words: int = 0
    """The words of those files."""
    unchanged: int = 0
    """The files whose text was there already."""
    errors: list[InputError] = field(default_factory=list)
    notes: list[ImportNote] = field(default_factory=list)
    """What was left out or assumed, for each file that was read. `lines` sums them up."""
    added: int = 0
    """This and the next three count passages."""
    changed: int = 0
    renumbered: int = 0
    withdrawn: int = 0
    reviews: AffectedReviews = field(default_factory=AffectedReviews)
    languages: Counter[str] = field(default_factory=Counter)
    """How many words the witnesses that were read have in each language."""
    work_ids: set[int] = field(default_factory=set)
    """The works of the witnesses that were read."""

    def include(self, later: ImportReport) -> None:
        self.files += later.files
        self.words += later.words
        self.unchanged += later.unchanged
        self.errors += later.errors
        self.notes += later.notes
        self.added += later.added
        self.changed += later.changed
        self.renumbered += later.renumbered
        self.withdrawn += later.withdrawn
        self.reviews.include(later.reviews)
        self.languages += later.languages
        self.work_ids |= later.work_ids

    def lines(self) -> list[str]:
        """What the import did, in words."""
        lines = [
            f"Files imported: {self.files:,} ({self.words:,} words). Unchanged: {self.unchanged:,}."
        ]
        if self.files:
            lines.append(
                f"Passages added: {self.added:,}. Changed: {self.changed:,}. "
                f"Withdrawn: {self.withdrawn:,}."
            )
        if self.renumbered:
            lines.append(f"Passages with a new number: {self.renumbered:,}.")
        reviews = self.reviews
        if reviews.carried or reviews.outdated or reviews.returned:
            lines.append(
                f"Reviews that followed their words: {len(reviews.carried):,}. "
                f"Outdated: {len(reviews.outdated):,}. Standing again: {len(reviews.returned):,}."
            )
        if self.languages.keys() - {HEBREW}:
            counts = [
                f"{language_name(code)} {words:,}" for code, words in self.languages.most_common()
            ]
            lines.append(f"Words of these witnesses by language: {', '.join(counts)}.")
        return lines + [str(note) for note in summed(self.notes)]


def import_entries(
    database: Database,
    entries: Iterable[Entry],
    allowed: Allowed,
    progress: Callable[[int, int, Path], None] = lambda done, total, path: None,
    consent: Callable[[WouldWithdraw], bool] | None = None,
) -> ImportReport:
    """Imports every witness whose files can all be read, and reports the others.

    `progress` is called after each file. `consent` is asked, while nothing is locked, whether a
    file may withdraw much of its witness.
    """
    witnesses = _grouped_by_witness(entries)
    files = [entry for witness in witnesses for entry in witness]
    all_paths = _paths(files)
    files_done = 0

    def count_file(path: Path) -> None:
        nonlocal files_done
        files_done += 1
        progress(files_done, len(files), path)

    report = ImportReport()
    with database.connect() as connection:
        # The search index then takes its new entries in a few large batches.
        connection.execute("SET gin_pending_list_limit = '64MB'")
        for witness in witnesses:
            outcome = _import_witness(connection, witness, allowed, all_paths, count_file)
            if consent and _gets_consent(outcome, consent):
                withdrawing = allowed._replace(withdraw=True)
                outcome = _import_witness(connection, witness, withdrawing, all_paths)
            report.include(outcome)
        settle(connection)
        warn_of_missing_files(connection, all_paths)
        if report.words > _MANY_WORDS:
            _prepare_for_queries(connection)
    return report


def _grouped_by_witness(entries: Iterable[Entry]) -> list[list[Entry]]:
    """An entry for each file, with those that are known to make up one witness together."""
    groups: dict[tuple[str | None, object], list[Entry]] = {}
    for entry in entries:
        work = entry.work and title(entry.work).work
        for path in formats.documents_in(entry.path):
            witness: object
            if entry.witness:
                witness = entry.witness
            elif formats.is_page(path, entry.format):
                witness = path.parent
            else:
                witness = object()  # which equals no other, so that the file is alone
            groups.setdefault((work, witness), []).append(replace(entry, path=path))
    return list(groups.values())


def _paths(entries: Iterable[Entry]) -> set[str]:
    """As the table `source` has them."""
    return {str(entry.path.resolve()) for entry in entries}


def _import_witness(
    connection: Connection,
    entries: list[Entry],
    allowed: Allowed,
    all_paths: Collection[str],
    after_each_file: Callable[[Path], None] = lambda path: None,
) -> ImportReport:
    """Imports all files of one witness or none. Each is tried, so that every error is reported."""
    report = ImportReport()
    importer = FileImporter(connection, allowed, _paths(entries), all_paths)
    changes: dict[int, PassageChanges] = {}
    with connection.transaction() as transaction:
        for entry in entries:
            try:
                _import_file(importer, entry, report, changes)
            except InputError as error:
                report.errors.append(error.at(entry.path))
            except _UNSTORABLE as error:
                cause = f"cannot be stored: {error}".splitlines()[0]
                report.errors.append(InputError(cause, path=entry.path))
            after_each_file(entry.path)
        if report.errors:
            _report_left_out(report)
            raise psycopg.Rollback(transaction)
        if changes:
            report.reviews = conclude(connection, changes, more_to_come=True)
            _report_changes(connection, report, changes)
    return report


def _import_file(
    importer: FileImporter, entry: Entry, report: ImportReport, changes: dict[int, PassageChanges]
) -> None:
    """Counts the file in `report`, and adds to `changes`, which are by the witness's id."""
    fingerprint = fingerprint_of(entry)
    if is_stored(importer.connection, fingerprint):
        report.unchanged += 1
        return
    # A savepoint, so that the witness's other files can still be tried after an error.
    with importer.connection.transaction(), many_objects():
        imported = importer.store(entry, fingerprint)
    report.notes += imported.notes
    for witness_id, of_witness in imported.changes.items():
        changes.setdefault(witness_id, PassageChanges()).include(of_witness)
    if any(imported.changes.values()):
        report.files += 1
        report.words += imported.words
    elif imported.changes:  # A blank page has no witness, and only its note tells of it.
        report.unchanged += 1


def _report_left_out(report: ImportReport) -> None:
    """The good files of a witness do not count once another of its files has failed."""
    if report.files:
        cause = (
            f"its witness was left out whole, with {report.files} other files that could be read"
        )
        report.errors.append(InputError(cause, path=report.errors[0].path))
    report.files = 0
    report.words = 0
    report.notes = []


def _report_changes(
    connection: Connection, report: ImportReport, changes: Mapping[int, PassageChanges]
) -> None:
    for passages in changes.values():
        report.added += len(passages.added)
        report.changed += len(passages.changed)
        report.renumbered += len(passages.renumbered)
        report.withdrawn += len(passages.withdrawn)
    query = "SELECT work_id, languages FROM store.witness WHERE id = ANY(%s)"
    for work_id, languages in connection.execute(query, [list(changes)]):
        report.work_ids.add(work_id)
        report.languages.update(languages)


def _gets_consent(report: ImportReport, consent: Callable[[WouldWithdraw], bool]) -> bool:
    """Whether files were refused for withdrawing too much, and the user now allows them all."""
    refusals = [error for error in report.errors if isinstance(error, WouldWithdraw)]
    return bool(refusals) and all(consent(refusal) for refusal in refusals)


def _prepare_for_queries(connection: Connection) -> None:
    """Until autovacuum gets to the tables, the planner would take them to be nearly empty."""
    for table in ("work", "witness", "source", "passage", "lacuna", "segment", "term"):
        connection.execute(f"ANALYZE store.{table}")
    connection.execute("ANALYZE store.word (passage_id, position, state)")
    for index in ("store.passage_keys_idx", "store.term_trigrams_idx"):
        connection.execute("SELECT gin_clean_pending_list(%s)", [index])
