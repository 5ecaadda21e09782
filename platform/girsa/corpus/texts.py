"""Stored texts as plain records."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from girsa.corpus import word_rows
from girsa.corpus.scope import IN_SCOPE, Scope, bounds
from girsa.db.database import Connection
from girsa.errors import Missing
from girsa.text.word import Word


class Place(NamedTuple):
    """One word of one revision of a passage."""

    work: str
    witness: str
    ref: str
    position: int
    passage_id: int
    revision: int


@dataclass(slots=True)
class Passage:
    id: int
    revision: int
    work: str
    witness: str
    division: str
    ref: str
    continues: bool
    """Whether it follows the passage before with nothing missing between, as far as references show."""
    referenced: bool
    """False if `ref` only counts the lines of a file."""
    style_class: str | None
    words: list[Word] = field(default_factory=list)

    def place(self, position: int = 1) -> Place:
        return Place(self.work, self.witness, self.ref, position, self.id, self.revision)


@dataclass(slots=True)
class Witness:
    id: int
    work: str
    siglum: str
    kind: str
    language: str
    passages: list[Passage]

    @property
    def place(self) -> Place:
        return self.passages[0].place()


def load_passages(
    connection: Connection, condition: str, parameters: dict[str, Any]
) -> list[Passage]:
    """The current passages `p` that a join or WHERE clause leaves, in their witnesses' order."""
    heads = connection.execute(
        f"""SELECT * FROM (SELECT p.id, p.revision, p.work, p.witness, p.division, p.ref, p.continues, p.referenced,
                                  p.style_class, p.witness_id, p.sequence FROM store.place p {condition}) p
            WHERE sequence IS NOT NULL ORDER BY work COLLATE "C", witness COLLATE "C", sequence""",
        parameters,
    )
    passages, before = {}, None
    for *head, witness_id, sequence in heads:
        passage = passages[head[0]] = Passage(*head)
        passage.continues &= before == (witness_id, sequence - 1)
        before = (witness_id, sequence)
    rows = connection.execute(
        f"""SELECT {word_rows.COLUMNS}, passage_id FROM store.word
            WHERE passage_id = ANY(%s::int[]) ORDER BY passage_id, position""",
        [list(passages)],
        binary=True,
    ).fetchall()
    for passage_id, group in groupby(rows, itemgetter(-1)):
        passages[passage_id].words = [word_rows.decode(row[:-1]) for row in group]
    return list(passages.values())


def load_passage(connection: Connection, passage_id: int) -> Passage:
    if not (found := load_passages(connection, "WHERE p.id = %(id)s", {"id": passage_id})):
        raise Missing("there is no such passage, or a newer file has withdrawn it")
    return found[0]


def load_around(connection: Connection, passage_ids: Collection[int], words: int) -> list[Passage]:
    """These passages, with others that give each at least so many words on both sides, where the text runs on."""
    rows = connection.execute(
        """SELECT id, word_count, continues FROM store.place
           WHERE witness_id IN (SELECT witness_id FROM store.passage WHERE id = ANY(%s)) AND ordinal IS NOT NULL
           ORDER BY witness_id, sequence""",
        [list(passage_ids)],
        binary=True,
    ).fetchall()
    asked = set(passage_ids)
    wanted = set(asked)

    onward = 0
    for passage_id, length, continues in rows:
        if continues and onward > 0:
            wanted.add(passage_id)
        onward = words if passage_id in asked else onward - length if continues else 0

    backward = 0
    for passage_id, length, continues in reversed(rows):
        if backward > 0:
            wanted.add(passage_id)
        backward = words if passage_id in asked else backward - length
        if not continues:
            backward = 0
    return load_passages(connection, "WHERE p.id = ANY(%(ids)s::int[])", {"ids": list(wanted)})


def stretches(passages: Sequence[Passage]) -> list[list[Passage]]:
    """The passages, divided wherever the text does not run on."""
    found: list[list[Passage]] = []
    for passage in passages:
        if not (found and passage.continues):
            found.append([])
        found[-1].append(passage)
    return found


def load_witnesses(
    connection: Connection, scope: Scope, ids: Sequence[int] | None = None
) -> list[Witness]:
    """The witnesses of a scope that have text in it, by work and siglum."""
    chosen = scope if ids is None else {witness_id: scope[witness_id] for witness_id in ids}
    rows = connection.execute(
        """SELECT w.id, work.name, siglum, kind, language
           FROM store.witness w JOIN store.work ON work.id = w.work_id WHERE w.id = ANY(%s)""",
        [list(chosen)],
    )
    heads = {(row[1], row[2]): row for row in rows}
    passages = load_passages(connection, f"WHERE {IN_SCOPE}", bounds(chosen))
    return [
        Witness(*heads[key], list(group))  # type: ignore[call-arg]
        for key, group in groupby(passages, lambda passage: (passage.work, passage.witness))
    ]
