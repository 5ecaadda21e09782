"""Anchors: how a review holds on to its words while the text around them changes.

This module makes them, and lets them outlive their witness. `following` moves them when the text
changes.
"""

from collections.abc import Collection

from girsa.corpus.reviews.excerpts import excerpt_at, excerpt_to_json
from girsa.db.database import Connection, value


def new_anchor(connection: Connection, passage_id: int, position: int, inked_words: int = 1) -> int:
    """Holds on to the word at this position, and to those that follow until so many have ink.

    Returns the id of the anchor.
    """
    excerpt = excerpt_at(connection, passage_id, position, inked_words)
    anchor_id: int = value(
        connection,
        """INSERT INTO store.anchor
               (work_id, witness_id, passage_id, sigla, ref, position, length, holds, excerpt)
           SELECT work_id, witness_id, id, ARRAY[witness], ref, %(position)s, %(length)s, true,
                  %(excerpt)s
           FROM store.place WHERE id = %(passage_id)s
           RETURNING id""",
        {
            "passage_id": passage_id,
            "position": position,
            "length": len(excerpt.words),
            "excerpt": excerpt_to_json(excerpt),
        },
    )
    return anchor_id


def fill_in_excerpts(connection: Connection) -> None:
    """Completes the anchors that a migration has placed by their positions alone."""
    query = "SELECT id, passage_id, position, length FROM store.anchor WHERE excerpt = 'null'"
    for anchor_id, passage_id, position, inked_words in connection.execute(query).fetchall():
        excerpt = excerpt_at(connection, passage_id, position, inked_words)
        connection.execute(
            "UPDATE store.anchor SET (excerpt, length) = (%s, %s) WHERE id = %s",
            [excerpt_to_json(excerpt), len(excerpt.words), anchor_id],
        )


def release_anchors(connection: Connection, witness_ids: Collection[int]) -> None:
    """Call it before witnesses are removed, so that their anchors wait for them to return.

    An anchor waits for a witness with the same siglum, or with a siglum that one of the files gave
    and no other witness has taken.
    """
    connection.execute(
        """UPDATE store.anchor a
           SET holds = false,
               ref = p.ref,
               sigla = w.siglum || ARRAY(
                   SELECT DISTINCT given ->> 'siglum' FROM store.source
                   WHERE witness_id = w.id AND given ->> 'siglum' NOT IN (
                       SELECT siglum FROM store.witness WHERE work_id = w.work_id))
           FROM store.passage p JOIN store.witness w ON w.id = p.witness_id
           WHERE p.id = a.passage_id AND w.id = ANY(%s)""",
        [list(witness_ids)],
    )


def adopt_anchors(connection: Connection, witness_id: int) -> bool:
    """Gives a witness that is new, or newly named, the anchors that wait for its siglum.

    The last siglum of an anchor's witness has the first claim on it. Returns whether any waited.
    """
    adopted = connection.execute(
        """UPDATE store.anchor a SET witness_id = w.id FROM store.witness w
           WHERE w.id = %s AND a.work_id = w.work_id AND a.passage_id IS NULL
             AND (w.siglum = a.sigla[1] OR (a.witness_id IS NULL AND w.siglum = ANY(a.sigla)))""",
        [witness_id],
    )
    return adopted.rowcount > 0
