"""Stores a chunk's results in place of those of earlier runs."""

import json
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from psycopg.types.json import Jsonb

from girsa.analysis.results import Abstention, Artifact, Collation, PairClass, Parallel, Prediction, Result, Vector
from girsa.analysis.runs import Run
from girsa.analysis.units import UNITS
from girsa.corpus.selection import IN_SCOPE
from girsa.db.bulk import copy_rows
from girsa.db.database import Connection, column
from girsa.errors import GirsaError


class _Destination(NamedTuple):
    table: str
    columns: str
    rows: Callable[[list[Any]], Iterator[tuple[Any, ...]]]


def _prediction_rows(predictions: list[Prediction]) -> Iterator[tuple[Any, ...]]:
    ranks: Counter[object] = Counter()
    for found in sorted(predictions, key=lambda found: (found.unit.id, -found.score)):
        if not math.isfinite(found.score):
            raise GirsaError(f"the score of {found.label!r} is {found.score}")
        place = found.place or found.unit.place
        ranks[key := (found.unit.id, place)] += 1
        details = None if found.details is None else json.dumps(found.details, ensure_ascii=False)
        anchor = (found.unit.id, place.passage_id, place.revision, place.position)
        yield *anchor, ranks[key], found.label, float(found.score), found.evidence, details


def _pair_rows(collations: list[Collation]) -> Iterator[tuple[Any, ...]]:
    for collation in collations:
        head = (collation.unit.id, collation.siglum_a, collation.siglum_b)
        for number, (alignment, a, word_a, b, word_b) in enumerate(collation.pairs, 1):
            yield (
                *(*head, number, alignment),
                *(a.passage_id, a.revision, a.position if word_a else None, word_a or None),
                *(b.passage_id, b.revision, b.position if word_b else None, word_b or None),
            )


def _parallel_rows(parallels: list[Parallel]) -> Iterator[tuple[Any, ...]]:
    for found in parallels:
        row = [found.unit.id, found.kind, found.score, str(found.matched).translate(_BRACES)]
        for first, last, text in (found.span, found.source):
            row += (
                first.passage_id,
                first.revision,
                first.position,
                last.passage_id,
                last.revision,
                last.position,
                text,
            )
        yield tuple(row)


_OF_ANOTHER_BASE = """(unit_id, 'base=' || siglum_a) IN (
    SELECT unit_id, question FROM store.coverage WHERE analyzer = %(analyzer)s AND question <> %(question)s)"""
_BRACES = str.maketrans("[]()", "{}{}")
_SPAN = ("passage_id", "revision", "position", "last_passage_id", "last_revision", "last_position", "text")

_DESTINATIONS: dict[type, _Destination] = {
    Prediction: _Destination(
        "prediction", "passage_id, revision, position, rank, label, score, evidence, details", _prediction_rows
    ),
    Collation: _Destination(
        "word_pair",
        "siglum_a, siglum_b, number, alignment, passage_a, revision_a, position_a, word_a, "
        "passage_id, revision, position, word",
        _pair_rows,
    ),
    PairClass: _Destination(
        "pair_class",
        "word_a, word_b, category, subcategory, probability, reason",
        lambda found: (
            (c.unit.id, c.word_a, c.word_b, c.category, c.subcategory, c.probability, c.reason) for c in found
        ),
    ),
    Parallel: _Destination(
        "parallel", ", ".join(["kind, score, matched", *_SPAN, *(f"source_{name}" for name in _SPAN)]), _parallel_rows
    ),
    Vector: _Destination(
        "embedding", "model, vector", lambda found: ((v.unit.id, v.model, json.dumps(list(v.values))) for v in found)
    ),
    Artifact: _Destination(
        "artifact", "summary, content", lambda found: ((a.unit.id, a.summary, json.dumps(a.content)) for a in found)
    ),
}


def publish(connection: Connection, run: Run, stamps: dict[int, str], results: Sequence[Result]) -> int:
    """Makes `run` current for these units, except where a later run already is. Returns the rows stored."""
    for result in results:
        if type(result) not in (*_DESTINATIONS, Abstention) or result.unit.id not in stamps:
            raise GirsaError(f"{run.analyzer} returned {result!r:.80}, which is no result for a unit of its batch")
    reasons = {result.unit.id: result.reason for result in results if isinstance(result, Abstention)}
    names = {"analyzer": run.analyzer, "question": run.question, "run": run.id, "scope": Jsonb(run.scope)}
    ids = sorted(stamps)
    current = column(
        connection,
        """INSERT INTO store.coverage AS c (analyzer, question, run_id, unit_id, stamp, abstention)
           SELECT %(analyzer)s, %(question)s, %(run)s, *
           FROM unnest(%(ids)s::bigint[], %(stamps)s::text[], %(reasons)s::text[])
           ON CONFLICT (analyzer, question, unit_id) DO UPDATE
           SET run_id = excluded.run_id, stamp = excluded.stamp, abstention = excluded.abstention
           WHERE c.run_id <= excluded.run_id RETURNING unit_id""",
        names | {"ids": ids, "stamps": [stamps[id] for id in ids], "reasons": [reasons.get(id) for id in ids]},
    )
    stored, ours = 0, set(current)
    for kind, (table, columns, rows) in _DESTINATIONS.items():
        own = [result for result in results if type(result) is kind and result.unit.id in ours]
        # A run over some witnesses of a work, or one tractate, leaves the results for the others alone.
        in_scope = "true"
        if UNITS[run.unit].stamped and "passage_id" in columns:
            in_scope = f"passage_id IN (SELECT p.id FROM store.passage p {IN_SCOPE})"
        spared = f" AND NOT {_OF_ANOTHER_BASE}" if kind is Collation else ""
        connection.execute(
            f"""DELETE FROM store.{table} WHERE unit_id = ANY(%(ids)s) AND {in_scope}{spared} AND run_id = ANY(ARRAY(
                    SELECT id FROM store.run WHERE analyzer = %(analyzer)s AND question = %(question)s))""",
            names | {"ids": current},
        )
        if collations := [result for result in own if isinstance(result, Collation)]:
            keys = zip(*((c.unit.id, c.siglum_a, c.siglum_b) for c in collations), strict=True)
            connection.execute(
                f"""DELETE FROM store.word_pair WHERE {in_scope} AND (unit_id, siglum_a, siglum_b) IN (
                        SELECT * FROM unnest(%(unit)s::bigint[], %(a)s::text[], %(b)s::text[]))""",
                names | dict(zip(("unit", "a", "b"), map(list, keys), strict=True)),
            )
        if vectors := [result for result in own if isinstance(result, Vector)]:
            connection.execute(
                "DELETE FROM store.embedding WHERE model = ANY(%s) AND unit_id = ANY(%s)",
                [list({vector.model for vector in vectors}), current],
            )
        if own:
            stored += copy_rows(connection, table, f"run_id, unit_id, {columns}", ((run.id, *row) for row in rows(own)))
    return stored
