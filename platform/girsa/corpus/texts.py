"""Stored texts as plain records."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from psycopg.types.json import Jsonb

from girsa.corpus import word_rows
from girsa.corpus.selection import IN_SCOPE, Scope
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


def load_passages(connection: Connection, condition: str, parameters: dict[str, Any]) -> list[Passage]:
    """The current passages `p` that a join or WHERE clause leaves, in their witnesses' order."""
    heads = connection.execute(
        f"""SELECT * FROM (SELECT p.id, p.revision, p.work, p.witness, p.division, p.ref, p.continues,
                                  (SELECT referenced FROM store.source WHERE id = p.source_id),
                                  p.style_class, p.source_id, p.ordinal FROM store.place p {condition}) p
            WHERE ordinal IS NOT NULL ORDER BY work COLLATE "C", witness COLLATE "C", source_id, ordinal""",
        parameters,
    )
    passages, before = {}, None
    for *head, source_id, ordinal in heads:
        passage = passages[head[0]] = Passage(*head)
        passage.continues &= before == (source_id, ordinal - 1)
        before = (source_id, ordinal)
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


def load_witnesses(connection: Connection, scope: Scope, ids: Sequence[int] | None = None) -> list[Witness]:
    """The witnesses of a scope that have text in it, by work and siglum."""
    chosen = scope if ids is None else {witness_id: scope[witness_id] for witness_id in ids}
    rows = connection.execute(
        """SELECT w.id, work.name, siglum, kind, language
           FROM store.witness w JOIN store.work ON work.id = w.work_id WHERE w.id = ANY(%s)""",
        [list(chosen)],
    )
    heads = {(row[1], row[2]): row for row in rows}
    passages = load_passages(connection, IN_SCOPE, {"scope": Jsonb(chosen)})
    return [
        Witness(*heads[key], list(group))  # type: ignore[call-arg]
        for key, group in groupby(passages, lambda passage: (passage.work, passage.witness))
    ]
