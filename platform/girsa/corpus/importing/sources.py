"""Stores one file, as a further file of its witness or as a new version of an old one."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from girsa.corpus.importing.files import IncomingFile, record_file, stored_files
from girsa.corpus.importing.fingerprints import Fingerprint
from girsa.corpus.importing.leftovers import warn_of_former_witnesses
from girsa.corpus.importing.page_folders import with_former_siglum
from girsa.corpus.importing.refusals import (
    CorrectedPassage,
    LacksCorrections,
    LacksPassages,
    NoSuchWitnessInFile,
    PassageLoss,
)
from girsa.corpus.importing.remembering import now_given, with_remembered_options
from girsa.corpus.importing.several_works import within_work
from girsa.corpus.importing.style_classes import with_style_class
from girsa.corpus.importing.versions import VersionFinder
from girsa.corpus.importing.witnesses import present_identity, store_witness
from girsa.corpus.storing.drafts import PlacedPassage
from girsa.corpus.storing.new_version import NewVersion
from girsa.corpus.storing.passage_changes import PassageChanges
from girsa.db.database import Connection
from girsa.readers import formats
from girsa.readers.balance import ImportNote, notes_on
from girsa.readers.document import Document, Options
from girsa.readers.manifest import Entry
from girsa.text.language import language_code
from girsa.text.references import Title, reference

MOST_WITHDRAWN = 50
"""An import asks before it withdraws more passages of a file than this, or more than half."""


class Allowed(NamedTuple):
    """What an import may do that it would otherwise refuse."""

    replace: bool = False
    """A file may be a newer version of one from another path."""
    discard_corrections: bool = False
    """A newer version may undo corrections that were made since the older."""
    withdraw: bool = False
    """A newer version may lack much of the older."""


class ImportedFile(NamedTuple):
    words: int
    changes: dict[int, PassageChanges]
    """By the id of each witness that the file has."""
    notes: list[ImportNote]


class _PendingVersion(NamedTuple):
    """What a file would do to one of its witnesses."""

    witness_id: int
    siglum: str
    version: NewVersion
    replaces_another_path: bool


class ReadEntry(NamedTuple):
    format: str
    documents: list[Document]
    notes: list[ImportNote]


def read_entry(entry: Entry) -> ReadEntry:
    """Of several witnesses in the file, the entry's siglum picks one."""
    language = entry.language and language_code(entry.language)
    options = Options(entry.convention, entry.encoding, language)
    format, documents = formats.read(entry.path, entry.format, options)
    wanted = within_work(documents, entry.work, options.account)
    notes = notes_on(entry.path, options.account, documents)
    documents = wanted
    has_several = any(document.one_of_several for document in documents)
    if not (has_several and entry.witness):
        return ReadEntry(format, documents, notes)
    for document in documents:
        if document.witness == entry.witness:
            return ReadEntry(format, [document], notes)
    sigla = [document.witness or "" for document in documents]
    raise NoSuchWitnessInFile(sigla).at(entry.path)


class FileImporter:
    """Stores the files of one witness, within one transaction."""

    def __init__(
        self,
        connection: Connection,
        allowed: Allowed,
        witness_paths: Collection[str],
        all_paths: Collection[str],
    ) -> None:
        """The paths are those of this witness's files, and of all files of the import."""
        self.connection = connection
        self._allowed = allowed
        self._versions = VersionFinder(connection, allowed.replace, witness_paths, all_paths)

    def store(self, entry: Entry, fingerprint: Fingerprint) -> ImportedFile:
        """If it raises an error, the caller must roll back."""
        named_now = entry.witness
        entry = with_remembered_options(self.connection, entry)
        entry = with_former_siglum(self.connection, entry)
        try:
            format, documents, notes = read_entry(entry)
        except NoSuchWitnessInFile:
            if named_now:
                raise
            # The siglum is remembered from when the file gave only one witness.
            entry = replace(entry, witness=None)
            format, documents, notes = read_entry(entry)
        warn_of_former_witnesses(self.connection, entry, documents)

        pending = []
        for document in documents:
            within, siglum = present_identity(self.connection, entry, document)
            incoming = IncomingFile(
                entry=entry,
                path=entry.path.resolve(),
                format=format,
                fingerprint=fingerprint,
                witness_count=len(documents),
                document=document,
                witness_id=store_witness(self.connection, within.work, siglum, entry, document),
                siglum=siglum,
                passages=_placed_passages(document, within),
            )
            pending.append(self._prepare(incoming))
        if not self._allowed.discard_corrections:
            _refuse_to_undo_corrections(pending)
        if not self._allowed.withdraw:
            _refuse_to_withdraw_much(pending)

        changes = {witness.witness_id: witness.version.store() for witness in pending}
        words = sum(len(passage.words) for document in documents for passage in document.passages)
        return ImportedFile(words, changes, notes)

    def _prepare(self, incoming: IncomingFile) -> _PendingVersion:
        """Records the file, and works out what its passages would do without storing them."""
        stored = stored_files(self.connection, incoming.witness_id)
        earlier = self._versions.earlier_version(incoming, stored)
        given = now_given(incoming.entry, incoming.document, earlier.given if earlier else {})
        source = record_file(self.connection, incoming, given, earlier, stored)
        version = NewVersion(
            self.connection,
            source,
            with_style_class(incoming.passages, given),
            keep_style_classes=not given.get("style_class"),
        )
        return _PendingVersion(
            witness_id=incoming.witness_id,
            siglum=incoming.siglum,
            version=version,
            replaces_another_path=earlier is not None and earlier.path != str(incoming.path),
        )


def _placed_passages(document: Document, within: Title) -> list[PlacedPassage]:
    return [
        PlacedPassage(passage, reference(within, passage.ref))
        for passage in document.passages
        if passage.words
    ]


def _refuse_to_undo_corrections(pending: Sequence[_PendingVersion]) -> None:
    corrected = [
        CorrectedPassage(witness.siglum, passage.ref, str(passage.corrected_by))
        for witness in pending
        for passage in witness.version.corrections_undone
    ]
    if corrected:
        raise LacksCorrections(corrected)


def _refuse_to_withdraw_much(pending: Sequence[_PendingVersion]) -> None:
    losses = []
    for witness in pending:
        version = witness.version
        lost = len(version.withdrawn)
        if witness.replaces_another_path:
            # It may be an unrelated file, which overwrites lines only by having their numbers.
            lost += version.count_rewritten()
        if lost > MOST_WITHDRAWN or lost > version.passages_before / 2:
            losses.append(PassageLoss(witness.siglum, lost, version.passages_before))
    if losses:
        raise LacksPassages(losses)
