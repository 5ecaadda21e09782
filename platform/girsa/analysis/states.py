"""Asks which result sets are not current. Their states come from the view `store.set_state`, and from nowhere else."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from girsa.db.database import Connection


class ViewSource(NamedTuple):
    """Which sets a view shows."""

    view: str
    analyzer: str | None
    """None for a view that any analyzer can have rows in."""
    table: str | None = None
    """If only sets that have rows in this table count."""
    of_parallels: bool = False


_SOURCES = (
    ViewSource("restorations", "restore"),
    ViewSource("lacunae", "restore"),
    ViewSource("doubtful_readings", "proofread"),
    ViewSource("word_pairs", "collate"),
    ViewSource("word_pairs", "variants"),
    ViewSource("morphology", "morphology"),
    ViewSource("stemmata", "stemma"),
    ViewSource("parallels", None, of_parallels=True),
    ViewSource("reuse_scores", "reuse"),
    ViewSource("quotations", "quotations"),
    ViewSource("embeddings", "embed"),
    ViewSource("style_scores", "style"),
    ViewSource("lost_candidates", "lost"),
    ViewSource("predictions", None, "prediction"),
    ViewSource("artifacts", None, "artifact"),
)


class Stale(NamedTuple):
    """Sets of one analyzer that are void, or that are improvable."""

    analyzer: str
    state: str
    sets: int
    reason: str
    """That of one of them."""


def sources_of_views(views: Collection[str], statement: str) -> list[ViewSource]:
    """Other views are built on `predictions` and `artifacts`, so those count only where the statement names them."""
    read = [source for source in _SOURCES if source.view in views]
    particular = [source for source in read if not source.table]
    return [
        source
        for source in read
        if not source.table
        or not particular
        or re.search(rf"\b{source.view}\b", statement, re.IGNORECASE)
    ]


def void_notice(connection: Connection, views: Collection[str], statement: str) -> str | None:
    """One line, if a statement has read views from which void results are missing."""
    lacking: dict[str, None] = {}
    void: dict[int, str] = {}
    for source in sources_of_views(views, statement):
        has_rows = f"EXISTS (SELECT FROM store.{source.table} x WHERE (x.run_id, x.unit_id) = (s.run_id, s.unit_id))"
        rows = connection.execute(
            f"""SELECT id, analyzer FROM store.void_set s
                WHERE analyzer = coalesce(%s, analyzer) AND of_parallels = %s
                AND NOT hidden AND {has_rows if source.table else "true"}""",
            [source.analyzer, source.of_parallels],
        ).fetchall()
        if rows:
            lacking[source.view] = None
            void |= rows
    if not void:
        return None
    sets = "1 result set" if len(void) == 1 else f"{len(void):,} result sets"
    return (
        f"{sets} of {', '.join(sorted(set(void.values())))} {'is' if len(void) == 1 else 'are'} void, "
        f"and left out of {', '.join(lacking)}. The view result_sets says why, and `girsa refresh` renews them."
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
    """The shown or void sets that are not current, void ones first. Each argument that is given narrows them."""
    conditions = {
        "analyzer = ANY(%(analyzers)s)": analyzers or None,
        "passages && %(passages)s::int[] AND portion IS NULL": passage_ids,
        "witness_id = %(witness)s": witness_id,
        "id = ANY(%(sets)s::bigint[])": set_ids,
        "of_parallels = %(of_parallels)s": of_parallels,
        "run_id = %(run)s": run_id,
    }
    narrowed = "".join(
        f" AND {condition}" for condition, given in conditions.items() if given is not None
    )
    terms = {
        "analyzers": list(analyzers),
        "passages": passage_ids,
        "witness": witness_id,
        "sets": set_ids,
        "of_parallels": of_parallels,
        "run": run_id,
    }
    rows = connection.execute(
        f"""SELECT analyzer, state, count(*), min(reason) FROM store.set_state
            WHERE state IN ('void', 'improvable') AND NOT hidden {narrowed} GROUP BY 1, 2 ORDER BY 2 DESC, 1""",
        terms,
    )
    return [Stale(*row) for row in rows]
