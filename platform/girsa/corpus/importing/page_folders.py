"""Keeps pages with the witness that an earlier Girsa named after their folder `page` or `alto`."""

from dataclasses import replace
from pathlib import Path

from girsa.db.database import Connection
from girsa.readers import formats
from girsa.readers.manifest import Entry
from girsa.text.folios import FORMAT_FOLDERS


def with_former_siglum(connection: Connection, entry: Entry) -> Entry:
    """That holds for a further page too, which would otherwise begin a witness of its own."""
    folder = entry.path.resolve().parent
    if entry.witness or folder.name.lower() not in FORMAT_FOLDERS:
        return entry
    if not formats.is_page(entry.path, entry.format):
        return entry
    pages = connection.execute(
        """SELECT path, given ->> 'siglum', given ->> 'work_option' FROM store.source
           WHERE starts_with(path, %s) AND format = ANY(%s) ORDER BY id DESC""",
        [str(folder), list(formats.PAGES)],
    )
    for path, siglum, work in pages.fetchall():
        if Path(path).parent == folder:
            # The folder's latest page decides, so that a new siglum, once given, is kept to.
            is_former = siglum == folder.name
            return replace(entry, witness=siglum, work=entry.work or work) if is_former else entry
    return entry
