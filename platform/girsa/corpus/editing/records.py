"""Edits what is recorded about works, witnesses and manuscripts."""

import re
from dataclasses import astuple, dataclass
from hashlib import sha256
from typing import Any

from psycopg.errors import UniqueViolation
from psycopg.types.json import Jsonb

from girsa.corpus import changes
from girsa.corpus.importing.witnesses import KINDS, named_row
from girsa.corpus.reviews.anchors import adopt, follow_words
from girsa.corpus.scope import passages_in
from girsa.db.database import Connection, column, value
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


def _rename_in_results(connection: Connection, witness_id: int, old: str, new: str) -> None:
    """Word pairs take the new siglum. Results that cite the witness by its old one are void."""
    changes.passages_changed(connection, [], renamed=passages_in(connection, {witness_id: None}))
    for side, passage in (("a", "passage_a"), ("b", "passage_id")):
        connection.execute(
            f"""UPDATE store.word_pair SET siglum_{side} = %s || substr(siglum_{side}, %s)
                WHERE {passage} IN (SELECT id FROM store.passage WHERE witness_id = %s)""",
            [new, len(old) + 1, witness_id],
        )


def _rename_in_portions(connection: Connection, work_id: int, old: str, new: str) -> None:
    """What was asked of the witness stays asked of it, even if another takes its old siglum."""

    def renamed(portion: dict[str, Any]) -> dict[str, Any]:
        if portion["work_id"] != work_id:
            return portion
        return portion | {
            "sigla": sorted(new if siglum == old else siglum for siglum in portion["sigla"])
        }

    naming = Jsonb([{"work_id": work_id, "sigla": [old]}])
    for run_id, portions in connection.execute(
        "SELECT id, portions FROM store.run WHERE portions @> %s", [naming]
    ).fetchall():
        connection.execute(
            "UPDATE store.run SET portions = %s WHERE id = %s",
            [Jsonb([*map(renamed, portions)]), run_id],
        )
    changes.lock_result_sets(connection)  # after the runs, as workers do
    query = "SELECT id, portion, question FROM store.result_set WHERE portion IS NOT NULL AND work_id = %s"
    for set_id, portion, question in connection.execute(query, [work_id]).fetchall():
        question = re.sub(f"={re.escape(old)}(?=, |$)", lambda _: f"={new}", question)
        query = "UPDATE store.result_set SET (portion, question) = (%s, %s) WHERE id = %s"
        connection.execute(query, [Jsonb(renamed(portion)), question, set_id])


def save_record(connection: Connection, witness_id: int, new: Record, seen: str) -> int:
    """`seen` is the digest of the record that the editor started from. Returns the id of the witness's work."""
    new = Record(*(" ".join(cell.split()) for cell in astuple(new)))
    if not (new.siglum and new.language and _listed(new.collections)) or new.kind not in KINDS:
        raise GirsaError("a witness needs a siglum, a kind, a language and a collection")
    if new.image and not re.match("https?://", new.image):
        raise GirsaError("the link to an image must begin with http:// or https://")
    with connection.transaction():
        query = "SELECT work_id, manuscript_id FROM store.witness WHERE id = %s FOR UPDATE"
        work_id, manuscript = connection.execute(query, [witness_id]).fetchone() or (0, None)
        if (old := load_record(connection, witness_id)).digest != seen:
            raise Conflict(
                "someone changed this record after you opened it, so yours was not saved"
            )
        facts = [new.library or None, _listed(new.shelfmarks), new.date or None, new.image or None]
        if manuscript:
            query = "UPDATE store.manuscript SET (library, shelfmarks, date, image) = (%s, %s, %s, %s) WHERE id = %s"
            connection.execute(query, [*facts, manuscript])
        elif any(facts):
            query = "INSERT INTO store.manuscript (library, shelfmarks, date, image) VALUES (%s, %s, %s, %s) RETURNING id"
            manuscript = value(connection, query, facts)
        try:
            connection.execute(
                """UPDATE store.witness SET siglum = %(siglum)s, kind = %(kind)s, language = %(language)s,
                          manuscript_id = %(manuscript)s,
                          former_sigla = array_remove(siglum || former_sigla, %(siglum)s),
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
            _rename_in_portions(connection, work_id, old.siglum, new.siglum)
            _rename_in_results(connection, witness_id, old.siglum, new.siglum)
            if adopt(connection, witness_id):
                follow_words(connection, witness_id, passages_in(connection, {witness_id: None}))
        for field in ("licence", "credit"):
            if getattr(new, field) != getattr(old, field):
                query = f"UPDATE store.source SET {field} = %s WHERE witness_id = %s"
                connection.execute(query, [getattr(new, field) or None, witness_id])
        connection.execute("DELETE FROM store.membership WHERE witness_id = %s", [witness_id])
        for name in _listed(new.collections):
            collection_id = named_row(connection, "collection", name)
            connection.execute(
                "INSERT INTO store.membership VALUES (%s, %s)", [collection_id, witness_id]
            )
        changes.witnesses_changed(connection, [work_id], [witness_id])
    return int(work_id)


def rename_work(connection: Connection, old: str, new: str) -> None:
    if not (new := title(new).work):
        raise GirsaError("a work needs a name")
    if new != old and (is_catalogued(old) or is_catalogued(new)):
        raise GirsaError(
            "the references of a catalogued work depend on its name; import the texts under the other name"
        )
    if new == old:
        return
    with connection.transaction():
        work_id = value(
            connection, "SELECT id FROM store.work WHERE name = %s FOR NO KEY UPDATE", [old]
        )
        if work_id is None:
            raise Conflict("someone renamed this work after you opened it")
        query = "SELECT id FROM store.work WHERE name = %s AND id NOT IN (SELECT work_id FROM store.witness)"
        if emptied := value(connection, query, [new]):
            connection.execute(
                "UPDATE store.anchor SET work_id = %s WHERE work_id = %s", [work_id, emptied]
            )
            connection.execute("DELETE FROM store.work WHERE id = %s", [emptied])
        try:
            query = "UPDATE store.work SET name = %(new)s, former_names = array_remove(name || former_names, %(new)s)"
            connection.execute(f"{query} WHERE id = %(id)s", {"new": new, "id": work_id})
        except UniqueViolation:
            raise GirsaError(f"there is a work named {new!r} already") from None
        query = "UPDATE store.witness SET stamp = gen_random_uuid() WHERE work_id = %s RETURNING id"
        witness_ids = column(connection, query, [work_id])
        changes.passages_changed(
            connection, [], renamed=passages_in(connection, dict.fromkeys(witness_ids))
        )
        changes.witnesses_changed(connection, [work_id], witness_ids)
        connection.execute("SELECT store.show_collations()")
