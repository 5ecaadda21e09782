"""Plans the renewal of result sets that are void or improvable, each as the run that made it was asked."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from girsa.analysis.analyzer import Analyzer, analyzer_class, configured
from girsa.analysis.planning import Planner, Renewal, Scopes, note_version
from girsa.analysis.requests import ResultRequest
from girsa.analysis.runs import Run, get_run
from girsa.analysis.units import UNITS
from girsa.corpus import changes
from girsa.corpus.catalogue import Catalogue
from girsa.corpus.scope import IN_SCOPE, Scope, bounds, common, passages_in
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
    run_ids: list[int] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Why some sets cannot be renewed."""
    here: bool = False
    """Whether the caller is to do the runs itself."""


class _Stale(NamedTuple):
    id: int
    unit_id: int
    run_id: int
    first_run_id: int
    """The run that a user asked for, of which the set's own may be a renewal."""
    work_id: int
    witness_id: int | None
    portion: dict[str, Any] | None
    hidden: bool
    analyzer: str
    purpose: str
    passages: list[int]


class _Group(NamedTuple):
    """Stale sets that one run can renew."""

    depth: int
    run: Run
    analyzer: Analyzer
    sets: list[_Stale]


def plan_refresh(connection: Connection, wanted: RefreshRequest) -> Refresh:
    changes.settle(connection)
    for name in wanted.analyzers:
        analyzer_class(name)
    refresh = Refresh()
    scope = None if wanted.selection.is_everything else wanted.selection.scope(connection)
    if not wanted.only_quick:
        _note_versions(connection, wanted, scope)
    stale = _stale_sets(connection, wanted, scope)
    if not stale:
        return refresh
    with connection.transaction():
        planner = Planner(connection)
        if hidden := [each.id for each in stale if each.hidden]:
            # No view shows them. Whatever needs them again has them computed again.
            changes.lock_result_sets(connection)
            supersede(connection, _with_their_parts(connection, hidden))
        shown = [each for each in stale if not each.hidden]
        groups = _groups(planner.catalogue, shown, refresh.problems)
        while needed := _stale_and_needed(connection, groups, scope, {each.id for each in shown}):
            shown += needed
            groups = _groups(planner.catalogue, shown, refresh.problems)
        for group in groups:
            _plan_renewal(planner, group, scope)
        refresh.run_ids = planner.run_ids
    return refresh


def _groups(catalogue: Catalogue, stale: Sequence[_Stale], problems: list[str]) -> list[_Group]:
    """One for each run that a user asked for. What others need comes first."""
    by_work = defaultdict(list)
    for each in stale:
        by_work[each.first_run_id, each.analyzer, each.purpose, each.work_id].append(each)
    runs: dict[int, Run] = {}
    groups: dict[object, _Group] = {}
    for (first_run_id, _, purpose, work_id), sets in by_work.items():
        if (run_id := sets[-1].run_id) not in runs:
            runs[run_id] = get_run(catalogue.connection, run_id)
        run = runs[run_id]
        try:
            analyzer = _with_present_sigla(run, catalogue, work_id)
            key = (first_run_id, run.analyzer, purpose, analyzer.parameters.model_dump_json())
            if key not in groups:
                groups[key] = _Group(_depth(analyzer), run, analyzer, [])
            groups[key].sets.extend(sets)
        except GirsaError as error:
            if (
                problem
                := f"the results of run {run.id} of {run.analyzer} cannot be renewed: {error}"
            ) not in problems:
                problems.append(problem)
    return sorted(groups.values(), key=lambda group: (group.depth, group.run.id))


def _stale_and_needed(
    connection: Connection, groups: Sequence[_Group], scope: Scope | None, known: Collection[int]
) -> list[_Stale]:
    """The user's sets that these need, and that are not among them. Each is renewed with its own parameters."""
    found = {}
    for group in groups:
        names = [need.analyzer for need in group.analyzer.needs() if not need.aside]
        if not names:
            continue
        portions = [each.portion for each in group.sets]
        wanted = RefreshRequest(analyzers=names, work_ids={each.work_id for each in group.sets})
        for each in _stale_sets(connection, wanted, scope):
            if (
                each.id not in known
                and not each.hidden
                and (each.portion is None or each.portion in portions)
            ):
                found[each.id] = each
    return list(found.values())


def _conditions(wanted: RefreshRequest, scope: Scope | None) -> tuple[str, dict[str, Any]]:
    conditions = ["true"]
    terms: dict[str, Any] = {}
    if scope is not None:
        conditions.append(
            "work_id = ANY(ARRAY(SELECT work_id FROM store.witness WHERE id = ANY(%(witnesses)s)))"
        )
        conditions.append("(witness_id IS NULL OR witness_id = ANY(%(witnesses)s))")
        terms["witnesses"] = list(scope)
    narrowing = {
        "analyzer": wanted.analyzers or None,
        "work_id": wanted.work_ids,
        "id": wanted.set_ids,
        "run_id": wanted.run_ids,
    }
    for column_name, values in narrowing.items():
        if values is not None:
            conditions.append(f"{column_name} = ANY(%({column_name})s)")
            terms[column_name] = list(values)
    if wanted.only_quick:
        conditions.append("portion IS NOT NULL AND quick")
    return " AND ".join(conditions), terms


def _note_versions(connection: Connection, wanted: RefreshRequest, scope: Scope | None) -> None:
    condition, terms = _conditions(wanted, scope)
    query = (
        f"SELECT DISTINCT analyzer FROM store.result_set WHERE basis_id IS NOT NULL AND {condition}"
    )
    for name in column(connection, query, terms):
        try:
            note_version(connection, analyzer_class(name))
        except GirsaError:
            continue  # If any of its sets is stale, planning that will say why it cannot be renewed.


def _stale_sets(
    connection: Connection, wanted: RefreshRequest, scope: Scope | None
) -> list[_Stale]:
    condition, terms = _conditions(wanted, scope)
    states = ["void"] if wanted.only_void else ["void", "improvable"]
    rows = connection.execute(
        f"""SELECT s.id, unit_id, run_id, (SELECT coalesce(renewal_of, id) FROM store.run WHERE id = s.run_id), work_id,
                   witness_id, portion, hidden, analyzer, purpose, passages
            FROM store.set_state s WHERE state = ANY(%(states)s) AND {condition} ORDER BY s.id""",
        terms | {"states": states},
        prepare=False,
        binary=True,
    ).fetchall()
    if scope is None:
        return [_Stale(*row) for row in rows]
    catalogue = Catalogue(connection)
    selected = set(passages_in(connection, scope)) if rows else set()
    stale = []
    for each in map(_Stale._make, rows):
        if not selected.isdisjoint(each.passages) or (
            each.portion and common(_scope_now(catalogue, each), scope)
        ):
            stale.append(each)
    return stale


def _scope_now(catalogue: Catalogue, stale: _Stale, also: Sequence[str] = ()) -> Scope:
    """The texts that a set about a work or witness would be computed from today."""
    assert stale.portion is not None
    portion = Portion.from_json(stale.portion)
    if stale.witness_id is None:
        return portion.scope(catalogue, also)
    return portion.extent.scope(
        catalogue.connection, catalogue.by_id[stale.witness_id].work, [stale.witness_id]
    )


def _with_their_parts(connection: Connection, set_ids: Sequence[int]) -> list[int]:
    query = """SELECT part.id FROM store.result_set s JOIN store.result_set part USING (run_id, unit_id)
               WHERE s.id = ANY(%s::bigint[])"""
    return column(connection, query, [list(set_ids)])


def _with_present_sigla(run: Run, catalogue: Catalogue, work_id: int) -> Analyzer:
    """The run's analyzer. A parameter that names a witness follows it to its new siglum."""
    analyzer = configured(run.analyzer, run.parameters)
    renamed = {siglum: catalogue.siglum_now(siglum, work_id) for siglum in analyzer.also_selected()}
    for witness_id, siglum in run.named_witnesses.items():
        if (witness := catalogue.by_id.get(int(witness_id))) and witness.work_id == work_id:
            renamed[siglum] = witness.siglum
    parameters = {
        name: renamed.get(own, own) if isinstance(own, str) else own
        for name, own in run.parameters.items()
    }
    return configured(run.analyzer, parameters)


def _depth(analyzer: Analyzer, path: Sequence[str] = ()) -> int:
    """How long a chain of analyzers it needs."""
    if analyzer.name in path:
        return 0  # The planner refuses a circle.
    needed = (configured(need.analyzer, need.parameters) for need in analyzer.needs())
    return max((1 + _depth(each, [*path, analyzer.name]) for each in needed), default=0)


def _plan_renewal(planner: Planner, group: _Group, within: Scope | None) -> None:
    _, run, analyzer, sets = group
    if UNITS[run.unit].is_whole:
        scopes = _whole_scopes(planner.catalogue, group)
    else:
        scopes = _small_scopes(planner.catalogue, sets, within)
    if scopes:
        set_ids = [each.id for each in sets if each.portion]
        renewal = Renewal(sets[0].first_run_id, {each.unit_id for each in sets}, set_ids)
        request = ResultRequest(analyzer, Selection.from_json(run.selection), purpose=run.purpose)
        planner.plan(request, scopes, renewal=renewal)


def _whole_scopes(catalogue: Catalogue, group: _Group) -> Scopes:
    """A set whose portion has no text any more is superseded by nothing."""
    _, run, analyzer, sets = group
    connection = catalogue.connection
    portions = _portions(connection, sets)
    scopes: dict[Portion, Scope] = {}
    for each in sets:
        scope = _scope_now(catalogue, each, analyzer.also_selected())
        query = f"SELECT true FROM store.passage p WHERE ordinal IS NOT NULL AND {IN_SCOPE} LIMIT 1"
        if value(connection, query, bounds(scope)):
            portion = portions[each.work_id]
            scopes[portion] = whole_scope([scopes.get(portion, {}), scope])
        else:
            changes.lock_result_sets(connection)
            supersede(connection, [each.id])
            overlaying.arrange(connection, run.analyzer, run.unit, each.unit_id)
    return scopes


def _small_scopes(catalogue: Catalogue, sets: Sequence[_Stale], within: Scope | None) -> Scopes:
    """The witnesses that have stale sets, as far as the run was over them."""
    portions = _portions(catalogue.connection, sets)
    own_passages: dict[int, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    for each in sets:
        if each.witness_id:
            own_passages[each.work_id][each.witness_id].update(each.passages)
    scopes = {}
    for work_id, by_witness in own_passages.items():
        portion = portions[work_id]
        scope = portion.extent.scope(
            catalogue.connection, catalogue.by_work[work_id][0].work, sorted(by_witness)
        )
        if not portion.extent.is_whole:
            # A line may have been renumbered out of the range since.
            scope = {
                id: sorted(passages.union(scope.get(id) or ()))
                for id, passages in by_witness.items()
            }
        scopes[portion] = scope if within is None else common(scope, within)
    return scopes


def _portions(connection: Connection, sets: Sequence[_Stale]) -> dict[int, Portion]:
    """What their runs asked of each work."""
    query = "SELECT jsonb_array_elements(portions) FROM store.run WHERE id = ANY(%s)"
    stored = column(connection, query, [list({each.run_id for each in sets})])
    return {portion["work_id"]: Portion.from_json(portion) for portion in stored}
