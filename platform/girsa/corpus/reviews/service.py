"""Records and withdraws scholars' decisions, for every topic and every interface.

A later one stands over an earlier, and none is deleted.
"""

from collections.abc import Sequence
from typing import NamedTuple

from girsa.corpus import changes
from girsa.corpus.reviews.anchors import new_anchor
from girsa.corpus.reviews.topics import Review, Signature, Spot
from girsa.corpus.texts import load_passage
from girsa.db.bulk import insert_row
from girsa.db.database import Connection, Row, column, rows, value
from girsa.errors import Conflict, GirsaError, Missing
from girsa.text.references import reference, title
from girsa.text.word import Word

_CORRECTED = "the text of this passage was corrected after you opened it, so nothing was recorded"


class Withdrawal(NamedTuple):
    review: Row
    """As the view `reviews` now has it."""
    work_id: int
    was_withdrawn_already: bool
    revived: list[Row]
    """The reviews that it had superseded, and that stand again."""


def spots_at(
    connection: Connection, work: str, witness: str | None, ref: str, position: int
) -> list[Spot]:
    """A witness may repeat a reference, so there may be several."""
    work_title = title(work)
    passages = connection.execute(
        """SELECT id, revision FROM store.place
           WHERE (work, ref) = (%s, %s) AND witness = coalesce(%s, witness)
             AND ordinal IS NOT NULL""",
        [work_title.work, str(reference(work_title, ref)), witness],
    )
    return [Spot(passage_id, revision, position) for passage_id, revision in passages]


def word_at(connection: Connection, spot: Spot) -> Word:
    """Raises Conflict if its passage has been corrected since."""
    passage = load_passage(connection, spot.passage_id)
    if passage.revision != spot.revision:
        raise Conflict(_CORRECTED)
    if not 0 < spot.position <= len(passage.words):
        raise Missing("the passage has no such word")
    return passage.words[spot.position - 1]


def present_spot(connection: Connection, passage_id: int, position: int) -> Spot:
    return Spot(passage_id, _revision_of(connection, passage_id), position)


def _revision_of(connection: Connection, passage_id: int) -> int:
    """0 for a passage that is gone."""
    query = "SELECT revision FROM store.passage WHERE id = %s"
    return value(connection, query, [passage_id]) or 0


def record_review(connection: Connection, review: Review, signature: Signature) -> Review:
    """Raises Conflict if the text has changed, or someone else has just decided the same thing."""
    spots = [spot for spot in (review.spot, review.counterpart_spot) if spot]
    with connection.transaction():
        review.work_id = _lock_witnesses(connection, spots)
        _refuse_if_overtaken(connection, review, signature.seen)
        row = {
            "anchor_id": _anchor(connection, review.spot, review.quoted),
            "topic": review.topic.name,
            "subject": review.topic.subject,
            "decision": review.topic.describe(review),
            "verdict": review.verdict,
            "quoted": review.quoted,
            "value": review.value,
            "counterpart": review.counterpart,
            "author": signature.author,
            "note": signature.note or None,
        }
        if review.counterpart_spot:
            anchor_id = _anchor(connection, review.counterpart_spot, review.counterpart)
            row["counterpart_anchor_id"] = anchor_id
        review.id = insert_row(connection, "review", row)
        changes.reviews_changed(connection, review.work_id)
    return review


def _lock_witnesses(connection: Connection, spots: Sequence[Spot]) -> int:
    """Keeps imports, corrections and other reviews off these words. Returns their work's id."""
    work_ids = column(
        connection,
        """SELECT work_id FROM store.witness
           WHERE id IN (SELECT witness_id FROM store.passage WHERE id = ANY(%s))
           ORDER BY id FOR NO KEY UPDATE""",
        [[spot.passage_id for spot in spots]],
    )
    for spot in spots:
        if not work_ids or _revision_of(connection, spot.passage_id) != spot.revision:
            raise Conflict(_CORRECTED)
    if len(set(work_ids)) > 1:
        raise GirsaError("the two words are of different works")
    return int(work_ids[0])


def _refuse_if_overtaken(connection: Connection, review: Review, seen: int | None) -> None:
    newer = connection.execute(
        """SELECT author, decision FROM reviews
           WHERE (passage_id, position, topic) = (%s, %s, %s)
             AND review_id > %s AND state = 'standing'
           ORDER BY review_id DESC""",
        [review.spot.passage_id, review.spot.position, review.topic.name, seen],
    ).fetchone()
    if newer:
        author, decision = newer
        raise Conflict(f"nothing was recorded, since {author} {decision} here a moment ago")


def _anchor(connection: Connection, spot: Spot, quoted: str | None) -> int:
    # A damaged word may be written with spaces in its brackets, but is one word.
    length = len(quoted.split()) if quoted and "[" not in quoted else 1
    return new_anchor(connection, spot.passage_id, spot.position, length)


def withdraw(connection: Connection, review_id: int, author: str) -> Withdrawal:
    """It then counts for nothing, so a review that it superseded stands again."""
    with connection.transaction():
        changes.lock_result_sets(connection)
        query = "SELECT work_id, withdrawn_at IS NOT NULL FROM store.decision WHERE id = %s"
        before = connection.execute(query, [review_id]).fetchone()
        if before is None:
            raise Missing(
                f"there is no review {review_id}; the view reviews has their numbers as review_id"
            )
        work_id, was_withdrawn = before
        query = "SELECT id FROM store.review WHERE superseded_by = %s"
        superseded_ids = column(connection, query, [review_id])
        if not was_withdrawn:
            query = "UPDATE store.review SET withdrawn_by = %s, withdrawn_at = now() WHERE id = %s"
            connection.execute(query, [author, review_id])
            changes.reviews_changed(connection, work_id)

        (review,) = rows(connection, "SELECT * FROM reviews WHERE review_id = %s", [review_id])
        query = "SELECT * FROM reviews WHERE review_id = ANY(%s::int[]) AND state = 'standing'"
        revived = rows(connection, query, [superseded_ids])
    return Withdrawal(review, work_id, was_withdrawn, revived)
