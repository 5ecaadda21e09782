"""Sets about one work or witness may overlap, as a chapter does with its book. Each is kept whole.

The views show each thing once: from the set that was asked for last, of those that are not void. The others' rows
there are marked as overlaid.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from girsa.db.database import Connection


class _Set(NamedTuple):
    run_id: int
    analyzer: str
    question: str
    portion: dict[str, Any]
    classifies: bool
    is_collation: bool
    is_void: bool
    passages: frozenset[int]


def _sets(connection: Connection, unit: str, unit_id: int) -> list[_Set]:
    """The one that was asked for last comes first."""
    rows = connection.execute(
        """SELECT run_id, analyzer, question, portion, classifies, c.run_id IS NOT NULL, s.state = 'void', passages
           FROM store.set_state s LEFT JOIN store.collation_set c USING (run_id, unit_id)
           WHERE portion IS NOT NULL AND (unit, unit_id) = (%(unit)s, %(id)s)
             AND work_id IN (%(id)s, (SELECT work_id FROM store.witness WHERE id = %(id)s))
             AND basis_id IS NOT NULL AND NOT hidden AND NOT of_parallels ORDER BY asked_in DESC, run_id DESC""",
        {"unit": unit, "id": unit_id},
        binary=True,
    )
    return [_Set(*row[:-1], frozenset(row[-1])) for row in rows.fetchall()]  # type: ignore[call-arg]


def arrange(connection: Connection, analyzer: str, unit: str, unit_id: int) -> None:
    """After a set of this analyzer about this work or witness has come, gone or been asked for again."""
    sets = _sets(connection, unit, unit_id)
    for each in sets:
        if each.analyzer == analyzer:
            query = "UPDATE store.result_set SET overlays = %s WHERE (run_id, unit_id) = (%s, %s) AND overlays <> %s"
            connection.execute(query, [not each.is_void, each.run_id, unit_id, not each.is_void])
    _arrange_predictions(connection, unit_id, [each for each in sets if each.analyzer == analyzer])
    collations = [each for each in sets if each.is_collation]
    if any(each.analyzer == analyzer for each in collations):
        _arrange_pairs(connection, unit_id, collations)
    classifiers = [each for each in sets if each.classifies]
    for collation in collations:
        connection.execute(
            "UPDATE store.collation_set SET classes_run_id = %s WHERE (run_id, unit_id) = (%s, %s)",
            [_classifier_of(collation, classifiers), collation.run_id, unit_id],
        )
    if collations:
        connection.execute("SELECT store.show_collations()")


def arrange_where_states_turned(connection: Connection) -> None:
    """Where a set that shares its unit with another has become void, or is void no longer."""
    rows = connection.execute(
        """SELECT DISTINCT analyzer, unit, unit_id FROM store.set_state s
           WHERE portion IS NOT NULL AND basis_id IS NOT NULL AND NOT hidden AND overlays = (state = 'void')
           AND EXISTS (
               SELECT FROM store.result_set other WHERE other.portion IS NOT NULL AND other.basis_id IS NOT NULL
               AND (other.analyzer, other.unit_id) = (s.analyzer, s.unit_id) AND other.id <> s.id)"""
    )
    for analyzer, unit, unit_id in rows.fetchall():
        arrange(connection, analyzer, unit, unit_id)


def _arrange_predictions(connection: Connection, unit_id: int, sets: Sequence[_Set]) -> None:
    covered: dict[str, set[int]] = {}
    for each in sets:
        above = covered.setdefault(each.question, set())
        connection.execute(
            """UPDATE store.prediction SET overlaid = NOT overlaid
               WHERE (run_id, unit_id) = (%s, %s) AND overlaid <> (passage_id = ANY(%s::int[]))""",
            [each.run_id, unit_id, list(above & each.passages)],
            prepare=False,
        )
        if not each.is_void:
            above |= each.passages


def _couples(connection: Connection, run_id: int, unit_id: int) -> list[tuple[str, str]]:
    query = (
        "SELECT DISTINCT siglum_a, siglum_b FROM store.word_pair WHERE (run_id, unit_id) = (%s, %s)"
    )
    return connection.execute(query, [run_id, unit_id]).fetchall()


def _arrange_pairs(connection: Connection, unit_id: int, collations: Sequence[_Set]) -> None:
    """Two witnesses are paired once in each passage. Pairs against different bases stand side by side."""
    covered: dict[tuple[str, str], set[int]] = {}
    for each in collations:
        overlaps = any(
            other is not each and not other.passages.isdisjoint(each.passages)
            for other in collations
        )
        by_passages: dict[frozenset[int], list[str]] = {}
        for couple in _couples(connection, each.run_id, unit_id) if overlaps else ():
            above = covered.setdefault(couple, set())
            if hidden := frozenset(above & each.passages):
                by_passages.setdefault(hidden, []).append("\t".join(couple))
            if not each.is_void:
                above |= each.passages
        condition = (
            "(siglum_a || E'\\t' || siglum_b = ANY(%s::text[]) AND passage_a = ANY(%s::int[]))"
        )
        is_overlaid = " OR ".join([condition] * len(by_passages)) or "false"
        terms = [
            list(term) for hidden, couples in by_passages.items() for term in (couples, hidden)
        ]
        connection.execute(
            f"""UPDATE store.word_pair SET overlaid = NOT overlaid
                WHERE (run_id, unit_id) = (%s, %s) AND overlaid <> ({is_overlaid})""",
            [each.run_id, unit_id, *terms],
            prepare=False,
        )


def _classifier_of(collation: _Set, classifiers: Sequence[_Set]) -> int | None:
    """The run whose categories it shows: the latest on the same portion and base, or else the nearest to that."""

    def nearness(classifier: _Set) -> tuple[bool, bool, bool]:
        same_portion = classifier.portion == collation.portion
        covers = same_portion or classifier.passages >= collation.passages
        return (
            not classifier.is_void,
            same_portion and classifier.question == collation.question,
            covers,
        )

    sharing = [each for each in classifiers if not each.passages.isdisjoint(collation.passages)]
    return max(sharing, key=nearness).run_id if sharing else None
