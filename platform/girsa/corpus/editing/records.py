"""Edits what is recorded about works, witnesses and manuscripts."""

from dataclasses import astuple, dataclass
from hashlib import sha256

from psycopg.errors import UniqueViolation

from girsa.corpus import changes
from girsa.corpus.editing.languages import state_language
from girsa.corpus.editing.renaming import SiglumChange, carry_siglum
from girsa.corpus.importing.witnesses import KINDS, join_collection
from girsa.corpus.scope import passages_of
from girsa.db.bulk import insert_row, update_row
from girsa.db.database import Connection, column, value
from girsa.errors import Conflict, GirsaError, Missing
from girsa.text.language import language_code
from girsa.text.references import is_catalogued, title

_NO_SUCH_WITNESS = "there is no such witness"


class NameTaken(GirsaError):
    """The new siglum of a witness, or the new name of a work, is another's already."""

    def __init__(self, message: str, name: str) -> None:
        super().__init__(message, name)
        self.message = message
        self.name = name

    def __str__(self) -> str:
        return self.message


@dataclass
class Record:
    """What is recorded of a witness, as the fields of a form. Lists are separated by semicolons."""

    siglum: str = ""
    kind: str = ""
    language: str = ""
    collections: str = ""
    licence: str = ""
    credit: str = ""
    library: str = ""
    shelfmarks: str = ""
    date: str = ""
    image: str = ""
    """A link to an image of the manuscript."""

    @property
    def digest(self) -> str:
        """Changes with any field."""
        return sha256(repr(astuple(self)).encode()).hexdigest()


def load_record(connection: Connection, witness_id: int) -> Record:
    row = connection.execute(
        """SELECT v.witness, v.kind, v.language, array_to_string(v.collections, '; '),
                  v.licence, v.credit, v.library, array_to_string(v.shelfmarks, '; '),
                  v.date, v.image
           FROM store.witness w
           JOIN store.work ON work.id = w.work_id
           JOIN witnesses v ON (v.work, v.witness) = (work.name, w.siglum)
           WHERE w.id = %s""",
        [witness_id],
    ).fetchone()
    if row is None:
        raise Missing(_NO_SUCH_WITNESS)
    return Record(*(field or "" for field in row))


def save_record(connection: Connection, witness_id: int, new: Record, seen: str) -> int:
    """Stores an edited record, and returns the id of the witness's work.

    `seen` is the digest of the record that the editor started from.
    """
    new = _single_spaced(new)
    _check(new)
    with connection.transaction():
        query = "SELECT work_id, manuscript_id FROM store.witness WHERE id = %s FOR UPDATE"
        locked = connection.execute(query, [witness_id]).fetchone()
        if locked is None:
            raise Missing(_NO_SUCH_WITNESS)
        work_id, manuscript_id = locked
        old = load_record(connection, witness_id)
        if old.digest != seen:
            raise Conflict(
                "someone changed this record after you opened it, so yours was not saved"
            )

        manuscript_id = _save_manuscript(connection, manuscript_id, new)
        _save_witness(connection, witness_id, manuscript_id, new)
        if new.siglum != old.siglum:
            carry_siglum(connection, SiglumChange(work_id, witness_id, old.siglum, new.siglum))
        _save_licence_and_credit(connection, witness_id, old, new)
        _save_collections(connection, witness_id, new)
        if language_code(new.language) != old.language:
            state_language(connection, {witness_id: None}, new.language)
        changes.witnesses_changed(connection, [work_id], [witness_id])
    return int(work_id)


def _single_spaced(record: Record) -> Record:
    return Record(*(" ".join(field.split()) for field in astuple(record)))


def _split_list(text: str) -> list[str]:
    """The names between the semicolons, each once."""
    names = [name.strip() for name in text.split(";")]
    return list(dict.fromkeys(name for name in names if name))


def _check(record: Record) -> None:
    has_names = record.siglum and record.language and _split_list(record.collections)
    if not has_names or record.kind not in KINDS:
        raise GirsaError("a witness needs a siglum, a kind, a language and a collection")
    if record.image and not record.image.startswith(("http://", "https://")):
        raise GirsaError("the link to an image must begin with http:// or https://")


def _save_manuscript(
    connection: Connection, manuscript_id: int | None, record: Record
) -> int | None:
    """Returns its id. A witness gets a manuscript only once there is something to say of it."""
    row = {
        "library": record.library or None,
        "shelfmarks": _split_list(record.shelfmarks),
        "date": record.date or None,
        "image": record.image or None,
    }
    if manuscript_id is not None:
        update_row(connection, "manuscript", manuscript_id, row)
        return manuscript_id
    if any(row.values()):
        return insert_row(connection, "manuscript", row)
    return None


def _save_witness(
    connection: Connection, witness_id: int, manuscript_id: int | None, record: Record
) -> None:
    try:
        connection.execute(
            """UPDATE store.witness
               SET siglum = %(siglum)s, kind = %(kind)s, manuscript_id = %(manuscript_id)s,
                   former_sigla = array_remove(siglum || former_sigla, %(siglum)s),
                   stamp = CASE WHEN siglum = %(siglum)s THEN stamp ELSE gen_random_uuid() END
               WHERE id = %(id)s""",
            {
                "siglum": record.siglum,
                "kind": record.kind,
                "manuscript_id": manuscript_id,
                "id": witness_id,
            },
        )
    except UniqueViolation:
        message = f"the work has a witness {record.siglum!r} already"
        raise NameTaken(message, record.siglum) from None


def _save_licence_and_credit(
    connection: Connection, witness_id: int, old: Record, new: Record
) -> None:
    """Each file has its own, which it keeps unless the field is edited."""
    if new.licence != old.licence:
        statement = "UPDATE store.source SET licence = %s WHERE witness_id = %s"
        connection.execute(statement, [new.licence or None, witness_id])
    if new.credit != old.credit:
        statement = "UPDATE store.source SET credit = %s WHERE witness_id = %s"
        connection.execute(statement, [new.credit or None, witness_id])


def _save_collections(connection: Connection, witness_id: int, record: Record) -> None:
    connection.execute("DELETE FROM store.membership WHERE witness_id = %s", [witness_id])
    for collection in _split_list(record.collections):
        join_collection(connection, witness_id, collection)


def rename_work(connection: Connection, old: str, new: str) -> None:
    """Results that cite the work by its old name are then void."""
    new = title(new).work
    if not new:
        raise GirsaError("a work needs a name")
    if new == old:
        return
    if is_catalogued(old) or is_catalogued(new):
        raise GirsaError(
            "the references of a catalogued work depend on its name; "
            "import the texts under the other name"
        )
    with connection.transaction():
        query = "SELECT id FROM store.work WHERE name = %s FOR NO KEY UPDATE"
        work_id = value(connection, query, [old])
        if work_id is None:
            raise Conflict("someone renamed this work after you opened it")
        _absorb_emptied_work(connection, work_id, new)
        _save_work_name(connection, work_id, new)
        witness_ids = column(
            connection,
            "UPDATE store.witness SET stamp = gen_random_uuid() WHERE work_id = %s RETURNING id",
            [work_id],
        )
        passage_ids = passages_of(connection, witness_ids)
        changes.passages_changed(connection, revised=[], renamed=passage_ids)
        changes.witnesses_changed(connection, [work_id], witness_ids)
        # The table `collation_set` has a copy of the work's name.
        connection.execute("SELECT store.show_collations()")


def _absorb_emptied_work(connection: Connection, work_id: int, name: str) -> None:
    """A work whose witnesses have all been removed gives up its name, and its waiting reviews."""
    emptied_id = value(
        connection,
        """SELECT id FROM store.work
           WHERE name = %s AND id NOT IN (SELECT work_id FROM store.witness)""",
        [name],
    )
    if emptied_id is not None:
        statement = "UPDATE store.anchor SET work_id = %s WHERE work_id = %s"
        connection.execute(statement, [work_id, emptied_id])
        connection.execute("DELETE FROM store.work WHERE id = %s", [emptied_id])


def _save_work_name(connection: Connection, work_id: int, name: str) -> None:
    try:
        connection.execute(
            """UPDATE store.work
               SET name = %(name)s, former_names = array_remove(name || former_names, %(name)s)
               WHERE id = %(id)s""",
            {"name": name, "id": work_id},
        )
    except UniqueViolation:
        raise NameTaken(f"there is a work named {name!r} already", name) from None
