"""Tells result sets what has changed. Every transaction that alters what they rest on ends with one of these calls.

They take one lock, which workers also hold while they store sets. So a set is either stored before a change and told
of it, or stored after it and checked against it. Lock any witness's row first.
"""

from collections.abc import Collection

from girsa.corpus.catalogue import Catalogue
from girsa.corpus.grounds import KINDS, Event, Ground, stored_ground
from girsa.db.database import Connection, column, value
from girsa.db.overlaying import arrange_where_states_turned
from girsa.db.result_rows import withhold

_FEW_PASSAGES = 20
_AGREED_WITH = (
    "EXISTS (SELECT FROM store.basis_ground WHERE ground_id = g.id AND seen = g.fingerprint)"
)


def lock_result_sets(connection: Connection) -> None:
    """Until the transaction ends."""
    connection.execute("SELECT pg_advisory_xact_lock(hashtext('girsa result sets'))")


def set_fingerprints(connection: Connection, fingerprints: dict[int, str | None]) -> None:
    """By the ground's id. The bases that have those grounds get their new states."""
    changed = column(
        connection,
        """UPDATE store.ground g SET fingerprint = now.fingerprint
           FROM unnest(%s::int[], %s::text[]) AS now(id, fingerprint)
           WHERE g.id = now.id AND g.fingerprint IS DISTINCT FROM now.fingerprint RETURNING g.id""",
        [list(fingerprints), list(fingerprints.values())],
    )
    if changed:
        query = "SELECT store.assess(ARRAY(SELECT basis_id FROM store.basis_ground WHERE ground_id = ANY(%s)))"
        connection.execute(query, [changed])


def watch_ground(catalogue: Catalogue, ground: Ground) -> int:
    """Its id. From now on its stored fingerprint follows every change. The caller holds the lock."""
    connection = catalogue.connection
    known = connection.execute(
        "SELECT id, fingerprint FROM store.ground WHERE digest = %s", [ground.key]
    ).fetchone()
    if known is None:
        row = [type(ground).__name__, ground.subject, ground.key, ground.of_work, ground.of_witness]
        query = """INSERT INTO store.ground (kind, subject, digest, work_id, witness_id, fingerprint, if_changed)
                   VALUES (%s, %s, %s, %s, %s, %s, %s) RETURNING id"""
        return int(
            value(
                connection,
                query,
                [*row, ground.fingerprint(catalogue), ground.if_changed(catalogue)],
            )
        )
    ground_id, fingerprint = known
    if fingerprint is None:
        set_fingerprints(connection, {ground_id: ground.fingerprint(catalogue)})
    return int(ground_id)


def _look_again(
    connection: Connection,
    event: Event,
    work_ids: Collection[int] = (),
    witness_ids: Collection[int] = (),
    more_to_come: bool = False,
) -> None:
    lock_result_sets(connection)
    rows = connection.execute(
        f"""SELECT id, kind, subject::text, {_AGREED_WITH} FROM store.ground g
            WHERE kind = ANY(%s) AND (work_id IS NULL OR work_id = ANY(%s))
              AND (witness_id IS NULL OR witness_id = ANY(%s))""",
        [
            [name for name, kind in KINDS.items() if event in kind.follows],
            list(work_ids),
            list(witness_ids),
        ],
    ).fetchall()
    catalogue = Catalogue(connection)
    fingerprints: dict[int, str | None] = {}
    for ground_id, kind, subject, agreed_with in rows:
        # Where every set has seen a change already, a further one can wait for `settle`.
        can_wait = more_to_come and not agreed_with
        fingerprints[ground_id] = (
            None if can_wait else stored_ground(kind, subject).fingerprint(catalogue)
        )
    if fingerprints:
        set_fingerprints(connection, fingerprints)
    if event is not Event.RESULTS:
        arrange_where_states_turned(connection)


def settle(connection: Connection) -> None:
    """Works out the fingerprints that were left for later. Until then, they count as changed."""
    query = "SELECT id, kind, subject::text FROM store.ground WHERE fingerprint IS NULL"
    if not connection.execute(query).fetchone():
        return
    with connection.transaction():
        lock_result_sets(connection)
        catalogue = Catalogue(connection)
        rows = connection.execute(query).fetchall()
        set_fingerprints(
            connection, {id: stored_ground(*ground).fingerprint(catalogue) for id, *ground in rows}
        )
        arrange_where_states_turned(connection)


def passages_changed(
    connection: Connection, revised: Collection[int], renamed: Collection[int] = ()
) -> None:
    """Voids the sets that are about revised passages, and those that cite revised or renamed ones."""
    lock_result_sets(connection)
    cited = "a text that it cites has changed: "
    for array, passage_ids, reason, parallels_too in (
        ("passages", revised, "its text has changed: ", True),
        ("cited", revised, cited, True),
        (
            "cited",
            renamed,
            cited,
            False,
        ),  # Parallels are stored by ids, and take their names from the texts.
    ):
        if not passage_ids:
            continue
        if len(passage_ids) > _FEW_PASSAGES:
            connection.execute(
                "SELECT gin_clean_pending_list(%s)", [f"store.result_set_{array}_idx"]
            )
        # One look in the index for each passage: comparing whole arrays takes the product of their lengths.
        voided = column(
            connection,
            f"""UPDATE store.result_set s SET changed = %s || concat_ws(', ', p.witness, p.ref)
                FROM (SELECT found.id, min(changed.id) AS passage_id FROM unnest(%s::int[]) AS changed(id),
                      LATERAL (SELECT id FROM store.result_set WHERE {array} @> ARRAY[changed.id] OFFSET 0) found
                      GROUP BY 1) affected
                JOIN store.place p ON p.id = affected.passage_id
                WHERE s.id = affected.id AND s.changed IS NULL AND (%s OR NOT s.of_parallels) RETURNING s.id""",
            [reason, list(passage_ids), parallels_too],
        )
        withhold(connection, voided)


def segments_changed(connection: Connection, witness_ids: Collection[int]) -> None:
    """Voids the sets of segments that are gone. A change to one verse may move the bounds of all that follow it."""
    lock_result_sets(connection)
    voided = column(
        connection,
        """UPDATE store.result_set s SET changed = 'its text has been divided into other segments'
           WHERE witness_id = ANY(%s) AND unit = 'segment' AND basis_id IS NOT NULL AND changed IS NULL
             AND NOT EXISTS (SELECT FROM store.segment WHERE id = s.unit_id) RETURNING id""",
        [list(witness_ids)],
    )
    withhold(connection, voided)


def _rejudge(connection: Connection, work_ids: Collection[int]) -> None:
    lock_result_sets(connection)
    connection.execute("SELECT store.rejudge(%s::int[])", [list(work_ids)])


def witnesses_changed(
    connection: Connection,
    work_ids: Collection[int],
    witness_ids: Collection[int],
    more_to_come: bool = False,
) -> None:
    """Their texts or records have changed, or they have come or gone. `more_to_come` promises a call of `settle`."""
    _rejudge(connection, work_ids)
    _look_again(connection, Event.TEXTS, work_ids, witness_ids, more_to_come)


def reviews_changed(connection: Connection, work_id: int) -> None:
    _rejudge(connection, [work_id])
    _look_again(connection, Event.REVIEWS, [work_id])


def models_changed(connection: Connection) -> None:
    _look_again(connection, Event.MODELS)


def results_changed(connection: Connection) -> None:
    _look_again(connection, Event.RESULTS)
