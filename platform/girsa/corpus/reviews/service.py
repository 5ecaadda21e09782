"""Scholars' decisions. Each holds on to its words. A later one stands over an earlier, and none is deleted."""

from dataclasses import dataclass
from typing import NamedTuple

from girsa.corpus import changes
from girsa.corpus.reviews.anchors import new_anchor
from girsa.corpus.texts import load_passage
from girsa.db.bulk import insert_row
from girsa.db.database import Connection, column, value
from girsa.errors import Conflict, GirsaError, Missing
from girsa.text.letters import unpointed
from girsa.text.references import reference, title
from girsa.text.supplying import supplied
from girsa.text.word import Word, is_damaged

CATEGORIES = ("same", "morphological", "lexical", "unclassifiable")
_CORRECTED = "the text of this passage was corrected after you opened it, so nothing was recorded"


class Spot(NamedTuple):
    """A word of one revision of a passage."""

    passage_id: int
    revision: int
    position: int


class Signature(NamedTuple):
    author: str
    note: str | None = None
    seen: int | None = None
    """The id of the latest review that the author was shown, or 0 for none. With None, that is not checked."""


@dataclass
class Review:
    topic: str
    verdict: str
    spot: Spot
    quoted: str
    value: str | None
    counterpart: str | None = None
    counterpart_spot: Spot | None = None
    id: int = 0
    work_id: int = 0
    """This and the id are known once it is recorded."""


def spots_at(
    connection: Connection, work: str, witness: str | None, ref: str, position: int
) -> list[Spot]:
    """A witness may repeat a reference, so there may be several."""
    named = title(work)
    rows = connection.execute(
        """SELECT id, revision FROM store.place
           WHERE (work, ref) = (%s, %s) AND witness = coalesce(%s, witness) AND ordinal IS NOT NULL""",
        [named.work, str(reference(named, ref)), witness],
    )
    return [Spot(passage_id, revision, position) for passage_id, revision in rows]


def _hold_still(connection: Connection, spots: list[Spot]) -> int:
    """Keeps imports, corrections and other reviews off these words' witnesses. Returns the id of their work."""
    work_ids = column(
        connection,
        """SELECT work_id FROM store.witness WHERE id IN (SELECT witness_id FROM store.passage WHERE id = ANY(%s))
           ORDER BY id FOR NO KEY UPDATE""",
        [[spot.passage_id for spot in spots]],
    )
    for spot in spots:
        if (
            value(connection, "SELECT revision FROM store.passage WHERE id = %s", [spot.passage_id])
            != spot.revision
        ):
            raise Conflict(_CORRECTED)
    if len(set(work_ids)) > 1:
        raise GirsaError("the two words are of different works")
    return int(work_ids[0])


def _refuse_if_overtaken(connection: Connection, review: Review, seen: int | None) -> None:
    newer = connection.execute(
        """SELECT author, decision FROM reviews
           WHERE (passage_id, position, topic) = (%s, %s, %s) AND review_id > %s AND state = 'standing'
           ORDER BY review_id DESC""",
        [review.spot.passage_id, review.spot.position, review.topic, seen],
    ).fetchone()
    if newer:
        author, decision = newer
        raise Conflict(f"nothing was recorded, since {author} {decision} here a moment ago")


def _anchor(connection: Connection, spot: Spot, reading: str | None) -> int:
    """A damaged word may be written with spaces in its brackets, but is one word."""
    words = len(reading.split()) if reading and "[" not in reading else 1
    return new_anchor(connection, spot.passage_id, spot.position, words)


def _record(connection: Connection, review: Review, signature: Signature) -> Review:
    other = review.counterpart_spot
    with connection.transaction():
        review.work_id = _hold_still(connection, [review.spot, other] if other else [review.spot])
        _refuse_if_overtaken(connection, review, signature.seen)
        row = {
            "anchor_id": _anchor(connection, review.spot, review.quoted),
            "counterpart_anchor_id": _anchor(connection, other, review.counterpart)
            if other
            else None,
            "topic": review.topic,
            "verdict": review.verdict,
            "quoted": review.quoted,
            "value": review.value,
            "counterpart": review.counterpart,
            "author": signature.author,
            "note": signature.note or None,
        }
        review.id = insert_row(connection, "review", row)
        changes.reviews_changed(connection, review.work_id)
    return review


def withdraw(connection: Connection, review_id: int, author: str) -> int:
    """It then counts for nothing, so a review that it superseded stands again. Returns the id of its work."""
    with connection.transaction():
        changes.lock_result_sets(connection)
        found = connection.execute(
            """SELECT a.work_id, r.withdrawn_by FROM store.review r JOIN store.anchor a ON a.id = r.anchor_id
               WHERE r.id = %s""",
            [review_id],
        ).fetchone()
        if found is None:
            raise Missing(
                f"there is no review {review_id}; the view reviews has their numbers as review_id"
            )
        work_id, withdrawn_by = found
        if withdrawn_by is None:
            query = "UPDATE store.review SET withdrawn_by = %s, withdrawn_at = now() WHERE id = %s"
            connection.execute(query, [author, review_id])
            changes.reviews_changed(connection, work_id)
    return int(work_id)


def _word_at(connection: Connection, spot: Spot) -> Word:
    passage = load_passage(connection, spot.passage_id)
    if passage.revision != spot.revision:
        raise Conflict(_CORRECTED)
    if not 0 < spot.position <= len(passage.words):
        raise Missing("the passage has no such word")
    return passage.words[spot.position - 1]


def review_reading(
    connection: Connection, spot: Spot, reading: str, accepted: bool, signature: Signature
) -> Review:
    """Accepts or rejects a reading for a lacuna. One that no run proposed is the author's own."""
    word = _word_at(connection, spot)
    reading = " ".join(unpointed(reading).split())
    if not is_damaged(word.ink()):
        raise GirsaError("that word is not damaged; correct the transcription instead")
    if accepted:
        supplied(word, reading)
    query = "SELECT true FROM restorations WHERE (passage_id, position, candidate) = (%s, %s, %s)"
    proposed = value(connection, query, [spot.passage_id, spot.position, reading])
    verdict = "rejected" if not accepted else "accepted" if proposed else "corrected"
    return _record(connection, Review("restore", verdict, spot, word.text, reading), signature)


def review_pair(
    connection: Connection,
    spots: list[Spot],
    against: str | None,
    category: str,
    signature: Signature,
    shown: str | None = None,
) -> Review:
    """Records the category of the differing pair that has one of these words as `word_b`.

    `shown` is the `word_a` that the author saw.
    """
    if category not in CATEGORIES:
        raise GirsaError(f"the category is one of {', '.join(CATEGORIES)}")
    query = """SELECT DISTINCT word_b, word_a, category, passage_id_a, a.revision, position_a
               FROM word_pairs JOIN store.passage a ON a.id = passage_id_a WHERE (passage_id, position_b) = (%s, %s)
               AND witness_a = coalesce(%s, witness_a) AND alignment = 'different'"""
    found = []
    for spot in spots:
        for word_b, word_a, before, *other in connection.execute(
            query, [spot.passage_id, spot.position, against]
        ):
            verdict = "accepted" if category == before else "corrected"
            found.append(Review("variants", verdict, spot, word_b, category, word_a, Spot(*other)))
    if not found:
        raise GirsaError(
            "the witness has no pair of differing words there; if its text has changed, `girsa refresh`"
        )
    if len(found) > 1:
        raise GirsaError(
            "the witness has several pairs there; name the other witness with --against"
        )
    if shown not in (None, found[0].counterpart):
        raise Conflict(
            "the word has been aligned with another since you opened it, so nothing was recorded"
        )
    return _record(connection, found[0], signature)


def review_alignment(
    connection: Connection, spot: Spot, other: Spot | None, signature: Signature
) -> Review:
    """Says which word of another witness this one answers to, or that it answers to none. Collations then obey."""
    quoted = _word_at(connection, spot).text
    counterpart = _word_at(connection, other).text if other else None
    return _record(
        connection,
        Review("alignment", "corrected", spot, quoted, counterpart, counterpart, other),
        signature,
    )


def review_lost(
    connection: Connection,
    spots: list[Spot],
    style_class: str,
    accepted: bool,
    signature: Signature,
) -> list[Review]:
    """Records whether the candidate that begins at one of these words is lost material of its class."""
    query = (
        "SELECT text FROM lost_candidates WHERE (passage_id, position, style_class) = (%s, %s, %s)"
    )
    verdict = "accepted" if accepted else "rejected"
    found = []
    for spot in spots:
        if text := value(connection, query, [spot.passage_id, spot.position, style_class]):
            found.append(Review("lost", verdict, spot, text, style_class))
    if not found:
        raise GirsaError("no candidate of that class begins there; see the view lost_candidates")
    return [_record(connection, review, signature) for review in found]
