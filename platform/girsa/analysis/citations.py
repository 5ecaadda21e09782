"""Finds the passages that new result sets cite, and sees whether any text changed meanwhile."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from girsa.analysis.new_sets import NewSet
from girsa.analysis.result_kinds import RESULT_KINDS
from girsa.analysis.units import UNITS
from girsa.corpus.texts import Place
from girsa.db.database import Connection, column

# A span may run through several files of its witness, each of which counts its own passages.
# OFFSET 0 keeps PostgreSQL to one look in the index for each span.
_PASSAGES_WITHIN_SPANS = """
    SELECT span.first_id, span.last_id, within.id
    FROM unnest(%s::int[], %s::int[]) AS span(first_id, last_id)
    JOIN store.place first ON first.id = span.first_id
    JOIN store.place last ON last.id = span.last_id,
    LATERAL (SELECT p.id FROM store.source s JOIN store.passage p ON p.source_id = s.id
             AND p.ordinal > first.sequence - s.start AND p.ordinal < last.sequence - s.start
             WHERE s.witness_id = first.witness_id AND s.start < last.sequence
               AND (s.id = first.source_id OR s.start >= first.sequence) OFFSET 0) within
    WHERE last.sequence > first.sequence + 1"""


def find_citations(connection: Connection, new_sets: Sequence[NewSet]) -> None:
    """Fills in each set's `cited`."""
    sets_by_span: dict[tuple[int, int], list[NewSet]] = defaultdict(list)
    for new_set in new_sets:
        for result_class, results in new_set.results.items():
            kind = RESULT_KINDS[result_class]
            for place in kind.cited_places(results):
                new_set.cited[place.passage_id] = place
            for first, last in kind.cited_spans(results):
                new_set.cited[first.passage_id] = first
                new_set.cited[last.passage_id] = last
                if first.passage_id != last.passage_id:
                    sets_by_span[first.passage_id, last.passage_id].append(new_set)
    if not sets_by_span:
        return

    first_ids = [first_id for first_id, _ in sets_by_span]
    last_ids = [last_id for _, last_id in sets_by_span]
    rows = connection.execute(_PASSAGES_WITHIN_SPANS, [first_ids, last_ids])
    for first_id, last_id, passage_id in rows.fetchall():
        for new_set in sets_by_span[first_id, last_id]:
            new_set.cited.setdefault(passage_id, None)


class _PassageNow(NamedTuple):
    revision: int
    work: str
    witness: str
    ref: str


def overtaken(connection: Connection, unit: str, new_sets: Sequence[NewSet]) -> dict[int, str]:
    """Why sets are void already, if a text changed while they were computed. By the set's id."""
    passages = _passages_now(connection, new_sets)
    remaining = _remaining_units(connection, unit, {new_set.unit_id for new_set in new_sets})

    def has_its_text(new_set: NewSet) -> bool:
        for passage_id, revision in new_set.subject.passages.items():
            if passage_id not in passages or passages[passage_id].revision != revision:
                return False
        return new_set.unit_id in remaining

    def is_as_cited(place: Place) -> bool:
        as_cited = (place.revision, place.work, place.witness, place.ref)
        return passages.get(place.passage_id) == as_cited

    reasons = {}
    for new_set in new_sets:
        if not has_its_text(new_set):
            reasons[new_set.id] = "its text changed while it ran"
        elif not all(is_as_cited(place) for place in new_set.cited.values() if place):
            reasons[new_set.id] = "a text that it cites changed while it ran"
    return reasons


def _passages_now(connection: Connection, new_sets: Sequence[NewSet]) -> dict[int, _PassageNow]:
    """Those that the sets are about or cite, by id."""
    ids: set[int] = set()
    for new_set in new_sets:
        ids.update(new_set.subject.passages, new_set.cited)
    rows = connection.execute(
        "SELECT id, revision, work, witness, ref FROM store.place WHERE id = ANY(%b::int[])",
        [list(ids)],
        prepare=False,
    )
    return {passage_id: _PassageNow(*facts) for passage_id, *facts in rows.fetchall()}


def _remaining_units(connection: Connection, unit: str, ids: Collection[int]) -> Collection[int]:
    """A segment can vanish with no change to its passages, when the text before it is cut anew."""
    if UNITS[unit].is_whole:
        return ids
    query = f"SELECT id FROM store.{unit} WHERE id = ANY(%s::bigint[])"
    return set(column(connection, query, [list(ids)]))
