"""A review queue: an analyzer's proposals, the best first, each to be accepted or rejected."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from girsa.corpus.reviews.service import present_spot, record_review
from girsa.corpus.reviews.topics import Review, Signature, Spot, Topic, Verdict
from girsa.db.database import Connection, Row, rows
from girsa.errors import Missing

Pile = Literal["waiting", "accepted", "rejected"]

_THE_SPAN = "%(topic)s, label, passage_id, position, cardinality(string_to_array(text, ' '))"
"""The arguments by which the SQL functions find the reviews of a proposal."""


class Proposal(NamedTuple):
    row: Row
    spot: Spot
    number: int
    """Its place in its pile, from 0."""
    reviews: list[Row]


class QueueState(NamedTuple):
    counts: dict[Pile, int]
    proposal: Proposal | None


@dataclass(frozen=True)
class ReviewQueue:
    topic: Topic
    """Its subject must be `span`."""
    proposals: str
    """A query with at least the columns passage_id, position, text, label and score.

    A row proposes that the words `text`, which begin at that position, are `label`.
    """
    if_missing: str = "nothing is proposed there"

    def __post_init__(self) -> None:
        if self.topic.subject != "span":
            raise ValueError("the topic of a review queue must have the subject 'span'")

    @property
    def _source(self) -> str:
        query = self.proposals.strip().removesuffix(";").replace("%", "%%")
        return f"({query}\n) proposal"

    def state(self, connection: Connection, pile: Pile, number: int) -> QueueState:
        """With the proposal that has this number in the pile, or its last if there are fewer."""
        everything = rows(
            connection,
            f"""SELECT passage_id, position, label,
                       coalesce(verdict_on({_THE_SPAN}), 'waiting') AS pile
                FROM {self._source} ORDER BY score DESC, passage_id, position, label""",
            {"topic": self.topic.name},
        )
        counts = {name: sum(row["pile"] == name for row in everything) for name in get_args(Pile)}
        in_pile = [row for row in everything if row["pile"] == pile]
        if not in_pile:
            return QueueState(counts, None)
        number = min(number, len(in_pile) - 1)
        chosen = in_pile[number]
        spot = present_spot(connection, chosen["passage_id"], chosen["position"])
        row = self._proposal_at(connection, spot, chosen["label"])
        if row is None:  # A correction has made it void meanwhile.
            return QueueState(counts, None)
        return QueueState(counts, Proposal(row, spot, number, self._reviews_of(connection, row)))

    def _proposal_at(self, connection: Connection, spot: Spot, label: str) -> Row | None:
        query = f"SELECT * FROM {self._source} WHERE (passage_id, position, label) = (%s, %s, %s)"
        found = rows(connection, query, [spot.passage_id, spot.position, label])
        return found[0] if found else None

    def _reviews_of(self, connection: Connection, proposal: Row) -> list[Row]:
        query = """SELECT * FROM reviews WHERE review_id IN (
                       SELECT id FROM store.span_reviews(%s, %s, %s, %s, %s))
                   ORDER BY review_id DESC"""
        start = [proposal["passage_id"], proposal["position"]]
        length = len(proposal["text"].split())
        return rows(connection, query, [self.topic.name, proposal["label"], *start, length])

    def judge(
        self,
        connection: Connection,
        spots: Sequence[Spot],
        label: str,
        accepted: bool,
        signature: Signature,
    ) -> list[Review]:
        """Accepts or rejects each proposal of this label that begins at one of these words."""
        verdict: Verdict = "accepted" if accepted else "rejected"
        reviews = []
        for spot in spots:
            if proposal := self._proposal_at(connection, spot, label):
                reviews.append(Review(self.topic, verdict, spot, proposal["text"], label))
        if not reviews:
            raise Missing(self.if_missing)
        return [record_review(connection, review, signature) for review in reviews]
