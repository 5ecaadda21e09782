"""Which texts a command is about."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from girsa.db.database import Connection
from girsa.errors import GirsaError
from girsa.text.references import title

Scope = dict[int, list[str] | None]
"""The ids of the chosen witnesses, each with its chosen divisions, or None for all of them."""

IN_SCOPE = """JOIN (SELECT key::int AS witness_id, value AS divisions FROM jsonb_each(%(scope)s)) scope
    ON scope.witness_id = p.witness_id AND (scope.divisions = 'null' OR scope.divisions ? p.division)"""
"""Narrows a query over passages `p` to the parameter `scope`."""


@dataclass(frozen=True)
class Selection:
    """Names of one kind add up, and different kinds narrow each other. Nothing named means everything.

    A witness that is named but lies in none of the named collections is added to them.
    """

    collections: Sequence[str] = ()
    works: Sequence[str] = ()
    witnesses: Sequence[str] = ()

    def scope(self, connection: Connection, also: Sequence[str] = ()) -> Scope:
        """`also` are sigla to add in every chosen work that has them, such as a collation's base."""
        rows = connection.execute(
            """SELECT w.id, work.name, w.siglum, array_agg(c.name)
               FROM store.witness w JOIN store.work ON work.id = w.work_id
               JOIN store.membership m ON m.witness_id = w.id JOIN store.collection c ON c.id = m.collection_id
               GROUP BY w.id, work.name ORDER BY work.name COLLATE "C", w.siglum COLLATE "C" """
        ).fetchall()
        if not rows:
            raise GirsaError("the database has no texts yet; import some first")
        titles = [title(work) for work in self.works]
        _check("collection", self.collections, (name for row in rows for name in row[3]))
        _check("work", [named.work for named in titles], (row[1] for row in rows))
        _check("witness", [*self.witnesses, *also], (row[2] for row in rows))

        added = [row for row in rows if row[2] in also]
        rows = [row for row in rows if not titles or row[1] in {named.work for named in titles}]
        collected = [row for row in rows if set(row[3]) & set(self.collections)]
        named = [row for row in rows if row[2] in self.witnesses]
        if self.collections and set(self.witnesses) <= {row[2] for row in collected}:
            rows = [row for row in collected if not self.witnesses or row[2] in self.witnesses]
        elif self.witnesses:
            rows = [row for row in rows if row in named or row in collected]
        if not rows:
            raise GirsaError("no witness matches all of the collections, works and witnesses named")
        rows += [row for row in added if row not in rows and row[1] in {chosen[1] for chosen in rows}]
        scope: Scope = {}
        for witness_id, work, *_ in rows:
            divisions = sorted({named.division for named in titles if named.work == work})
            scope[witness_id] = divisions if divisions and "" not in divisions else None
        return scope


def _check(kind: str, names: Iterable[str], known: Iterable[str]) -> None:
    choices = sorted(set(known))
    for name in names:
        if name not in choices:
            near = choices if len(choices) <= 15 else get_close_matches(name, choices, 5, 0.4)
            raise GirsaError(f"there is no {kind} {name!r}" + (f"; try {', '.join(near)}" if near else ""))
