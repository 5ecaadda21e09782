"""Scopes, which are the stored texts that a selection comes to, and extents of a work."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from girsa.db.database import Connection, column
lazy from girsa.text.ranges import Range, parse_range
lazy from girsa.text.references import full_name, locator_of

Scope = dict[int, list[int] | None]
"""The ids of the chosen witnesses, each with the ids of its chosen passages, or None for all.

A passage that a newer file has withdrawn is in the scope that its reference is in.
"""

IN_SCOPE = "(p.witness_id = ANY(%(whole)s::int[]) OR p.id = ANY(%(passages)s::int[]))"
"""A condition on passages `p`, which takes the parameters that `bounds` gives."""


def bounds(scope: Scope) -> dict[str, Any]:
    """The parameters of `IN_SCOPE`: the witnesses that are chosen whole, and the other passages."""
    whole = []
    passages = []
    for witness_id, passage_ids in scope.items():
        if passage_ids is None:
            whole.append(witness_id)
        else:
            passages.extend(passage_ids)
    return {"whole": whole, "passages": passages}


def passages_in(connection: Connection, scope: Scope) -> list[int]:
    return column(connection, f"SELECT id FROM store.passage p WHERE {IN_SCOPE}", bounds(scope))


def passages_of(connection: Connection, witness_ids: Collection[int]) -> list[int]:
    """The ids of all passages of these witnesses, withdrawn ones included."""
    return passages_in(connection, dict.fromkeys(witness_ids))


def of_witnesses(scope: Scope, witness_ids: Collection[int]) -> Scope:
    """The part of a scope that lies in these witnesses."""
    return {
        witness_id: passage_ids
        for witness_id, passage_ids in scope.items()
        if witness_id in witness_ids
    }


def common(first: Scope, second: Scope) -> Scope:
    """What lies in both scopes."""
    shared: Scope = {}
    for witness_id in first.keys() & second.keys():
        in_first = first[witness_id]
        in_second = second[witness_id]
        if in_first is None:
            shared[witness_id] = in_second
        elif in_second is None:
            shared[witness_id] = in_first
        elif in_both := set(in_first) & set(in_second):
            shared[witness_id] = sorted(in_both)
    return shared


@dataclass(frozen=True)
class Extent:
    """How much of a work is meant: what lies in one of the divisions and in one of the ranges.

    With neither divisions nor ranges, it is all of the work.
    """

    divisions: tuple[str, ...] = ()
    """Books or tractates."""
    ranges: tuple[str, ...] = ()

    @property
    def is_whole(self) -> bool:
        return not (self.divisions or self.ranges)

    def label(self, work: str) -> str:
        """Such as `Isaiah` or `Bava Metzia 2`. It is empty for a whole work."""
        books = ", ".join(full_name(division) for division in self.divisions)
        if not self.ranges:
            return books
        return ", ".join(_range_label(work, text, books) for text in self.ranges)

    def scope(self, connection: Connection, work: str, witness_ids: Sequence[int]) -> Scope:
        """What these witnesses of the work have of it. One that has nothing is left out."""
        if self.is_whole:
            return dict.fromkeys(witness_ids)
        ranges = [parse_range(work, text) for text in self.ranges]
        divisions = self._divisions_to_read(connection, ranges, witness_ids)
        if not divisions:
            return {}
        rows = connection.execute(
            """SELECT witness_id, id, division, ref FROM store.passage
               WHERE witness_id = ANY(%s) AND division = ANY(%s) ORDER BY id""",
            [list(witness_ids), divisions],
        )
        chosen: dict[int, list[int]] = {}
        for witness_id, passage_id, division, ref in rows.fetchall():
            if not ranges or _is_in_any(ranges, division, ref):
                chosen.setdefault(witness_id, []).append(passage_id)
        with_text = [witness_id for witness_id in witness_ids if witness_id in chosen]
        return {witness_id: chosen[witness_id] for witness_id in with_text}

    def _divisions_to_read(
        self, connection: Connection, ranges: Sequence[Range], witness_ids: Sequence[int]
    ) -> list[str]:
        """Ranges are tested in Python, so only the books that they reach into are fetched."""
        divisions = list(self.divisions)
        if not divisions:
            query = "SELECT DISTINCT division FROM store.passage WHERE witness_id = ANY(%s)"
            divisions = column(connection, query, [list(witness_ids)])
        if not ranges:
            return divisions
        return [name for name in divisions if any(span.has_division(name) for span in ranges)]


def _is_in_any(ranges: Sequence[Range], division: str, ref: str) -> bool:
    locator = locator_of(division, ref)
    return any(span.has(division, locator) for span in ranges)


def _range_label(work: str, text: str, books: str) -> str:
    """The range with its book's name in full or, if it names no book, after `books`."""
    book = parse_range(work, text).first.division
    if book:
        return full_name(book) + text.removeprefix(book)
    return f"{books} {text}".strip()
