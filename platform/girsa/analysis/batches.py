"""Loads the units of a chunk, each with the text that its results will be about."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from girsa.analysis.analyzer import Analyzer
from girsa.analysis.ledger import Seen
from girsa.analysis.needs import Asked
from girsa.analysis.planning import asked_of
from girsa.analysis.runs import Run
from girsa.analysis.units import UNITS, Lacuna, Segment, Work, blocks, located
from girsa.corpus.catalogue import Catalogue
from girsa.corpus.grounds import Description, Ground, Members, Wording
from girsa.corpus.scope import Extent, of_witnesses
from girsa.corpus.selection import Portion
from girsa.corpus.texts import Witness
from girsa.db.database import Connection, snapshot

_MOST_SIGLA_NAMED = 6


@dataclass
class Subject:
    """A unit whose results are to be stored."""

    unit: Any
    asked: Asked
    witness_id: int | None
    passages: dict[int, int]
    """The revision of each of its passages, by id."""
    grounds: Sequence[Seen]
    portion: Portion | None = None
    scope: str | None = None
    """For a work or witness, the portion in words."""
    quick: bool = False

    @property
    def witness_ids(self) -> list[int] | None:
        return (
            sorted(witness.id for witness in self.unit.witnesses)
            if isinstance(self.unit, Work)
            else None
        )

    @property
    def all_witness_ids(self) -> list[int]:
        return [self.witness_id] if self.witness_id else self.witness_ids or []


@dataclass
class Loaded:
    batches: list[Sequence[Any]] = field(default_factory=list)
    """They may have further units, which are there as the subjects' neighbours."""
    subjects: dict[int, Subject] = field(default_factory=dict)
    stamps: dict[int, str] = field(default_factory=dict)
    """Those of their witnesses."""


def load_chunk(connection: Connection, run: Run, analyzer: Analyzer, ids: list[int]) -> Loaded:
    """As of one moment. A unit that is gone by then is left out."""
    with snapshot(connection):
        catalogue = Catalogue(connection)
        loader = _Loader(catalogue, run, analyzer)
        loaded = loader.whole_units(ids) if UNITS[run.unit].is_whole else loader.small_units(ids)
        for subject in loaded.subjects.values():
            for witness_id in subject.all_witness_ids:
                loaded.stamps[witness_id] = catalogue.by_id[witness_id].stamp
        return loaded


class _Loader:
    def __init__(self, catalogue: Catalogue, run: Run, analyzer: Analyzer) -> None:
        self._catalogue = catalogue
        self._connection = catalogue.connection
        self._run = run
        self._analyzer = analyzer
        self._portions = {portion["work_id"]: portion for portion in run.portions}
        self._fingerprints: dict[Ground, str] = {}

    def _seen(self, ground: Ground, voids: bool) -> Seen:
        if ground not in self._fingerprints:
            self._fingerprints[ground] = ground.fingerprint(self._catalogue)
        return Seen(ground, self._fingerprints[ground], voids)

    def _portion(self, work_id: int) -> Portion:
        return Portion.from_json(self._portions[work_id])

    def small_units(self, ids: list[int]) -> Loaded:
        unit, kind = self._run.unit, UNITS[self._run.unit]
        where = {each.id: each for each in located(self._connection, unit, ids)}
        if self._analyzer.reads_neighbours:
            groups = blocks(
                self._connection, unit, where, self._analyzer.chunk_size or kind.chunk_size
            )
        else:
            groups = [list(where)] if where else []
        loaded = Loaded([kind.load(self._connection, group, {}) for group in groups])
        shared: dict[tuple[int, str], tuple[Asked, list[Seen]]] = {}
        for own in (own for batch in loaded.batches for own in batch if own.id in where):
            _, witness_id, division = where[own.id]
            if (witness_id, division) not in shared:
                shared[witness_id, division] = self._of_book(witness_id, division)
            asked, grounds = shared[witness_id, division]
            loaded.subjects[own.id] = Subject(own, asked, witness_id, _small_passages(own), grounds)
        return loaded

    def _of_book(self, witness_id: int, division: str) -> tuple[Asked, list[Seen]]:
        portion = self._portion(self._catalogue.by_id[witness_id].work_id)
        asked = Asked(portion, of_witnesses(self._run.scope, [witness_id]))
        grounds = [self._seen(Description(witness_id), voids=False)]
        if self._run.unit == "lacuna" or self._analyzer.reads_neighbours:
            grounds.append(self._seen(Wording(witness_id, Extent((division,))), voids=False))
        return asked, grounds

    def whole_units(self, ids: list[int]) -> Loaded:
        subject_of = self._work if self._run.unit == "work" else self._witness
        subjects = {subject.unit.id: subject for subject in map(subject_of, ids) if subject}
        for subject in subjects.values():
            subject.portion = asked_of(self._run.unit, subject.asked.portion)
            subject.quick = self._analyzer.is_quick(subject.unit)
        return Loaded(
            [[subject.unit for subject in subjects.values()]] if subjects else [], subjects
        )

    def _witness(self, witness_id: int) -> Subject | None:
        if (listed := self._catalogue.by_id.get(witness_id)) is None:
            return None
        portion = self._portion(listed.work_id)
        scope = portion.extent.scope(self._connection, listed.work, [witness_id])
        if not scope or not (found := UNITS["witness"].load(self._connection, [witness_id], scope)):
            return None
        grounds = [self._seen(Wording(witness_id, portion.extent), voids=True)]
        grounds.append(self._seen(Description(witness_id), voids=False))
        label = portion.extent.label(listed.work) or listed.work
        return Subject(
            found[0],
            Asked(portion, scope),
            witness_id,
            _whole_passages(found),
            grounds,
            scope=label,
        )

    def _work(self, work_id: int) -> Subject | None:
        if work_id not in self._catalogue.by_work or work_id not in self._portions:
            return None
        portion, also = self._portion(work_id), tuple(self._analyzer.also_selected())
        scope = portion.scope(self._catalogue, also)
        if not (found := UNITS["work"].load(self._connection, [work_id], scope)):
            return None
        work: Work = found[0]
        work.extent = portion.extent
        grounds = [
            self._seen(Wording(witness.id, portion.extent), voids=True)
            for witness in work.witnesses
        ]
        grounds.append(self._seen(Members(portion, also), voids=False))
        passages = _whole_passages(work.witnesses)
        return Subject(
            work, Asked(portion, scope), None, passages, grounds, scope=_label(work, portion)
        )


def _label(work: Work, portion: Portion) -> str:
    """Such as `Isaiah`, or `Bava Metzia 2 (K, M, P)`."""
    label = portion.extent.label(work.name) or work.name
    if not (portion.collections or portion.sigla):
        return label
    sigla = [witness.siglum for witness in work.witnesses]
    if portion.collections and len(sigla) > _MOST_SIGLA_NAMED:
        sigla = [*portion.collections, *portion.sigla]
    return f"{label} ({', '.join(sigla)})"


def _small_passages(unit: Lacuna | Segment) -> dict[int, int]:
    places = unit.places if isinstance(unit, Segment) else [unit.place]
    return {place.passage_id: place.revision for place in places}


def _whole_passages(witnesses: Sequence[Witness]) -> dict[int, int]:
    return {passage.id: passage.revision for witness in witnesses for passage in witness.passages}
