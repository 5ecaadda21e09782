"""Moves anchors to where their words are after a change, and says what became of their reviews."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from girsa.corpus.reviews.excerpts import WordLocation, excerpt_from_json, excerpt_to_json
from girsa.corpus.reviews.locating import Anchor, AnchorLocator
from girsa.db.database import Connection, column
from girsa.text import carrying


@dataclass
class AffectedReviews:
    """The ids of the reviews that a change affected."""

    carried: set[int] = field(default_factory=set)
    """They stand, although their passage has changed."""
    outdated: set[int] = field(default_factory=set)
    """Their words have changed or gone."""
    returned: set[int] = field(default_factory=set)
    """They were outdated, and their words are back."""

    def include(self, later: AffectedReviews) -> None:
        """Adds the effects of a later change. A review that went and came back was carried."""
        gone_and_back = self.outdated & later.returned
        self.outdated = (self.outdated - later.returned) | later.outdated
        self.returned = (self.returned | later.returned) - gone_and_back - self.outdated
        carried = self.carried | later.carried | gone_and_back
        self.carried = carried - self.outdated - self.returned


def follow_words(
    connection: Connection,
    witness_id: int,
    changed_ids: Collection[int],
    former_ink: Mapping[int, str] | None = None,
) -> AffectedReviews:
    """Moves a witness's anchors after these passages have come, changed or gone.

    `former_ink` has the ink that each changed passage had before, by its id.
    """
    if not changed_ids:
        return AffectedReviews()
    anchors = _anchors_to_follow(connection, witness_id, changed_ids)
    if not anchors:
        return AffectedReviews()
    anchor_ids = [anchor.id for anchor in anchors]
    standing_before = _reviews_standing_on(connection, anchor_ids)

    locator = AnchorLocator(connection, witness_id, anchors, changed_ids, former_ink or {})
    for anchor in anchors:
        _move(connection, anchor, locator.locate(anchor))

    standing_after = _reviews_standing_on(connection, anchor_ids)
    changed = set(changed_ids)
    in_changed_passages = [anchor.id for anchor in anchors if anchor.passage_id in changed]
    return AffectedReviews(
        carried=standing_before & _reviews_standing_on(connection, in_changed_passages),
        outdated=standing_before - standing_after,
        returned=standing_after - standing_before,
    )


def reviews_standing_in(connection: Connection, passage_ids: Collection[int]) -> set[int]:
    query = "SELECT id FROM store.anchor WHERE passage_id = ANY(%s)"
    return _reviews_standing_on(connection, column(connection, query, [list(passage_ids)]))


def _reviews_standing_on(connection: Connection, anchor_ids: list[int]) -> set[int]:
    """The reviews with any of these anchors that have their words, and are not withdrawn."""
    review_ids = column(
        connection,
        """SELECT id FROM store.decision
           WHERE withdrawn_at IS NULL AND NOT outdated
             AND (anchor_id = ANY(%(ids)s) OR counterpart_anchor_id = ANY(%(ids)s))""",
        {"ids": anchor_ids},
    )
    return set(review_ids)


def _anchors_to_follow(
    connection: Connection, witness_id: int, changed_ids: Collection[int]
) -> list[Anchor]:
    """The anchors in changed passages, and those whose words may be in any passage.

    The words of an outdated anchor may return anywhere, and several words may run on into another
    passage than their own.
    """
    rows = connection.execute(
        """SELECT a.id, a.passage_id, a.ref, a.holds, a.excerpt, coalesce(r.value, '')
           FROM store.anchor a
           LEFT JOIN store.review r ON r.anchor_id = a.id AND r.subject = 'reading'
           WHERE a.witness_id = %s
             AND (a.passage_id = ANY(%s::int[]) OR NOT a.holds OR a.length > 1)
           ORDER BY a.id""",
        [witness_id, list(changed_ids)],
    )
    return [
        Anchor(anchor_id, passage_id, ref, holds, excerpt_from_json(excerpt), proposed_reading)
        for anchor_id, passage_id, ref, holds, excerpt, proposed_reading in rows.fetchall()
    ]


def _move(connection: Connection, anchor: Anchor, location: WordLocation | None) -> None:
    if location is None:
        _mark_outdated(connection, anchor)
        return
    excerpt = location.excerpt(len(anchor.excerpt.words))
    if carrying.has_been_read(anchor.proposed_reading, anchor.excerpt, excerpt):
        # The reading is now in the text, so what is left of the gap is a gap for other words.
        _mark_outdated(connection, anchor)
        return
    passage = location.passage
    connection.execute(
        """UPDATE store.anchor
           SET holds = true, (passage_id, ref, position, excerpt) = (%s, %s, %s, %s)
           WHERE id = %s""",
        [passage.id, passage.ref, location.position, excerpt_to_json(excerpt), anchor.id],
    )


def _mark_outdated(connection: Connection, anchor: Anchor) -> None:
    """The anchor stays where its words last stood."""
    connection.execute("UPDATE store.anchor SET holds = false WHERE id = %s", [anchor.id])
