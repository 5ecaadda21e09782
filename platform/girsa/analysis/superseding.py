"""Decides between a chunk's new result sets and the stored ones that have the same keys.

Of two sets with one key, the one that was asked for later stays, whichever was computed last. A
renewal counts as asked for when the set that it renews was.
"""

from collections.abc import Collection, Mapping, Sequence

from psycopg.types.json import Jsonb

from girsa.analysis.new_sets import NewSet, RivalSet
from girsa.analysis.runs import IN_SERIES, Run
from girsa.analysis.subjects import Subject
from girsa.corpus.catalogue import Catalogue
from girsa.db.database import Connection, value
from girsa.db.result_rows import delete_rows, delete_sets, supersede, withhold


def rivals_by_key(
    connection: Connection, run: Run, subjects: Mapping[int, Subject]
) -> list[RivalSet]:
    """The sets that have the key of a subject's new set, or that the run was planned to renew."""
    rows = connection.execute(
        f"""SELECT {IN_SERIES}, portion, id, run_id, unit_id, asked_in, basis_id IS NOT NULL,
                   run_id = ANY(ARRAY(SELECT id FROM store.run WHERE analyzer = %(analyzer)s
                                      AND parameters = %(parameters)s))
            FROM store.result_set
            WHERE analyzer = %(analyzer)s AND unit_id = ANY(%(ids)s::bigint[])""",
        {**run.series._asdict(), "parameters": Jsonb(run.parameters), "ids": list(subjects)},
        prepare=False,
    )
    rivals = []
    for is_in_series, portion, *fields in rows.fetchall():
        rival = RivalSet(*fields)
        new_portion = subjects[rival.unit_id].portion
        has_same_portion = portion == (new_portion.to_json() if new_portion else None)
        if rival.id in run.renews or (is_in_series and has_same_portion):
            rivals.append(rival)
    return rivals


def displace_rivals(
    catalogue: Catalogue, run: Run, new_sets: Sequence[NewSet], rivals: Sequence[RivalSet]
) -> list[NewSet]:
    """Supersedes the rivals that lose, and returns the new sets that are to be stored.

    The rows of a new set that loses, which are stored already, are deleted again.
    """
    connection = catalogue.connection
    asked_in = _asked_in_by_unit(run, new_sets, rivals)
    dropped_units = _units_without_text(catalogue, new_sets)
    for rival in rivals:
        is_later = (rival.asked_in, rival.run_id) > (asked_in[rival.unit_id], run.id)
        if rival.is_live and is_later:
            dropped_units.add(rival.unit_id)
    if dropped_units:
        delete_rows(connection, run.id, dropped_units, of_parallels=False)
        delete_rows(connection, run.id, dropped_units, of_parallels=True)

    beaten = [
        rival for rival in rivals if rival.unit_id not in dropped_units or rival.id in run.renews
    ]
    # A superseded set stays as a record only until its successor is superseded in turn.
    delete_sets(connection, [rival.id for rival in beaten if not rival.is_live])
    supersede(connection, {rival.id for rival in beaten if rival.is_live})

    for new_set in new_sets:
        new_set.asked_in = asked_in[new_set.unit_id]
    return [new_set for new_set in new_sets if new_set.unit_id not in dropped_units]


def _asked_in_by_unit(
    run: Run, new_sets: Sequence[NewSet], rivals: Sequence[RivalSet]
) -> dict[int, int]:
    """When each new set counts as asked for. It succeeds a rival that answered the same request."""
    asked_in = {new_set.unit_id: run.renewal_of or run.id for new_set in new_sets}
    for rival in rivals:
        if rival.id in run.renews or rival.has_same_parameters:
            asked_in[rival.unit_id] = max(asked_in[rival.unit_id], rival.asked_in)
    return asked_in


def _units_without_text(catalogue: Catalogue, new_sets: Sequence[NewSet]) -> set[int]:
    """Those whose witnesses have all been removed while they were computed."""
    remaining = catalogue.by_id.keys()
    return {
        new_set.unit_id for new_set in new_sets if remaining.isdisjoint(new_set.subject.witness_ids)
    }


def hide_what_is_aside(connection: Connection, run: Run, unit_ids: Collection[int]) -> None:
    """Of a unit's sets, the views show the user's or, if there is none, the latest kept aside."""
    query = "SELECT true FROM store.run WHERE analyzer = %s AND purpose <> ''"
    if not value(connection, query, [run.analyzer]):
        return
    turned = connection.execute(
        """UPDATE store.result_set s SET hidden = NOT hidden FROM (
               SELECT id, purpose <> first_value(purpose) OVER best_first AS hides
               FROM store.result_set WHERE (analyzer, question) = (%(analyzer)s, %(question)s)
                 AND unit_id = ANY(%(ids)s::bigint[]) AND basis_id IS NOT NULL
               WINDOW best_first AS (
                   PARTITION BY unit_id ORDER BY purpose <> '', asked_in DESC, run_id DESC)) ranked
           WHERE s.id = ranked.id AND s.hidden <> hides RETURNING s.id""",
        {"analyzer": run.analyzer, "question": run.question, "ids": list(unit_ids)},
        prepare=False,
    )
    withhold(connection, [set_id for (set_id,) in turned.fetchall()])
