"""Finds the result sets that a refresh is to renew: those that are void or improvable."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from girsa.corpus.catalogue import Catalogue
from girsa.corpus.scope import Scope, common, passages_in
from girsa.corpus.selection import Portion
from girsa.db.database import Connection, column


@dataclass(frozen=True)
class SetFilter:
    """Each field that is given narrows the sets."""

    scope: Scope | None = None
    analyzers: Sequence[str] = ()
    only_void: bool = False
    only_quick: bool = False
    work_ids: Collection[int] | None = None
    set_ids: Collection[int] | None = None
    run_ids: Collection[int] | None = None


class StaleSet(NamedTuple):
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

    def scope_now(self, catalogue: Catalogue, also: Sequence[str] = ()) -> Scope:
        """The texts that this set about a work or witness would be computed from today."""
        assert self.portion is not None
        portion = Portion.from_json(self.portion)
        if self.witness_id is None:
            return portion.scope(catalogue, also)
        work = catalogue.by_id[self.witness_id].work
        return portion.extent.scope(catalogue.connection, work, [self.witness_id])


def find_stale_sets(connection: Connection, wanted: SetFilter) -> list[StaleSet]:
    """Oldest first."""
    condition, terms = _condition(wanted)
    states = ["void"] if wanted.only_void else ["void", "improvable"]
    rows = connection.execute(
        f"""SELECT s.id, unit_id, run_id,
                   (SELECT coalesce(renewal_of, id) FROM store.run WHERE id = s.run_id),
                   work_id, witness_id, portion, hidden, analyzer, purpose, passages
            FROM store.set_state s WHERE state = ANY(%(states)s) AND {condition} ORDER BY s.id""",
        {**terms, "states": states},
        prepare=False,
        binary=True,
    )
    sets = [StaleSet(*row) for row in rows.fetchall()]
    scope = wanted.scope
    if scope is None or not sets:
        return sets

    catalogue = Catalogue(connection)
    selected = set(passages_in(connection, scope))

    def is_selected(stale: StaleSet) -> bool:
        if not selected.isdisjoint(stale.passages):
            return True
        # A portion may have taken in selected text since the set was computed.
        return bool(stale.portion and common(stale.scope_now(catalogue), scope))

    return [stale for stale in sets if is_selected(stale)]


def analyzers_with_sets(connection: Connection, wanted: SetFilter) -> list[str]:
    """The analyzers that have such sets, whether these are current or not."""
    condition, terms = _condition(wanted)
    query = f"""SELECT DISTINCT analyzer FROM store.result_set
                WHERE basis_id IS NOT NULL AND {condition}"""
    return column(connection, query, terms)


def _condition(wanted: SetFilter) -> tuple[str, dict[str, Any]]:
    """A condition on result sets, and its parameters. It narrows no further than to witnesses."""
    conditions = ["true"]
    terms: dict[str, Any] = {}
    if wanted.scope is not None:
        works = "ARRAY(SELECT work_id FROM store.witness WHERE id = ANY(%(witnesses)s))"
        conditions.append(f"work_id = ANY({works})")
        conditions.append("(witness_id IS NULL OR witness_id = ANY(%(witnesses)s))")
        terms["witnesses"] = list(wanted.scope)
    allowed_by_column = {
        "analyzer": wanted.analyzers or None,
        "work_id": wanted.work_ids,
        "id": wanted.set_ids,
        "run_id": wanted.run_ids,
    }
    for name, allowed in allowed_by_column.items():
        if allowed is not None:
            conditions.append(f"{name} = ANY(%({name})s)")
            terms[name] = list(allowed)
    if wanted.only_quick:
        conditions.append("portion IS NOT NULL AND quick")
    return " AND ".join(conditions), terms
