"""Shows how a file would be read, before it is imported."""

from collections import Counter
from typing import NamedTuple

from girsa.corpus.browsing.witnesses import has_text
from girsa.corpus.importing.sources import read_entry
from girsa.corpus.importing.witnesses import present_identity
from girsa.db.database import Connection
from girsa.readers.balance import ImportNote, summed
from girsa.readers.document import Document, Passage
from girsa.readers.manifest import Entry

_OPENING_PASSAGES = 3
_MOST_PASSAGES = 12


class WitnessPreview(NamedTuple):
    work: str
    siglum: str
    known: bool
    """Whether the database has this witness already."""
    document: Document
    counts: Counter[str]
    """Of the words in each state, and of those that a scribe deleted or added."""
    passages: list[Passage]
    """The first few, and then those in which the convention's signs were found."""


class FilePreview(NamedTuple):
    witnesses: list[WitnessPreview]
    notes: list[ImportNote]


def preview_entry(connection: Connection, entry: Entry) -> FilePreview:
    previews = []
    _, documents, notes = read_entry(entry)
    for document in documents:
        work_title, siglum = present_identity(connection, entry, document)
        preview = WitnessPreview(
            work_title.work,
            siglum,
            known=has_text(connection, work_title.work, siglum),
            document=document,
            counts=_word_counts(document),
            passages=_telling_passages(document),
        )
        previews.append(preview)
    return FilePreview(previews, summed(notes))


def _word_counts(document: Document) -> Counter[str]:
    words = [word for passage in document.passages for word in passage.words]
    counts = Counter[str](word.state for word in words)
    counts.update("deleted" for word in words if word.deleted)
    counts.update("added" for word in words if word.added)
    return counts


def _telling_passages(document: Document) -> list[Passage]:
    passages = document.passages[:_OPENING_PASSAGES]
    for passage in document.passages[_OPENING_PASSAGES:]:
        if any(word.marks or word.state != "extant" for word in passage.words):
            passages.append(passage)
    return passages[:_MOST_PASSAGES]
