"""What an import said of a file, so that the next one need not say it again.

It is kept in the column `source.given`. A record that differs from it has been edited since.
"""

from dataclasses import replace
from pathlib import Path

from girsa.corpus.importing.fingerprints import convention_file
from girsa.corpus.importing.witnesses import given_identity
from girsa.db.database import Connection
from girsa.readers import formats
from girsa.readers.document import Document
from girsa.readers.manifest import Entry
from girsa.text.references import title

Given = dict[str, str | None]
"""What was said of a file, under these keys:

- `kind`, `language`, `collection`, `convention`, `style_class` and `style_refs`: the latest option
  of each name that any import gave.
- `licence` and `credit`: the latest that an option or the file itself gave. They are absent where
  that is not known, as after a migration.
- `work_option` and `witness_option`: the options that name the same witness again. The first may
  name a book, as `Ruth` does.
- `work` and `siglum`: the names that the import came to, whatever they have been changed to since.
"""


def with_remembered_options(connection: Connection, entry: Entry) -> Entry:
    """Fills in the convention and the names that the last import of this path gave.

    A file that is now put into another work keeps only its convention.
    """
    last_import = connection.execute(
        """SELECT s.given, work.name FROM store.source s
           JOIN store.witness w ON w.id = s.witness_id
           JOIN store.work ON work.id = w.work_id
           WHERE s.path = %s ORDER BY s.id DESC LIMIT 1""",
        [str(entry.path.resolve())],
    ).fetchone()
    if last_import is None:
        return replace(entry, convention=entry.convention or _folder_convention(connection, entry))
    given, present_work = last_import
    convention = (
        entry.convention or given.get("convention") or _folder_convention(connection, entry)
    )
    if entry.work and title(entry.work).work not in (given.get("work"), present_work):
        return replace(entry, convention=convention)
    return replace(
        entry,
        convention=convention,
        work=entry.work or given.get("work_option"),
        witness=entry.witness or given.get("witness_option"),
    )


def now_given(entry: Entry, document: Document, earlier: Given) -> Given:
    """What this import says of a file. What it leaves unsaid is as the `earlier` ones said it."""
    users_convention = convention_file(entry)
    said = {
        "kind": entry.kind,
        "language": entry.language,
        "collection": entry.collection,
        "convention": str(users_convention.resolve()) if users_convention else entry.convention,
        "style_class": entry.style_class,
        "licence": _joined_licences(entry.licence, document.licence),
        "credit": entry.credit or document.credit,
    }
    given: Given = {"licence": None, "credit": None, **earlier}
    given.update({name: text for name, text in said.items() if text})
    if entry.style_class or entry.style_refs:
        # A class that is given without a range is for the whole file, whatever the last was for.
        given["style_refs"] = entry.style_refs

    within, siglum = given_identity(entry, document)
    given["work"] = within.work
    given["siglum"] = siglum
    given["work_option"] = entry.work
    # In a file of several witnesses, the option chooses one for this import alone.
    given["witness_option"] = None if document.one_of_several else entry.witness
    return given


def _joined_licences(of_option: str | None, of_file: str | None) -> str | None:
    if of_option and of_file and of_option != of_file:
        return f"{of_option}; {of_file}"
    return of_option or of_file


def _folder_convention(connection: Connection, entry: Entry) -> str | None:
    """For a page, the convention of the stored pages in its folder, if they all have the same."""
    if not formats.is_page(entry.path, entry.format):
        return None
    folder = entry.path.resolve().parent
    pages = connection.execute(
        """SELECT path, given ->> 'convention' FROM store.source
           WHERE starts_with(path, %s) AND format = ANY(%s)""",
        [str(folder), list(formats.PAGES)],
    )
    conventions: set[str | None] = {
        convention for path, convention in pages if Path(path).parent == folder
    }
    return conventions.pop() if len(conventions) == 1 else None
