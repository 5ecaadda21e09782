"""What a page says about its results that are not current. The macro `freshness` shows it."""

from collections.abc import Sequence
from typing import NamedTuple

from girsa.analysis import states
from girsa.analysis.states import Stale
from girsa.db.database import Connection, value


class Freshness(NamedTuple):
    stale: Sequence[Stale]
    running: int | None
    """A run that is computing such results now."""
    fields: dict[str, object]
    """What its button posts to /refresh."""


def running_on(
    db: Connection, analyzers: Sequence[str], witness_ids: Sequence[int] | None
) -> int | None:
    query = """SELECT max(id) FROM store.progress
               WHERE id IN (SELECT run_id FROM store.chunk WHERE state IN ('pending', 'running'))
                 AND state IN ('queued', 'waiting', 'running')
                 AND (cardinality(%(analyzers)s::text[]) = 0 OR analyzer = ANY(%(analyzers)s))
                 AND (%(witnesses)s::text[] IS NULL OR scope ?| %(witnesses)s)"""
    witnesses = None if witness_ids is None else [str(witness_id) for witness_id in witness_ids]
    run_id: int | None = value(db, query, {"analyzers": list(analyzers), "witnesses": witnesses})
    return run_id


def freshness_of(
    db: Connection,
    analyzers: Sequence[str],
    witness_id: int | None = None,
    stale: Sequence[Stale] | None = None,
) -> Freshness:
    """Of these analyzers' results, in one witness or everywhere.

    A page that shows only some of them gives those that are `stale` itself.
    """
    if stale is None:
        stale = states.stale(db, analyzers, witness_id=witness_id)
    to_refresh = dict.fromkeys(sets.analyzer for sets in stale)
    fields: dict[str, object] = {"analyzers": " ".join(to_refresh)}
    if witness_id is None:
        return Freshness(stale, running_on(db, analyzers, None), fields)
    fields["witness_id"] = witness_id
    return Freshness(stale, running_on(db, analyzers, [witness_id]), fields)


def freshness_of_sets(
    db: Connection, set_ids: Sequence[int], analyzers: Sequence[str], witness_ids: Sequence[int]
) -> Freshness:
    """Of these sets. The page follows any run of the analyzers on the witnesses."""
    return Freshness(
        stale=states.stale(db, set_ids=set_ids),
        running=running_on(db, analyzers, witness_ids),
        fields={"sets": " ".join(map(str, set_ids))},
    )
