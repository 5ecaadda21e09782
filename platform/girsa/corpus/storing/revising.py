"""Gives one stored passage a new text, which a scholar has typed and no file has."""

from collections.abc import Sequence
from typing import NamedTuple

from girsa.corpus import word_rows
from girsa.corpus.storing.drafts import encode_text
from girsa.corpus.storing.passage_changes import PassageChanges
from girsa.corpus.storing.passage_rows import delete_words, write_words
from girsa.corpus.storing.recutting import recut_as_stored
from girsa.corpus.storing.running_text import renew_keys
from girsa.corpus.texts import StoredPassage
from girsa.db.database import Connection, value
from girsa.text.word import Word


class TypedRevision(NamedTuple):
    source: str
    """The text as it was typed."""
    convention: str
    words: Sequence[Word]
    author: str
    note: str | None


def revise_passage(
    connection: Connection, passage: StoredPassage, revision: TypedRevision
) -> PassageChanges:
    """The caller must hold the lock on the passage's witness, and `conclude` the change."""
    text = encode_text(revision.source, revision.words)
    number = passage.revision + 1
    connection.execute(
        """INSERT INTO store.revision
               (passage_id, number, source, digest, format, convention, author, note)
           VALUES (%(passage_id)s, %(number)s, %(source)s, %(digest)s, 'text', %(convention)s,
                   %(author)s, %(note)s)""",
        {
            "passage_id": passage.id,
            "number": number,
            "source": text.source,
            "digest": text.digest,
            "convention": revision.convention,
            "author": revision.author,
            "note": revision.note,
        },
    )
    source_id = value(
        connection,
        """UPDATE store.passage SET (revision, word_count, ink) = (%s, %s, %s)
           WHERE id = %s RETURNING source_id""",
        [number, len(text.words), " ".join(text.ink), passage.id],
    )
    delete_words(connection, [passage.id])
    write_words(connection, {passage.id: text})
    renew_keys(connection, [passage.id])
    recut_as_stored(connection, source_id)
    former_ink = word_rows.stored_ink(passage.words)
    return PassageChanges(changed=[passage.id], former_ink={passage.id: former_ink})
