"""Turns a request into runs: first of the analyzers that it needs, and then of its own.

Each run is over the units that have no current results.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from psycopg.types.json import Jsonb

from girsa.analysis import annotation_grounds
from girsa.analysis.analyzer import Analyzer, Need, configured
from girsa.analysis.asking_again import ask_again, outrank_unfinished_runs
from girsa.analysis.chunking import store_chunks
from girsa.analysis.closing import close_run
from girsa.analysis.requests import ResultRequest
from girsa.analysis.runs import get_run
from girsa.analysis.stock import Scopes, SetKey, Stock, take_stock, units_with_sets
from girsa.analysis.units import UNITS
from girsa.corpus import changes
from girsa.corpus.catalogue import Catalogue
from girsa.corpus.revision import corpus_revision
from girsa.corpus.selection import Selection, whole_scope
from girsa.db.bulk import insert_row
from girsa.db.database import Connection, value
from girsa.errors import GirsaError


class Renewal(NamedTuple):
    """Makes a run compute again what an earlier one did."""

    of_run: int
    unit_ids: Collection[int] = ()
    """The units whose sets are to be renewed. Those that have no set at all are computed too."""
    set_ids: Sequence[int] = ()
    """For works and witnesses, those sets."""


@dataclass
class _RunPlan:
    """A run while it is being planned, and afterwards for the sake of those that wait for it."""

    request: ResultRequest
    scopes: Scopes
    renewal: Renewal | None
    stock: Stock
    under_way: set[SetKey]
    """What runs that were planned before it will compute."""
    after: list[_RunPlan] = field(default_factory=list)
    """The runs that it waits for."""
    wanted: list[SetKey] = field(default_factory=list)
    """What it computes itself."""
    run_id: int = 0

    @property
    def analyzer(self) -> Analyzer:
        return self.request.analyzer

    @property
    def work_ids(self) -> set[int]:
        return {portion.work_id for portion in self.scopes}

    @property
    def kept(self) -> dict[SetKey, int]:
        """The ids of the current sets that it leaves as they are."""
        wanted = set(self.wanted)
        return {key: set_id for key, set_id in self.stock.current.items() if key not in wanted}

    def want(self, keys: Sequence[SetKey]) -> None:
        self.wanted = [key for key in keys if key not in self.under_way]


def submit(
    connection: Connection,
    name: str,
    selection: Selection,
    parameters: Mapping[str, Any],
    force: bool = False,
) -> int:
    """Records a run, after runs of whatever it needs that is not current, and returns its id.

    With `force`, it computes all its units.
    """
    analyzer = configured(name, parameters)
    changes.settle(connection)
    with connection.transaction():
        planner = Planner(connection)
        scopes = selection.scopes(planner.catalogue, analyzer.also_selected())
        return planner.ask(ResultRequest(analyzer, selection), scopes, force)


def note_version(connection: Connection, analyzer: type[Analyzer] | Analyzer) -> None:
    """Records the analyzer's version. Results of any other version become improvable."""
    query = "SELECT version FROM store.analyzer WHERE name = %s"
    if value(connection, query, [analyzer.name]) == analyzer.version:
        return
    with connection.transaction():
        changes.lock_result_sets(connection)
        connection.execute(
            """INSERT INTO store.analyzer VALUES (%s, %s)
               ON CONFLICT (name) DO UPDATE SET version = excluded.version""",
            [analyzer.name, analyzer.version],
        )
        changes.models_changed(connection)


class Planner:
    """Plans runs within one transaction. What an earlier one will compute, a later waits for."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.catalogue = Catalogue(connection)
        self._recorded: list[_RunPlan] = []

    @property
    def run_ids(self) -> list[int]:
        return [plan.run_id for plan in self._recorded]

    def ask(self, request: ResultRequest, scopes: Scopes, force: bool) -> int:
        """Plans what a user asks for. There is a run to show even if it has nothing to do."""
        plan = self._begin(request, scopes, renewal=None, needed_by=())
        plan.want(plan.stock.keys if force else _not_current(plan))
        self._ask_again(plan)
        return self._record(plan)

    def plan(self, request: ResultRequest, scopes: Scopes, renewal: Renewal) -> int:
        """Plans a renewal. It does not count as asking, so it displaces no later results."""
        plan = self._begin(request, scopes, renewal, needed_by=())
        plan.want(self._to_renew(plan, renewal))
        return self._record(plan)

    def _plan_need(self, need: Need, dependant: _RunPlan, needed_by: Sequence[str]) -> None:
        """Plans a run of an analyzer that another needs, if there is anything for it to do."""
        renewal = Renewal(dependant.renewal.of_run) if dependant.renewal else None
        request = dependant.request.of_need(need, self.catalogue, renewing=renewal is not None)
        plan = self._begin(request, dependant.scopes, renewal, needed_by)
        plan.want(plan.stock.keys if need.afresh else _not_current(plan))
        if renewal is None:
            self._ask_again(plan)
        if plan.wanted:
            self._record(plan)

    def _begin(
        self,
        request: ResultRequest,
        scopes: Scopes,
        renewal: Renewal | None,
        needed_by: Sequence[str],
    ) -> _RunPlan:
        """Takes stock of what there is, and plans all that must run first."""
        analyzer = request.analyzer
        chain = [*needed_by, analyzer.name]
        if analyzer.name in needed_by:
            raise GirsaError(f"analyzers need each other in a circle: {' → '.join(chain)}")
        note_version(self._connection, analyzer)
        stock = take_stock(self.catalogue, request, scopes)
        plan = _RunPlan(request, scopes, renewal, stock, self._under_way(request))
        for need in analyzer.needs():
            self._plan_need(need, plan, needed_by=chain)
        plan.after = self._to_wait_for(plan)
        return plan

    def _under_way(self, request: ResultRequest) -> set[SetKey]:
        keys: set[SetKey] = set()
        for earlier in self._recorded:
            if request.is_met_by(earlier.request):
                keys.update(earlier.wanted)
        return keys

    def _to_wait_for(self, plan: _RunPlan) -> list[_RunPlan]:
        """The runs on its works whose results it will read."""
        on_its_works = [earlier for earlier in self._recorded if earlier.work_ids & plan.work_ids]
        names = {need.analyzer for need in plan.analyzer.needs()}
        taggers = {earlier.analyzer.name for earlier in on_its_works if earlier.analyzer.annotates}
        if taggers and annotation_grounds.reads_any_tagger(self._connection, plan.analyzer.name):
            names |= taggers
        return [earlier for earlier in on_its_works if earlier.analyzer.name in names]

    def _to_renew(self, plan: _RunPlan, renewal: Renewal) -> list[SetKey]:
        """The stale units, and the lacunae or segments that have come into their texts."""
        keys = plan.stock.keys
        stale = set(renewal.unit_ids)
        if UNITS[plan.analyzer.unit].is_whole:
            return [(unit_id, portion) for unit_id, portion in keys if unit_id in stale]
        settled = self._answered_units(plan) - stale
        return [(unit_id, portion) for unit_id, portion in keys if unit_id not in settled]

    def _answered_units(self, plan: _RunPlan) -> set[int]:
        """The lacunae or segments that have a set, or that an earlier run will give one."""
        request = plan.request
        ids = [unit_id for unit_id, _ in plan.stock.keys]
        answered = units_with_sets(self._connection, request, ids)
        for earlier in self._recorded:
            if earlier.request.series == request.series:
                answered.update(unit_id for unit_id, _ in earlier.wanted)
        if request.purpose:
            # Nothing is kept aside where a set of the user's will do.
            answered.update(unit_id for unit_id, _ in plan.stock.current)
        return answered

    def _ask_again(self, plan: _RunPlan) -> None:
        outrank_unfinished_runs(self._connection, plan.request, plan.stock.current)
        witness_ids = list(whole_scope(plan.scopes.values()))
        ask_again(self._connection, plan.request, plan.kept, witness_ids)

    def _record(self, plan: _RunPlan) -> int:
        """Stores the run and its chunks, which workers can take once the transaction commits."""
        plan.run_id = insert_row(self._connection, "run", self._run_row(plan))
        if plan.wanted:
            unit_ids = [unit_id for unit_id, _ in plan.wanted]
            store_chunks(self._connection, plan.run_id, plan.analyzer, unit_ids)
        else:
            close_run(self._connection, get_run(self._connection, plan.run_id))
        self._recorded.append(plan)
        return plan.run_id

    def _run_row(self, plan: _RunPlan) -> dict[str, Any]:
        request = plan.request
        analyzer = plan.analyzer
        scope = whole_scope(plan.scopes.values())
        witnesses = [self.catalogue.by_id[witness_id] for witness_id in scope]
        named_sigla = analyzer.also_selected()
        named = [witness for witness in witnesses if witness.siglum in named_sigla]
        kept = plan.kept
        return {
            "analyzer": analyzer.name,
            "version": analyzer.version,
            "unit": analyzer.unit,
            "gpu": analyzer.gpu,
            "question": analyzer.asked,
            "purpose": request.purpose,
            "parameters": Jsonb(request.parameters),
            "outside_files": request.outside_files,
            "selection": Jsonb(request.selection.to_json()),
            "portions": Jsonb([portion.to_json() for portion in plan.scopes]),
            "scope": Jsonb(scope),
            "stamps": Jsonb({witness.id: witness.stamp for witness in witnesses}),
            "named_witnesses": Jsonb({witness.id: witness.siglum for witness in named}),
            "after": [earlier.run_id for earlier in plan.after],
            "corpus_revision": corpus_revision(self._connection),
            "ledger": Jsonb(annotation_grounds.TAGGER_MARK) if analyzer.annotates else None,
            "renewal_of": plan.renewal.of_run if plan.renewal else None,
            "renews": list(plan.renewal.set_ids) if plan.renewal else [],
            "kept": sorted(kept.values()) if UNITS[analyzer.unit].is_whole else [],
            "current_units": len(kept),
        }


def _not_current(plan: _RunPlan) -> list[SetKey]:
    """What has no current set, or one that is current only until the runs before it are done."""
    current = plan.stock.current
    about_to_change = _about_to_change(plan)
    return [key for key in plan.stock.keys if key not in current or key in about_to_change]


def _about_to_change(plan: _RunPlan) -> set[SetKey]:
    """The keys for which results that it reads are about to be computed again."""
    busy = [earlier for earlier in plan.after if earlier.wanted and not earlier.request.purpose]
    if not busy:
        return set()
    if all(involved.analyzer.unit == "work" for involved in [plan, *busy]):
        return {key for earlier in busy for key in earlier.wanted}
    # The keys of other units cannot be matched with each other, so any may be affected.
    return set(plan.stock.keys)
