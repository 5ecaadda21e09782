"""The context of a run. It notes in a ledger what the analyzer reads, which its results rest on."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from girsa.analysis.annotation_grounds import books_of_passages, grounds_of_book
from girsa.analysis.annotations import read_annotations
from girsa.analysis.context import EVERYTHING, Context, Preparable
from girsa.analysis.ledger import Seen, grounds_of_bases
from girsa.analysis.needs import Needs
from girsa.analysis.results import Annotation
from girsa.analysis.states import ViewSource, sources_of_views
from girsa.analysis.subjects import LoadedChunk, Subject
from girsa.analysis.unit_order import WitnessBook
from girsa.analysis.units import Unit, Work, passage_revisions
from girsa.corpus.grounds import Ground, Records, Results, ReviewsAndRecords, StandingReviews, Texts
from girsa.corpus.selection import Selection
from girsa.corpus.texts import Place
from girsa.db import reader
from girsa.db.database import Database
from girsa.errors import GirsaError


class RunContext(Context):
    def __init__(self, database: Database, notice: Callable[[str], None], needs: Needs) -> None:
        super().__init__(database, notice, selection=needs.request.selection)
        self.renewing = needs.renewing
        self.ledger = needs.ledger
        self._needs = needs
        self._analyzer = needs.request.analyzer
        self._chunk = LoadedChunk(batches=[], subjects={})
        # For the length of a chunk, so that its units share their grounds and so their bases.
        self._grounds_by_book: dict[WitnessBook, list[Seen]] = {}
        self._grounds_by_basis: dict[int, list[Seen]] = {}

    def begin_chunk(self, chunk: LoadedChunk) -> None:
        self.ledger.begin_chunk()
        self._chunk = chunk
        self._grounds_by_book.clear()
        self._grounds_by_basis.clear()

    def end_chunk(self) -> None:
        """SQL of the analyzer's own may have read any of the results that it needs."""
        if not self.ledger.reads_results:
            return
        # The subjects of one book share one `asked`, so its needed sets are looked up once.
        asked_alike = defaultdict(list)
        for subject in self._chunk.subjects.values():
            asked_alike[id(subject.asked)].append(subject)
        for subjects in asked_alike.values():
            unit_ids = [subject.unit.id for subject in subjects]
            self._needs.inherit_all(subjects[0].asked, unit_ids)

    @property
    def selection(self) -> Selection:
        self.ledger.reads_selection = True
        return self._needs.request.selection

    def rests_on(self, ground: Ground, voids: bool = False, unit: Unit | None = None) -> None:
        if unit is None:
            self.ledger.note_for_run(ground, voids)
        else:
            self.ledger.of_unit[unit.id].append(self.ledger.see(ground, voids))

    def fingerprint(self, ground: Ground) -> str:
        return self.ledger.note_for_run(ground).fingerprint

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
            self.rests_on(_results_shown_by(sources, self._analyzer.name))
        return records

    def reviews(self, topic: str, work: Work) -> list[Mapping[str, Any]]:
        portion = self._subject_for(work).asked.portion
        also_selected = tuple(self._analyzer.also_selected())
        self.rests_on(StandingReviews(portion, also_selected, topic), voids=True, unit=work)
        return super().reviews(topic, work)

    def needed(self, analyzer: str, unit: Unit) -> list[dict[str, Any]]:
        return self._needs.predictions(analyzer, self._subject_for(unit))

    def differing_pairs(self, work: Work) -> list[tuple[str, str]]:
        return self._needs.differing_pairs(self._subject_for(work))

    def _subject_for(self, unit: Unit) -> Subject:
        """The unit's own or, if it is only a neighbour, that of another unit of its batch."""
        subjects = self._chunk.subjects
        if unit.id in subjects:
            return subjects[unit.id]
        for batch in self._chunk.batches:
            ids = [given.id for given in batch]
            if unit.id in ids:
                return next(subjects[unit_id] for unit_id in ids if unit_id in subjects)
        raise GirsaError(f"{self._analyzer.name} asks about a unit that is not of its batch")

    def annotations(self, unit: Unit) -> dict[Place, Annotation]:
        connection = self.ledger.connection
        taggers = self._readable_taggers()
        grounds = []
        for book in books_of_passages(connection, passage_revisions(unit)):
            if book not in self._grounds_by_book:
                of_book = grounds_of_book(connection, book, self._analyzer.name, taggers)
                self._grounds_by_book[book] = of_book
            grounds += self._grounds_by_book[book]

        read = read_annotations(connection, unit, taggers)
        # Whatever voids the annotations that it has read voids its results too.
        for basis_id in sorted(read.basis_ids):
            if basis_id not in self._grounds_by_basis:
                self._grounds_by_basis[basis_id] = grounds_of_bases(connection, [basis_id])
            grounds += self._grounds_by_basis[basis_id]
        self._note_for_readers_of(unit, grounds)
        return read.by_place

    def _readable_taggers(self) -> tuple[str, ...] | None:
        """A tagger reads only those that it needs. Two that read each other would never settle."""
        if not self._analyzer.annotates:
            return None
        return tuple(sorted({need.analyzer for need in self._analyzer.needs()}))

    def _note_for_readers_of(self, unit: Unit, grounds: list[Seen]) -> None:
        """Notes grounds for all the results that may depend on what was read about this unit."""
        subject = self._chunk.subjects.get(unit.id)
        if subject and subject.unit is unit and not self._analyzer.reads_neighbours:
            self.ledger.of_unit[unit.id] += grounds
        elif self._chunk.has(unit):
            self.ledger.add_for_chunk(grounds)
        else:
            self.ledger.add_for_run(grounds)

    def _fit(self, analyzer: Preparable) -> Mapping[str, bytes]:
        """Later runs use the model without fitting it, so `fitted_on` alone gives its grounds."""
        unnoted = Context(self._database, self.notice, selection=self._selection)
        unnoted.resolved = self.resolved
        return analyzer.fit(unnoted) or {}


def _results_shown_by(sources: Collection[ViewSource], reader_name: str) -> Results:
    if any(source.is_general for source in sources):
        return Results(reader_name, analyzers=())
    analyzers = {source.analyzer for source in sources if source.analyzer}
    tables = {source.table for source in sources if source.table}
    return Results(reader_name, tuple(sorted(analyzers)), tuple(sorted(tables)))
