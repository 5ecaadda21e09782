"""Stored texts as plain records, and the queries that load them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from girsa.corpus import word_rows
from girsa.corpus.scope import IN_SCOPE, Scope, bounds
from girsa.db.database import Connection
from girsa.errors import Missing
from girsa.text.language import HEBREW
from girsa.text.word import Word


class Place(NamedTuple):
    """One word of one revision of a passage."""

    work: str
    witness: str
    ref: str
    position: int
    """Counts the passage's words from 1."""
    passage_id: int
    revision: int


@dataclass(slots=True)
class StoredPassage:
    """A verse, paragraph or line, in its present revision."""

    id: int
    revision: int
    work: str
    witness: str
    division: str
    """The book or tractate. It is empty in a work that has none."""
    ref: str
    continues: bool
    """Whether nothing is missing between it and the passage before, as far as references show."""
    referenced: bool
    """False if `ref` only counts the lines of a file."""
    style_class: str | None
    words: list[Word] = field(default_factory=list)
    language: str = HEBREW

    def place(self, position: int = 1) -> Place:
        return Place(self.work, self.witness, self.ref, position, self.id, self.revision)


@dataclass(slots=True)
class Witness:
    """One work as one manuscript or print has it, or the selected part of that."""

    id: int
    work: str
    siglum: str
    kind: str
    language: str
    """Its main one. Each passage has its own."""
    passages: list[StoredPassage]

    @property
    def place(self) -> Place:
        return self.passages[0].place()


_Outline = tuple[int, int, bool]
"""A passage's id, its number of words, and whether it continues the one before.

It is a bare row, since a witness has tens of thousands and all are read for one correction.
"""


def load_passages(
    connection: Connection, condition: str, parameters: dict[str, Any]
) -> list[StoredPassage]:
    """The current passages `p` that a join or WHERE clause leaves, in their witnesses' order.

    A passage `continues` only if the one before it is loaded too.
    """
    rows = connection.execute(
        f"""SELECT * FROM (
                SELECT p.witness_id, p.sequence, p.id, p.revision, p.work, p.witness, p.division,
                       p.ref, p.continues, p.referenced, p.style_class, p.language
                FROM store.place p {condition}) p
            WHERE sequence IS NOT NULL
            ORDER BY work COLLATE "C", witness COLLATE "C", sequence""",
        parameters,
    )
    passages = {}
    last_loaded = None
    for witness_id, sequence, *fields, language in rows:
        passage = StoredPassage(*fields)
        passage.language = language
        if last_loaded != (witness_id, sequence - 1):
            passage.continues = False
        passages[passage.id] = passage
        last_loaded = (witness_id, sequence)
    _load_words(connection, passages)
    return list(passages.values())


def _load_words(connection: Connection, passages: Mapping[int, StoredPassage]) -> None:
    rows = connection.execute(
        f"""SELECT passage_id, {word_rows.COLUMNS} FROM store.word
            WHERE passage_id = ANY(%s::int[]) ORDER BY passage_id, position""",
        [list(passages)],
        binary=True,
    )
    # Each row has the passage's id, and then the columns of the word.
    for passage_id, of_passage in groupby(rows.fetchall(), itemgetter(0)):
        passages[passage_id].words = [word_rows.decode(row[1:]) for row in of_passage]


def load_passages_by_id(
    connection: Connection, passage_ids: Collection[int]
) -> list[StoredPassage]:
    """Those of these passages that are not withdrawn, in their witnesses' order."""
    return load_passages(connection, "WHERE p.id = ANY(%(ids)s::int[])", {"ids": list(passage_ids)})


def load_passage(connection: Connection, passage_id: int) -> StoredPassage:
    passages = load_passages(connection, "WHERE p.id = %(id)s", {"id": passage_id})
    if not passages:
        raise Missing("there is no such passage, or a newer file has withdrawn it")
    return passages[0]


def load_around(
    connection: Connection, passage_ids: Collection[int], words: int
) -> list[StoredPassage]:
    """These passages, with enough others to give each so many words on both sides.

    There are fewer words where the text does not run on.
    """
    rows = connection.execute(
        """SELECT id, word_count, continues FROM store.place
           WHERE witness_id IN (SELECT witness_id FROM store.passage WHERE id = ANY(%s))
             AND ordinal IS NOT NULL
           ORDER BY witness_id, sequence""",
        [list(passage_ids)],
        binary=True,
    )
    outlines: list[_Outline] = rows.fetchall()
    asked = set(passage_ids)
    before = _passages_before(outlines, asked, words)
    after = _passages_after(outlines, asked, words)
    return load_passages_by_id(connection, asked | before | after)


def _passages_after(outlines: Sequence[_Outline], asked: set[int], words: int) -> set[int]:
    following = set()
    words_wanted = 0
    for passage_id, word_count, continues in outlines:
        if not continues:
            words_wanted = 0
        if words_wanted > 0:
            following.add(passage_id)
            words_wanted -= word_count
        if passage_id in asked:
            words_wanted = words
    return following


def _passages_before(outlines: Sequence[_Outline], asked: set[int], words: int) -> set[int]:
    preceding = set()
    words_wanted = 0
    for passage_id, word_count, continues in reversed(outlines):
        if words_wanted > 0:
            preceding.add(passage_id)
            words_wanted -= word_count
        if passage_id in asked:
            words_wanted = words
        if not continues:
            words_wanted = 0
    return preceding


def stretches(passages: Sequence[StoredPassage]) -> list[list[StoredPassage]]:
    """The passages, divided wherever the text does not run on."""
    divided: list[list[StoredPassage]] = []
    for passage in passages:
        if divided and passage.continues:
            divided[-1].append(passage)
        else:
            divided.append([passage])
    return divided


def load_witnesses(
    connection: Connection, scope: Scope, ids: Sequence[int] | None = None
) -> list[Witness]:
    """The witnesses that have text in a scope, or those of them with these ids.

    They are ordered by work and siglum.
    """
    if ids is not None:
        scope = {witness_id: scope[witness_id] for witness_id in ids}
    rows = connection.execute(
        """SELECT w.id, work.name, siglum, kind, language
           FROM store.witness w JOIN store.work ON work.id = w.work_id WHERE w.id = ANY(%s)""",
        [list(scope)],
    )
    by_name = {
        (work, siglum): Witness(witness_id, work, siglum, kind, language, passages=[])
        for witness_id, work, siglum, kind, language in rows
    }
    passages = load_passages(connection, f"WHERE {IN_SCOPE}", bounds(scope))
    witnesses = []
    for name, of_witness in groupby(passages, attrgetter("work", "witness")):
        witness = by_name[name]
        witness.passages.extend(of_witness)
        witnesses.append(witness)
    return witnesses
