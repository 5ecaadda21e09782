"""Plans the renewal of void and improvable result sets, each as the run that made it was asked."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from girsa.analysis import annotation_grounds
from girsa.analysis.analyzer import Analyzer, analyzer_class, configured
from girsa.analysis.planning import Planner, Renewal, note_version
from girsa.analysis.requests import ResultRequest
from girsa.analysis.runs import Run, get_run
from girsa.analysis.stale_sets import SetFilter, StaleSet, analyzers_with_sets, find_stale_sets
from girsa.analysis.stock import Scopes
from girsa.analysis.units import UNITS
from girsa.corpus import changes
from girsa.corpus.catalogue import Catalogue
from girsa.corpus.scope import IN_SCOPE, Scope, bounds, common
from girsa.corpus.selection import Portion, Selection, whole_scope
from girsa.db import overlaying
from girsa.db.database import Connection, column, value
from girsa.db.result_rows import supersede
from girsa.errors import GirsaError


@dataclass(frozen=True)
class RefreshRequest:
    """Which sets to renew. Each field that is given narrows them."""

    selection: Selection = field(default_factory=Selection)
    analyzers: Sequence[str] = ()
    only_void: bool = False
    only_quick: bool = False
    work_ids: Collection[int] | None = None
    set_ids: Collection[int] | None = None
    run_ids: Collection[int] | None = None


@dataclass
class Refresh:
    """The runs that a refresh has planned."""

    run_ids: list[int] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Why some sets cannot be renewed."""
    here: bool = False
    """Whether the caller is to do the runs itself."""


class _RenewalGroup(NamedTuple):
    """Stale sets that one run can renew."""

    run: Run
    """One that computed some of them."""
    analyzer: Analyzer
    need_chains: list[list[str]]
    """Every chain of analyzers that it needs, directly or through others."""
    sets: list[StaleSet]


def plan_refresh(connection: Connection, wanted: RefreshRequest) -> Refresh:
    changes.settle(connection)
    for name in wanted.analyzers:
        analyzer_class(name)  # refuses one that is not installed
    set_filter = _filter_of(connection, wanted)
    if not wanted.only_quick:
        _note_versions(connection, set_filter)
    stale_sets = find_stale_sets(connection, set_filter)
    if not stale_sets:
        return Refresh()

    with connection.transaction():
        planner = Planner(connection)
        _drop_hidden(connection, [stale.id for stale in stale_sets if stale.hidden])
        shown = [stale for stale in stale_sets if not stale.hidden]
        groups, problems = _groups_with_their_needs(planner.catalogue, shown, set_filter.scope)
        for group in groups:
            _plan_renewal(planner, group, set_filter.scope)
    return Refresh(planner.run_ids, problems)


def _filter_of(connection: Connection, wanted: RefreshRequest) -> SetFilter:
    return SetFilter(
        scope=None if wanted.selection.is_everything else wanted.selection.scope(connection),
        analyzers=wanted.analyzers,
        only_void=wanted.only_void,
        only_quick=wanted.only_quick,
        work_ids=wanted.work_ids,
        set_ids=wanted.set_ids,
        run_ids=wanted.run_ids,
    )


def _note_versions(connection: Connection, set_filter: SetFilter) -> None:
    for name in analyzers_with_sets(connection, set_filter):
        # If it does not load and has stale sets, planning will say why they cannot be renewed.
        with suppress(GirsaError):
            note_version(connection, analyzer_class(name))


def _drop_hidden(connection: Connection, set_ids: list[int]) -> None:
    """No view shows these sets. Whatever needs them again has them computed again."""
    if not set_ids:
        return
    changes.lock_result_sets(connection)
    with_their_parallels = """SELECT part.id FROM store.result_set s
                              JOIN store.result_set part USING (run_id, unit_id)
                              WHERE s.id = ANY(%s::bigint[])"""
    supersede(connection, column(connection, with_their_parallels, [set_ids]))


def _groups_with_their_needs(
    catalogue: Catalogue, stale_sets: Sequence[StaleSet], scope: Scope | None
) -> tuple[list[_RenewalGroup], list[str]]:
    """As `_grouped`, after taking in the stale sets that these read, and those that they read.

    Each of those is then renewed with its own parameters, and not with those of a need.
    """
    by_id = {stale.id: stale for stale in stale_sets}
    while True:
        groups, problems = _grouped(catalogue, by_id.values())
        count = len(by_id)
        for group in groups:
            for stale in _stale_sets_read_by(catalogue.connection, group, scope):
                if not stale.hidden:
                    by_id.setdefault(stale.id, stale)
        if len(by_id) == count:
            return groups, problems


def _stale_sets_read_by(
    connection: Connection, group: _RenewalGroup, scope: Scope | None
) -> Iterator[StaleSet]:
    """Those of the analyzers that it needs and, if it reads annotations, of the taggers."""
    work_ids = {stale.work_id for stale in group.sets}
    needed = [need.analyzer for need in group.analyzer.needs() if not need.aside]
    if needed:
        portions = [stale.portion for stale in group.sets]
        for stale in find_stale_sets(connection, SetFilter(scope, needed, work_ids=work_ids)):
            if stale.portion is None or stale.portion in portions:
                yield stale
    if annotation_grounds.reads_any_tagger(connection, group.analyzer.name):
        run_ids = annotation_grounds.tagger_run_ids(connection)
        yield from find_stale_sets(connection, SetFilter(scope, work_ids=work_ids, run_ids=run_ids))


def _grouped(
    catalogue: Catalogue, stale_sets: Collection[StaleSet]
) -> tuple[list[_RenewalGroup], list[str]]:
    """A group for each run that a user asked for, and why any sets cannot be renewed.

    A run has several groups if a siglum in its parameters has changed in some of its works.
    """
    by_run_and_work = defaultdict(list)
    for stale in stale_sets:
        origin = (stale.first_run_id, stale.analyzer, stale.purpose)
        by_run_and_work[origin, stale.work_id].append(stale)

    runs: dict[int, Run] = {}
    groups: dict[object, _RenewalGroup] = {}
    problems = []
    for (origin, work_id), sets in by_run_and_work.items():
        run_id = sets[-1].run_id
        if run_id not in runs:
            runs[run_id] = get_run(catalogue.connection, run_id)
        run = runs[run_id]
        try:
            analyzer = _with_present_sigla(run, catalogue, work_id)
            key = (origin, analyzer.parameters.model_dump_json())
            if key not in groups:
                groups[key] = _RenewalGroup(run, analyzer, _need_chains(analyzer), sets=[])
            groups[key].sets.extend(sets)
        except GirsaError as error:
            problem = f"the results of run {run.id} of {run.analyzer} cannot be renewed: {error}"
            if problem not in problems:
                problems.append(problem)
    return _in_planning_order(groups.values()), problems


def _with_present_sigla(run: Run, catalogue: Catalogue, work_id: int) -> Analyzer:
    """The run's analyzer. A parameter that names a witness follows it to its new siglum."""
    named = configured(run.analyzer, run.parameters).also_selected()
    present = {siglum: catalogue.siglum_now(siglum, work_id) for siglum in named}
    # Another witness may have taken the old siglum since, so the stored id counts for more.
    for witness_id, siglum in run.named_witnesses.items():
        witness = catalogue.by_id.get(int(witness_id))
        if witness and witness.work_id == work_id:
            present[siglum] = witness.siglum
    parameters = dict(run.parameters)
    for name, given in run.parameters.items():
        if isinstance(given, str) and given in present:
            parameters[name] = present[given]
    return configured(run.analyzer, parameters)


def _need_chains(analyzer: Analyzer, needed_by: Sequence[str] = ()) -> list[list[str]]:
    """The chains of names that lead from this analyzer through its needs, each to its end."""
    chain = [*needed_by, analyzer.name]
    if analyzer.name in needed_by:
        return [chain]  # The planner refuses a circle.
    longer = []
    for need in analyzer.needs():
        longer += _need_chains(configured(need.analyzer, need.parameters), chain)
    return longer or [chain]


def _in_planning_order(groups: Collection[_RenewalGroup]) -> list[_RenewalGroup]:
    """What others read comes first: the taggers with their needs, and then the shorter chains."""
    for_taggers: set[str] = set()
    for group in groups:
        if group.analyzer.annotates:
            for_taggers.update(*group.need_chains)

    def order(group: _RenewalGroup) -> tuple[bool, int, int]:
        depth = max(len(chain) for chain in group.need_chains)
        return group.analyzer.name not in for_taggers, depth, group.run.id

    return sorted(groups, key=order)


def _plan_renewal(planner: Planner, group: _RenewalGroup, within: Scope | None) -> None:
    if UNITS[group.run.unit].is_whole:
        scopes = _scopes_of_whole_units(planner.catalogue, group)
    else:
        scopes = _scopes_of_small_units(planner.catalogue, group.sets, within)
    if not scopes:
        return
    renewal = Renewal(
        of_run=group.sets[0].first_run_id,
        unit_ids={stale.unit_id for stale in group.sets},
        set_ids=[stale.id for stale in group.sets if stale.portion],
    )
    selection = Selection.from_json(group.run.selection)
    request = ResultRequest(group.analyzer, selection, purpose=group.run.purpose)
    planner.plan(request, scopes, renewal)


def _scopes_of_whole_units(catalogue: Catalogue, group: _RenewalGroup) -> Scopes:
    """What the portions of the sets come to now. A set whose portion has no text is dropped."""
    portions = _portions_by_work(catalogue.connection, group.sets)
    scopes: dict[Portion, Scope] = {}
    for stale in group.sets:
        scope = stale.scope_now(catalogue, group.analyzer.also_selected())
        if _has_text(catalogue.connection, scope):
            portion = portions[stale.work_id]
            scopes[portion] = whole_scope([scopes.get(portion, {}), scope])
        else:
            _supersede_by_nothing(catalogue, group.run.unit, stale)
    return scopes


def _has_text(connection: Connection, scope: Scope) -> bool:
    query = f"SELECT true FROM store.passage p WHERE ordinal IS NOT NULL AND {IN_SCOPE} LIMIT 1"
    return bool(value(connection, query, bounds(scope)))


def _supersede_by_nothing(catalogue: Catalogue, unit: str, stale: StaleSet) -> None:
    connection = catalogue.connection
    changes.lock_result_sets(connection)
    supersede(connection, [stale.id])
    overlaying.arrange(connection, stale.analyzer, unit, stale.unit_id)
    witness_ids = [witness.id for witness in catalogue.by_work.get(stale.work_id, [])]
    annotation_grounds.tagger_changed(connection, stale.analyzer, witness_ids)


def _scopes_of_small_units(
    catalogue: Catalogue, stale_sets: Sequence[StaleSet], within: Scope | None
) -> Scopes:
    """The witnesses that have stale sets, as far as the run was over them."""
    portions = _portions_by_work(catalogue.connection, stale_sets)
    by_work = defaultdict(list)
    for stale in stale_sets:
        by_work[stale.work_id].append(stale)
    scopes = {}
    for work_id, sets in by_work.items():
        scope = _scope_around(catalogue, portions[work_id], sets)
        scopes[portions[work_id]] = scope if within is None else common(scope, within)
    return scopes


def _scope_around(catalogue: Catalogue, portion: Portion, stale_sets: Sequence[StaleSet]) -> Scope:
    """The portion's extent in the witnesses of these sets, together with the sets' own passages.

    A line may have been renumbered out of a range since its set was computed.
    """
    stale_passages: dict[int, set[int]] = defaultdict(set)
    for stale in stale_sets:
        assert stale.witness_id is not None
        stale_passages[stale.witness_id].update(stale.passages)
    work = catalogue.by_work[portion.work_id][0].work
    in_extent = portion.extent.scope(catalogue.connection, work, sorted(stale_passages))
    if portion.extent.is_whole:
        return in_extent
    return {
        witness_id: sorted(passages.union(in_extent.get(witness_id) or ()))
        for witness_id, passages in stale_passages.items()
    }


def _portions_by_work(connection: Connection, stale_sets: Sequence[StaleSet]) -> dict[int, Portion]:
    """What the runs of these sets asked of each work."""
    run_ids = list({stale.run_id for stale in stale_sets})
    query = "SELECT jsonb_array_elements(portions) FROM store.run WHERE id = ANY(%s)"
    portions = map(Portion.from_json, column(connection, query, [run_ids]))
    return {portion.work_id: portion for portion in portions}
