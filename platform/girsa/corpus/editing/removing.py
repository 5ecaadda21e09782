"""Removes witnesses, with their texts and every result about them. Their reviews stay, in case they return."""

from collections.abc import Collection

from girsa.corpus import changes
from girsa.corpus.catalogue import Catalogue, Listed
from girsa.corpus.reviews.anchors import let_go
from girsa.corpus.scope import passages_in
from girsa.corpus.selection import Selection
from girsa.db.database import Connection, column, value
from girsa.db.result_rows import delete_sets
from girsa.errors import GirsaError
from girsa.text.references import title

_THEIRS = "passage_id IN (SELECT id FROM store.passage WHERE witness_id = ANY(%s))"


def witnesses_to_remove(connection: Connection, selection: Selection) -> list[Listed]:
    """Each name narrows the others, and must match something. A removal never takes more than all of them say."""
    if selection.is_everything:
        raise GirsaError("say what to remove with --collection, --work or --witness")
    if selection.ranges or any(title(work).division for work in selection.works):
        raise GirsaError("only whole witnesses can be removed, not one book, tractate or range")
    catalogue = Catalogue(connection)
    selection.check(catalogue)
    if strangers := selection.strangers(catalogue):
        collections = " or ".join(selection.collections)
        raise GirsaError(
            f"nothing was removed, since {', '.join(strangers)} is not in the collection {collections}"
        )
    chosen = selection.listed(catalogue)
    if not chosen or set(selection.witnesses) - {witness.siglum for witness in chosen}:
        raise GirsaError(
            "nothing was removed, since not every witness named is in the collections and works named"
        )
    return chosen


def count_corrections(connection: Connection, witness_ids: Collection[int]) -> int:
    query = f"SELECT count(*) FROM store.revision WHERE author IS NOT NULL AND {_THEIRS}"
    return int(value(connection, query, [list(witness_ids)]))


def count_reviews(connection: Connection, witness_ids: Collection[int]) -> int:
    """Those that are about any word of these witnesses."""
    query = """SELECT count(DISTINCT r.id) FROM store.review r
               JOIN store.anchor a ON a.id IN (r.anchor_id, r.counterpart_anchor_id)
               WHERE a.witness_id = ANY(%s) AND r.withdrawn_at IS NULL"""
    return int(value(connection, query, [list(witness_ids)]))


def remove_witnesses(
    connection: Connection, witness_ids: Collection[int], with_corrections: bool = False
) -> None:
    ids = list(witness_ids)
    with connection.transaction():
        query = "SELECT work_id FROM store.witness WHERE id = ANY(%s) ORDER BY id FOR UPDATE"
        work_ids = column(connection, query, [ids])
        if (corrections := count_corrections(connection, ids)) and not with_corrections:
            raise GirsaError(
                f"nothing was removed, since {corrections} corrections of the text would go with it"
            )
        changes.lock_result_sets(connection)
        their_sets = """SELECT id FROM store.result_set s WHERE witness_id = ANY(%(ids)s) OR (
                            portion IS NOT NULL AND witness_id IS NULL AND work_id = ANY(%(works)s) AND NOT EXISTS (
                                SELECT FROM store.witness WHERE id = ANY(s.witness_ids) AND id <> ALL(%(ids)s)))"""
        delete_sets(connection, column(connection, their_sets, {"ids": ids, "works": work_ids}))
        changes.passages_changed(connection, passages_in(connection, dict.fromkeys(ids)))
        let_go(connection, ids)
        for table in ("prediction", "word_pair", "word"):
            connection.execute(f"DELETE FROM store.{table} WHERE {_THEIRS}", [ids])
        connection.execute("DELETE FROM store.witness WHERE id = ANY(%s)", [ids])
        changes.witnesses_changed(connection, work_ids, ids)
