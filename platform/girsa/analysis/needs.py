"""Reads, for a running analyzer, the results of those that it needs.

Its own results then rest on all that those rest on.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

from psycopg.rows import dict_row

from girsa.analysis.analyzer import analyzer_class
from girsa.analysis.ledger import Ledger, grounds_of_bases
from girsa.analysis.requests import ANSWERS_REQUEST, ResultRequest, portion_of_set
from girsa.analysis.subjects import Asked, Subject
from girsa.analysis.unit_order import unit_ids
from girsa.analysis.units import UNITS
from girsa.corpus.catalogue import Catalogue
from girsa.db.database import Connection, snapshot
from girsa.errors import GirsaError


class _NeededSet(NamedTuple):
    run_id: int
    unit_id: int
    basis_id: int
    changed: str | None
    """Which of its passages has changed, if one has."""


@dataclass
class Needs:
    connection: Connection
    request: ResultRequest
    """That of the running analyzer."""
    renewing: bool
    ledger: Ledger

    def predictions(self, name: str, subject: Subject) -> list[dict[str, Any]]:
        """Those that a needed analyzer has made for the subject's text."""
        # OFFSET 0 keeps PostgreSQL to one look in the index for each set.
        query = """SELECT x.unit_id, x.passage_id, x.revision, x.position, x.rank, x.label, x.score,
                          x.evidence, x.details, x.run_id
                   FROM unnest(%s::int[], %s::bigint[]) AS s(run_id, unit_id),
                   LATERAL (SELECT * FROM store.prediction
                            WHERE (run_id, unit_id) = (s.run_id, s.unit_id) OFFSET 0) x
                   ORDER BY x.unit_id, x.passage_id, x.position, x.rank"""
        with snapshot(self.connection), self.connection.cursor(row_factory=dict_row) as cursor:
            sets = self._inherit(name, subject.asked, [subject.unit.id])
            run_ids = [needed.run_id for needed in sets]
            needed_unit_ids = [needed.unit_id for needed in sets]
            return cursor.execute(query, [run_ids, needed_unit_ids]).fetchall()

    def differing_pairs(self, subject: Subject) -> list[tuple[str, str]]:
        """Those of the collation that it needs, and of every other within the selected text."""
        work_id = subject.unit.id
        with snapshot(self.connection):
            for need in self.request.analyzer.needs():
                if UNITS[analyzer_class(need.analyzer).unit].is_whole:
                    self._inherit(need.analyzer, subject.asked, [work_id])
            pairs = self.connection.execute(
                """SELECT DISTINCT word_a, word FROM store.word_pair
                   WHERE run_id = ANY(%s) AND unit_id = %s AND alignment = 'different'
                   ORDER BY word_a, word""",
                [self._collations_within(subject), work_id],
            ).fetchall()
        if not pairs:
            self.ledger.nothing_to_classify.add(work_id)
        return pairs

    def inherit_all(self, asked: Asked, for_units: Collection[int]) -> None:
        """Has these units' results rest on all that it needs, whether or not it has read them."""
        with snapshot(self.connection):
            for need in self.request.analyzer.needs():
                self._inherit(need.analyzer, asked, for_units)

    def _collations_within(self, subject: Subject) -> list[int]:
        """The ids of their runs."""
        rows = self.connection.execute(
            """SELECT run_id, portion, passages FROM store.collation_set
               JOIN store.result_set USING (run_id, unit_id)
               WHERE unit_id = %s AND NOT of_parallels""",
            [subject.unit.id],
        )
        asked_portion = subject.asked.portion.to_json()
        selected = set(subject.passages)
        return [
            run_id
            for run_id, portion, passages in rows
            if portion == asked_portion or selected.issuperset(passages)
        ]

    def _inherit(self, name: str, asked: Asked, for_units: Collection[int]) -> list[_NeededSet]:
        """Finds the sets of a needed analyzer and notes their grounds. It needs a snapshot."""
        request = self._request_for(name)
        wanted = unit_ids(self.connection, request.analyzer.unit, asked.scope)
        sets = self._best_sets(request, asked, wanted)
        grounds = grounds_of_bases(self.connection, {needed.basis_id for needed in sets})
        is_complete = len(sets) == len(wanted) and not any(needed.changed for needed in sets)
        for unit_id in for_units:
            self.ledger.of_unit[unit_id] += grounds
            if not is_complete:
                reason = f"the results of {name} that it needs changed while it ran"
                self.ledger.void_reasons[unit_id] = reason
        return sets

    def _request_for(self, name: str) -> ResultRequest:
        analyzer = self.request.analyzer
        for need in analyzer.needs():
            if need.analyzer == name:
                return self.request.of_need(need, Catalogue(self.connection), self.renewing)
        raise GirsaError(
            f"{analyzer.name} reads the results of {name}, which `needs` does not name"
        )

    def _best_sets(self, request: ResultRequest, asked: Asked, ids: list[int]) -> list[_NeededSet]:
        """For each of these units, the latest set that is current, or else the latest."""
        portion = portion_of_set(request.analyzer.unit, asked.portion)
        rows = self.connection.execute(
            f"""SELECT DISTINCT ON (unit_id) run_id, unit_id, basis_id, changed
                FROM store.set_state s
                WHERE {ANSWERS_REQUEST} AND unit_id = ANY(%(ids)s::bigint[])
                  AND state <> 'superseded' AND NOT of_parallels
                  AND portion IS NOT DISTINCT FROM %(portion)s::jsonb
                ORDER BY unit_id, state = 'current' DESC, run_id DESC""",
            {
                **request.terms(self.connection),
                "ids": ids,
                "portion": portion.as_parameter() if portion else None,
            },
            prepare=False,
        )
        return [_NeededSet(*row) for row in rows.fetchall()]
