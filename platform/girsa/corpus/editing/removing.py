"""Removes witnesses, with their texts and every result about them.

Their reviews stay, in case they return.
"""

from collections.abc import Collection

from girsa.corpus import changes
from girsa.corpus.catalogue import Catalogue, ListedWitness
from girsa.corpus.reviews.anchors import release_anchors
from girsa.corpus.scope import passages_of
from girsa.corpus.selection import Selection
from girsa.db.database import Connection, column, value
from girsa.db.result_rows import delete_sets
from girsa.errors import GirsaError
from girsa.text.references import title

_OF_THE_WITNESSES = "passage_id IN (SELECT id FROM store.passage WHERE witness_id = ANY(%s))"

_TABLES_WITHOUT_FOREIGN_KEY = ("prediction", "word_pair", "word")
"""Their rows belong to passages, but do not go with them as those of other tables do."""


class WouldLoseCorrections(GirsaError):
    """Witnesses with corrected passages are removed only `with_corrections`."""

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self.count = count

    def __str__(self) -> str:
        return f"nothing was removed, since {self.count} corrections of the text would go with it"


def witnesses_to_remove(connection: Connection, selection: Selection) -> list[ListedWitness]:
    """The witnesses that all the names of a selection agree on.

    Here a named witness is never added to the collections, and one that does not fit is refused.
    """
    if selection.is_everything:
        raise GirsaError("say what to remove with --collection, --work or --witness")
    if selection.ranges or any(title(work).division for work in selection.works):
        raise GirsaError("only whole witnesses can be removed, not one book, tractate or range")
    catalogue = Catalogue(connection)
    selection.check(catalogue)
    outsiders = selection.sigla_outside_collections(catalogue)
    if outsiders:
        sigla = ", ".join(outsiders)
        collections = " or ".join(selection.collections)
        raise GirsaError(
            f"nothing was removed, since {sigla} is not in the collection {collections}"
        )
    witnesses = selection.listed(catalogue)
    unmatched_sigla = set(selection.witnesses) - {witness.siglum for witness in witnesses}
    if unmatched_sigla or not witnesses:
        raise GirsaError(
            "nothing was removed, since not every witness named "
            "is in the collections and works named"
        )
    return witnesses


def count_corrections(connection: Connection, witness_ids: Collection[int]) -> int:
    query = f"SELECT count(*) FROM store.revision WHERE author IS NOT NULL AND {_OF_THE_WITNESSES}"
    return int(value(connection, query, [list(witness_ids)]))


def count_reviews(connection: Connection, witness_ids: Collection[int]) -> int:
    """Counts the reviews that are about any word of these witnesses, and are not withdrawn."""
    query = """SELECT count(DISTINCT r.id) FROM store.review r
               JOIN store.anchor a ON a.id IN (r.anchor_id, r.counterpart_anchor_id)
               WHERE a.witness_id = ANY(%s) AND r.withdrawn_at IS NULL"""
    return int(value(connection, query, [list(witness_ids)]))


def remove_witnesses(
    connection: Connection, witness_ids: Collection[int], with_corrections: bool = False
) -> None:
    """Removes all of them or none."""
    witness_ids = list(witness_ids)
    with connection.transaction():
        query = "SELECT work_id FROM store.witness WHERE id = ANY(%s) ORDER BY id FOR UPDATE"
        work_ids = column(connection, query, [witness_ids])
        corrections = count_corrections(connection, witness_ids)
        if corrections and not with_corrections:
            raise WouldLoseCorrections(corrections)

        changes.lock_result_sets(connection)
        delete_sets(connection, _sets_only_about(connection, witness_ids, work_ids))
        changes.passages_changed(connection, revised=passages_of(connection, witness_ids))
        release_anchors(connection, witness_ids)
        for table in _TABLES_WITHOUT_FOREIGN_KEY:
            statement = f"DELETE FROM store.{table} WHERE {_OF_THE_WITNESSES}"
            connection.execute(statement, [witness_ids])
        connection.execute("DELETE FROM store.witness WHERE id = ANY(%s)", [witness_ids])
        changes.witnesses_changed(connection, work_ids, witness_ids)


def _sets_only_about(
    connection: Connection, witness_ids: list[int], work_ids: list[int]
) -> list[int]:
    """The result sets of these witnesses, and those of their works that would have none left."""
    return column(
        connection,
        """SELECT id FROM store.result_set s
           WHERE witness_id = ANY(%(witness_ids)s)
              OR (portion IS NOT NULL AND witness_id IS NULL AND work_id = ANY(%(work_ids)s)
                  AND NOT EXISTS (SELECT FROM store.witness
                                  WHERE id = ANY(s.witness_ids) AND id <> ALL(%(witness_ids)s)))""",
        {"witness_ids": witness_ids, "work_ids": work_ids},
    )
