"""Reviews of the readings for a lacuna."""

from girsa import Connection, GirsaError, Review, Signature, Spot, Topic, record_review, rows
from girsa.corpus.reviews.service import word_at
from girsa.corpus.reviews.topics import Verdict
from girsa.text.letters import unpointed
from girsa.text.supplying import supplied
from girsa.text.word import is_damaged


def _describe(review: Review) -> str:
    verb = "gave" if review.verdict == "corrected" else review.verdict
    return f"{verb} the reading {review.value}"


READING = Topic("restore", subject="reading", describe=_describe)


def review_reading(
    connection: Connection, spot: Spot, reading: str, accepted: bool, signature: Signature
) -> Review:
    """Accepts or rejects a reading for a lacuna. One that no run proposed is the author's own."""
    word = word_at(connection, spot)
    reading = " ".join(unpointed(reading).split())
    if not is_damaged(word.ink()):
        raise GirsaError("that word is not damaged; correct the transcription instead")
    verdict: Verdict = "rejected"
    if accepted:
        supplied(word, reading)  # It refuses a reading that does not fit the ink.
        verdict = "accepted" if _was_proposed(connection, spot, reading) else "corrected"
    return record_review(connection, Review(READING, verdict, spot, word.text, reading), signature)


def _was_proposed(connection: Connection, spot: Spot, reading: str) -> bool:
    query = "SELECT rank FROM restorations WHERE (passage_id, position, candidate) = (%s, %s, %s)"
    return bool(rows(connection, query, [spot.passage_id, spot.position, reading]))
