"""Keeps a file's segments in step with its passages."""

from collections.abc import Sequence
from hashlib import md5
from typing import NamedTuple

from girsa.corpus.word_rows import ABSENT
from girsa.db.bulk import copy_rows
from girsa.db.database import Connection, column
from girsa.text.segments import cut
from girsa.text.word import is_damaged


class Inked(NamedTuple):
    id: int
    revision: int
    ink: Sequence[str]
    continues: bool
    locator: str


def digest(text: str) -> str:
    return md5(text.encode(), usedforsecurity=False).hexdigest()


def _whole_words(ink: Sequence[str]) -> Sequence[int]:
    if ABSENT not in ink and not is_damaged("".join(ink)):
        return range(1, len(ink) + 1)
    return [at for at, token in enumerate(ink, 1) if token != ABSENT and not is_damaged(token)]


def recut(connection: Connection, source_id: int, passages: Sequence[Inked]) -> None:
    """Replaces the segments whose text changed, and leaves the others with their ids."""
    chapters = [passage.locator.rpartition(":")[0].partition(":")[0] for passage in passages]
    joinable = [
        passage.continues and chapters[at] == chapters[at - 1]
        for at, passage in enumerate(passages)
    ]
    wanted = {}
    for first, position, last, last_position, words in cut(
        [_whole_words(each.ink) for each in passages], joinable
    ):
        texts = [(passage.id, passage.revision) for passage in passages[first : last + 1]]
        row = (passages[first].id, position, passages[last].id, last_position, words)
        wanted[digest(f"{texts}{row}")] = row
    present = set(
        column(
            connection,
            "SELECT replace(digest::text, '-', '') FROM store.segment WHERE source_id = %s",
            [source_id],
        )
    )
    if stale := list(present - wanted.keys()):
        connection.execute(
            "DELETE FROM store.segment WHERE source_id = %s AND digest = ANY(%s::uuid[])",
            [source_id, stale],
        )
    copy_rows(
        connection,
        "segment",
        "passage_id, position, last_passage_id, last_position, word_count, digest, source_id",
        ((*row, key, source_id) for key, row in wanted.items() if key not in present),
    )
