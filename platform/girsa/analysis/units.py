"""The records that analyzers are given, and how each kind is listed and loaded."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from girsa.corpus.scope import IN_SCOPE, Extent, Scope, bounds
from girsa.corpus.texts import (
    Place,
    StoredPassage,
    Witness,
    load_around,
    load_passages,
    load_witnesses,
    stretches,
)
from girsa.corpus.versions import comparable
from girsa.db.database import Connection
from girsa.text.language import HEBREW, evidence_language
from girsa.text.word import Word, is_damaged

CONTEXT_WORDS = 150
"""How many words a lacuna is given on each side."""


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
    """A stretch of up to 50 words of ink."""

    id: int
    place: Place
    words: list[Word]
    """Its whole words of ink: none that is damaged, restored or deleted."""
    places: list[Place]
    style_class: str | None
    continues: bool = False
    """Whether it follows the segment before it in the batch with no break in the text."""
    language: str = HEBREW
    """That of its first passage. Only Hebrew and Aramaic can share a segment."""

    @property
    def text(self) -> str:
        return " ".join(word.ink() for word in self.words)


def by_evidence_language[Small: (Lacuna, Segment)](
    units: Sequence[Small],
) -> dict[str, list[Small]]:
    """The units for which each language is evidence, in their order.

    A segment no longer `continues` if the one before it is in another group.
    """
    groups: dict[str, list[Small]] = {}
    previous_language = None
    for unit in units:
        language = evidence_language(unit.language)
        if isinstance(unit, Segment) and previous_language not in (None, language):
            unit.continues = False
        groups.setdefault(language, []).append(unit)
        previous_language = language
    return groups


@dataclass(slots=True)
class Work:
    """The selected witnesses of one work that are in one language, with their selected passages."""

    id: int
    name: str
    witnesses: list[Witness]
    extent: Extent = field(default_factory=Extent)
    versions_left_out: Sequence[str] = ()
    """The sigla of the selected witnesses that are in other languages."""

    @property
    def title(self) -> str:
        """Its name, with the book or range if only that is selected."""
        part = self.extent.label(self.name)
        return f"{self.name}, {part}" if part else self.name

    @property
    def words(self) -> int:
        return sum(len(passage.words) for witness in self.witnesses for passage in witness.passages)

    @property
    def place(self) -> Place:
        return self.witnesses[0].place


Unit = Lacuna | Segment | Witness | Work


def passage_revisions(unit: Unit) -> dict[int, int]:
    """The unit's own text: the revision of each of its passages, by the passage's id."""
    if isinstance(unit, Lacuna):
        return {unit.place.passage_id: unit.place.revision}
    if isinstance(unit, Segment):
        return {place.passage_id: place.revision for place in unit.places}
    return {passage.id: passage.revision for passage in _passages(unit)}


def words_by_place(unit: Unit) -> dict[Place, Word]:
    """The unit's own words."""
    if isinstance(unit, Lacuna):
        return {unit.place: unit.word}
    if isinstance(unit, Segment):
        return dict(zip(unit.places, unit.words, strict=True))
    return {
        passage.place(position): word
        for passage in _passages(unit)
        for position, word in enumerate(passage.words, 1)
    }


def _passages(unit: Witness | Work) -> list[StoredPassage]:
    witnesses = unit.witnesses if isinstance(unit, Work) else [unit]
    return [passage for witness in witnesses for passage in witness.passages]


def in_context(
    passages: Sequence[StoredPassage],
) -> Iterator[tuple[StoredPassage, list[Word], int]]:
    """Each passage, the words of the unbroken stretch that it is in, and where it starts there."""
    for stretch in stretches(passages):
        words = [word for passage in stretch for word in passage.words]
        offset = 0
        for passage in stretch:
            yield passage, words, offset
            offset += len(passage.words)


def lacuna_at(id: int, place: Place, words: Sequence[Word], index: int, language: str) -> Lacuna:
    """The lacuna `words[index]`. `language` is that of the text, which the word may overrule."""
    word = words[index]
    before = words[max(index - CONTEXT_WORDS, 0) : index]
    after = words[index + 1 : index + 1 + CONTEXT_WORDS]
    return Lacuna(id, place, word, before, after, word.language or language)


def _load_lacunae(connection: Connection, ids: list[int], scope: Scope) -> list[Lacuna]:
    rows = connection.execute(
        """SELECT passage_id, position, id FROM store.lacuna
           WHERE id = ANY(%s) ORDER BY passage_id, position""",
        [ids],
    )
    by_passage = defaultdict(list)
    for passage_id, position, lacuna_id in rows.fetchall():
        by_passage[passage_id].append((position, lacuna_id))

    lacunae = []
    for passage, words, offset in in_context(load_around(connection, by_passage, CONTEXT_WORDS)):
        for position, lacuna_id in by_passage.get(passage.id, ()):
            index = offset + position - 1
            place = passage.place(position)
            lacunae.append(lacuna_at(lacuna_id, place, words, index, passage.language))
    return lacunae


_PASSAGES_OF_SEGMENTS = """
    WHERE p.id IN (SELECT spanned.id FROM store.segment s
                   JOIN store.passage first ON first.id = s.passage_id
                   JOIN store.passage last ON last.id = s.last_passage_id
                   JOIN store.passage spanned ON spanned.source_id = s.source_id
                    AND spanned.ordinal BETWEEN first.ordinal AND last.ordinal
                   WHERE s.id = ANY(%(ids)s))"""


def _load_segments(connection: Connection, ids: list[int], scope: Scope) -> list[Segment]:
    """In the order of `ids`."""
    passages = load_passages(connection, _PASSAGES_OF_SEGMENTS, {"ids": ids})
    index_of = {passage.id: index for index, passage in enumerate(passages)}
    rows = connection.execute(
        """SELECT id, passage_id, position, last_passage_id, last_position
           FROM unnest(%s::bigint[]) WITH ORDINALITY AS wanted(id, number)
           JOIN store.segment USING (id) ORDER BY number""",
        [ids],
    )
    segments: list[Segment] = []
    for segment_id, first_id, first_position, last_id, last_position in rows:
        first = index_of[first_id]
        spanned = passages[first : index_of[last_id] + 1]
        words, places = _whole_words(spanned, first_position, last_position)
        continues = bool(segments) and _runs_on(segments[-1], passages, first)
        style_class = passages[first].style_class
        language = passages[first].language
        segments.append(
            Segment(segment_id, places[0], words, places, style_class, continues, language)
        )
    return segments


def _whole_words(
    passages: Sequence[StoredPassage], first_position: int, last_position: int
) -> tuple[list[Word], list[Place]]:
    """The whole words of ink from a position in the first passage to one in the last."""
    words = []
    places = []
    for passage in passages:
        start = first_position if passage is passages[0] else 1
        end = last_position if passage is passages[-1] else len(passage.words)
        for position, word in enumerate(passage.words[start - 1 : end], start):
            # Most words have no marks at all, which is quicker to see than to work out their ink.
            is_plain = word.state == "extant" and not word.marks
            if is_plain or _is_whole_ink(word.ink()):
                words.append(word)
                places.append(passage.place(position))
    return words, places


def _is_whole_ink(ink: str) -> bool:
    return bool(ink) and not is_damaged(ink)


def _runs_on(segment: Segment, passages: Sequence[StoredPassage], index: int) -> bool:
    """Whether the segment ends in `passages[index]`, or in a passage which that one continues."""
    last_id = segment.places[-1].passage_id
    if last_id == passages[index].id:
        return True
    return passages[index].continues and last_id == passages[index - 1].id


def _load_witnesses(connection: Connection, ids: list[int], scope: Scope) -> list[Witness]:
    return load_witnesses(connection, scope, ids)


def _load_works(connection: Connection, ids: list[int], scope: Scope) -> list[Work]:
    query = f"""SELECT id, siglum FROM store.witness w WHERE work_id = %(work)s AND EXISTS (
                    SELECT FROM store.passage p
                    WHERE p.witness_id = w.id AND ordinal IS NOT NULL AND {IN_SCOPE})
                AND id = ANY(%(selected)s)"""
    works = []
    for work_id in ids:
        terms = bounds(scope) | {"work": work_id, "selected": list(scope)}
        sigla = dict(connection.execute(query, terms).fetchall())
        witness_ids = comparable(connection, sigla)
        left_out = sorted(sigla[witness_id] for witness_id in sigla.keys() - witness_ids)
        if witnesses := load_witnesses(connection, scope, witness_ids):
            works.append(Work(work_id, witnesses[0].work, witnesses, versions_left_out=left_out))
    return works


class UnitKind(NamedTuple):
    listing: str
    """A query for the id of each unit in scope. It takes the parameters that `bounds` gives."""
    load: Callable[[Connection, list[int], Scope], Sequence[Any]]
    """Loads units by their ids. Works and witnesses get only the text that is in the scope."""
    chunk_size: int
    plural: str
    is_whole: bool = False
    """Whether it is a work or witness, which keeps its id and is asked for in portions.

    Lacunae and segments get new ids when their text changes.
    """


_LACUNA_IDS = f"""SELECT u.id FROM store.lacuna u JOIN store.passage p ON p.id = u.passage_id
                  WHERE {IN_SCOPE}"""

# A segment is in a range that has any of its passages. `+ 0` and `OFFSET 0` make PostgreSQL look
# at the few passages of each segment, and not at all those of the range.
_SEGMENT_IDS = """
    SELECT u.id FROM store.segment u JOIN store.source s ON s.id = u.source_id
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

_FROM_WITNESSES_WITH_TEXT = """
    FROM store.witness WHERE id = ANY(%(whole)s::int[]) OR id = ANY(ARRAY(
        SELECT witness_id FROM store.passage
        WHERE id = ANY(%(passages)s::int[]) AND ordinal IS NOT NULL))"""
_WITNESS_IDS = f"SELECT id {_FROM_WITNESSES_WITH_TEXT}"
_WORK_IDS = f"SELECT DISTINCT work_id {_FROM_WITNESSES_WITH_TEXT}"

UNITS = {
    "lacuna": UnitKind(_LACUNA_IDS, _load_lacunae, chunk_size=500, plural="lacunae"),
    "segment": UnitKind(_SEGMENT_IDS, _load_segments, chunk_size=1000, plural="segments"),
    "witness": UnitKind(
        _WITNESS_IDS, _load_witnesses, chunk_size=1, plural="witnesses", is_whole=True
    ),
    "work": UnitKind(_WORK_IDS, _load_works, chunk_size=1, plural="works", is_whole=True),
}
