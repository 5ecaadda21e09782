"""Scholars' decisions, anchored to the text as it stood. A later one stands over an earlier, and none is deleted."""

from typing import Any, NamedTuple

from girsa.corpus.texts import load_passage
from girsa.db.database import Connection, value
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


def spots_at(connection: Connection, work: str, witness: str | None, ref: str, position: int) -> list[Spot]:
    """A witness may repeat a reference, so there may be several."""
    named = title(work)
    rows = connection.execute(
        """SELECT id, revision FROM store.place
           WHERE (work, ref) = (%s, %s) AND witness = coalesce(%s, witness) AND ordinal IS NOT NULL""",
        [named.work, str(reference(named, ref)), witness],
    )
    return [Spot(*row, position) for row in rows]  # type: ignore[call-arg]


def _record(
    connection: Connection,
    spot: Spot,
    signature: Signature,
    topic: str,
    verdict: str,
    quoted: str,
    decided: str | None,
    counterpart: str | None = None,
    other: Spot | None = None,
) -> None:
    with connection.transaction():
        query = "SELECT revision FROM store.passage WHERE id = %s FOR NO KEY UPDATE"
        if value(connection, query, [spot.passage_id]) != spot.revision:
            raise Conflict(_CORRECTED)
        newer = connection.execute(
            """SELECT author, verdict, value FROM store.review
               WHERE (passage_id, topic) = (%s, %s) AND id > %s AND ((revision, position) = (%s, %s)
                     OR (topic, quoted, counterpart) = ('variants', %s, %s)) ORDER BY id DESC""",
            [spot.passage_id, topic, signature.seen, *spot[1:], quoted, counterpart],
        ).fetchone()
        if newer:
            raise Conflict("nothing was recorded, since {} has just {} {} here".format(*newer).replace(" None", " it"))
        connection.execute(
            """INSERT INTO store.review (passage_id, revision, position, last_position, quoted, topic, verdict, value,
                   counterpart, author, note, counterpart_passage_id, counterpart_revision, counterpart_position)
               VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s)""",
            [
                *(*spot, spot.position + quoted.count(" "), quoted, topic, verdict, decided, counterpart),
                *(signature.author, signature.note or None, *(other or [None] * 3)),
            ],
        )


def _word_at(connection: Connection, spot: Spot) -> Word:
    passage = load_passage(connection, spot.passage_id)
    if passage.revision != spot.revision:
        raise Conflict(_CORRECTED)
    if not 0 < spot.position <= len(passage.words):
        raise Missing("the passage has no such word")
    return passage.words[spot.position - 1]


def review_reading(connection: Connection, spot: Spot, reading: str, accepted: bool, signature: Signature) -> None:
    """Accepts or rejects a reading for a lacuna. One that no run proposed is the author's own."""
    word, reading = _word_at(connection, spot), " ".join(unpointed(reading).split())
    if not is_damaged(word.ink()):
        raise GirsaError("that word is not damaged; correct the transcription instead")
    if accepted:
        supplied(word, reading)
    query = "SELECT true FROM restorations WHERE (passage_id, position, candidate) = (%s, %s, %s)"
    proposed = value(connection, query, [spot.passage_id, spot.position, reading])
    verdict = "rejected" if not accepted else "accepted" if proposed else "corrected"
    _record(connection, spot, signature, "restore", verdict, word.text, reading)


def review_pair(
    connection: Connection,
    spots: list[Spot],
    against: str | None,
    category: str,
    signature: Signature,
    shown: str | None = None,
) -> tuple[str, str]:
    """Records the category of the differing pair that has one of these words as `word_b`. Returns its two words.

    `shown` is the `word_a` that the author saw.
    """
    if category not in CATEGORIES:
        raise GirsaError(f"the category is one of {', '.join(CATEGORIES)}")
    query = """SELECT DISTINCT word_b, word_a, category, passage_id_a, a.revision, position_a
               FROM word_pairs JOIN store.passage a ON a.id = passage_id_a WHERE (passage_id, position_b) = (%s, %s)
               AND witness_a = coalesce(%s, witness_a) AND alignment = 'different'"""
    found: list[Any] = [(spot, *row) for spot in spots for row in connection.execute(query, [*spot[::2], against])]
    if len(found) != 1:
        several = "several pairs there; name the other witness with --against"
        raise GirsaError(f"the witness has {several if found else 'no pair of differing words there'}")
    spot, word_b, word_a, before, *other = found[0]
    if shown not in (None, word_a):
        raise Conflict("the word has been aligned with another since you opened it, so nothing was recorded")
    verdict = "accepted" if category == before else "corrected"
    _record(connection, spot, signature, "variants", verdict, word_b, category, word_a, Spot(*other))
    return word_a, word_b


def review_alignment(connection: Connection, spot: Spot, other: Spot | None, signature: Signature) -> None:
    """Says which word of another witness this one answers to, or that it answers to none. Collations then obey."""
    counterpart = _word_at(connection, other).text if other else None
    _record(
        connection,
        spot,
        signature,
        "alignment",
        "corrected",
        _word_at(connection, spot).text,
        counterpart,
        counterpart,
        other,
    )


def withdraw_alignment(connection: Connection, spot: Spot, signature: Signature) -> None:
    """Leaves the word to the collation again."""
    _record(connection, spot, signature, "alignment", "rejected", _word_at(connection, spot).text, None)


def review_lost(
    connection: Connection, spots: list[Spot], style_class: str, accepted: bool, signature: Signature
) -> None:
    """Records whether the candidate that begins at one of these words is lost material of its class."""
    query = "SELECT text FROM lost_candidates WHERE (passage_id, position, style_class) = (%s, %s, %s)"
    found = [(spot, text) for spot in spots if (text := value(connection, query, [*spot[::2], style_class]))]
    if not found:
        raise GirsaError("no candidate of that class begins there; see the view lost_candidates")
    for spot, text in found:
        _record(connection, spot, signature, "lost", "accepted" if accepted else "rejected", text, style_class)
