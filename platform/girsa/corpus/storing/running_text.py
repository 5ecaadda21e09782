"""Makes one running text of a witness's files, and keeps search keys running across passages."""

from collections.abc import Collection, Sequence
from pathlib import PurePath
from typing import NamedTuple

from psycopg.rows import class_row

from girsa.corpus.storing.terms import OVERLAP, add_terms, running_keys, searched_letters
from girsa.corpus.texts import StoredPassage, load_around
from girsa.db.database import Connection
from girsa.text.pages import WitnessFile, in_reading_order, runs_on
from girsa.text.references import Reference, locator_of

_WORDS_AROUND = 10 * OVERLAP
"""More words are loaded than keys run on, since deleted words are counted and have no keys."""


class _FileEnds(NamedTuple):
    """One file of a witness, with its first and last passages."""

    source_id: int
    path: str
    start: int
    """How many passages of the witness come before it."""
    passage_count: int
    continues: bool
    """Whether it runs on from the file before."""
    first_passage_id: int
    first_division: str
    first_ref: str
    last_passage_id: int
    last_division: str
    last_ref: str

    def as_witness_file(self) -> WitnessFile:
        first = Reference(self.first_division, locator_of(self.first_division, self.first_ref))
        last = Reference(self.last_division, locator_of(self.last_division, self.last_ref))
        return WitnessFile(self.source_id, PurePath(self.path), first, last)


def join_files(connection: Connection, witness_id: int, work: str) -> bool:
    """Puts a witness's files in order, and lets the text run on where nothing is missing between.

    Returns whether that changed anything.
    """
    files = {file.source_id: file for file in _files_of(connection, witness_id)}
    changed = False
    start = 0
    pages_before = None
    for pages in in_reading_order(work, [file.as_witness_file() for file in files.values()]):
        file = files[pages.id]
        if file.start != start:
            statement = "UPDATE store.source SET start = %s WHERE id = %s"
            connection.execute(statement, [start, file.source_id])
            changed = True
        continues = pages_before is not None and runs_on(pages_before, pages)
        if file.continues != continues:
            statement = "UPDATE store.passage SET continues = %s WHERE id = %s"
            connection.execute(statement, [continues, file.first_passage_id])
            changed = True
        start += file.passage_count
        pages_before = pages
    if len(files) > 1:
        renew_keys(connection, [file.last_passage_id for file in files.values()])
    return changed


def _files_of(connection: Connection, witness_id: int) -> list[_FileEnds]:
    """A file whose passages have all been withdrawn is left out."""
    cursor = connection.cursor(row_factory=class_row(_FileEnds))
    cursor.execute(
        """SELECT s.id AS source_id, s.path, s.start, last.ordinal AS passage_count,
                  first.continues,
                  first.id AS first_passage_id, first.division AS first_division,
                  first.ref AS first_ref,
                  last.id AS last_passage_id, last.division AS last_division, last.ref AS last_ref
           FROM store.source s,
           LATERAL (SELECT * FROM store.passage WHERE source_id = s.id AND ordinal = 1) first,
           LATERAL (SELECT * FROM store.passage WHERE source_id = s.id AND ordinal IS NOT NULL
                    ORDER BY ordinal DESC LIMIT 1) last
           WHERE s.witness_id = %s""",
        [witness_id],
    )
    return cursor.fetchall()


def renew_keys(connection: Connection, passage_ids: Collection[int]) -> None:
    """Renews the search keys of these passages, and of earlier ones whose keys run into them."""
    passages = load_around(connection, passage_ids, _WORDS_AROUND)
    keys = running_keys(
        letters=[searched_letters(passage.words) for passage in passages],
        continues=[passage.continues for passage in passages],
    )
    affected_ids = _passages_reaching(passages, set(passage_ids))
    renewed = {
        passage.id: passage_keys
        for passage, passage_keys in zip(passages, keys, strict=True)
        if passage.id in affected_ids
    }
    add_terms(connection, list(renewed.values()))
    connection.execute(
        """UPDATE store.passage p SET keys = new.keys
           FROM unnest(%s::int[], %s::text[]) AS new(id, keys)
           WHERE p.id = new.id AND p.keys <> new.keys""",
        [list(renewed.keys()), list(renewed.values())],
    )


def _passages_reaching(passages: Sequence[StoredPassage], target_ids: set[int]) -> set[int]:
    """The ids of the targets, and of the passages whose keys reach into one."""
    reaching = set()
    words_within_reach = 0
    for passage in reversed(passages):
        if passage.id in target_ids:
            reaching.add(passage.id)
            words_within_reach = OVERLAP
        elif words_within_reach > 0:
            reaching.add(passage.id)
            words_within_reach -= len(searched_letters(passage.words))
        if not passage.continues:
            words_within_reach = 0
    return reaching
