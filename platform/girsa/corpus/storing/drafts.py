"""Drafts: passages that are ready to be stored, each with the stored passage that it replaces."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from psycopg.rows import class_row

from girsa.corpus import word_rows
from girsa.corpus.digests import digest
from girsa.db.database import Connection
from girsa.readers.document import LineLayout, Passage
from girsa.text.references import Reference, follows
from girsa.text.word import Word


class SourceFile(NamedTuple):
    """What the passages of a file need to know of its row in the table `source`."""

    id: int
    witness_id: int
    format: str
    convention: str | None
    referenced: bool
    """False if its references only count its lines."""


class PlacedPassage(NamedTuple):
    """A passage as its reader gave it, with its reference in Girsa's form."""

    passage: Passage
    reference: Reference
    style_class: str | None = None


class PassageRow(NamedTuple):
    """A passage that an earlier version of a file has left in the database."""

    id: int
    ref: str
    revision: int
    ordinal: int | None
    """Its place in its file, from 1. It is None once the passage is withdrawn."""
    continues: bool
    style_class: str | None
    ink: str
    imported_source: str
    """Its text in the last file that had it."""
    imported_digest: str
    present_source: str
    """Its text now, which differs from the file's after a correction."""
    corrected_by: str | None
    """The author of the present text, unless that came from a file."""

    @property
    def is_withdrawn(self) -> bool:
        return self.ordinal is None


class EncodedText(NamedTuple):
    """The text of a passage, in the forms in which it is stored."""

    source: str
    """As the file or the corrector wrote it."""
    words: Sequence[Word]
    cells: Sequence[str]
    """For each word, its row in COPY's text format."""
    ink: Sequence[str]
    """For each word, its token in the passage's ink."""
    digest: str
    """Changes with the source, and with the way that a reader takes it."""


@dataclass(slots=True)
class Draft:
    """A passage of the file that is being imported."""

    text: EncodedText
    reference: Reference
    ordinal: int
    continues: bool
    style_class: str | None
    layout: LineLayout | None = None
    stored: PassageRow | None = None
    """The same passage in an earlier version of the file, if there was one."""
    id: int = 0
    """A new passage gets its id just before it is stored."""
    revision: int = 1
    is_changed: bool = True
    """Whether its text is new, so that it needs a revision and rows for its words."""

    def take_place_of(self, stored: PassageRow) -> None:
        self.stored = stored
        self.id = stored.id
        self.is_changed = stored.is_withdrawn or self.text.digest != stored.imported_digest
        self.revision = stored.revision + 1 if self.is_changed else stored.revision


def encode_text(source: str, words: Sequence[Word]) -> EncodedText:
    """There must be at least one word."""
    cells, ink = zip(*map(word_rows.encode, words), strict=True)
    return EncodedText(source, words, cells, ink, digest("\n".join((source, *cells))))


def drafts_of(passages: Sequence[PlacedPassage]) -> list[Draft]:
    drafts = []
    reference_before = None
    for ordinal, (passage, reference, style_class) in enumerate(passages, start=1):
        continues = (
            reference_before is not None
            and not passage.after_break
            and follows(reference_before, reference)
        )
        text = encode_text(passage.source, passage.words)
        drafts.append(Draft(text, reference, ordinal, continues, style_class, passage.layout))
        reference_before = reference
    return drafts


def stored_passages(connection: Connection, source_id: int) -> list[PassageRow]:
    """A file's passages in their order, followed by those that are withdrawn."""
    cursor = connection.cursor(row_factory=class_row(PassageRow))
    # The revision that withdraws a passage has an empty source, and is passed over.
    cursor.execute(
        """SELECT p.id, p.ref, p.revision, p.ordinal, p.continues, p.style_class, p.ink,
                  imported.source AS imported_source,
                  replace(imported.digest::text, '-', '') AS imported_digest,
                  present.source AS present_source, present.author AS corrected_by
           FROM store.passage p
           JOIN store.revision present ON (present.passage_id, present.number) = (p.id, p.revision),
           LATERAL (SELECT * FROM store.revision WHERE passage_id = p.id AND author IS NULL
                    ORDER BY source = '', number DESC LIMIT 1) imported
           WHERE p.source_id = %s ORDER BY p.ordinal, p.id""",
        [source_id],
    )
    return cursor.fetchall()
