"""The context of a run. It notes in a ledger what the analyzer reads, which its results then rest on."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from girsa.analysis.analyzer import Analyzer
from girsa.analysis.batches import Subject
from girsa.analysis.context import EVERYTHING, Context
from girsa.analysis.needs import Needs
from girsa.analysis.states import sources_of_views
from girsa.analysis.units import Unit, Work
from girsa.corpus.grounds import Ground, Records, Results, ReviewsAndRecords, StandingReviews, Texts
from girsa.corpus.selection import Selection
from girsa.db import reader
from girsa.db.database import Database


class RunContext(Context):
    def __init__(self, database: Database, notice: Callable[[str], None], needs: Needs) -> None:
        super().__init__(database, notice, selection=needs.request.selection)
        self._needs = needs
        self.renewing = needs.renewing
        self.ledger = needs.ledger
        self._subjects: Mapping[int, Subject] = {}

    def begin_chunk(self, subjects: Mapping[int, Subject]) -> None:
        self.ledger.begin_chunk()
        self._subjects = subjects

    def end_chunk(self) -> None:
        """Its own SQL may have read any of the results that it needs."""
        if not self.ledger.reads_results:
            return
        alike = defaultdict(list)
        for unit_id, subject in self._subjects.items():
            alike[id(subject.asked)].append(unit_id)
        for unit_ids in alike.values():
            self._needs.inherit_all(self._subjects[unit_ids[0]].asked, unit_ids)

    @property
    def selection(self) -> Selection:
        self.ledger.reads_selection = True
        return self._needs.request.selection

    def rests_on(self, ground: Ground, voids: bool = False, unit: Unit | None = None) -> None:
        self.ledger.note(ground, voids, None if unit is None else unit.id)

    def fingerprint(self, ground: Ground) -> str:
        return self.ledger.note(ground)

    def sql(
        self,
        query: str,
        parameters: Sequence[Any] | None = None,
        reads: Sequence[Ground] | None = None,
    ) -> list[dict[str, Any]]:
        if reads is not None:
            return super().sql(query, parameters, reads)
        for ground in (Texts(EVERYTHING), Records(EVERYTHING), ReviewsAndRecords()):
            self.rests_on(ground)
        with reader.query(self._database, query, parameters) as table:
            records = table.records()
            sources = sources_of_views(table.views(), query)
        if sources:
            self.ledger.reads_results = True
            named = {source.analyzer for source in sources}
            analyzers = () if None in named else tuple(sorted(filter(None, named)))
            self.rests_on(Results(self._needs.request.analyzer.name, analyzers))
        return records

    def reviews(self, topic: str, work: Work) -> list[Mapping[str, Any]]:
        also = tuple(self._needs.request.analyzer.also_selected())
        self.rests_on(
            StandingReviews(self._subjects[work.id].asked.portion, also, topic),
            voids=True,
            unit=work,
        )
        return super().reviews(topic, work)

    def needed(self, analyzer: str, unit: Unit) -> list[dict[str, Any]]:
        return self._needs.predictions(analyzer, self._subjects[unit.id].asked, unit.id)

    def differing_pairs(self, work: Work) -> list[tuple[str, str]]:
        return self._needs.differing_pairs(self._subjects[work.id].asked, work)

    def _fit(self, analyzer: Analyzer) -> Mapping[str, bytes]:
        """Later runs use the model without fitting it, so `fitted_on` alone says what it rests on."""
        unnoted = Context(self._database, self.notice, selection=self._selection)
        unnoted.resolved = self.resolved
        return analyzer.fit(unnoted) or {}
