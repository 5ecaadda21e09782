"""Grounds that are about the portion of a work that a run asked for."""

from abc import ABC
from dataclasses import dataclass

from girsa.corpus.catalogue import Catalogue
from girsa.corpus.grounds.base import Event, Ground
from girsa.corpus.scope import IN_SCOPE, Scope, bounds, passages_in
from girsa.corpus.selection import Portion
from girsa.corpus.versions import comparable
from girsa.db.database import column


@dataclass(frozen=True)
class _OfPortion(Ground, ABC):
    portion: Portion
    also: tuple[str, ...]
    """The sigla that the analyzer's parameters add to the portion."""

    @property
    def of_work(self) -> int:
        return self.portion.work_id

    def _scope(self, catalogue: Catalogue) -> Scope:
        return self.portion.scope(catalogue, self.also)


@dataclass(frozen=True)
class Members(_OfPortion):
    """Which witnesses have text in a portion of a work, and can be compared with each other."""

    def facts(self, catalogue: Catalogue) -> object:
        witness_ids = column(
            catalogue.connection,
            f"""SELECT DISTINCT witness_id FROM store.passage p
                WHERE {IN_SCOPE} AND ordinal IS NOT NULL ORDER BY witness_id""",
            bounds(self._scope(catalogue)),
        )
        witness_ids = comparable(catalogue.connection, witness_ids)
        witnesses = [catalogue.by_id[witness_id] for witness_id in witness_ids]
        return [(witness.id, witness.work, witness.siglum, witness.kind) for witness in witnesses]

    def if_changed(self, catalogue: Catalogue) -> str:
        return "the selection has other witnesses now, or they have other names"


@dataclass(frozen=True)
class StandingReviews(_OfPortion):
    """The standing reviews of one topic that bear on a portion of a work."""

    follows = frozenset([Event.TEXTS, Event.REVIEWS])

    topic: str

    def facts(self, catalogue: Catalogue) -> object:
        reviews = catalogue.connection.execute(
            """SELECT subject, passage_id, counterpart_passage_id,
                      position, counterpart_position, quoted, counterpart, value
               FROM store.standing WHERE work_id = %s AND topic = %s ORDER BY id""",
            [self.portion.work_id, self.topic],
        ).fetchall()
        if not reviews:
            return []
        within = set(passages_in(catalogue.connection, self._scope(catalogue)))
        bearing = []
        for subject, passage_id, counterpart_passage_id, *decision in reviews:
            # A review of a pair of readings holds against every witness that has the other one.
            # Any other review needs its counterpart in the portion too.
            needs_counterpart = subject != "pair" and counterpart_passage_id is not None
            if needs_counterpart and counterpart_passage_id not in within:
                continue
            if passage_id in within:
                bearing.append((passage_id, counterpart_passage_id, *decision))
        return bearing

    def if_changed(self, catalogue: Catalogue) -> str:
        return f"its reviews of {self.topic} have changed"
