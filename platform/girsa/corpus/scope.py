"""The stored texts that a selection comes to."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from girsa.db.database import Connection, column
from girsa.text.ranges import parse_range
from girsa.text.references import full_name, locator_of

Scope = dict[int, list[int] | None]
"""The ids of the chosen witnesses, each with the ids of its chosen passages, or None for all of them.

A passage that a newer file has withdrawn is in the scope that its reference is in.
"""

IN_SCOPE = "(p.witness_id = ANY(%(whole)s::int[]) OR p.id = ANY(%(passages)s::int[]))"
"""A condition on passages `p`, which takes the parameters that `bounds` gives."""


def bounds(scope: Scope) -> dict[str, Any]:
    return {
        "whole": [witness_id for witness_id, passages in scope.items() if passages is None],
        "passages": [passage_id for passages in scope.values() for passage_id in passages or ()],
    }


def passages_in(connection: Connection, scope: Scope) -> list[int]:
    return column(connection, f"SELECT id FROM store.passage p WHERE {IN_SCOPE}", bounds(scope))


def of_witnesses(scope: Scope, witness_ids: Collection[int]) -> Scope:
    return {
        witness_id: passages for witness_id, passages in scope.items() if witness_id in witness_ids
    }


def common(first: Scope, second: Scope) -> Scope:
    shared: Scope = {}
    for witness_id in first.keys() & second.keys():
        ours, theirs = first[witness_id], second[witness_id]
        if ours is None or theirs is None:
            shared[witness_id] = theirs if ours is None else ours
        elif both := sorted(set(ours) & set(theirs)):
            shared[witness_id] = both
    return shared


@dataclass(frozen=True)
class Extent:
    """How much of a work: what lies in one of the divisions and in one of the ranges. With neither, all of it."""

    divisions: tuple[str, ...] = ()
    ranges: tuple[str, ...] = ()

    @property
    def is_whole(self) -> bool:
        return not (self.divisions or self.ranges)

    def label(self, work: str) -> str:
        """Such as `Isaiah` or `Bava Metzia 2`. It is empty for a whole work."""
        books = [full_name(division) for division in self.divisions]
        ranges = []
        for text in self.ranges:
            book = parse_range(work, text).first.division
            if book:
                ranges.append(full_name(book) + text.removeprefix(book))
            else:
                ranges.append(" ".join([", ".join(books), text]).strip())
        return ", ".join(ranges or books)

    def scope(self, connection: Connection, work: str, witness_ids: Sequence[int]) -> Scope:
        """Of these witnesses of the work, those that have any of it."""
        if self.is_whole:
            return dict.fromkeys(witness_ids)
        ranges = [parse_range(work, text) for text in self.ranges]
        query = "SELECT DISTINCT division FROM store.passage WHERE witness_id = ANY(%s)"
        divisions = self.divisions or column(connection, query, [list(witness_ids)])
        if ranges:
            divisions = [
                name for name in divisions if any(each.has_division(name) for each in ranges)
            ]
        if not divisions:
            return {}
        rows = connection.execute(
            """SELECT witness_id, id, division, ref FROM store.passage
               WHERE witness_id = ANY(%s) AND division = ANY(%s) ORDER BY id""",
            [list(witness_ids), list(divisions)],
        )
        chosen: dict[int, list[int]] = {}
        for witness_id, passage_id, division, ref in rows.fetchall():
            if not ranges or any(each.has(division, locator_of(division, ref)) for each in ranges):
                chosen.setdefault(witness_id, []).append(passage_id)
        return {
            witness_id: chosen[witness_id] for witness_id in witness_ids if witness_id in chosen
        }
