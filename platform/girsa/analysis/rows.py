"""Results as rows of their tables."""

import json
import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from girsa.analysis.results import (
    Abstention,
    Artifact,
    Collation,
    PairClass,
    Parallel,
    Prediction,
    Result,
    Vector,
)
from girsa.db.bulk import copy_rows
from girsa.db.database import Connection
from girsa.errors import GirsaError


class _Destination(NamedTuple):
    table: str
    columns: str
    rows: Callable[[list[Any]], Iterator[tuple[Any, ...]]]
    """Each begins with the id of its unit."""


class Home(NamedTuple):
    """A result set, as its rows name it."""

    set_id: int
    basis_id: int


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


_BRACES = str.maketrans("[]()", "{}{}")
_SPAN = (
    "passage_id",
    "revision",
    "position",
    "last_passage_id",
    "last_revision",
    "last_position",
    "text",
)

_DESTINATIONS: dict[type, _Destination] = {
    Prediction: _Destination(
        "prediction",
        "passage_id, revision, position, rank, label, score, evidence, details",
        _prediction_rows,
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
            (c.unit.id, c.word_a, c.word_b, c.category, c.subcategory, c.probability, c.reason)
            for c in found
        ),
    ),
    Parallel: _Destination(
        "parallel",
        ", ".join(["kind, score, matched", *_SPAN, *(f"source_{name}" for name in _SPAN)]),
        _parallel_rows,
    ),
    Vector: _Destination(
        "embedding",
        "model, vector",
        lambda found: ((v.unit.id, v.model, json.dumps(list(v.values))) for v in found),
    ),
    Artifact: _Destination(
        "artifact",
        "summary, content",
        lambda found: ((a.unit.id, a.summary, json.dumps(a.content)) for a in found),
    ),
}


def is_result(result: object) -> bool:
    return type(result) in (*_DESTINATIONS, Abstention)


def store_rows(
    connection: Connection,
    run_id: int,
    results: Sequence[Result],
    homes: Mapping[tuple[int, bool], Home],
) -> int:
    """`homes` is by the unit's id and whether the rows are parallels. Returns how many rows there were."""
    stored = 0
    for kind, (table, columns, rows) in _DESTINATIONS.items():
        if not (own := [result for result in results if type(result) is kind]):
            continue
        columns = f"run_id, unit_id, {columns}"
        if kind in (Prediction, Parallel):
            at_home = ((run_id, *row, *homes[row[0], kind is Parallel]) for row in rows(own))
            stored += copy_rows(connection, table, f"{columns}, set_id, basis_id", at_home)
        else:
            stored += copy_rows(connection, table, columns, ((run_id, *row) for row in rows(own)))
    return stored
