"""Loads the units of a chunk, each with the text that its results will be about."""

from typing import NamedTuple

from girsa.analysis.analyzer import Analyzer
from girsa.analysis.chunking import batch_size
from girsa.analysis.ledger import Seen
from girsa.analysis.requests import portion_of_set
from girsa.analysis.runs import Run
from girsa.analysis.subjects import Asked, LoadedChunk, Subject
from girsa.analysis.unit_order import WitnessBook, fixed_batches, locate
from girsa.analysis.units import UNITS, Work, passage_revisions
from girsa.corpus.catalogue import Catalogue
from girsa.corpus.grounds import Description, Ground, Members, Wording
from girsa.corpus.scope import Extent, of_witnesses
from girsa.corpus.selection import Portion
from girsa.db.database import Connection, snapshot

_MOST_SIGLA_NAMED = 6
"""Beyond so many, a set's label names the collections and not their witnesses."""


def load_chunk(connection: Connection, run: Run, analyzer: Analyzer, ids: list[int]) -> LoadedChunk:
    """The units as they are at one moment. One that is gone by then is left out."""
    with snapshot(connection):
        catalogue = Catalogue(connection)
        loader = _ChunkLoader(catalogue, run, analyzer)
        chunk = loader.whole_units(ids) if UNITS[run.unit].is_whole else loader.small_units(ids)
        for subject in chunk.subjects.values():
            for witness_id in subject.witness_ids:
                chunk.stamps[witness_id] = catalogue.by_id[witness_id].stamp
        return chunk


class _SharedInBook(NamedTuple):
    """What the lacunae or segments of one book have in common."""

    asked: Asked
    grounds: list[Seen]


class _ChunkLoader:
    def __init__(self, catalogue: Catalogue, run: Run, analyzer: Analyzer) -> None:
        self._catalogue = catalogue
        self._connection = catalogue.connection
        self._run = run
        self._analyzer = analyzer
        self._stored_portions = {portion["work_id"]: portion for portion in run.portions}
        self._fingerprints: dict[Ground, str] = {}

    def _seen(self, ground: Ground, voids: bool) -> Seen:
        if ground not in self._fingerprints:
            self._fingerprints[ground] = ground.fingerprint(self._catalogue)
        return Seen(ground, self._fingerprints[ground], voids)

    def _portion(self, work_id: int) -> Portion:
        return Portion.from_json(self._stored_portions[work_id])

    def small_units(self, ids: list[int]) -> LoadedChunk:
        """Lacunae or segments."""
        books = locate(self._connection, self._run.unit, ids)
        load = UNITS[self._run.unit].load
        batches = [load(self._connection, batch, {}) for batch in self._batches(list(books))]
        shared = {book: self._shared_in(book) for book in set(books.values())}

        subjects = {}
        for batch in batches:
            for unit in batch:
                book = books.get(unit.id)
                if book is None:
                    continue  # It is only a neighbour.
                subjects[unit.id] = Subject(
                    unit,
                    asked=shared[book].asked,
                    witness_id=book.witness_id,
                    passages=passage_revisions(unit),
                    grounds=shared[book].grounds,
                )
        return LoadedChunk(batches, subjects)

    def _batches(self, ids: list[int]) -> list[list[int]]:
        if self._analyzer.reads_neighbours:
            return fixed_batches(self._connection, self._run.unit, ids, batch_size(self._analyzer))
        return [ids] if ids else []

    def _shared_in(self, book: WitnessBook) -> _SharedInBook:
        portion = self._portion(self._catalogue.by_id[book.witness_id].work_id)
        asked = Asked(portion, of_witnesses(self._run.scope, [book.witness_id]))
        grounds = [self._seen(Description(book.witness_id), voids=False)]
        sees_the_text_around = self._run.unit == "lacuna" or self._analyzer.reads_neighbours
        if sees_the_text_around:
            wording = Wording(book.witness_id, Extent((book.division,)))
            grounds.append(self._seen(wording, voids=False))
        return _SharedInBook(asked, grounds)

    def whole_units(self, ids: list[int]) -> LoadedChunk:
        """Works or witnesses, as one batch."""
        load_subject = self._work if self._run.unit == "work" else self._witness
        subjects = {}
        for unit_id in ids:
            if subject := load_subject(unit_id):
                subjects[unit_id] = subject
        batch = [subject.unit for subject in subjects.values()]
        return LoadedChunk([batch] if batch else [], subjects)

    def _witness(self, witness_id: int) -> Subject | None:
        listed = self._catalogue.by_id.get(witness_id)
        if listed is None:
            return None
        portion = self._portion(listed.work_id)
        scope = portion.extent.scope(self._connection, listed.work, [witness_id])
        if not scope:
            return None
        witnesses = UNITS["witness"].load(self._connection, [witness_id], scope)
        if not witnesses:
            return None
        witness = witnesses[0]
        grounds = [
            self._seen(Wording(witness_id, portion.extent), voids=True),
            self._seen(Description(witness_id), voids=False),
        ]
        return Subject(
            witness,
            asked=Asked(portion, scope),
            witness_id=witness_id,
            passages=passage_revisions(witness),
            grounds=grounds,
            portion=portion_of_set("witness", portion),
            label=portion.extent.label(listed.work) or listed.work,
            quick=self._analyzer.is_quick(witness),
        )

    def _work(self, work_id: int) -> Subject | None:
        if work_id not in self._catalogue.by_work or work_id not in self._stored_portions:
            return None
        portion = self._portion(work_id)
        also_selected = tuple(self._analyzer.also_selected())
        scope = portion.scope(self._catalogue, also_selected)
        works = UNITS["work"].load(self._connection, [work_id], scope)
        if not works:
            return None
        work: Work = works[0]
        work.extent = portion.extent
        grounds = [
            self._seen(Wording(witness.id, portion.extent), voids=True)
            for witness in work.witnesses
        ]
        grounds.append(self._seen(Members(portion, also_selected), voids=False))
        return Subject(
            work,
            asked=Asked(portion, scope),
            witness_id=None,
            passages=passage_revisions(work),
            grounds=grounds,
            portion=portion,
            label=_label(work, portion),
            quick=self._analyzer.is_quick(work),
        )


def _label(work: Work, portion: Portion) -> str:
    """Such as `Isaiah`, or `Bava Metzia 2 (K, M, P)`."""
    label = portion.extent.label(work.name) or work.name
    if not (portion.collections or portion.sigla):
        return label
    names = [witness.siglum for witness in work.witnesses]
    if portion.collections and len(names) > _MOST_SIGLA_NAMED:
        names = [*portion.collections, *portion.sigla]
    return f"{label} ({', '.join(names)})"
