"""Turns a request into runs: of what it needs and then of itself, each over the units that have no current results."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from psycopg.types.json import Jsonb

from girsa.analysis.analyzer import Analyzer, configured
from girsa.analysis.closing import close_run
from girsa.analysis.requests import ANSWERS, ResultRequest
from girsa.analysis.runs import get_run
from girsa.analysis.units import UNITS, blocks, located, unit_ids
from girsa.corpus import changes
from girsa.corpus.catalogue import Catalogue
from girsa.corpus.revision import corpus_revision
from girsa.corpus.scope import Scope
from girsa.corpus.selection import Portion, Selection, whole_scope
from girsa.db import overlaying
from girsa.db.bulk import copy_rows, insert_row
from girsa.db.database import Connection, column, value
from girsa.errors import GirsaError

Scopes = Mapping[Portion, Scope]
"""For each work, what is asked of it and what that comes to."""

Key = tuple[int, Portion | None]
"""A unit's id and, for a work or witness, what is asked of it."""

_NEXT_RUN = "(SELECT max(id) + 1 FROM store.run)"

# Word pairs that came after a classifier's run take their categories from it, and may have some that it never saw.
# Its set is current for all that, but a run that is asked for covers them.
_HAS_NEW_PAIRS = """s.classifies AND EXISTS (
    SELECT FROM store.collation_set c
    WHERE (c.unit_id, c.classes_run_id) = (s.unit_id, s.run_id) AND c.run_id > s.run_id)"""


class Renewal(NamedTuple):
    """Makes a run compute again what an earlier one did."""

    of_run: int
    unit_ids: Collection[int]
    """The units whose sets are to be renewed. Those that have no set at all are computed too."""
    set_ids: Sequence[int]
    """For works and witnesses, those sets."""


class _Planned(NamedTuple):
    run_id: int
    request: ResultRequest
    keys: set[Key]
    work_ids: set[int]


@dataclass
class _Stock:
    """What there is already, for the units of a request."""

    keys: list[Key]
    current: dict[Key, int] = field(default_factory=dict)
    """With the id of a set."""
    under_way: set[Key] = field(default_factory=set)


def asked_of(unit: str, portion: Portion) -> Portion | None:
    """What tells two sets about one unit apart."""
    if unit == "witness":
        return Portion(portion.work_id, extent=portion.extent)
    return portion if unit == "work" else None


def note_version(connection: Connection, analyzer: type[Analyzer] | Analyzer) -> None:
    """Results of any other version become improvable."""
    if (
        value(connection, "SELECT version FROM store.analyzer WHERE name = %s", [analyzer.name])
        != analyzer.version
    ):
        with connection.transaction():
            changes.lock_result_sets(connection)
            query = "INSERT INTO store.analyzer VALUES (%s, %s) ON CONFLICT (name) DO UPDATE SET version = excluded.version"
            connection.execute(query, [analyzer.name, analyzer.version])
            changes.models_changed(connection)


def submit(
    connection: Connection,
    name: str,
    selection: Selection,
    parameters: Mapping[str, Any],
    force: bool = False,
) -> int:
    """Records a run, after runs of whatever it needs that is not current. With `force`, it computes all its units."""
    analyzer = configured(name, parameters)
    changes.settle(connection)
    with connection.transaction():
        planner = Planner(connection)
        scopes = selection.scopes(planner.catalogue, analyzer.also_selected())
        run_id = planner.plan(
            ResultRequest(analyzer, selection), scopes, force=force, even_if_idle=True
        )
    assert run_id is not None
    return run_id


class Planner:
    """Plans runs within one transaction. What an earlier one of them will compute, a later one waits for."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.catalogue = Catalogue(connection)
        self._planned: list[_Planned] = []

    @property
    def run_ids(self) -> list[int]:
        return [planned.run_id for planned in self._planned]

    def plan(
        self,
        request: ResultRequest,
        scopes: Scopes,
        force: bool = False,
        renewal: Renewal | None = None,
        even_if_idle: bool = False,
        path: Sequence[str] = (),
    ) -> int | None:
        """The id of the new run, or None if it would have nothing to do. `path` has the analyzers that need it."""
        analyzer = request.analyzer
        if analyzer.name in path:
            raise GirsaError(
                f"analyzers need each other in a circle: {' → '.join([*path, analyzer.name])}"
            )
        note_version(self._connection, analyzer)
        stock = self._stock(request, scopes)
        after = self._plan_needs(request, scopes, renewal, [*path, analyzer.name])
        if renewal and not path:
            wanted = self._to_renew(request, stock, renewal)
        else:
            outdone = self._about_to_change(request, stock, after, scopes)
            wanted = [
                key for key in stock.keys if force or key not in stock.current or key in outdone
            ]
        wanted = [key for key in wanted if key not in stock.under_way]
        kept = sorted(
            {stock.current[key] for key in stock.current.keys() - wanted if key[1] is not None}
        )
        if not renewal:
            self._ask_again(kept)
            self._outrank_unfinished_runs(request, stock)
        if not (wanted or even_if_idle or (renewal and not path)):
            return None
        run_id = self._record(
            request, scopes, after, renewal, kept, len(stock.current.keys() - wanted)
        )
        self._cut_into_chunks(run_id, analyzer, [unit_id for unit_id, _ in wanted])
        if not wanted:
            close_run(self._connection, get_run(self._connection, run_id))
        self._planned.append(
            _Planned(run_id, request, set(wanted), {portion.work_id for portion in scopes})
        )
        return run_id

    def _plan_needs(
        self, request: ResultRequest, scopes: Scopes, renewal: Renewal | None, path: Sequence[str]
    ) -> list[int]:
        """The runs to wait for."""
        needs = request.analyzer.needs()
        for need in needs:
            needed = request.of_need(need, self.catalogue, renewing=renewal is not None)
            self.plan(
                needed, scopes, need.afresh, renewal and Renewal(renewal.of_run, (), ()), path=path
            )
        names = {need.analyzer for need in needs}
        work_ids = {portion.work_id for portion in scopes}
        return [
            each.run_id
            for each in self._planned
            if each.request.analyzer.name in names and each.work_ids & work_ids
        ]

    def _keys(self, unit: str, scopes: Scopes) -> list[Key]:
        if not UNITS[unit].is_whole:
            return [
                (unit_id, None)
                for unit_id in unit_ids(self._connection, unit, whole_scope(scopes.values()))
            ]
        by_work = {portion.work_id: asked_of(unit, portion) for portion in scopes}
        keys: list[Key] = []
        for unit_id in sorted(unit_ids(self._connection, unit, whole_scope(scopes.values()))):
            work_id = unit_id if unit == "work" else self.catalogue.by_id[unit_id].work_id
            keys.append((unit_id, by_work[work_id]))
        return keys

    def _stock(self, request: ResultRequest, scopes: Scopes) -> _Stock:
        stock = _Stock(self._keys(request.analyzer.unit, scopes))
        rows = self._connection.execute(
            f"""SELECT unit_id, portion, max(id) FROM store.set_state s
                WHERE {ANSWERS} AND work_id = ANY(%(works)s::int[]) GROUP BY run_id, unit_id, portion
                HAVING bool_and(state = 'current' AND NOT ({_HAS_NEW_PAIRS}))""",
            request.terms(self._connection) | {"works": [portion.work_id for portion in scopes]},
            prepare=False,
            binary=True,
        )
        asked = set(stock.keys)
        for unit_id, portion, set_id in rows.fetchall():
            if (key := (unit_id, portion and Portion.from_json(portion))) in asked:
                stock.current[key] = set_id
        for planned in self._planned:
            if request.is_met_by(planned.request):
                stock.under_way |= planned.keys
        return stock

    def _about_to_change(
        self, request: ResultRequest, stock: _Stock, after: Collection[int], scopes: Scopes
    ) -> set[Key]:
        """The units whose results are current only until what they need has been computed again."""
        busy = [
            each
            for each in self._planned
            if each.run_id in after and each.keys and not each.request.purpose
        ]
        if not busy:
            return set()
        if request.analyzer.unit != "work" or any(
            each.request.analyzer.unit != "work" for each in busy
        ):
            return set(stock.keys)
        return {key for key in stock.keys if any(key in each.keys for each in busy)}

    def _to_renew(self, request: ResultRequest, stock: _Stock, renewal: Renewal) -> list[Key]:
        stale = set(renewal.unit_ids)
        if UNITS[request.analyzer.unit].is_whole:
            return [key for key in stock.keys if key[0] in stale]
        rows = self._connection.execute(
            """SELECT unit_id FROM store.result_set WHERE (analyzer, question, purpose) = (%s, %s, %s)
               AND unit_id = ANY(%b::bigint[]) AND basis_id IS NOT NULL""",
            [
                request.analyzer.name,
                request.analyzer.asked,
                request.purpose,
                [unit_id for unit_id, _ in stock.keys],
            ],
            prepare=False,
        )
        answered = {unit_id for (unit_id,) in rows.fetchall()}
        for planned in self._planned:
            if _same_key(planned.request, request):
                answered |= {unit_id for unit_id, _ in planned.keys}
        if request.purpose:
            answered |= {unit_id for unit_id, _ in stock.current}
        return [key for key in stock.keys if key[0] in stale or key[0] not in answered]

    def _ask_again(self, set_ids: Sequence[int]) -> None:
        """Where sets about a work overlap, the views show the one that was asked for last."""
        if not set_ids:
            return
        changes.lock_result_sets(self._connection)
        rows = self._connection.execute(
            f"""UPDATE store.result_set SET asked_in = {_NEXT_RUN}
               WHERE id = ANY(%s) RETURNING analyzer, unit_id, unit""",
            [list(set_ids)],
        )
        for analyzer, unit_id, unit in rows.fetchall():
            overlaying.arrange(self._connection, analyzer, unit, unit_id)

    def _outrank_unfinished_runs(self, request: ResultRequest, stock: _Stock) -> None:
        """An earlier run that has yet to reach these lacunae or segments must not replace what is asked for now."""
        key = {
            "analyzer": request.analyzer.name,
            "question": request.analyzer.asked,
            "purpose": request.purpose,
        }
        query = """SELECT unnest(unit_ids) FROM store.chunk c JOIN store.run r ON r.id = c.run_id
                   WHERE c.state IN ('pending', 'running', 'failed')
                     AND (analyzer, question, purpose) = (%(analyzer)s, %(question)s, %(purpose)s)"""
        if contested := [
            id for id in column(self._connection, query, key) if (id, None) in stock.current
        ]:
            changes.lock_result_sets(self._connection)
            self._connection.execute(
                f"""UPDATE store.result_set SET asked_in = {_NEXT_RUN} WHERE unit_id = ANY(%(ids)s::bigint[])
                    AND (analyzer, question, purpose) = (%(analyzer)s, %(question)s, %(purpose)s)""",
                key | {"ids": contested},
            )

    def _record(
        self,
        request: ResultRequest,
        scopes: Scopes,
        after: Sequence[int],
        renewal: Renewal | None,
        kept: Sequence[int],
        current_units: int,
    ) -> int:
        analyzer = request.analyzer
        witnesses = [
            self.catalogue.by_id[witness_id] for scope in scopes.values() for witness_id in scope
        ]
        row = {
            "analyzer": analyzer.name,
            "version": analyzer.version,
            "unit": analyzer.unit,
            "gpu": analyzer.gpu,
            "question": analyzer.asked,
            "purpose": request.purpose,
            "parameters": Jsonb(request.parameters),
            "outside_files": request.outside_files,
            "selection": Jsonb(request.selection.to_json()),
            "portions": Jsonb([portion.to_json() for portion in scopes]),
            "scope": Jsonb(whole_scope(scopes.values())),
            "stamps": Jsonb({witness.id: witness.stamp for witness in witnesses}),
            "named_witnesses": Jsonb(
                {
                    each.id: each.siglum
                    for each in witnesses
                    if each.siglum in analyzer.also_selected()
                }
            ),
            "after": list(after),
            "corpus_revision": corpus_revision(self._connection),
            "renewal_of": renewal.of_run if renewal else None,
            "renews": list(renewal.set_ids) if renewal else [],
            "kept": list(kept),
            "current_units": current_units,
        }
        return insert_row(self._connection, "run", row)

    def _cut_into_chunks(self, run_id: int, analyzer: Analyzer, ids: list[int]) -> None:
        if not ids:
            return
        kind = UNITS[analyzer.unit]
        size = analyzer.chunk_size or kind.chunk_size
        if analyzer.reads_neighbours and not kind.is_whole:
            chunks = _packed(blocks(self._connection, analyzer.unit, ids, size), set(ids), size)
        else:
            ordered = (
                ids
                if kind.is_whole
                else [each.id for each in located(self._connection, analyzer.unit, ids)]
            )
            chunks = [ordered[start : start + size] for start in range(0, len(ordered), size)]
        copy_rows(
            self._connection, "chunk", "run_id, unit_ids", ((run_id, chunk) for chunk in chunks)
        )


def _same_key(first: ResultRequest, second: ResultRequest) -> bool:
    ours, theirs = first.analyzer, second.analyzer
    return (ours.name, ours.asked, first.purpose) == (theirs.name, theirs.asked, second.purpose)


def _packed(
    batches: Sequence[Sequence[int]], wanted: Collection[int], size: int
) -> list[list[int]]:
    """The wanted units of whole batches, in chunks of about `size` units' work."""
    chunks: list[list[int]] = []
    room = 0
    for batch in batches:
        if len(batch) > room:
            chunks.append([])
            room = size
        chunks[-1] += [unit_id for unit_id in batch if unit_id in wanted]
        room -= len(batch)
    return chunks
