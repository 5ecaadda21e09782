"""Stores one file, as a new file of its witness or as a new version of an old one."""

import logging
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from psycopg.types.json import Jsonb

from girsa.corpus.importing import versions
from girsa.corpus.importing.witnesses import identity, present_identity, store_witness
from girsa.corpus.storing.passages import Changes, NewVersion, Placed, Source
from girsa.db.bulk import insert_row
from girsa.db.database import Connection, value
from girsa.errors import InputError, WouldDiscardCorrections, WouldWithdraw
from girsa.readers import formats
from girsa.readers.document import Document, Options
from girsa.readers.manifest import Entry
from girsa.text.references import Reference, Title, is_catalogued, numbers, reference, title

NO_STYLE_CLASS = "none"
MOST_WITHDRAWN = 50
"""An import asks before it withdraws more passages of a file than this, or more than half."""

_REMEMBERED = ("kind", "language", "collection", "style_class", "convention")
_MOST_NAMED = 50

log = logging.getLogger(__name__)


class Fingerprint(NamedTuple):
    content: str
    request: str
    """Covers the file's place and the options of its import too."""


class Allowed(NamedTuple):
    replace: bool = False
    """A file may be a newer version of one from another path."""
    discard_corrections: bool = False
    withdraw: bool = False
    """A newer version may lack much of the older."""


class Stored(NamedTuple):
    words: int
    changes: dict[int, Changes]
    """By the witness's id."""


class _Known(NamedTuple):
    """A file that the witness has."""

    id: int
    path: str
    digest: str
    licence: str | None
    credit: str | None
    given: dict[str, str | None]
    is_placed: bool


class _Read(NamedTuple):
    """One witness of the file that is being imported."""

    entry: Entry
    format: str
    document: Document
    fingerprint: Fingerprint
    witness_count: int


def read_entry(entry: Entry) -> tuple[str, list[Document]]:
    """Of a file with several witnesses, the entry's siglum chooses one."""
    format, documents = formats.read(
        entry.path, entry.format, Options(entry.convention, entry.encoding)
    )
    if entry.witness and any(each.one_of_several for each in documents):
        sigla = [document.witness or "" for document in documents]
        if entry.witness not in sigla:
            raise InputError(
                f"has the witnesses {', '.join(sigla)}; name one of them, or none", path=entry.path
            )
        return format, [documents[sigla.index(entry.witness)]]
    return format, documents


def is_stored(connection: Connection, fingerprint: Fingerprint) -> bool:
    """Whether this very import has been made, and all the witnesses that it gave are still there."""
    query = "SELECT count(*) >= max(witness_count) FROM store.source WHERE request = %s"
    return bool(value(connection, query, [fingerprint.request]))


@dataclass
class Importer:
    """Stores the files of one witness, within one transaction."""

    connection: Connection
    allowed: Allowed
    siblings: Collection[str]
    """The paths of the files that are imported as parts of this witness."""
    companions: Collection[str]
    """Those of all the files of the import. None of them replaces another."""

    @cached_property
    def _wordings(self) -> versions.Wordings:
        return versions.Wordings(self.connection)

    def store(self, entry: Entry, fingerprint: Fingerprint) -> Stored:
        entry = self._as_last_time(entry)
        format, documents = read_entry(entry)
        self._warn_of_copies(entry, documents)
        new_versions: dict[int, NewVersion] = {}
        overruled, losses = [], []
        for document in documents:
            read = _Read(entry, format, document, fingerprint, len(documents))
            within, siglum = present_identity(self.connection, entry, document)
            witness_id = store_witness(self.connection, within.work, siglum, entry, document)
            version, from_elsewhere = self._new_version(read, within, witness_id, siglum)
            new_versions[witness_id] = version
            overruled += [f"{siglum} {old.ref} by {old.author}" for old in version.overruled]
            lost = len(version.withdrawn) + (version.count_rewritten() if from_elsewhere else 0)
            if lost > MOST_WITHDRAWN or 2 * lost > version.had:
                losses.append(
                    f"{lost:,} of the {version.had:,} passages that {siglum} has from its last version"
                )
        if overruled and not self.allowed.discard_corrections:
            raise WouldDiscardCorrections(
                f"has changed or dropped passages that were corrected since its last import ({len(overruled)}: "
                f"{'; '.join(overruled[:_MOST_NAMED])}). Put the corrections into it, or use --discard-corrections"
            )
        if losses and not self.allowed.withdraw:
            raise WouldWithdraw(f"lacks {', and '.join(losses)}, so they would be withdrawn")
        changes = {witness_id: version.store() for witness_id, version in new_versions.items()}
        if documents and documents[0].columns:
            log.info("%s: %s", entry.path.name, documents[0].columns)
        return Stored(
            sum(len(passage.words) for each in documents for passage in each.passages), changes
        )

    def _as_last_time(self, entry: Entry) -> Entry:
        """The convention and the names that the last import of this path gave, where this one gives none."""
        query = "SELECT given FROM store.source WHERE path = %s ORDER BY id DESC"
        last = value(self.connection, query, [str(entry.path.resolve())]) or {}
        entry = replace(
            entry,
            convention=entry.convention or last.get("convention") or self._folder_convention(entry),
        )
        if not last or (entry.work and title(entry.work).work != last.get("work")):
            return entry
        # A file from before schema 0009 has only the name that its work got, which for a catalogued one lacks the book.
        named = last.get(
            "work_option", None if is_catalogued(last.get("work") or "") else last.get("work")
        )
        return replace(
            entry, work=entry.work or named, witness=entry.witness or last.get("witness_option")
        )

    def _folder_convention(self, entry: Entry) -> str | None:
        """That of the pages beside a page, if they all have the same."""
        if not formats.is_page(entry.path, entry.format):
            return None
        query = "SELECT path, given ->> 'convention' FROM store.source WHERE starts_with(path, %s) AND format = ANY(%s)"
        folder = entry.path.resolve().parent
        pages = self.connection.execute(query, [str(folder), list(formats.PAGES)]).fetchall()
        conventions: set[str | None] = {
            convention for path, convention in pages if Path(path).parent == folder
        }
        return conventions.pop() if len(conventions) == 1 else None

    def _new_version(
        self, read: _Read, within: Title, witness_id: int, siglum: str
    ) -> tuple[NewVersion, bool]:
        """Also whether it takes the place of a file from another path."""
        entry, document = read.entry, read.document
        placed = [
            Placed(each, reference(within, each.ref), None)
            for each in document.passages
            if each.words
        ]
        known = self._known_files(witness_id)
        earlier = self._earlier_file(read, known, placed, siglum)
        given = _given(read, earlier)
        source_id = self._record_file(read, witness_id, earlier, known, given)
        self._wordings.forget(source_id)
        if (style_class := given.get("style_class")) not in (None, NO_STYLE_CLASS):
            sections = _sections(given.get("style_refs"), entry.path)
            placed = [
                row._replace(style_class=style_class) if _is_in(row.reference, sections) else row
                for row in placed
            ]
        source = Source(
            source_id, witness_id, read.format, document.convention, document.referenced
        )
        version = NewVersion(self.connection, source, placed, keep_classes=not style_class)
        return version, earlier is not None and earlier.path != str(entry.path.resolve())

    def _known_files(self, witness_id: int) -> list[_Known]:
        rows = self.connection.execute(
            """SELECT id, path, digest, licence, credit, given,
                      EXISTS (SELECT FROM store.passage WHERE source_id = s.id AND ordinal = 1
                              AND (division <> '' OR ref LIKE '%%:%%') OFFSET 0)
               FROM store.source s WHERE witness_id = %s ORDER BY id""",
            [witness_id],
        )
        return [_Known(*row) for row in rows]

    def _earlier_file(
        self, read: _Read, known: list[_Known], placed: list[Placed], siglum: str
    ) -> _Known | None:
        """The file that this one is a version of. One from another path is replaced only on request."""
        path = read.entry.path.resolve()
        others = [file for file in known if file.path not in self.siblings]
        for file in known:
            if file.path == str(path):
                return file
        for file in others:
            if file.digest == read.fingerprint.content and file.path not in self.companions:
                return file  # It has been moved.
        like = self._like_file(read, known, others, placed)
        if like is None:
            apart = others and all(Path(file.path).parent != path.parent for file in others)
            if apart and read.format in formats.PAGES and not read.entry.witness:
                raise InputError(
                    f"another folder of pages is the witness {siglum!r}; name this one's with --witness"
                )
            return None
        if like.path in self.companions:
            raise InputError(
                f"it and {like.path} would both be the witness {siglum!r}, with the same name or passages. "
                "Import them one by one, each with its own --witness"
            )
        if not self.allowed.replace:
            raise InputError(
                f"its witness already has {Path(like.path).name}, with the same name or passages. "
                "Use --replace if this file is a newer version of that one, "
                "or --witness to import it as another witness"
            )
        return like

    def _like_file(
        self, read: _Read, known: list[_Known], others: list[_Known], placed: list[Placed]
    ) -> _Known | None:
        is_placed = versions.is_placed(placed)
        source_id = None
        if is_placed and others:
            source_id = versions.with_same_references(
                self.connection, [file.id for file in others], placed
            )
        # Two files that give other references for the same words are a text and its repetition.
        comparable = [file for file in known if not (is_placed and file.is_placed)]
        earlier = [file.id for file in comparable if file.path not in self.siblings]
        siblings = [file.id for file in comparable if file.path in self.siblings]
        source_id = source_id or self._wordings.with_same_text(earlier, placed)
        source_id = source_id or self._wordings.with_same_text(siblings, placed, surely=True)
        if source_id:
            return next(file for file in known if file.id == source_id)
        namesakes = [
            file for file in others if Path(file.path).name == read.entry.path.resolve().name
        ]
        is_named = bool(read.entry.witness or read.document.witness)
        if namesakes and not (is_placed and is_named):
            return namesakes[0]
        if self.allowed.replace and len(others) == 1 and not is_placed:
            return others[0]
        return None

    def _record_file(
        self,
        read: _Read,
        witness_id: int,
        earlier: _Known | None,
        known: list[_Known],
        given: dict[str, str | None],
    ) -> int:
        row = {
            "witness_id": witness_id,
            "path": str(read.entry.path.resolve()),
            "digest": read.fingerprint.content,
            "request": read.fingerprint.request,
            "format": read.format,
            "referenced": read.document.referenced,
            "convention": read.document.convention,
            "witness_count": read.witness_count,
            "given": Jsonb(given),
            "licence": _unless_edited("licence", given, earlier, known),
            "credit": _unless_edited("credit", given, earlier, known),
        }
        if earlier is None:
            return insert_row(self.connection, "source", row)
        assignments = ", ".join(f"{name} = %({name})s" for name in row)
        self.connection.execute(
            f"UPDATE store.source SET {assignments} WHERE id = %(id)s", row | {"id": earlier.id}
        )
        return earlier.id

    def _warn_of_copies(self, entry: Entry, documents: list[Document]) -> None:
        """Of a file that comes in again under another name, or has lost one of its witnesses."""
        query = """SELECT work.name, siglum FROM store.source s JOIN store.witness w ON w.id = s.witness_id
                   JOIN store.work ON work.id = w.work_id WHERE s.path = %s"""
        if not (known := self.connection.execute(query, [str(entry.path.resolve())]).fetchall()):
            return
        identities = [present_identity(self.connection, entry, each) for each in documents]
        names = {(within.work, siglum) for within, siglum in identities}
        chosen = entry.witness and any(each.one_of_several for each in documents)
        for work, siglum in known:
            if (work, siglum) in names or (chosen and siglum not in {name for _, name in names}):
                continue
            if names - set(known):
                message = "%s now also gives another witness than %r of %r. Both stay until `girsa remove` takes one."
            elif any(each.one_of_several for each in documents) and not chosen:
                message = "%s no longer has the witness %r of %r, which stays until `girsa remove` takes it."
            else:
                continue
            log.warning(message, entry.path, siglum, work)


def _given(read: _Read, earlier: _Known | None) -> dict[str, str | None]:
    """What this import says of the witness. What it leaves unsaid is as the last import of the file said it."""
    entry, document = read.entry, read.document
    within, siglum = identity(entry, document)
    given: dict[str, str | None] = {"licence": None, "credit": None}
    given |= earlier.given if earlier else {}
    said = {name: getattr(entry, name) for name in _REMEMBERED}
    said["licence"] = "; ".join(dict.fromkeys(filter(None, [entry.licence, document.licence])))
    if (entry.convention or "").endswith(".toml"):
        said["convention"] = str(Path(str(entry.convention)).resolve())
    said["credit"] = entry.credit or document.credit
    given |= {name: text for name, text in said.items() if text}
    if entry.style_class or entry.style_refs:
        given["style_refs"] = entry.style_refs
    given["work_option"] = entry.work
    given["witness_option"] = None if document.one_of_several else entry.witness
    return given | {"work": within.work, "siglum": siglum}


def _unless_edited(
    field: str, given: dict[str, str | None], earlier: _Known | None, known: Sequence[_Known]
) -> str | None:
    """A file's licence or credit. Where the record has been edited, the edit stands."""
    said = given[field]
    if earlier is None:
        alike = [
            getattr(file, field)
            for file in known
            if field in file.given and file.given[field] == said
        ]
        return alike[0] if alike else said
    recorded: str | None = getattr(earlier, field)
    if recorded == earlier.given.get(field):
        return said
    if said and said not in (recorded, earlier.given.get(field)):
        log.warning("%s: the record keeps its %s. This file's is: %s", given["siglum"], field, said)
    return recorded


def _sections(style_refs: str | None, path: Path) -> range | None:
    if not style_refs:
        return None
    if not (bounds := re.fullmatch(r"(\d+)(?: ?[-–] ?(\d+))?", style_refs)):
        raise InputError(f"style_refs is {style_refs!r}, not a range such as 15-23", path=path)
    return range(int(bounds[1]), int(bounds[2] or bounds[1]) + 1)


def _is_in(ref: Reference, sections: range | None) -> bool:
    return sections is None or any(number in sections for number in numbers(ref.locator)[:1])
