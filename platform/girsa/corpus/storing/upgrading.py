"""Completes a migration. What takes today's code to work out, a migration leaves empty for this step to fill."""

from girsa.corpus import changes
from girsa.corpus.catalogue import Catalogue
from girsa.corpus.grounds import stored_ground
from girsa.corpus.reviews.anchors import fill_in_excerpts, follow_words
from girsa.corpus.storing.running_text import join_files
from girsa.db.database import Connection


def catch_up(connection: Connection) -> None:
    """Within the migration's transaction, once the schema and the views are the latest."""
    _join_all_files(connection)
    fill_in_excerpts(connection)
    query = "SELECT witness_id, array_agg(passage_id) FROM store.anchor WHERE NOT holds AND passage_id > 0 GROUP BY 1"
    for witness_id, passage_ids in connection.execute(query).fetchall():
        follow_words(connection, witness_id, passage_ids)
    connection.execute("SELECT store.rejudge(ARRAY(SELECT id FROM store.work))")
    _take_fingerprints(connection)


def _join_all_files(connection: Connection) -> None:
    rows = connection.execute(
        """SELECT w.id, work.name FROM store.witness w JOIN store.work ON work.id = w.work_id
           WHERE (SELECT count(*) FROM store.source WHERE witness_id = w.id) > 1"""
    )
    for witness_id, work in rows.fetchall():
        if join_files(connection, witness_id, work):
            connection.execute(
                "UPDATE store.witness SET stamp = gen_random_uuid() WHERE id = %s", [witness_id]
            )


def _take_fingerprints(connection: Connection) -> None:
    """A set whose migration left `seen` empty is taken to rest on the ground as it is now."""
    catalogue = Catalogue(connection)
    rows = connection.execute(
        "SELECT id, kind, subject::text FROM store.ground WHERE digest LIKE 'migrated %'"
    )
    for migrated_id, kind, subject in rows.fetchall():
        ground_id = changes.watch_ground(catalogue, stored_ground(kind, subject))
        connection.execute(
            """INSERT INTO store.basis_ground (basis_id, ground_id, seen, voids)
               SELECT basis_id, g.id, coalesce(seen, g.fingerprint), voids FROM store.basis_ground, store.ground g
               WHERE ground_id = %s AND g.id = %s ON CONFLICT DO NOTHING""",
            [migrated_id, ground_id],
        )
        connection.execute("DELETE FROM store.ground WHERE id = %s", [migrated_id])
    connection.execute("SELECT store.assess(ARRAY(SELECT id FROM store.basis))")
