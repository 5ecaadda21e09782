"""What a page says about those of its results that are not current. The macro `freshness` shows it."""

from collections.abc import Sequence
from typing import NamedTuple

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


def of_witness(
    db: Connection, witness_id: int, analyzers: Sequence[str], stale: Sequence[Stale]
) -> Freshness:
    shown = " ".join(dict.fromkeys(each.analyzer for each in stale))
    return Freshness(
        stale,
        running_on(db, analyzers, [witness_id]),
        {"witness_id": witness_id, "analyzers": shown},
    )


def of_sets(
    db: Connection,
    set_ids: Sequence[int],
    analyzers: Sequence[str],
    witness_ids: Sequence[int],
    stale: Sequence[Stale],
) -> Freshness:
    return Freshness(
        stale, running_on(db, analyzers, witness_ids), {"sets": " ".join(map(str, set_ids))}
    )
