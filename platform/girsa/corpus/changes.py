"""Tells result sets what has changed.

Every transaction that alters what results rest on ends with one of the calls here whose names end
in `_changed`. They take one lock, which workers also hold while they store sets. So a set is either
stored before a change and told of it, or stored after it and checked against it. To avoid
deadlocks, lock the row of any witness before calling them.
"""

from collections.abc import Collection, Mapping
from typing import Literal

from girsa.corpus.catalogue import Catalogue
from girsa.corpus.grounds import Event, Ground, kinds_following, stored_ground
from girsa.corpus.versions import mark_versions
from girsa.db.bulk import insert_row
from girsa.db.database import Connection, column
from girsa.db.overlaying import arrange_where_states_turned
from girsa.db.result_rows import withhold

_OWN_TEXT_CHANGED = "its text has changed: "
_CITED_TEXT_CHANGED = "a text that it cites has changed: "

_FEW_PASSAGES = 20
"""Every look into a GIN index reads all its pending entries. For more looks, those are filed."""


def lock_result_sets(connection: Connection) -> None:
    """Keeps others from storing sets or changing their states until the transaction ends."""
    connection.execute("SELECT pg_advisory_xact_lock(hashtext('girsa result sets'))")


def witnesses_changed(
    connection: Connection,
    work_ids: Collection[int],
    witness_ids: Collection[int],
    more_to_come: bool = False,
) -> None:
    """Says that the texts or records of these witnesses have changed, or they have come or gone.

    `more_to_come` promises a call of `settle`, so that a long import need not take the fingerprint
    of the whole corpus after every witness.
    """
    mark_versions(connection, work_ids)
    _rejudge_reviews(connection, work_ids)
    _renew_fingerprints(connection, Event.TEXTS, work_ids, witness_ids, more_to_come)


def reviews_changed(connection: Connection, work_id: int) -> None:
    _rejudge_reviews(connection, [work_id])
    _renew_fingerprints(connection, Event.REVIEWS, [work_id])


def models_changed(connection: Connection) -> None:
    _renew_fingerprints(connection, Event.MODELS)


def results_changed(connection: Connection) -> None:
    _renew_fingerprints(connection, Event.RESULTS)


def passages_changed(
    connection: Connection, revised: Collection[int], renamed: Collection[int] = ()
) -> None:
    """Voids the sets that are about revised passages, or that cite revised or renamed ones."""
    lock_result_sets(connection)
    _void_sets(connection, "passages", revised, _OWN_TEXT_CHANGED)
    _void_sets(connection, "cited", revised, _CITED_TEXT_CHANGED)
    # Parallels are stored by ids, and take their names from the texts.
    _void_sets(connection, "cited", renamed, _CITED_TEXT_CHANGED, spare_parallels=True)


def languages_changed(connection: Connection, passage_ids: Collection[int]) -> None:
    """Voids the sets that are about passages which now have other evidence, or that cite them."""
    if passage_ids:
        lock_result_sets(connection)
        _void_sets(connection, "passages", passage_ids, "the language of its text has changed: ")
        _void_sets(connection, "cited", passage_ids, _CITED_TEXT_CHANGED)


def segments_changed(connection: Connection, witness_ids: Collection[int]) -> None:
    """Voids the sets of segments that are gone.

    A change to one verse may move the bounds of all segments that follow it.
    """
    lock_result_sets(connection)
    voided = column(
        connection,
        """UPDATE store.result_set s SET changed = 'its text has been divided into other segments'
           WHERE witness_id = ANY(%s) AND unit = 'segment'
             AND basis_id IS NOT NULL AND changed IS NULL
             AND NOT EXISTS (SELECT FROM store.segment WHERE id = s.unit_id)
           RETURNING id""",
        [list(witness_ids)],
    )
    withhold(connection, voided)


def settle(connection: Connection) -> None:
    """Takes the fingerprints that were left for later. Until then, they count as changed."""
    query = "SELECT id, kind, subject::text FROM store.ground WHERE fingerprint IS NULL"
    if not connection.execute(query).fetchone():
        return
    with connection.transaction():
        lock_result_sets(connection)
        catalogue = Catalogue(connection)
        fingerprints = {
            ground_id: stored_ground(kind, subject).fingerprint(catalogue)
            for ground_id, kind, subject in connection.execute(query).fetchall()
        }
        set_fingerprints(connection, fingerprints)
        arrange_where_states_turned(connection)


def watch_ground(catalogue: Catalogue, ground: Ground) -> int:
    """Returns the id of a ground, whose stored fingerprint follows every change from now on.

    The caller must hold the lock of `lock_result_sets`.
    """
    connection = catalogue.connection
    query = "SELECT id, fingerprint FROM store.ground WHERE digest = %s"
    watched = connection.execute(query, [ground.key]).fetchone()
    if watched is None:
        row = {
            "kind": type(ground).__name__,
            "subject": ground.subject,
            "digest": ground.key,
            "work_id": ground.of_work,
            "witness_id": ground.of_witness,
            "fingerprint": ground.fingerprint(catalogue),
            "if_changed": ground.if_changed(catalogue),
        }
        return insert_row(connection, "ground", row)
    ground_id, fingerprint = watched
    if fingerprint is None:
        set_fingerprints(connection, {ground_id: ground.fingerprint(catalogue)})
    return int(ground_id)


def set_fingerprints(connection: Connection, fingerprints: Mapping[int, str | None]) -> None:
    """Stores them by the ids of their grounds. The bases that have those get their new states."""
    changed_ground_ids = column(
        connection,
        """UPDATE store.ground g SET fingerprint = now.fingerprint
           FROM unnest(%s::int[], %s::text[]) AS now(id, fingerprint)
           WHERE g.id = now.id AND g.fingerprint IS DISTINCT FROM now.fingerprint
           RETURNING g.id""",
        [list(fingerprints.keys()), list(fingerprints.values())],
    )
    if changed_ground_ids:
        connection.execute(
            """SELECT store.assess(ARRAY(
                   SELECT basis_id FROM store.basis_ground WHERE ground_id = ANY(%s)))""",
            [changed_ground_ids],
        )


def _rejudge_reviews(connection: Connection, work_ids: Collection[int]) -> None:
    """Works out again which reviews of these works stand."""
    lock_result_sets(connection)
    connection.execute("SELECT store.rejudge(%s::int[])", [list(work_ids)])


def _renew_fingerprints(
    connection: Connection,
    event: Event,
    work_ids: Collection[int] = (),
    witness_ids: Collection[int] = (),
    more_to_come: bool = False,
) -> None:
    """Takes new fingerprints of the grounds that an event in these works may have changed."""
    lock_result_sets(connection)
    rows = connection.execute(
        """SELECT id, kind, subject::text,
                  EXISTS (SELECT FROM store.basis_ground
                          WHERE ground_id = g.id AND seen = g.fingerprint) AS is_relied_on
           FROM store.ground g
           WHERE kind = ANY(%s)
             AND (work_id IS NULL OR work_id = ANY(%s))
             AND (witness_id IS NULL OR witness_id = ANY(%s))""",
        [kinds_following(event), list(work_ids), list(witness_ids)],
    )
    catalogue = Catalogue(connection)
    fingerprints: dict[int, str | None] = {}
    for ground_id, kind, subject, is_relied_on in rows.fetchall():
        if more_to_come and not is_relied_on:
            # Every set has seen a change already, so a further one can wait for `settle`.
            fingerprints[ground_id] = None
        else:
            fingerprints[ground_id] = stored_ground(kind, subject).fingerprint(catalogue)
    if fingerprints:
        set_fingerprints(connection, fingerprints)
    if event is not Event.RESULTS:
        arrange_where_states_turned(connection)


def _void_sets(
    connection: Connection,
    array: Literal["passages", "cited"],
    passage_ids: Collection[int],
    reason: str,
    spare_parallels: bool = False,
) -> None:
    """Voids the sets that have any of these passages in the column `array`.

    Each records the reason, followed by the name of the first such passage.
    """
    if not passage_ids:
        return
    if len(passage_ids) > _FEW_PASSAGES:
        connection.execute("SELECT gin_clean_pending_list(%s)", [f"store.result_set_{array}_idx"])
    # OFFSET 0 keeps the plan to one look in the index for each passage. Comparing whole arrays
    # would take the product of their lengths.
    voided = column(
        connection,
        f"""UPDATE store.result_set s SET changed = %(reason)s || concat_ws(', ', p.witness, p.ref)
            FROM (SELECT found.id, min(changed.id) AS passage_id
                  FROM unnest(%(passage_ids)s::int[]) AS changed(id),
                       LATERAL (SELECT id FROM store.result_set
                                WHERE {array} @> ARRAY[changed.id] OFFSET 0) found
                  GROUP BY found.id) affected
            JOIN store.place p ON p.id = affected.passage_id
            WHERE s.id = affected.id AND s.changed IS NULL
              AND NOT (%(spare_parallels)s AND s.of_parallels)
            RETURNING s.id""",
        {"reason": reason, "passage_ids": list(passage_ids), "spare_parallels": spare_parallels},
    )
    withhold(connection, voided)
