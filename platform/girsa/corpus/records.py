"""Edits what is recorded about works, witnesses and manuscripts."""

import re
from dataclasses import astuple, dataclass
from hashlib import sha256

from psycopg.errors import UniqueViolation

from girsa.corpus.sources import KINDS, named_row
from girsa.db.database import Connection, value
from girsa.errors import Conflict, GirsaError, Missing
from girsa.text.language import language_code
from girsa.text.references import is_catalogued, title


@dataclass
class Record:
    """Lists are separated by semicolons."""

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

    @property
    def digest(self) -> str:
        return sha256(repr(astuple(self)).encode()).hexdigest()


def _listed(names: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, names.split(";")))))


def load_record(connection: Connection, witness_id: int) -> Record:
    row = connection.execute(
        """SELECT witness, v.kind, v.language, array_to_string(collections, '; '), licence, credit, library,
                  array_to_string(shelfmarks, '; '), date, image
           FROM store.witness w JOIN store.work ON work.id = w.work_id
           JOIN witnesses v ON (v.work, v.witness) = (work.name, w.siglum) WHERE w.id = %s""",
        [witness_id],
    ).fetchone()
    if row is None:
        raise Missing("there is no such witness")
    return Record(*(cell or "" for cell in row))


def _rename_in_collations(connection: Connection, witness_id: int, old: str, new: str) -> None:
    for side, passage in (("a", "passage_a"), ("b", "passage_id")):
        connection.execute(
            f"""UPDATE store.word_pair SET siglum_{side} = %s || substr(siglum_{side}, %s)
                WHERE {passage} IN (SELECT id FROM store.passage WHERE witness_id = %s)""",
            [new, len(old) + 1, witness_id],
        )
    connection.execute(
        """UPDATE store.artifact x SET content = jsonb_set(content, '{base}', to_jsonb(%s::text))
           FROM store.run r, store.witness w WHERE r.id = x.run_id AND r.analyzer = 'collate'
             AND w.id = %s AND x.unit_id = w.work_id AND content ->> 'base' = %s""",
        [new, witness_id, old],
    )


def save_record(connection: Connection, witness_id: int, new: Record, seen: str) -> None:
    """`seen` is the digest of the record that the editor started from."""
    new = Record(*(" ".join(cell.split()) for cell in astuple(new)))
    if not (new.siglum and new.language and _listed(new.collections)) or new.kind not in KINDS:
        raise GirsaError("a witness needs a siglum, a kind, a language and a collection")
    if new.image and not re.match("https?://", new.image):
        raise GirsaError("the link to an image must begin with http:// or https://")
    with connection.transaction():
        manuscript = value(
            connection, "SELECT manuscript_id FROM store.witness WHERE id = %s FOR NO KEY UPDATE", [witness_id]
        )
        if (old := load_record(connection, witness_id)).digest != seen:
            raise Conflict("someone changed this record after you opened it, so yours was not saved")
        facts = [new.library or None, _listed(new.shelfmarks), new.date or None, new.image or None]
        if manuscript:
            query = "UPDATE store.manuscript SET (library, shelfmarks, date, image) = (%s, %s, %s, %s) WHERE id = %s"
            connection.execute(query, [*facts, manuscript])
        elif any(facts):
            query = (
                "INSERT INTO store.manuscript (library, shelfmarks, date, image) VALUES (%s, %s, %s, %s) RETURNING id"
            )
            manuscript = value(connection, query, facts)
        try:
            connection.execute(
                """UPDATE store.witness SET siglum = %(siglum)s, kind = %(kind)s, language = %(language)s,
                          manuscript_id = %(manuscript)s,
                          stamp = CASE WHEN (siglum, language) = (%(siglum)s, %(language)s)
                                       THEN stamp ELSE gen_random_uuid() END
                   WHERE id = %(id)s""",
                {
                    "siglum": new.siglum,
                    "kind": new.kind,
                    "language": language_code(new.language),
                    "manuscript": manuscript,
                    "id": witness_id,
                },
            )
        except UniqueViolation:
            raise GirsaError(f"the work has a witness {new.siglum!r} already") from None
        if new.siglum != old.siglum:
            _rename_in_collations(connection, witness_id, old.siglum, new.siglum)
        for field in ("licence", "credit"):
            if getattr(new, field) != getattr(old, field):
                query = f"UPDATE store.source SET {field} = %s WHERE witness_id = %s"
                connection.execute(query, [getattr(new, field) or None, witness_id])
        connection.execute("DELETE FROM store.membership WHERE witness_id = %s", [witness_id])
        for name in _listed(new.collections):
            collection_id = named_row(connection, "collection", name)
            connection.execute("INSERT INTO store.membership VALUES (%s, %s)", [collection_id, witness_id])


def rename_work(connection: Connection, old: str, new: str) -> None:
    if not (new := title(new).work):
        raise GirsaError("a work needs a name")
    if new != old and (is_catalogued(old) or is_catalogued(new)):
        raise GirsaError(
            "the references of a catalogued work depend on its name; import the texts under the other name"
        )
    with connection.transaction():
        connection.execute(
            "DELETE FROM store.work k WHERE name = %s AND NOT EXISTS (SELECT FROM store.witness WHERE work_id = k.id)",
            [new],
        )
        try:
            work_id = value(connection, "UPDATE store.work SET name = %s WHERE name = %s RETURNING id", [new, old])
        except UniqueViolation:
            raise GirsaError(f"there is a work named {new!r} already") from None
        if work_id is None:
            raise Conflict("someone renamed this work after you opened it")
