"""Reads, for a running analyzer, the results of those that it needs. It then rests on all that they rest on."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from psycopg.rows import dict_row

from girsa.analysis.ledger import Ledger, Seen
from girsa.analysis.planning import asked_of
from girsa.analysis.requests import ANSWERS, ResultRequest
from girsa.analysis.units import UNITS, Work, unit_ids
from girsa.corpus.catalogue import Catalogue
from girsa.corpus.grounds import stored_ground
from girsa.corpus.scope import Scope
from girsa.corpus.selection import Portion
from girsa.db.database import Connection, snapshot
from girsa.errors import GirsaError


class Asked(NamedTuple):
    """What a run asks of the work that a unit is in, and the texts of that unit."""

    portion: Portion
    scope: Scope


class _NeededSet(NamedTuple):
    run_id: int
    unit_id: int


@dataclass
class Needs:
    connection: Connection
    request: ResultRequest
    renewing: bool
    ledger: Ledger

    def inherit(self, name: str, asked: Asked, for_units: Collection[int]) -> list[_NeededSet]:
        """Finds the sets of a needed analyzer, and notes their grounds. Call it within a snapshot."""
        need = next((need for need in self.request.analyzer.needs() if need.analyzer == name), None)
        if need is None:
            raise GirsaError(
                f"{self.request.analyzer.name} reads the results of {name}, which `needs` does not name"
            )
        catalogue = Catalogue(self.connection)
        needed = self.request.of_need(need, catalogue, self.renewing)
        unit = needed.analyzer.unit
        portion = asked_of(unit, asked.portion)
        wanted = unit_ids(self.connection, unit, asked.scope)
        rows = self.connection.execute(
            f"""SELECT DISTINCT ON (unit_id) run_id, unit_id, basis_id, changed FROM store.set_state s
                WHERE {ANSWERS} AND unit_id = ANY(%(ids)s::bigint[]) AND state <> 'superseded' AND NOT of_parallels
                  AND portion IS NOT DISTINCT FROM %(portion)s::jsonb
                ORDER BY unit_id, state = 'current' DESC, run_id DESC""",
            needed.terms(self.connection)
            | {"ids": wanted, "portion": portion and portion.as_parameter()},
            prepare=False,
        ).fetchall()
        grounds = self._grounds({basis_id for _, _, basis_id, _ in rows})
        is_whole = len(rows) == len(wanted) and not any(changed for *_, changed in rows)
        for unit_id in for_units:
            self.ledger.by_unit[unit_id] += grounds
            if not is_whole:
                self.ledger.lacking[unit_id] = (
                    f"the results of {name} that it needs changed while it ran"
                )
        return [_NeededSet(run_id, unit_id) for run_id, unit_id, _, _ in rows]

    def _grounds(self, basis_ids: Collection[int]) -> list[Seen]:
        rows = self.connection.execute(
            """SELECT DISTINCT g.kind, g.subject::text, b.seen, b.voids
               FROM store.basis_ground b JOIN store.ground g ON g.id = b.ground_id WHERE b.basis_id = ANY(%s)""",
            [list(basis_ids)],
        )
        return [
            Seen(stored_ground(kind, subject), seen, voids) for kind, subject, seen, voids in rows
        ]

    def inherit_all(self, asked: Asked, for_units: Collection[int]) -> None:
        with snapshot(self.connection):
            for need in self.request.analyzer.needs():
                self.inherit(need.analyzer, asked, for_units)

    def predictions(self, name: str, asked: Asked, unit_id: int) -> list[dict[str, Any]]:
        with snapshot(self.connection), self.connection.cursor(row_factory=dict_row) as cursor:
            sets = self.inherit(name, asked, [unit_id])
            query = """SELECT x.unit_id, x.passage_id, x.revision, x.position, x.rank, x.label, x.score, x.evidence,
                              x.details, x.run_id
                       FROM unnest(%s::int[], %s::bigint[]) AS s(run_id, unit_id),
                       LATERAL (SELECT * FROM store.prediction
                                WHERE (run_id, unit_id) = (s.run_id, s.unit_id) OFFSET 0) x
                       ORDER BY x.unit_id, x.passage_id, x.position, x.rank"""
            return cursor.execute(query, _columns(sets)).fetchall()

    def differing_pairs(self, asked: Asked, work: Work) -> list[tuple[str, str]]:
        """Of the collation that it needs, and of every other that lies within the work as it is selected."""
        within = {passage.id for witness in work.witnesses for passage in witness.passages}
        self.ledger.classified.add(work.id)
        with snapshot(self.connection):
            for need in self.request.analyzer.needs():
                if UNITS[
                    self.request.of_need(
                        need, Catalogue(self.connection), self.renewing
                    ).analyzer.unit
                ].is_whole:
                    self.inherit(need.analyzer, asked, [work.id])
            rows = self.connection.execute(
                """SELECT run_id, portion, passages FROM store.collation_set
                   JOIN store.result_set USING (run_id, unit_id)
                   WHERE unit_id = %s AND NOT of_parallels""",
                [work.id],
            )
            own = asked.portion.to_json()
            run_ids = [
                run_id
                for run_id, portion, passages in rows
                if portion == own or within.issuperset(passages)
            ]
            query = """SELECT DISTINCT word_a, word FROM store.word_pair
                       WHERE run_id = ANY(%s) AND unit_id = %s AND alignment = 'different' ORDER BY 1, 2"""
            return self.connection.execute(query, [run_ids, work.id]).fetchall()


def _columns(sets: Sequence[_NeededSet]) -> list[list[int]]:
    return [[each.run_id for each in sets], [each.unit_id for each in sets]]
