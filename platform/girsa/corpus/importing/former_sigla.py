"""Keeps a file with the witness that it went to when its reader gave it another siglum."""

from girsa.db.database import Connection, value
from girsa.readers.document import Document
from girsa.readers.manifest import Entry
from girsa.text.references import title

_HAS_BOOK = """
    SELECT true FROM store.source s
    JOIN store.witness w ON w.id = s.witness_id
    JOIN store.work ON work.id = w.work_id
    WHERE s.given ->> 'siglum' = %(siglum)s
      AND %(work)s IN (s.given ->> 'work', work.name)
      AND (%(division)s = '' OR EXISTS (
           SELECT FROM store.passage WHERE source_id = s.id AND division = %(division)s))
    LIMIT 1"""


def former_siglum(connection: Connection, entry: Entry, document: Document) -> str | None:
    """The document's `former_witness`, if the same work or book was imported under that."""
    if entry.witness or not document.former_witness:
        return None
    within = title(entry.work or document.work or document.former_witness)
    names = {"siglum": document.former_witness, "work": within.work, "division": within.division}
    return document.former_witness if value(connection, _HAS_BOOK, names) else None
