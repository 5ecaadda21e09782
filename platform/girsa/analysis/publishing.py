"""Stores a chunk's results as result sets, in place of the earlier sets that have the same keys."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from psycopg.types.json import Jsonb

from girsa.analysis.bases import Bases
from girsa.analysis.batches import Subject
from girsa.analysis.ledger import Ledger
from girsa.analysis.results import (
    Abstention,
    Collation,
    PairClass,
    Parallel,
    Prediction,
    Result,
    Vector,
)
from girsa.analysis.rows import Home, store_rows
from girsa.analysis.runs import Run
from girsa.analysis.units import UNITS, Work
from girsa.corpus import changes
from girsa.corpus.catalogue import Catalogue
from girsa.corpus.texts import Place
from girsa.db import overlaying
from girsa.db.bulk import copy_rows, new_ids
from girsa.db.database import Connection, column, value
from girsa.db.result_rows import delete_rows, delete_sets, supersede, withhold
from girsa.errors import GirsaError


@dataclass
class _NewSet:
    subject: Subject
    of_parallels: bool
    results: list[Result] = field(default_factory=list)
    cited: dict[int, Place | None] = field(default_factory=dict)
    """By the passage's id. One within a span has no place of its own."""
    asked_in: int = 0
    id: int = 0
    basis_id: int = 0

    @property
    def unit_id(self) -> int:
        return int(self.subject.unit.id)

    def of_kind(self, kind: type) -> list[Any]:
        return [result for result in self.results if type(result) is kind]


class _Rival(NamedTuple):
    id: int
    run_id: int
    unit_id: int
    asked_in: int
    is_live: bool
    has_same_parameters: bool


class Publication:
    """First `store_rows`, which is slow and blocks nobody, and then `store_sets`, in one transaction."""

    def __init__(
        self,
        connection: Connection,
        run: Run,
        subjects: dict[int, Subject],
        ledger: Ledger,
        results: Sequence[Result],
    ) -> None:
        self._connection = connection
        self._run = run
        self._subjects = subjects
        self._ledger = ledger
        self._results = results
        sets = {(unit_id, False): _NewSet(subject, False) for unit_id, subject in subjects.items()}
        for result in results:
            if isinstance(result, Collation | PairClass) and not isinstance(result.unit, Work):
                raise GirsaError(
                    f"{run.analyzer} returned word pairs or their classes, so its unit must be work"
                )
            key = (result.unit.id, isinstance(result, Parallel))
            if key not in sets:
                sets[key] = _NewSet(subjects[result.unit.id], True)
            sets[key].results.append(result)
        self._sets = list(sets.values())
        self._bases = Bases(connection, ledger)

    def store_rows(self) -> int:
        self._find_citations()
        for new, set_id in zip(
            self._sets, new_ids(self._connection, "result_set", len(self._sets)), strict=True
        ):
            new.id = set_id
            new.basis_id = self._bases.id_of(new.subject, new.of_parallels)
        homes = {(new.unit_id, new.of_parallels): Home(new.id, new.basis_id) for new in self._sets}
        return store_rows(self._connection, self._run.id, self._results, homes)

    def _find_citations(self) -> None:
        spans: dict[tuple[int, int], list[_NewSet]] = defaultdict(list)
        for new in self._sets:
            for result in new.results:
                if isinstance(result, Prediction):
                    new.cited |= {place.passage_id: place for place in result.cites}
                elif isinstance(result, Parallel):
                    for first, last, _ in (result.span, result.source):
                        new.cited |= {first.passage_id: first, last.passage_id: last}
                        if first.passage_id != last.passage_id:
                            spans[first.passage_id, last.passage_id].append(new)
        if not spans:
            return
        between = self._connection.execute(
            """SELECT span.first, span.last, p.id FROM unnest(%s::int[], %s::int[]) AS span(first, last)
               JOIN store.place a ON a.id = span.first JOIN store.place z ON z.id = span.last,
               LATERAL (SELECT p.id FROM store.source s JOIN store.passage p ON p.source_id = s.id
                        AND p.ordinal > a.sequence - s.start AND p.ordinal < z.sequence - s.start
                        WHERE s.witness_id = a.witness_id AND s.start < z.sequence
                          AND (s.id = a.source_id OR s.start >= a.sequence) OFFSET 0) p
               WHERE z.sequence > a.sequence + 1""",
            [[first for first, _ in spans], [last for _, last in spans]],
        )
        for first, last, passage_id in between.fetchall():
            for new in spans[first, last]:
                new.cited.setdefault(passage_id, None)

    def store_sets(self) -> None:
        changes.lock_result_sets(self._connection)
        catalogue = Catalogue(self._connection)
        sets = self._take_their_keys(catalogue)
        if sets:
            self._insert(sets, catalogue)
        if UNITS[self._run.unit].is_whole:
            for unit_id in self._subjects:
                overlaying.arrange(self._connection, self._run.analyzer, self._run.unit, unit_id)
        changes.results_changed(self._connection)

    def _insert(self, sets: Sequence[_NewSet], catalogue: Catalogue) -> None:
        faults = self._faults(sets)
        self._bases.store(catalogue)
        rows = [self._row(new, faults.get(new.id)) for new in sets]
        copy_rows(
            self._connection, "result_set", ", ".join(rows[0]), (list(row.values()) for row in rows)
        )
        self._record_collations(sets)
        withhold(self._connection, faults)
        self._hide_what_is_aside({new.unit_id for new in sets})

    def _rivals(self) -> list[_Rival]:
        """The sets that have the key of one of these."""
        run = self._run
        key = {"analyzer": run.analyzer, "question": run.question, "purpose": run.purpose}
        rows = self._connection.execute(
            """SELECT id, run_id, unit_id, asked_in, basis_id IS NOT NULL,
                      run_id = ANY(ARRAY(SELECT id FROM store.run WHERE analyzer = %(analyzer)s
                                         AND parameters = %(parameters)s)), portion,
                      (question, purpose) = (%(question)s, %(purpose)s)
               FROM store.result_set WHERE analyzer = %(analyzer)s AND unit_id = ANY(%(ids)s::bigint[])""",
            key | {"parameters": Jsonb(run.parameters), "ids": list(self._subjects)},
            prepare=False,
        )
        rivals = []
        for *columns, portion, same_question in rows.fetchall():
            rival = _Rival(*columns)
            subject = self._subjects[rival.unit_id]
            ours = subject.portion and subject.portion.to_json()
            if rival.id in run.renews or (same_question and portion == ours):
                rivals.append(rival)
        return rivals + self._with_the_same_vectors()

    def _with_the_same_vectors(self) -> list[_Rival]:
        """Two questions may come to one model, and a segment has one vector under each model."""
        models = {result.model for result in self._results if isinstance(result, Vector)}
        if not models:
            return []
        rows = self._connection.execute(
            """SELECT s.id, run_id, unit_id, asked_in, true, false
               FROM store.embedding JOIN store.result_set s USING (run_id, unit_id)
               WHERE unit_id = ANY(%s::bigint[]) AND model = ANY(%s) AND NOT of_parallels""",
            [list(self._subjects), list(models)],
            prepare=False,
        )
        return [_Rival(*row) for row in rows]

    def _take_their_keys(self, catalogue: Catalogue) -> list[_NewSet]:
        """Supersedes earlier sets, and returns those to store.

        Of two sets with one key, the one that was asked for later stays, whichever was computed last. A renewal counts
        as asked for when the set that it renews was.
        """
        run, rivals = self._run, self._rivals()
        asked_in = dict.fromkeys(self._subjects, run.renewal_of or run.id)
        for rival in rivals:
            if rival.id in run.renews or rival.has_same_parameters:
                asked_in[rival.unit_id] = max(asked_in[rival.unit_id], rival.asked_in)
        dropped = {
            rival.unit_id
            for rival in rivals
            if rival.is_live and (rival.asked_in, rival.run_id) > (asked_in[rival.unit_id], run.id)
        }
        for unit_id, subject in self._subjects.items():
            if not any(witness_id in catalogue.by_id for witness_id in subject.all_witness_ids):
                dropped.add(unit_id)  # Its text was removed meanwhile.
        if dropped:
            for of_parallels in (False, True):
                delete_rows(self._connection, run.id, dropped, of_parallels)
        beaten = [
            rival for rival in rivals if rival.unit_id not in dropped or rival.id in run.renews
        ]
        delete_sets(self._connection, [rival.id for rival in beaten if not rival.is_live])
        supersede(self._connection, {rival.id for rival in beaten if rival.is_live})
        for new in self._sets:
            new.asked_in = asked_in[new.unit_id]
        return [new for new in self._sets if new.unit_id not in dropped]

    def _faults(self, sets: Sequence[_NewSet]) -> dict[int, str]:
        """Why a set is void already, because something changed while it was computed. By the set's id."""
        ids = {passage_id for new in sets for passage_id in (*new.subject.passages, *new.cited)}
        rows = self._connection.execute(
            "SELECT id, revision, work, witness, ref FROM store.place WHERE id = ANY(%b::int[])",
            [list(ids)],
            prepare=False,
        )
        now = {passage_id: tuple(facts) for passage_id, *facts in rows.fetchall()}
        remaining: Collection[int] = self._subjects
        if not UNITS[self._run.unit].is_whole:
            query = f"SELECT id FROM store.{self._run.unit} WHERE id = ANY(%s::bigint[])"
            remaining = set(column(self._connection, query, [list(self._subjects)]))

        def is_as_cited(place: Place) -> bool:
            return now.get(place.passage_id) == (
                place.revision,
                place.work,
                place.witness,
                place.ref,
            )

        faults = {}
        for new in sets:
            revised = any(
                now.get(id, (None,))[0] != revision for id, revision in new.subject.passages.items()
            )
            if revised or new.unit_id not in remaining:
                faults[new.id] = "its text changed while it ran"
            elif not all(is_as_cited(place) for place in new.cited.values() if place):
                faults[new.id] = "a text that it cites changed while it ran"
            elif new.unit_id in self._ledger.lacking:
                faults[new.id] = self._ledger.lacking[new.unit_id]
        return faults

    def _row(self, new: _NewSet, changed: str | None) -> dict[str, Any]:
        run, subject = self._run, new.subject
        place = None if subject.portion else subject.unit.place
        return {
            "id": new.id,
            "run_id": run.id,
            "unit": run.unit,
            "unit_id": new.unit_id,
            "of_parallels": new.of_parallels,
            "analyzer": run.analyzer,
            "question": run.question,
            "purpose": run.purpose,
            "asked_in": new.asked_in,
            "work_id": subject.asked.portion.work_id,
            "witness_id": subject.witness_id,
            "passage_id": place and place.passage_id,
            "position": place and place.position,
            "portion": subject.portion and subject.portion.as_parameter(),
            "scope": subject.scope,
            "witness_ids": subject.witness_ids,
            "passages": _array(subject.passages),
            "cited": _array(new.cited),
            "basis_id": new.basis_id,
            "changed": changed,
            "quick": subject.quick,
            "classifies": new.unit_id in self._ledger.classified or bool(new.of_kind(PairClass)),
            "abstention": next(
                (result.reason for result in reversed(new.of_kind(Abstention))), None
            ),
        }

    def _record_collations(self, sets: Sequence[_NewSet]) -> None:
        for new in sets:
            if collations := new.of_kind(Collation):
                witnesses = new.subject.unit.witnesses
                # A row for another layer has a sign after its witness's siglum.
                named = [
                    witness
                    for witness in witnesses
                    if collations[0].siglum_a.startswith(witness.siglum)
                ]
                base = max(named or witnesses, key=lambda witness: len(witness.siglum))
                query = "INSERT INTO store.collation_set (run_id, unit_id, base_id, set_id) VALUES (%s, %s, %s, %s)"
                self._connection.execute(query, [self._run.id, new.unit_id, base.id, new.id])

    def _hide_what_is_aside(self, unit_ids: Collection[int]) -> None:
        """Of a unit's sets, the views show the user's or, where there is none, the latest that was kept aside."""
        key = {
            "analyzer": self._run.analyzer,
            "question": self._run.question,
            "ids": list(unit_ids),
        }
        if not value(
            self._connection,
            "SELECT true FROM store.run WHERE analyzer = %(analyzer)s AND purpose <> ''",
            key,
        ):
            return
        turned = self._connection.execute(
            """UPDATE store.result_set s SET hidden = NOT hidden FROM (
                   SELECT id, purpose <> first_value(purpose) OVER (
                       PARTITION BY unit_id ORDER BY purpose <> '', asked_in DESC, run_id DESC) AS hides
                   FROM store.result_set WHERE (analyzer, question) = (%(analyzer)s, %(question)s)
                     AND unit_id = ANY(%(ids)s::bigint[]) AND basis_id IS NOT NULL) ranked
               WHERE s.id = ranked.id AND s.hidden <> hides RETURNING s.id""",
            key,
            prepare=False,
        )
        withhold(self._connection, [set_id for (set_id,) in turned.fetchall()])


def _array(ids: Iterable[int]) -> str:
    """Several times quicker than the driver's own writing of a list."""
    return "{" + ",".join(map(str, ids)) + "}"
