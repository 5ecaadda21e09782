"""The records that analyzers are given, and how each kind is listed and loaded."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from girsa.corpus.scope import IN_SCOPE, Extent, Scope, bounds
from girsa.corpus.texts import (
    Passage,
    Place,
    Witness,
    load_around,
    load_passages,
    load_witnesses,
    stretches,
)
from girsa.db.database import Connection, column
from girsa.text.word import Word, is_damaged

CONTEXT_WORDS = 150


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
    extent: Extent = field(default_factory=Extent)

    @property
    def title(self) -> str:
        """Its name, with the book or range if only that is selected."""
        return ", ".join(filter(None, [self.name, self.extent.label(self.name)]))

    @property
    def words(self) -> int:
        return sum(len(passage.words) for witness in self.witnesses for passage in witness.passages)

    @property
    def place(self) -> Place:
        return self.witnesses[0].place


Unit = Lacuna | Segment | Witness | Work


def in_context(passages: Sequence[Passage]) -> Iterator[tuple[Passage, list[Word], int]]:
    """Each passage, with the words of the unbroken stretch that it is part of and where it starts in them."""
    for stretch in stretches(passages):
        words = [word for passage in stretch for word in passage.words]
        offset = 0
        for passage in stretch:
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
    passages = load_around(connection, wanted, CONTEXT_WORDS)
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
                if (word.state == "extant" and not word.marks) or (
                    (ink := word.ink()) and not is_damaged(ink)
                ):
                    words.append(word)
                    places.append(passage.place(at))
        opening, before = (
            passages[order[first]],
            segments[-1].places[-1].passage_id if segments else None,
        )
        continues = before == first or (
            opening.continues and before == passages[order[first] - 1].id
        )
        segments.append(Segment(id, places[0], words, places, opening.style_class, continues))
    return segments


def _works(connection: Connection, ids: list[int], scope: Scope) -> list[Work]:
    works = []
    for id in ids:
        own = column(
            connection,
            "SELECT id FROM store.witness WHERE work_id = %s AND id = ANY(%s)",
            [id, [*scope]],
        )
        if witnesses := load_witnesses(connection, scope, own):
            works.append(Work(id, witnesses[0].work, witnesses))
    return works


class Kind(NamedTuple):
    listing: str
    """A query for the id of each unit in scope."""
    load: Callable[[Connection, list[int], Scope], Sequence[Any]]
    chunk_size: int
    plural: str
    is_whole: bool = False
    """Works and witnesses are asked for in portions. Lacunae and segments get new ids when their text changes."""


_LACUNAE = (
    f"SELECT u.id FROM store.lacuna u JOIN store.passage p ON p.id = u.passage_id WHERE {IN_SCOPE}"
)
# A segment is in a range that has any of its passages.
_SEGMENTS = """SELECT u.id FROM store.segment u JOIN store.source s ON s.id = u.source_id
               WHERE s.witness_id = ANY(%(whole)s::int[])
               UNION ALL
               SELECT u.id FROM store.segment u
               JOIN store.passage first ON first.id = u.passage_id
               JOIN store.passage last ON last.id = u.last_passage_id
               WHERE u.source_id = ANY(ARRAY(SELECT DISTINCT source_id FROM store.passage
                                             WHERE id = ANY(%(passages)s::int[])))
                 AND EXISTS (SELECT FROM store.passage p WHERE p.source_id = u.source_id
                             AND p.ordinal BETWEEN first.ordinal AND last.ordinal
                             AND p.id + 0 = ANY(%(passages)s::int[]) OFFSET 0)"""
_WITH_TEXT = """FROM store.witness WHERE id = ANY(%(whole)s::int[]) OR id = ANY(ARRAY(
                     SELECT witness_id FROM store.passage
                     WHERE id = ANY(%(passages)s::int[]) AND ordinal IS NOT NULL))"""

UNITS = {
    "lacuna": Kind(_LACUNAE, _lacunae, 500, "lacunae"),
    "segment": Kind(_SEGMENTS, _segments, 1000, "segments"),
    "witness": Kind(
        f"SELECT id {_WITH_TEXT}",
        lambda connection, ids, scope: load_witnesses(connection, scope, ids),
        1,
        "witnesses",
        is_whole=True,
    ),
    "work": Kind(f"SELECT DISTINCT work_id {_WITH_TEXT}", _works, 1, "works", is_whole=True),
}


class Located(NamedTuple):
    """A lacuna or segment, and where it begins."""

    id: int
    witness_id: int
    division: str


def unit_ids(connection: Connection, unit: str, scope: Scope) -> list[int]:
    """In no fixed order."""
    rows = connection.execute(UNITS[unit].listing, bounds(scope), prepare=False, binary=True)
    return [unit_id for (unit_id,) in rows.fetchall()]


def located(connection: Connection, unit: str, ids: Collection[int]) -> list[Located]:
    """These lacunae or segments in the order of their texts, less any that are gone."""
    rows = connection.execute(
        f"""SELECT u.id, p.witness_id, p.division FROM store.{unit} u JOIN store.passage p ON p.id = u.passage_id
            JOIN store.source s ON s.id = p.source_id
            WHERE u.id = ANY(%b::bigint[]) ORDER BY p.witness_id, s.start, p.ordinal, u.position""",
        [list(ids)],
        prepare=False,
    )
    return [Located(*row) for row in rows.fetchall()]


def blocks(connection: Connection, unit: str, ids: Collection[int], size: int) -> list[list[int]]:
    """The batches that these lacunae or segments are in, when each book of a witness is cut into batches of `size`."""
    wanted = set(ids)
    own = located(connection, unit, wanted)
    books: dict[tuple[int, str], list[int]] = {(each.witness_id, each.division): [] for each in own}
    witnesses: Scope = {witness_id: None for witness_id, _ in books}
    for each in located(connection, unit, unit_ids(connection, unit, witnesses)):
        if (book := books.get((each.witness_id, each.division))) is not None:
            book.append(each.id)
    cut = (
        book[start : start + size] for book in books.values() for start in range(0, len(book), size)
    )
    return [block for block in cut if not wanted.isdisjoint(block)]
