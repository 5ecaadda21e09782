"""The records that analyzers are given, and how each kind is listed and loaded."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from psycopg.types.json import Jsonb

from girsa.corpus.selection import IN_SCOPE, Scope
from girsa.corpus.texts import Passage, Place, Witness, load_passages, load_witnesses
from girsa.db.database import Connection, column
from girsa.text.word import Word, is_damaged

CONTEXT_WORDS = 150
_CONTEXT_PASSAGES = 16


@dataclass(slots=True)
class Lacuna:
    """One lost, partly lost or restored word, or one gap, with the running text on each side."""

    id: int
    place: Place
    word: Word
    before: Sequence[Word]
    after: Sequence[Word]
    language: str


@dataclass(slots=True)
class Segment:
    id: int
    place: Place
    words: list[Word]
    """Its whole words of ink: none that is damaged, restored or deleted."""
    places: list[Place]
    style_class: str | None
    continues: bool = False
    """Whether it follows the segment before it in the batch with no break in the text."""

    @property
    def text(self) -> str:
        return " ".join(word.ink() for word in self.words)


@dataclass(slots=True)
class Work:
    id: int
    name: str
    witnesses: list[Witness]

    @property
    def place(self) -> Place:
        return self.witnesses[0].place


Unit = Lacuna | Segment | Witness | Work


def in_context(passages: Sequence[Passage]) -> Iterator[tuple[Passage, list[Word], int]]:
    """Each passage, with the words of the unbroken stretch that it is part of and where it starts in them."""
    starts = [at for at, passage in enumerate(passages) if not at or not passage.continues]
    for start, end in zip(starts, [*starts[1:], len(passages)], strict=False):
        words = [word for passage in passages[start:end] for word in passage.words]
        offset = 0
        for passage in passages[start:end]:
            yield passage, words, offset
            offset += len(passage.words)


def lacuna_at(id: int, place: Place, words: Sequence[Word], at: int, language: str) -> Lacuna:
    before, after = words[max(at - CONTEXT_WORDS, 0) : at], words[at + 1 : at + 1 + CONTEXT_WORDS]
    return Lacuna(id, place, words[at], before, after, words[at].language or language)


def _lacunae(connection: Connection, ids: list[int], scope: Scope) -> list[Lacuna]:
    rows = connection.execute(
        """SELECT passage_id, position, l.id, language FROM store.lacuna l
           JOIN store.passage p ON p.id = passage_id JOIN store.witness w ON w.id = witness_id
           WHERE l.id = ANY(%s) ORDER BY passage_id, position""",
        [ids],
    )
    wanted = {passage_id: list(group) for passage_id, group in groupby(rows, lambda row: row[0])}
    passages = load_passages(
        connection,
        """WHERE p.id IN (SELECT near.id FROM store.passage own JOIN store.passage near USING (source_id)
                          WHERE own.id = ANY(%(ids)s)
                            AND near.ordinal BETWEEN own.ordinal - %(reach)s AND own.ordinal + %(reach)s)""",
        {"ids": list(wanted), "reach": _CONTEXT_PASSAGES},
    )
    return [
        lacuna_at(id, passage.place(position), words, offset + position - 1, language)
        for passage, words, offset in in_context(passages)
        for _, position, id, language in wanted.get(passage.id, ())
    ]


def _segments(connection: Connection, ids: list[int], scope: Scope) -> list[Segment]:
    passages = load_passages(
        connection,
        """WHERE p.id IN (SELECT own.id FROM store.segment s
                          JOIN store.passage a ON a.id = s.passage_id JOIN store.passage z ON z.id = s.last_passage_id
                          JOIN store.passage own
                            ON own.source_id = s.source_id AND own.ordinal BETWEEN a.ordinal AND z.ordinal
                          WHERE s.id = ANY(%(ids)s))""",
        {"ids": ids},
    )
    order = {passage.id: at for at, passage in enumerate(passages)}
    segments: list[Segment] = []
    for id, first, position, last, last_position in connection.execute(
        """SELECT id, passage_id, position, last_passage_id, last_position
           FROM unnest(%s::bigint[]) WITH ORDINALITY AS wanted(id, at) JOIN store.segment USING (id) ORDER BY at""",
        [ids],
    ):
        words, places = [], []
        for passage in passages[order[first] : order[last] + 1]:
            start = position if passage.id == first else 1
            end = last_position if passage.id == last else len(passage.words)
            for at, word in enumerate(passage.words[start - 1 : end], start):
                if (word.state == "extant" and not word.marks) or ((ink := word.ink()) and not is_damaged(ink)):
                    words.append(word)
                    places.append(passage.place(at))
        opening, before = passages[order[first]], segments[-1].places[-1].passage_id if segments else None
        continues = before == first or (opening.continues and before == passages[order[first] - 1].id)
        segments.append(Segment(id, places[0], words, places, opening.style_class, continues))
    return segments


def _works(connection: Connection, ids: list[int], scope: Scope) -> list[Work]:
    works = []
    for id in ids:
        own = column(connection, "SELECT id FROM store.witness WHERE work_id = %s AND id = ANY(%s)", [id, [*scope]])
        if witnesses := load_witnesses(connection, scope, own):
            works.append(Work(id, witnesses[0].work, witnesses))
    return works


class Kind(NamedTuple):
    listing: str
    """A query for the id of each unit in scope and a stamp that changes with its text."""
    load: Callable[[Connection, list[int], Scope], Sequence[Any]]
    chunk_size: int
    plural: str
    stamped: bool = False
    """Lacunae and segments need no stamp: they get new ids when their text changes."""


def _within_passages(table: str) -> str:
    return f"""SELECT u.id, '' FROM store.{table} u JOIN store.passage p ON p.id = u.passage_id {IN_SCOPE}
               ORDER BY p.source_id, p.ordinal, u.position"""


_WITNESSES = """SELECT w.id, w.work_id, concat(w.stamp, %(scope)s -> w.id::text) AS stamp FROM store.witness w
                 WHERE %(scope)s ? w.id::text AND (%(scope)s -> w.id::text = 'null' OR EXISTS (
                     SELECT FROM store.passage WHERE witness_id = w.id AND %(scope)s -> w.id::text ? division))"""

UNITS = {
    "lacuna": Kind(_within_passages("lacuna"), _lacunae, 500, "lacunae"),
    "segment": Kind(_within_passages("segment"), _segments, 1000, "segments"),
    "witness": Kind(
        f"SELECT id, stamp FROM ({_WITNESSES}) w ORDER BY id",
        lambda connection, ids, scope: load_witnesses(connection, scope, ids),
        1,
        "witnesses",
        stamped=True,
    ),
    "work": Kind(
        f"SELECT work_id, md5(string_agg(stamp, '' ORDER BY id)) FROM ({_WITNESSES}) w GROUP BY 1 ORDER BY 1",
        _works,
        1,
        "works",
        stamped=True,
    ),
}


def list_units(connection: Connection, unit: str, scope: Scope) -> dict[int, str]:
    return dict(connection.execute(UNITS[unit].listing, {"scope": Jsonb(scope)}).fetchall())
