"""Finds or makes the witness of a file, without undoing what a scholar has edited in its record."""

from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from girsa.corpus.importing.former_sigla import former_siglum
from girsa.corpus.reviews.anchors import adopt_anchors
from girsa.corpus.storing.recutting import recut_witness
from girsa.db.bulk import insert_row, update_row
from girsa.db.database import Connection, column, value
from girsa.errors import GirsaError, InputError
from girsa.readers.document import Document, Manuscript
from girsa.readers.manifest import Entry
from girsa.text.language import HEBREW, stated_language
from girsa.text.references import Title, title

DEFAULT_COLLECTION = "default"
KINDS = ("manuscript", "edition")


class WitnessIdentity(NamedTuple):
    within: Title
    """The work, and the book of the references that name none."""
    siglum: str


def given_identity(entry: Entry, document: Document) -> WitnessIdentity:
    """The work and the siglum, as the options of an import or else the file itself give them."""
    siglum = (entry.witness or document.witness or entry.path.resolve().stem).strip()
    return WitnessIdentity(title(entry.work or document.work or siglum), siglum)


def present_identity(connection: Connection, entry: Entry, document: Document) -> WitnessIdentity:
    """As `given_identity`, but following a witness or work that has been renamed since.

    A file is known by its path. Where the old names lead to no witness, its name is enough.
    """
    entry = replace(entry, witness=former_siglum(connection, entry, document) or entry.witness)
    given = given_identity(entry, document)
    renamed_files = connection.execute(
        """SELECT s.path, work.name, w.siglum FROM store.source s
           JOIN store.witness w ON w.id = s.witness_id
           JOIN store.work ON work.id = w.work_id
           WHERE s.given ->> 'siglum' = %(siglum)s
             AND %(work)s IN (s.given ->> 'work', work.name)
             AND (work.name, w.siglum) <> (%(work)s, %(siglum)s)""",
        {"siglum": given.siglum, "work": given.within.work},
    ).fetchall()
    identities = [
        (Path(path), WitnessIdentity(Title(work, given.within.division), siglum))
        for path, work, siglum in renamed_files
    ]
    path = entry.path.resolve()
    for stored_path, identity in identities:
        if stored_path == path:
            return identity
    if identities and _witness_id(connection, given.within.work, given.siglum) is None:
        for stored_path, identity in identities:
            if stored_path.name == path.name:
                return identity
    return given


def store_witness(
    connection: Connection, work: str, siglum: str, entry: Entry, document: Document
) -> int:
    """Returns the witness's id. Its row stays locked until the transaction ends."""
    known_id = _witness_id(connection, work, siglum)
    if known_id is not None:
        entry = _without_repeated_options(connection, known_id, entry)
    witness_id = _insert_or_update(connection, work, siglum, entry, document)
    if entry.language:
        _state_language(connection, witness_id, entry.language)
    if known_id is None:
        adopt_anchors(connection, witness_id)
    if document.manuscript != Manuscript():
        _describe_unless_described(connection, witness_id, document.manuscript)

    query = "SELECT true FROM store.membership WHERE witness_id = %s"
    if entry.collection or not value(connection, query, [witness_id]):
        join_collection(connection, witness_id, entry.collection or DEFAULT_COLLECTION)
    return witness_id


def join_collection(connection: Connection, witness_id: int, collection: str) -> None:
    """The collection is made if there is none of that name."""
    connection.execute(
        """INSERT INTO store.membership (collection_id, witness_id) VALUES (%s, %s)
           ON CONFLICT DO NOTHING""",
        [_id_of_name(connection, "collection", collection), witness_id],
    )


def _witness_id(connection: Connection, work: str, siglum: str) -> int | None:
    witness_id: int | None = value(
        connection,
        """SELECT w.id FROM store.witness w JOIN store.work ON work.id = w.work_id
           WHERE work.name = %s AND w.siglum = %s""",
        [work, siglum],
    )
    return witness_id


def _id_of_name(connection: Connection, table: Literal["work", "collection"], name: str) -> int:
    """The row is made if there is none."""
    statement = f"INSERT INTO store.{table} (name) VALUES (%s) ON CONFLICT DO NOTHING"
    connection.execute(statement, [name])
    return int(value(connection, f"SELECT id FROM store.{table} WHERE name = %s", [name]))


def _without_repeated_options(connection: Connection, witness_id: int, entry: Entry) -> Entry:
    """The entry without what earlier imports said already, of this file or else of the witness.

    If the record now differs from that, a scholar has edited it, and the edit must stand.
    """
    of_witness = "SELECT given FROM store.source WHERE witness_id = %s"
    path = str(entry.path.resolve())
    earlier = column(connection, f"{of_witness} AND path = %s", [witness_id, path])
    if not earlier:
        earlier = column(connection, of_witness, [witness_id])

    def if_new(name: str, option: str | None) -> str | None:
        was_said = any(given.get(name) == option for given in earlier)
        return None if was_said else option

    return replace(
        entry,
        kind=if_new("kind", entry.kind),
        language=if_new("language", entry.language),
        collection=if_new("collection", entry.collection),
    )


def _insert_or_update(
    connection: Connection, work: str, siglum: str, entry: Entry, document: Document
) -> int:
    """An option sets the kind of any witness. The file says it only for a new one."""
    kind = entry.kind and entry.kind.lower()
    if kind and kind not in KINDS:
        raise InputError(f"the kind is {entry.kind!r}, not {' or '.join(KINDS)}", path=entry.path)
    witness_id = value(
        connection,
        """INSERT INTO store.witness AS w (work_id, siglum, kind, language)
           VALUES (%(work_id)s, %(siglum)s, coalesce(%(kind)s, %(kind_in_file)s), %(language)s)
           ON CONFLICT (work_id, siglum) DO UPDATE SET kind = coalesce(%(kind)s, w.kind)
           RETURNING id""",
        {
            "work_id": _id_of_name(connection, "work", work),
            "siglum": siglum,
            "kind": kind,
            "kind_in_file": document.kind,
            "language": HEBREW,  # until its passages are counted
        },
    )
    return int(witness_id)


def _state_language(connection: Connection, witness_id: int, name: str) -> None:
    """It holds for the witness's other files too."""
    try:
        language = stated_language(name)
    except GirsaError as error:
        raise InputError(str(error)) from None
    is_new = value(
        connection,
        """UPDATE store.witness SET stated_language = %(language)s
           WHERE id = %(id)s AND stated_language IS DISTINCT FROM %(language)s RETURNING true""",
        {"language": language, "id": witness_id},
    )
    if is_new:
        recut_witness(connection, witness_id)


def _describe_unless_described(
    connection: Connection, witness_id: int, manuscript: Manuscript
) -> None:
    query = "SELECT manuscript_id FROM store.witness WHERE id = %s"
    if value(connection, query, [witness_id]) is not None:
        return
    row = {
        "library": manuscript.library,
        "shelfmarks": list(manuscript.shelfmarks),
        "date": manuscript.date,
        "image": manuscript.image,
    }
    manuscript_id = insert_row(connection, "manuscript", row)
    update_row(connection, "witness", witness_id, {"manuscript_id": manuscript_id})
