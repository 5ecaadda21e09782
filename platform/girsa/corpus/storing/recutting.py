"""Keeps a file's segments in step with its passages.

A segment is known by a digest of its bounds and of the revisions of its passages. One whose digest
is still wanted keeps its id, and with it its results.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from girsa.corpus.digests import digest
from girsa.corpus.storing.languages import renew_languages
from girsa.corpus.word_rows import ABSENT
from girsa.db.bulk import copy_rows
from girsa.db.database import Connection, column
from girsa.text.language import evidence_language
from girsa.text.segments import cut
from girsa.text.word import is_damaged


class PassageInk(NamedTuple):
    """What it takes to cut a passage into segments."""

    id: int
    revision: int
    ink: Sequence[str]
    """One token for each word."""
    continues: bool
    locator: str
    """Its reference without the book, such as `3:14`."""
    language: str


class _SegmentRow(NamedTuple):
    passage_id: int
    position: int
    last_passage_id: int
    last_position: int
    word_count: int


def recut(connection: Connection, source_id: int, passages: Sequence[PassageInk]) -> None:
    """Gives a file the segments of these passages, which must be all that it has, in order."""
    wanted = _segments_by_digest(passages)
    query = "SELECT replace(digest::text, '-', '') FROM store.segment WHERE source_id = %s"
    stored = set(column(connection, query, [source_id]))
    outdated = stored - wanted.keys()
    if outdated:
        connection.execute(
            "DELETE FROM store.segment WHERE source_id = %s AND digest = ANY(%s::uuid[])",
            [source_id, list(outdated)],
        )
    columns = ", ".join([*_SegmentRow._fields, "digest", "source_id"])
    new_rows = ((*row, key, source_id) for key, row in wanted.items() if key not in stored)
    copy_rows(connection, "segment", columns, new_rows)


def recut_as_stored(connection: Connection, source_id: int) -> None:
    """Gives the passages that the database has for a file their languages and their segments."""
    rows = connection.execute(
        """SELECT id, revision, ink, continues, ltrim(substr(ref, length(division) + 1))
           FROM store.passage WHERE source_id = %s AND ordinal IS NOT NULL ORDER BY ordinal""",
        [source_id],
    ).fetchall()
    inks = {passage_id: ink for passage_id, _, ink, *_ in rows}
    languages = renew_languages(connection, source_id, inks)
    passages = [
        PassageInk(passage_id, revision, ink.split(" "), continues, locator, languages[passage_id])
        for passage_id, revision, ink, continues, locator in rows
    ]
    recut(connection, source_id, passages)


def recut_witness(connection: Connection, witness_id: int) -> None:
    query = "SELECT id FROM store.source WHERE witness_id = %s ORDER BY id"
    for source_id in column(connection, query, [witness_id]):
        recut_as_stored(connection, source_id)


def _segments_by_digest(passages: Sequence[PassageInk]) -> dict[str, _SegmentRow]:
    positions = [_positions_of_whole_words(passage.ink) for passage in passages]
    joinable = [False]
    joinable += [_may_share_a_segment(before, after) for before, after in pairwise(passages)]
    segments = {}
    for first, position, last, last_position, word_count in cut(positions, joinable):
        row = _SegmentRow(
            passage_id=passages[first].id,
            position=position,
            last_passage_id=passages[last].id,
            last_position=last_position,
            word_count=word_count,
        )
        revisions = [(passage.id, passage.revision) for passage in passages[first : last + 1]]
        segments[digest(f"{revisions}{tuple(row)}")] = row
    return segments


def _positions_of_whole_words(ink: Sequence[str]) -> Sequence[int]:
    if ABSENT not in ink and not is_damaged("".join(ink)):
        return range(1, len(ink) + 1)  # Most passages are so, and need no look at each word.
    return [
        position
        for position, token in enumerate(ink, start=1)
        if token != ABSENT and not is_damaged(token)
    ]


def _may_share_a_segment(before: PassageInk, after: PassageInk) -> bool:
    if evidence_language(before.language) != evidence_language(after.language):
        return False
    return after.continues and _chapter(before.locator) == _chapter(after.locator)


def _chapter(locator: str) -> str:
    """The first level of a locator. A bare line number has no chapter."""
    chapter, colon, _ = locator.partition(":")
    return chapter if colon else ""
