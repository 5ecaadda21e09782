"""The files of a witness: the one that is coming in, and those in the table `source`."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from psycopg.types.json import Jsonb

from girsa.corpus.importing.fingerprints import Fingerprint
from girsa.corpus.importing.remembering import Given
from girsa.corpus.storing.drafts import PlacedPassage, SourceFile
from girsa.db.bulk import insert_row, update_row
from girsa.db.database import Connection
from girsa.readers.document import Document
from girsa.readers.manifest import Entry
from girsa.text.language import HEBREW, SEVERAL, UNDETERMINED, language_code

log = logging.getLogger(__name__)


class IncomingFile(NamedTuple):
    """What the file that is being imported has of one witness."""

    entry: Entry
    path: Path
    """The entry's path, resolved."""
    format: str
    fingerprint: Fingerprint
    witness_count: int
    """How many witnesses the import of the whole file gives."""
    document: Document
    passages: list[PlacedPassage]
    witness_id: int
    siglum: str


class StoredFile(NamedTuple):
    """A file that a witness has."""

    id: int
    path: str
    digest: str
    """The `content` of its fingerprint."""
    licence: str | None
    credit: str | None
    given: Given
    has_full_references: bool
    """Whether its references say which passages it has, and do not only number lines."""


def stored_files(connection: Connection, witness_id: int) -> list[StoredFile]:
    # OFFSET 0 keeps the plan to one look in the index for each file.
    rows = connection.execute(
        """SELECT id, path, digest, licence, credit, given,
                  EXISTS (SELECT FROM store.passage
                          WHERE source_id = s.id AND ordinal = 1
                            AND (division <> '' OR ref LIKE '%%:%%') OFFSET 0)
           FROM store.source s WHERE witness_id = %s ORDER BY id""",
        [witness_id],
    )
    return [StoredFile(*row) for row in rows]


def record_file(
    connection: Connection,
    incoming: IncomingFile,
    given: Given,
    earlier: StoredFile | None,
    stored: Sequence[StoredFile],
) -> SourceFile:
    """Writes the file's row, over that of its `earlier` version if it has one."""
    document = incoming.document
    row = {
        "witness_id": incoming.witness_id,
        "path": str(incoming.path),
        "digest": incoming.fingerprint.content,
        "request": incoming.fingerprint.request,
        "format": incoming.format,
        "referenced": document.referenced,
        "convention": document.convention,
        "witness_count": incoming.witness_count,
        "given": Jsonb(given),
        "declared_language": _declared_language(document),
    }
    if earlier is None:
        row["licence"] = _as_other_files_have_it("licence", given, stored)
        row["credit"] = _as_other_files_have_it("credit", given, stored)
        source_id = insert_row(connection, "source", row)
    else:
        row["licence"] = _unless_edited("licence", given, earlier)
        row["credit"] = _unless_edited("credit", given, earlier)
        source_id = earlier.id
        update_row(connection, "source", source_id, row)
    return SourceFile(
        id=source_id,
        witness_id=incoming.witness_id,
        format=incoming.format,
        convention=document.convention,
        referenced=document.referenced,
    )


def _declared_language(document: Document) -> str | None:
    """Files say "Hebrew" of anything in Hebrew script, so that is left to the model."""
    language = language_code(document.language or HEBREW)
    return None if language in (HEBREW, SEVERAL, UNDETERMINED) else language


_Attribution = Literal["licence", "credit"]


def _as_other_files_have_it(
    field: _Attribution, given: Given, stored: Sequence[StoredFile]
) -> str | None:
    """For a further file. If another came with the same words, any edit of those holds for both."""
    for file in stored:
        if field in file.given and file.given[field] == given[field]:
            return _recorded(field, file)
    return given[field]


def _unless_edited(field: _Attribution, given: Given, earlier: StoredFile) -> str | None:
    """For a newer version of a file. Where the record has been edited, the edit stands."""
    said_now = given[field]
    said_before = earlier.given.get(field)
    recorded = _recorded(field, earlier)
    if recorded == said_before:
        return said_now
    if said_now and said_now not in (recorded, said_before):
        message = "%s: the record keeps its %s. This file's is: %s"
        log.warning(message, given["siglum"], field, said_now)
    return recorded


def _recorded(field: _Attribution, file: StoredFile) -> str | None:
    return file.licence if field == "licence" else file.credit
