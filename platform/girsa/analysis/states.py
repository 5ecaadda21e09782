"""Asks which result sets are not current.

Their states come from the view `store.set_state`, and from nowhere else.
"""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from girsa.db.database import Connection, Row, rows
from girsa.db.view_scripts import View, all_views


class ViewSource(NamedTuple):
    """Which sets a view shows."""

    view: str
    analyzer: str | None
    """None for the sets of any analyzer."""
    table: str | None = None
    """If only sets that have rows in this table count."""
    of_parallels: bool = False
    is_general: bool = False
    """Whether the view belongs to no analyzer, as `predictions` does."""


class Stale(NamedTuple):
    """Sets of one analyzer that are void, or that are improvable."""

    analyzer: str
    state: str
    sets: int
    reason: str
    """That of one of them."""


def _sources_of(view: View) -> list[ViewSource]:
    sources = [ViewSource(view.name, analyzer) for analyzer in view.analyzers]
    is_general = not view.analyzers
    if view.result_table == "parallel":
        sources.append(ViewSource(view.name, None, of_parallels=True, is_general=is_general))
    elif view.result_table:
        sources.append(ViewSource(view.name, None, view.result_table, is_general=is_general))
    return sources


def sources_of_views(views: Collection[str], statement: str) -> list[ViewSource]:
    """The sets behind the views that a statement has read, directly or through other views.

    An analyzer's view is built on a general one such as `predictions`, but shows only that
    analyzer's rows. So beside such a view, a general one counts only if the statement names it.
    """
    read = [view for view in all_views().values() if view.name in views]
    sources = [source for view in read for source in _sources_of(view)]
    if all(source.is_general for source in sources):
        return sources
    named = set(re.findall(r"\w+", statement.lower()))
    return [
        source
        for source in sources
        if not source.is_general or source.of_parallels or source.view in named
    ]


def _void_sets(
    connection: Connection, source: ViewSource, passage_ids: Sequence[int] | None
) -> dict[int, str]:
    """The analyzer of each, by the set's id."""
    query = """SELECT id, analyzer FROM store.void_set s
               WHERE analyzer = coalesce(%(analyzer)s, analyzer) AND of_parallels = %(parallels)s
                 AND NOT hidden"""
    if passage_ids is not None:
        query += """ AND EXISTS (SELECT FROM store.result_set own, unnest(own.passages) AS passage
                                 WHERE own.id = s.id AND passage = ANY(%(passages)s::int[]))"""
    if source.table:
        query += f""" AND EXISTS (SELECT FROM store.{source.table} x
                                  WHERE (x.run_id, x.unit_id) = (s.run_id, s.unit_id))"""
    terms = {"analyzer": source.analyzer, "parallels": source.of_parallels, "passages": passage_ids}
    return dict(connection.execute(query, terms, prepare=False).fetchall())


def void_notice(
    connection: Connection,
    views: Collection[str],
    statement: str,
    passage_ids: Sequence[int] | None = None,
) -> str | None:
    """One line, if a statement has read views from which void results are missing.

    With `passage_ids`, only results about those passages count.
    """
    incomplete_views: list[str] = []
    void: dict[int, str] = {}
    for source in sources_of_views(views, statement):
        sets = _void_sets(connection, source, passage_ids)
        if sets and source.view not in incomplete_views:
            incomplete_views.append(source.view)
        void |= sets
    if not void:
        return None
    analyzers = ", ".join(sorted(set(void.values())))
    if len(void) == 1:
        opening = f"1 result set of {analyzers} is void"
    else:
        opening = f"{len(void):,} result sets of {analyzers} are void"
    return (
        f"{opening}, and left out of {', '.join(incomplete_views)}. "
        "The view result_sets says why, and `girsa refresh` renews them."
    )


def stale(
    connection: Connection,
    analyzers: Sequence[str] = (),
    passage_ids: Sequence[int] | None = None,
    witness_id: int | None = None,
    set_ids: Sequence[int] | None = None,
    of_parallels: bool | None = None,
    run_id: int | None = None,
) -> list[Stale]:
    """The sets that are not current, void ones first. Each argument that is given narrows them."""
    conditions = {
        "analyzer = ANY(%s)": list(analyzers) or None,
        "passages && %s::int[] AND portion IS NULL": passage_ids,
        "witness_id = %s": witness_id,
        "id = ANY(%s::bigint[])": set_ids,
        "of_parallels = %s": of_parallels,
        "run_id = %s": run_id,
    }
    given = {condition: term for condition, term in conditions.items() if term is not None}
    where = " AND ".join(["state IN ('void', 'improvable')", "NOT hidden", *given])
    query = f"""SELECT analyzer, state, count(*), min(reason) FROM store.set_state
                WHERE {where} GROUP BY 1, 2 ORDER BY 2 DESC, 1"""
    return [Stale(*row) for row in connection.execute(query, list(given.values()))]


def stale_by_work(connection: Connection, limit: int, offset: int) -> list[Row]:
    """The fields of `Stale` with `work` and `work_id`, for the whole database."""
    query = """SELECT s.*, work.name AS work
               FROM (SELECT analyzer, work_id, state, count(*) AS sets, min(reason) AS reason
                     FROM store.set_state WHERE state IN ('void', 'improvable') AND NOT hidden
                     GROUP BY 1, 2, 3) s
               JOIN store.work ON work.id = work_id
               ORDER BY state DESC, analyzer, work LIMIT %s OFFSET %s"""
    return rows(connection, query, [limit, offset])
