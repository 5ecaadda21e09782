"""Warns of stored text that an import leaves behind.

A file that has gone may only have moved, and a column that a table lacks may be in another. So
neither withdraws anything, and the user is told instead.
"""

import logging
from collections.abc import Collection, Sequence
from pathlib import Path

from girsa.corpus.importing.witnesses import present_identity
from girsa.db.database import Connection
from girsa.readers.document import Document
from girsa.readers.manifest import Entry

_GONE = "%s is gone, but its passages stay in %r until that witness is removed."
_UNDER_ANOTHER_NAME = (
    "%s now also gives another witness than %r of %r. Both stay until `girsa remove` takes one."
)
_COLUMN_LOST = "%s no longer has the witness %r of %r, which stays until `girsa remove` takes it."

log = logging.getLogger(__name__)


def warn_of_missing_files(connection: Connection, imported_paths: Collection[str]) -> None:
    """Names the files that have gone from beside the imported files of their witnesses."""
    rows = connection.execute(
        """SELECT path, siglum FROM store.source JOIN store.witness w ON w.id = witness_id
           WHERE witness_id IN (SELECT witness_id FROM store.source WHERE path = ANY(%s))
           ORDER BY path""",
        [list(imported_paths)],
    )
    folders = {Path(path).parent for path in imported_paths}
    for path, siglum in rows.fetchall():
        if Path(path).parent in folders and not Path(path).exists():
            log.warning(_GONE, path, siglum)


def warn_of_former_witnesses(
    connection: Connection, entry: Entry, documents: Sequence[Document]
) -> None:
    """Names the witnesses that a file gave before, and does not give now."""
    before = connection.execute(
        """SELECT work.name, w.siglum FROM store.source s
           JOIN store.witness w ON w.id = s.witness_id
           JOIN store.work ON work.id = w.work_id
           WHERE s.path = %s ORDER BY s.id""",
        [str(entry.path.resolve())],
    ).fetchall()
    if not before:
        return
    identities = [present_identity(connection, entry, document) for document in documents]
    now = {(within.work, siglum) for within, siglum in identities}
    sigla_now = {siglum for _, siglum in identities}
    gives_new_witness = bool(now - set(before))
    has_several = any(document.one_of_several for document in documents)
    one_is_chosen = has_several and bool(entry.witness)

    for work, siglum in before:
        if (work, siglum) in now:
            continue
        if one_is_chosen and siglum not in sigla_now:
            continue  # It is one of the columns that were not asked for.
        if gives_new_witness:
            log.warning(_UNDER_ANOTHER_NAME, entry.path, siglum, work)
        elif has_several and not one_is_chosen:
            log.warning(_COLUMN_LOST, entry.path, siglum, work)
