"""Reads the stored collations, for pages, commands and reviews.

All of it comes from the views `collations` and `word_pairs`, which SQL and the API show too.
"""

from collections.abc import Sequence
from typing import NamedTuple

from girsa import Connection, Row, Spot, rows
from girsa.analysis.stored_results import WorkSet, work_sets
from girsa.corpus.browsing.pages import PassageFilter
from girsa.corpus.browsing.witnesses import WitnessHeading

_IS_A_VARIANT = "alignment NOT IN ('same', 'damaged') AND category IS DISTINCT FROM 'same'"
PAIR_FILTERS = {
    "any variant": _IS_A_VARIANT,
    "more than spelling": f"{_IS_A_VARIANT} AND subcategory IS DISTINCT FROM 'orthographical'",
    "lexical": "category = 'lexical'",
    "morphological": "category = 'morphological'",
    "substitution": "category = 'substitution'",
    "plus_minus": "category = 'plus_minus'",
    "inversion": "category = 'inversion'",
}
"""Conditions on `word_pairs`, by the names under which a user chooses them."""


class StoredCollation(NamedTuple):
    result_set: WorkSet
    details: Row
    """Its row of the view `collations`."""


class PairChoice(NamedTuple):
    """Which pairs a user wants to see."""

    base: WitnessHeading
    sigla: list[str]
    """The other witnesses, or none for all."""
    filter_name: str

    @property
    def is_of_the_witnesses(self) -> str:
        if self.sigla:
            return "witness_a = %(base)s AND witness_b = ANY(%(sigla)s)"
        return "witness_a = %(base)s"

    @property
    def is_wanted(self) -> str:
        return PAIR_FILTERS.get(self.filter_name, "true")

    @property
    def parameters(self) -> dict[str, object]:
        return {"base": self.base.siglum, "sigla": self.sigla}


def stored_collations(connection: Connection, work: str | None = None) -> list[StoredCollation]:
    query = "SELECT * FROM collations WHERE work = coalesce(%s, work)"
    details = {row["set_id"]: row for row in rows(connection, query, [work])}
    return [
        StoredCollation(result_set, details[result_set.id])
        for result_set in work_sets(connection, work)
        if result_set.id in details
    ]


def collations_against(connection: Connection, base: WitnessHeading) -> list[StoredCollation]:
    """Those that pair other witnesses with this one."""
    against = []
    for collation in stored_collations(connection, base.work):
        pairs_all = collation.result_set.parameters.get("pairs") == "all"
        takes_part = base.id in collation.result_set.witness_ids
        if collation.details["base_id"] == base.id or (pairs_all and takes_part):
            against.append(collation)
    return against


def passages_with_wanted_pairs(choice: PairChoice) -> PassageFilter:
    # The table's index rules out a passage that was never collated far sooner than the view does.
    condition = f"""CASE WHEN EXISTS (SELECT FROM store.word_pair WHERE passage_a = p.id OFFSET 0)
                    THEN EXISTS (SELECT FROM word_pairs WHERE passage_id_a = p.id
                                 AND {choice.is_of_the_witnesses} AND {choice.is_wanted} OFFSET 0)
                    END"""
    return PassageFilter(condition, choice.parameters)


def pairs_in(connection: Connection, choice: PairChoice, passage_ids: Sequence[int]) -> list[Row]:
    """All pairs in these passages of the base, witness by witness, and whether each is `wanted`."""
    query = f"""SELECT *, ({choice.is_wanted}) AS wanted FROM word_pairs
                WHERE passage_id_a = ANY(%(ids)s) AND {choice.is_of_the_witnesses}
                ORDER BY witness_b, set_id, number"""
    return rows(connection, query, choice.parameters | {"ids": list(passage_ids)})


def differing_pairs_at(connection: Connection, spot: Spot, against: str | None) -> list[Row]:
    """The pairs that have this word as `word_b`, with the witness `against` or with any."""
    query = """SELECT DISTINCT word_b, word_a, category, passage_id_a, position_a,
                      (SELECT revision FROM passages p WHERE p.passage_id = passage_id_a
                      ) AS revision_a
               FROM word_pairs WHERE (passage_id, position_b) = (%s, %s)
               AND witness_a = coalesce(%s, witness_a) AND alignment = 'different'"""
    return rows(connection, query, [spot.passage_id, spot.position, against])


def reviews_of_pair(connection: Connection, pair: Row) -> list[Row]:
    """Of its category or its alignment, made on either of its words. The newest comes first."""
    query = """SELECT * FROM reviews WHERE NOT outdated AND topic IN ('variants', 'alignment')
               AND ((passage_id, position) = (%(passage_id)s, %(position_b)s)
                    OR (passage_id, position, counterpart)
                       = (%(passage_id_a)s, %(position_a)s, %(word_b)s))
               ORDER BY review_id DESC"""
    return rows(connection, query, pair)
