"""Decides what the views show where sets about one work or witness overlap.

A chapter overlaps its book, and each set is kept whole. The views show each thing once, from the
set that was asked for last of those that are not void. The others' rows there are marked as
overlaid. Likewise each collation shows the categories of one classifier.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from girsa.db.database import Connection


class _WholeSet(NamedTuple):
    """A result set about a work or witness."""

    passages: frozenset[int]
    run_id: int
    analyzer: str
    question: str
    portion: dict[str, Any]
    classifies: bool
    is_collation: bool
    is_void: bool

    def overlaps(self, other: _WholeSet) -> bool:
        return not self.passages.isdisjoint(other.passages)


def arrange(connection: Connection, analyzer: str, unit: str, unit_id: int) -> None:
    """After a set of this analyzer about this work or witness has come, gone or been asked for."""
    sets = _sets_latest_first(connection, unit, unit_id)
    of_analyzer = [whole for whole in sets if whole.analyzer == analyzer]
    _note_which_overlay(connection, unit_id, of_analyzer)
    _arrange_predictions(connection, unit_id, of_analyzer)

    collations = [whole for whole in sets if whole.is_collation]
    if any(whole.is_collation for whole in of_analyzer):
        _arrange_pairs(connection, unit_id, collations)
    if collations:
        classifiers = [whole for whole in sets if whole.classifies]
        _assign_classifiers(connection, unit_id, collations, classifiers)


def arrange_where_states_turned(connection: Connection) -> None:
    """Arranges again where a set that competes with another has become void or ceased to be."""
    rows = connection.execute(
        """SELECT DISTINCT analyzer, unit, unit_id FROM store.set_state s
           WHERE portion IS NOT NULL AND basis_id IS NOT NULL AND NOT hidden
             AND overlays = (state = 'void')
             AND EXISTS (
                 SELECT FROM store.result_set other
                 WHERE other.portion IS NOT NULL AND other.basis_id IS NOT NULL
                   AND other.unit_id = s.unit_id AND other.id <> s.id
                   AND (other.analyzer = s.analyzer OR (other.classifies AND s.classifies)))"""
    )
    for analyzer, unit, unit_id in rows.fetchall():
        arrange(connection, analyzer, unit, unit_id)


def _sets_latest_first(connection: Connection, unit: str, unit_id: int) -> list[_WholeSet]:
    # The condition on work_id follows from the one before it, and lets an index be used.
    rows = connection.execute(
        """SELECT passages, run_id, analyzer, question, portion, classifies, c.run_id IS NOT NULL,
                  s.state = 'void'
           FROM store.set_state s LEFT JOIN store.collation_set c USING (run_id, unit_id)
           WHERE portion IS NOT NULL AND (unit, unit_id) = (%(unit)s, %(id)s)
             AND work_id IN (%(id)s, (SELECT work_id FROM store.witness WHERE id = %(id)s))
             AND basis_id IS NOT NULL AND NOT hidden AND NOT of_parallels
           ORDER BY asked_in DESC, run_id DESC""",
        {"unit": unit, "id": unit_id},
        binary=True,
    )
    return [_WholeSet(frozenset(passages), *fields) for passages, *fields in rows.fetchall()]


def _note_which_overlay(connection: Connection, unit_id: int, sets: Sequence[_WholeSet]) -> None:
    """Records which sets were arranged as not void, so that a turn of state can be noticed."""
    for whole in sets:
        connection.execute(
            """UPDATE store.result_set SET overlays = %(overlays)s
               WHERE (run_id, unit_id) = (%(run)s, %(unit)s) AND overlays <> %(overlays)s""",
            {"overlays": not whole.is_void, "run": whole.run_id, "unit": unit_id},
        )


def _arrange_predictions(connection: Connection, unit_id: int, sets: Sequence[_WholeSet]) -> None:
    """A passage shows the predictions of one set for each question."""
    covered_by_question: dict[str, set[int]] = defaultdict(set)
    for whole in sets:
        covered = covered_by_question[whole.question]
        connection.execute(
            """UPDATE store.prediction SET overlaid = NOT overlaid
               WHERE (run_id, unit_id) = (%s, %s) AND overlaid <> (passage_id = ANY(%s::int[]))""",
            [whole.run_id, unit_id, list(covered & whole.passages)],
            prepare=False,
        )
        if not whole.is_void:
            covered.update(whole.passages)


# Two witnesses that are collated with each other, as one string that SQL can compare.
_COUPLE = "siglum_a || E'\\t' || siglum_b"


def _arrange_pairs(connection: Connection, unit_id: int, collations: Sequence[_WholeSet]) -> None:
    """Two witnesses are paired once in each passage. Pairs with another base stand beside them."""
    covered_by_couple: dict[str, set[int]] = defaultdict(set)
    for collation in collations:
        couples_by_overlaid: dict[frozenset[int], list[str]] = defaultdict(list)
        # Listing its couples reads all its pairs, which one that overlaps nothing can be spared.
        if any(collation.overlaps(other) for other in collations if other is not collation):
            for couple in _couples(connection, collation.run_id, unit_id):
                covered = covered_by_couple[couple]
                if overlaid := frozenset(covered & collation.passages):
                    couples_by_overlaid[overlaid].append(couple)
                if not collation.is_void:
                    covered.update(collation.passages)
        _mark_overlaid_pairs(connection, collation.run_id, unit_id, couples_by_overlaid)


def _couples(connection: Connection, run_id: int, unit_id: int) -> list[str]:
    rows = connection.execute(
        f"""SELECT {_COUPLE} FROM store.word_pair WHERE (run_id, unit_id) = (%s, %s)
            GROUP BY siglum_a, siglum_b""",
        [run_id, unit_id],
    )
    return [couple for (couple,) in rows]


def _mark_overlaid_pairs(
    connection: Connection,
    run_id: int,
    unit_id: int,
    couples_by_overlaid: dict[frozenset[int], list[str]],
) -> None:
    """Marks the pairs of these couples in these passages, and unmarks all others."""
    conditions = []
    parameters: list[Any] = [run_id, unit_id]
    for passage_ids, couples in couples_by_overlaid.items():
        conditions.append(f"({_COUPLE} = ANY(%s::text[]) AND passage_a = ANY(%s::int[]))")
        parameters += [couples, list(passage_ids)]
    is_overlaid = " OR ".join(conditions) or "false"
    connection.execute(
        f"""UPDATE store.word_pair SET overlaid = NOT overlaid
            WHERE (run_id, unit_id) = (%s, %s) AND overlaid <> ({is_overlaid})""",
        parameters,
        prepare=False,
    )


def _assign_classifiers(
    connection: Connection,
    unit_id: int,
    collations: Sequence[_WholeSet],
    classifiers: Sequence[_WholeSet],
) -> None:
    for collation in collations:
        classifier = _classifier_of(collation, classifiers)
        connection.execute(
            "UPDATE store.collation_set SET classes_run_id = %s WHERE (run_id, unit_id) = (%s, %s)",
            [classifier.run_id if classifier else None, collation.run_id, unit_id],
        )
    connection.execute("SELECT store.show_collations()")


def _classifier_of(collation: _WholeSet, classifiers: Sequence[_WholeSet]) -> _WholeSet | None:
    """The set whose categories a collation shows.

    One that is not void comes first, and then one that covers all its text. Of the analyzers that
    have such a set, the one that was asked for last is chosen. Of that analyzer's sets, one with
    the collation's own portion and question is preferred.
    """

    def fitness(classifier: _WholeSet) -> tuple[bool, bool]:
        same_portion = classifier.portion == collation.portion
        covers = same_portion or classifier.passages >= collation.passages
        return not classifier.is_void, covers

    overlapping = [classifier for classifier in classifiers if classifier.overlaps(collation)]
    if not overlapping:
        return None
    best = max(map(fitness, overlapping))
    fittest = [classifier for classifier in overlapping if fitness(classifier) == best]
    latest = fittest[0]
    for classifier in fittest:
        is_asked_alike = (
            classifier.portion == collation.portion and classifier.question == collation.question
        )
        if classifier.analyzer == latest.analyzer and is_asked_alike:
            return classifier
    return latest
