"""Finds or makes the witness of a file, without undoing what a scholar has edited in its record."""

from dataclasses import replace
from pathlib import Path

from girsa.corpus.reviews.anchors import adopt
from girsa.db.database import Connection, value
from girsa.errors import InputError
from girsa.readers.document import Document, Manuscript
from girsa.readers.manifest import Entry
from girsa.text.language import HEBREW, apparent_language, language_code
from girsa.text.references import Title, title

DEFAULT_COLLECTION = "default"
KINDS = ("manuscript", "edition")


def identity(entry: Entry, document: Document) -> tuple[Title, str]:
    """The work and the siglum, as the file and the options of its import give them."""
    siglum = (entry.witness or document.witness or entry.path.resolve().stem).strip()
    return title(entry.work or document.work or siglum), siglum


def present_identity(connection: Connection, entry: Entry, document: Document) -> tuple[Title, str]:
    """The same or, if this file's witness or work has been renamed since its import, the names that they have now."""
    within, siglum = identity(entry, document)
    earlier = connection.execute(
        """SELECT s.path, work.name, w.siglum FROM store.source s JOIN store.witness w ON w.id = s.witness_id
           JOIN store.work ON work.id = w.work_id
           WHERE s.given ->> 'siglum' = %(siglum)s AND %(work)s IN (s.given ->> 'work', work.name)
             AND (work.name, w.siglum) <> (%(work)s, %(siglum)s)""",
        {"siglum": siglum, "work": within.work},
    ).fetchall()
    path = entry.path.resolve()
    renamed = [names for known, *names in earlier if known == str(path)]
    if earlier and not renamed and not witness_named(connection, within.work, siglum):
        renamed = [names for known, *names in earlier if Path(known).name == path.name]
    if not renamed:
        return within, siglum
    work, siglum = renamed[0]
    return Title(work, within.division), siglum


def witness_named(connection: Connection, work: str, siglum: str) -> int | None:
    query = "SELECT w.id FROM store.witness w JOIN store.work ON work.id = work_id WHERE (name, siglum) = (%s, %s)"
    witness_id: int | None = value(connection, query, [work, siglum])
    return witness_id


def named_row(connection: Connection, table: str, name: str) -> int:
    connection.execute(
        f"INSERT INTO store.{table} (name) VALUES (%s) ON CONFLICT DO NOTHING", [name]
    )
    found: int = value(connection, f"SELECT id FROM store.{table} WHERE name = %s", [name])
    return found


def _language(document: Document) -> str:
    declared = language_code(document.language or HEBREW)
    if declared != HEBREW:
        return declared
    # Files say "Hebrew" of anything in Hebrew script, so most passages must look the part too.
    sample = document.passages[:: len(document.passages) // 40 + 1]
    seen = [
        apparent_language([word.letters for word in p.words[:60] if word.letters]) for p in sample
    ]
    commonest = max(sorted(set(seen)), key=seen.count)
    return commonest if seen.count(commonest) > len(seen) / 2 else HEBREW


def _news(connection: Connection, witness_id: int | None, entry: Entry) -> Entry:
    """The entry, less what earlier imports said already: if the record differs from that, it has been edited."""
    if witness_id is None:
        return entry
    rows = connection.execute(
        "SELECT path, given FROM store.source WHERE witness_id = %s", [witness_id]
    ).fetchall()
    own_path = str(entry.path.resolve())
    earlier = [given for path, given in rows if path == own_path] or [given for _, given in rows]

    def if_new(name: str) -> str | None:
        said: str | None = getattr(entry, name)
        return None if any(given.get(name) == said for given in earlier) else said

    return replace(
        entry, kind=if_new("kind"), language=if_new("language"), collection=if_new("collection")
    )


def store_witness(
    connection: Connection, work: str, siglum: str, entry: Entry, document: Document
) -> int:
    """The witness's id. Its row stays locked until the transaction ends."""
    known_id = witness_named(connection, work, siglum)
    entry = _news(connection, known_id, entry)
    kind = entry.kind and entry.kind.lower()
    if kind and kind not in KINDS:
        raise InputError(f"the kind is {entry.kind!r}, not {' or '.join(KINDS)}", path=entry.path)
    witness_id, manuscript_id = connection.execute(
        """INSERT INTO store.witness AS w (work_id, siglum, kind, language)
           VALUES (%(work)s, %(siglum)s, coalesce(%(kind)s, %(own_kind)s), coalesce(%(language)s, %(own_language)s))
           ON CONFLICT (work_id, siglum) DO UPDATE
           SET kind = coalesce(%(kind)s, w.kind), language = coalesce(%(language)s, w.language),
               stamp = CASE WHEN %(language)s <> w.language THEN excluded.stamp ELSE w.stamp END
           RETURNING id, manuscript_id""",
        {
            "work": named_row(connection, "work", work),
            "siglum": siglum,
            "kind": kind,
            "language": entry.language and language_code(entry.language),
            "own_kind": document.kind,
            "own_language": _language(document),
        },
    ).fetchall()[0]
    if known_id is None:
        adopt(connection, witness_id)
    if manuscript_id is None and (manuscript := document.manuscript) != Manuscript():
        connection.execute(
            """WITH new AS (INSERT INTO store.manuscript (library, shelfmarks, date, image)
                            VALUES (%s, %s, %s, %s) RETURNING id)
               UPDATE store.witness w SET manuscript_id = new.id FROM new WHERE w.id = %s""",
            [
                manuscript.library,
                list(manuscript.shelfmarks),
                manuscript.date,
                manuscript.image,
                witness_id,
            ],
        )
    joined = value(
        connection, "SELECT true FROM store.membership WHERE witness_id = %s", [witness_id]
    )
    if entry.collection or not joined:
        collection_id = named_row(connection, "collection", entry.collection or DEFAULT_COLLECTION)
        connection.execute(
            "INSERT INTO store.membership VALUES (%s, %s) ON CONFLICT DO NOTHING",
            [collection_id, witness_id],
        )
    return int(witness_id)
