"""Records that current results have been asked for again, although nothing is computed for them.

Wherever results compete, those that were asked for last win. A set's `asked_in` says when that was.
"""

from collections.abc import Collection, Mapping

from girsa.analysis import annotation_grounds
from girsa.analysis.requests import ResultRequest
from girsa.analysis.runs import IN_SERIES
from girsa.analysis.stock import SetKey
from girsa.analysis.units import UNITS
from girsa.corpus import changes
from girsa.db import overlaying
from girsa.db.database import Connection, column

# The run that asks has not been recorded yet, and never is if it is a need with nothing to do.
_NEXT_RUN = "(SELECT max(id) + 1 FROM store.run)"


def ask_again(
    connection: Connection,
    request: ResultRequest,
    kept: Mapping[SetKey, int],
    witness_ids: Collection[int],
) -> None:
    """`kept` has the ids of the current sets that answer the request, about these witnesses."""
    if not kept:
        return
    analyzer = request.analyzer
    if UNITS[analyzer.unit].is_whole:
        _bring_to_the_top(connection, kept.values())
    elif _competes_with_another_tagger(connection, request):
        _mark_units(connection, request, [unit_id for unit_id, _ in kept])
    else:
        return  # Its sets compete with none, and may be too many to update for nothing.
    annotation_grounds.tagger_changed(connection, analyzer.name, witness_ids)


def _competes_with_another_tagger(connection: Connection, request: ResultRequest) -> bool:
    if not request.analyzer.annotates or request.purpose:
        return False
    return annotation_grounds.has_another_tagger(connection, request.series)


def outrank_unfinished_runs(
    connection: Connection, request: ResultRequest, current: Collection[SetKey]
) -> None:
    """An earlier run that has yet to reach these lacunae or segments must not replace them."""
    query = f"""SELECT unnest(unit_ids) FROM store.chunk c JOIN store.run r ON r.id = c.run_id
                WHERE c.state IN ('pending', 'running', 'failed') AND {IN_SERIES}"""
    unreached = column(connection, query, request.series._asdict())
    contested = [unit_id for unit_id in unreached if (unit_id, None) in current]
    if contested:
        _mark_units(connection, request, contested)


def _bring_to_the_top(connection: Connection, set_ids: Collection[int]) -> None:
    """Where sets about a work or witness overlap, the views then show these."""
    changes.lock_result_sets(connection)
    rows = connection.execute(
        f"""UPDATE store.result_set SET asked_in = {_NEXT_RUN}
            WHERE id = ANY(%s) RETURNING analyzer, unit, unit_id""",
        [sorted(set_ids)],
    )
    for analyzer, unit, unit_id in rows.fetchall():
        overlaying.arrange(connection, analyzer, unit, unit_id)
    changes.results_changed(connection)


def _mark_units(connection: Connection, request: ResultRequest, unit_ids: list[int]) -> None:
    changes.lock_result_sets(connection)
    connection.execute(
        f"""UPDATE store.result_set SET asked_in = {_NEXT_RUN}
            WHERE {IN_SERIES} AND unit_id = ANY(%(ids)s::bigint[])""",
        {**request.series._asdict(), "ids": unit_ids},
        prepare=False,
    )
