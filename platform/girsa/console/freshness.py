"""What a page says about its results that are not current. The macro `freshness` shows it."""

from collections.abc import Sequence
from typing import NamedTuple

from girsa.analysis import states
from girsa.analysis.runs import unfinished_run_ids
from girsa.analysis.states import Stale
from girsa.db.database import Connection


class Freshness(NamedTuple):
    stale: Sequence[Stale]
    running: int | None
    """A run that is computing such results now."""
    fields: dict[str, object]
    """What its button posts to /refresh."""


def running_on(
    db: Connection, analyzers: Sequence[str], witness_ids: Sequence[int] | None
) -> int | None:
    """The latest unfinished run of these analyzers, or of any, on one of these witnesses."""
    return max(unfinished_run_ids(db, analyzers, witness_ids), default=None)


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
