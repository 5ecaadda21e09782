"""Stores one file: finds or makes its witness, and tells a new file from a new version of an old one."""

import logging
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from girsa.corpus.passages import Overruled, Placed, Source, store_passages
from girsa.db.database import Connection, value
from girsa.errors import InputError
from girsa.readers import formats
from girsa.readers.document import Document, Manuscript, Options
from girsa.readers.manifest import Entry
from girsa.text.language import HEBREW, apparent_language, language_code
from girsa.text.references import Reference, Title, numbers, reference, title

DEFAULT_COLLECTION = "default"
KINDS = ("manuscript", "edition")

log = logging.getLogger(__name__)


class Fingerprint(NamedTuple):
    content: str
    request: str
    """Covers the file's place and the options of its import too."""


class Allowed(NamedTuple):
    replace: bool = False
    """A file may be a newer version of one from another path."""
    discard_corrections: bool = False


class Stored(NamedTuple):
    words: int
    changed_passages: int


def identity(entry: Entry, document: Document) -> tuple[Title, str]:
    """The work and the siglum."""
    siglum = (entry.witness or document.witness or entry.path.resolve().stem).strip()
    return title(entry.work or document.work or siglum), siglum


def read_entry(entry: Entry) -> tuple[str, list[Document]]:
    """Of a file with several witnesses, the entry's siglum chooses one."""
    format, documents = formats.read(entry.path, entry.format, Options(entry.convention, entry.encoding))
    if entry.witness and any(each.one_of_several for each in documents):
        sigla = [document.witness or "" for document in documents]
        if entry.witness not in sigla:
            raise InputError(f"has the witnesses {', '.join(sigla)}; name one of them, or none", path=entry.path)
        return format, [documents[sigla.index(entry.witness)]]
    return format, documents


def store_source(
    connection: Connection, entry: Entry, fingerprint: Fingerprint, allowed: Allowed, siblings: Collection[str]
) -> Stored:
    """`siblings` are the paths of the files imported with this one, which it never replaces."""
    format, documents = read_entry(entry)
    _warn_of_copies(connection, entry, documents)
    stored, overruled = [], list[str]()
    for each in documents:
        try:
            stored.append(_store(connection, entry, (format, each), fingerprint, allowed, siblings))
        except Overruled as error:
            overruled += [f"{identity(entry, each)[1]} {correction}" for correction in error.args[0]]
    if overruled:
        raise InputError(
            f"has changed passages that were corrected since its last import ({len(overruled)}: "
            f"{'; '.join(overruled[:50])}). Put the corrections into it, or use --discard-corrections"
        )
    if documents and documents[0].columns:
        log.info("%s: %s", entry.path.name, documents[0].columns)
    return Stored(sum(each.words for each in stored), sum(each.changed_passages for each in stored))


def _store(
    connection: Connection,
    entry: Entry,
    content: tuple[str, Document],
    fingerprint: Fingerprint,
    allowed: Allowed,
    siblings: Collection[str],
) -> Stored:
    (format, document), path = content, entry.path.resolve()
    within, siglum = identity(entry, document)
    placed = []
    for passage in document.passages:
        if passage.words:
            ref = reference(within, passage.ref)
            placed.append(Placed(passage, ref, entry.style_class if _in_range(entry, ref) else None))
    witness_id = _witness(connection, within.work, siglum, entry, document)
    others = connection.execute(
        "SELECT id, path, digest FROM store.source WHERE witness_id = %s AND (path = %s OR path <> ALL(%s))",
        [witness_id, str(path), list(siblings)],
    ).fetchall()
    source_id = next((id for id, known, _ in others if known == str(path)), None)
    source_id = source_id or next((id for id, _, digest in others if digest == fingerprint.content), None)
    if others and not source_id:
        named = bool(entry.witness or document.witness)
        source_id = _earlier_version(
            connection, {row[0]: row[1] for row in others}, path, placed, named, allowed.replace
        )
        apart = all(Path(known).parent != path.parent for _, known, _ in others)
        if not source_id and apart and format in formats.PAGES and not entry.witness:
            raise InputError(f"another folder of pages is the witness {siglum!r}; name this one's with --witness")
    facts = [str(path), *fingerprint, format, document.referenced, document.convention]
    licence = "; ".join(dict.fromkeys(filter(None, [entry.licence, document.licence]))) or None
    facts += [licence, entry.credit or document.credit]
    columns, slots = "path, digest, request, format, referenced, convention, licence, credit", ", ".join(["%s"] * 6)
    if source_id:
        slots += ", coalesce(%s, licence), coalesce(%s, credit)"
        connection.execute(f"UPDATE store.source SET ({columns}) = ({slots}) WHERE id = %s", [*facts, source_id])
    else:
        insert = f"INSERT INTO store.source ({columns}, witness_id) VALUES ({slots}, %s, %s, %s) RETURNING id"
        source_id = value(connection, insert, [*facts, witness_id])
    source = Source(
        source_id, witness_id, format, document.convention, document.referenced, allowed.discard_corrections
    )
    changed = store_passages(connection, source, placed)
    if changed:
        connection.execute("UPDATE store.witness SET stamp = gen_random_uuid() WHERE id = %s", [witness_id])
    return Stored(sum(len(row.passage.words) for row in placed), changed)


def _in_range(entry: Entry, ref: Reference) -> bool:
    if not entry.style_refs:
        return True
    if not (bounds := re.fullmatch(r"(\d+)(?: ?[-–] ?(\d+))?", entry.style_refs)):
        raise InputError(f"style_refs is {entry.style_refs!r}, not a range such as 15-23", path=entry.path)
    return any(int(bounds[1]) <= number <= int(bounds[2] or bounds[1]) for number in numbers(ref.locator)[:1])


def named_row(connection: Connection, table: str, name: str) -> int:
    connection.execute(f"INSERT INTO store.{table} (name) VALUES (%s) ON CONFLICT DO NOTHING", [name])
    found: int = value(connection, f"SELECT id FROM store.{table} WHERE name = %s", [name])
    return found


def _language(document: Document) -> str:
    declared = language_code(document.language or HEBREW)
    if declared != HEBREW:
        return declared
    # Files say "Hebrew" of anything in Hebrew script, so most passages must look the part too.
    sample = document.passages[:: len(document.passages) // 40 + 1]
    seen = [apparent_language([word.letters for word in p.words[:60] if word.letters]) for p in sample]
    commonest = max(sorted(set(seen)), key=seen.count)
    return commonest if seen.count(commonest) > len(seen) / 2 else HEBREW


def _witness(connection: Connection, work: str, siglum: str, entry: Entry, document: Document) -> int:
    """The witness's id. Its row stays locked until the transaction ends."""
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
    if manuscript_id is None and (manuscript := document.manuscript) != Manuscript():
        connection.execute(
            """WITH new AS (INSERT INTO store.manuscript (library, shelfmarks, date, image)
                            VALUES (%s, %s, %s, %s) RETURNING id)
               UPDATE store.witness w SET manuscript_id = new.id FROM new WHERE w.id = %s""",
            [manuscript.library, list(manuscript.shelfmarks), manuscript.date, manuscript.image, witness_id],
        )
    joined = value(connection, "SELECT true FROM store.membership WHERE witness_id = %s", [witness_id])
    if entry.collection or not joined:
        collection_id = named_row(connection, "collection", entry.collection or DEFAULT_COLLECTION)
        connection.execute(
            "INSERT INTO store.membership VALUES (%s, %s) ON CONFLICT DO NOTHING", [collection_id, witness_id]
        )
    return int(witness_id)


def _warn_of_copies(connection: Connection, entry: Entry, documents: list[Document]) -> None:
    """Of a file that comes in again under another name."""
    names = {(within.work, siglum) for within, siglum in (identity(entry, each) for each in documents)}
    query = """SELECT work.name, siglum FROM store.source s JOIN store.witness w ON w.id = s.witness_id
               JOIN store.work ON work.id = w.work_id WHERE s.path = %s"""
    known = connection.execute(query, [str(entry.path.resolve())]).fetchall()
    chosen = entry.witness and any(each.one_of_several for each in documents)
    for work, siglum in known if names - set(known) else ():
        if (work, siglum) not in names and (not chosen or siglum in {name for _, name in names}):
            log.warning("%s is already the witness %r of %r; `girsa remove` takes that away.", entry.path, siglum, work)


def _earlier_version(
    connection: Connection, sources: dict[int, str], path: Path, placed: list[Placed], named: bool, replace: bool
) -> int | None:
    """The other file of its witness that this one seems a version of, which it replaces only on request."""
    # Line numbers start again on every leaf, so only a fuller reference tells that two passages are one.
    by_reference = any(row.reference.division or ":" in row.reference.locator for row in placed)
    keys = [str(row.reference) if by_reference else row.passage.source for row in placed]
    overlap = connection.execute(
        f"""SELECT source_id, count(*), (SELECT count(ordinal) FROM store.passage WHERE source_id = p.source_id)
            FROM store.passage p JOIN store.revision r ON r.passage_id = p.id AND r.number = p.revision
            WHERE source_id = ANY(%s) AND ordinal IS NOT NULL
              AND {"p.ref" if by_reference else "r.source"} IN (SELECT unnest(%s::text[]))
            GROUP BY source_id ORDER BY 2 DESC LIMIT 1""",
        [list(sources), keys],
    ).fetchone()
    namesakes = [id for id, known in sources.items() if Path(known).name == path.name]
    if overlap and overlap[1] * 2 > min(len(keys), overlap[2]):
        source_id = int(overlap[0])
    elif namesakes and not (by_reference and named):
        source_id = namesakes[0]
    elif replace and len(sources) == 1 and not by_reference:
        source_id = next(iter(sources))
    else:
        return None
    if not replace:
        raise InputError(
            f"its witness already has {Path(sources[source_id]).name}, with the same name or passages. "
            "Use --replace if this file is a newer version of that one, or --witness to import it as another witness",
            path=path,
        )
    return source_id
