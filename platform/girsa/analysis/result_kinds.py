"""The kinds of result, each with its rule of storage.

A kind says which table its results go to, what rows they make, what they cite, which of a unit's
sets they belong to, and what else must be done when they are stored. To add one, write its record
in `results`, its rule here, and name its table in `girsa.db.result_rows`.
"""

import json
import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, ClassVar

from girsa.analysis.analyzer import Analyzer
from girsa.analysis.annotations import as_predictions
from girsa.analysis.new_sets import NewSet, RivalSet
from girsa.analysis.results import (
    Abstention,
    Annotation,
    Artifact,
    Collation,
    PairClass,
    Parallel,
    Prediction,
    Vector,
)
from girsa.corpus.texts import Place
from girsa.db.database import Connection
from girsa.db.vectors import index_vectors
from girsa.errors import GirsaError

Rows = Iterator[tuple[Any, ...]]


class ResultKind[ResultT]:
    """How one class of result is stored. The defaults are those of a kind that needs nothing."""

    table: ClassVar[str | None] = None
    """In the schema `store`. Its rows also get the ids of their run and unit."""
    columns: ClassVar[str] = ""
    """The columns that `rows` fills."""
    rows_name_their_set: ClassVar[bool] = False
    """Whether the table has `set_id` and `basis_id` too, which spare its view a join."""
    of_parallels: ClassVar[bool] = False
    """Whether it belongs to the unit's second set, which no ground makes void."""

    def check(self, analyzer: Analyzer) -> None:
        """Refuses an analyzer that may not return such results."""

    def rows(self, results: Sequence[ResultT]) -> Rows:
        """The rows for one unit's results."""
        return iter(())

    def cited_places(self, results: Sequence[ResultT]) -> Iterable[Place]:
        """Their set is void once the passage of one of these changes."""
        return ()

    def cited_spans(self, results: Sequence[ResultT]) -> Iterable[tuple[Place, Place]]:
        """Likewise for all passages from a first place to a last."""
        return ()

    def describe(self, new_set: NewSet, results: Sequence[ResultT]) -> None:
        """Notes in the set what its own row says about these results."""

    def rivals(
        self, connection: Connection, unit_ids: Collection[int], results: Sequence[ResultT]
    ) -> list[RivalSet]:
        """The sets that a chunk's results displace, apart from those that have the same key."""
        return []

    def before_last_chunk(
        self, connection: Connection, run_id: int, results: Sequence[ResultT]
    ) -> None:
        """Does slow work for a whole run, outside any transaction. `results` are still to come."""

    def after_storing(
        self, connection: Connection, run_id: int, new_set: NewSet, results: Sequence[ResultT]
    ) -> None:
        """Runs once the set is stored, in the same transaction."""


class PredictionKind(ResultKind[Prediction]):
    table = "prediction"
    columns = "passage_id, revision, position, rank, label, score, evidence, details"
    rows_name_their_set = True

    def check(self, analyzer: Analyzer) -> None:
        if analyzer.annotates:
            raise GirsaError(f"{analyzer.name} declares `annotates`, so it returns no Prediction")

    def rows(self, results: Sequence[Prediction]) -> Rows:
        ranks: Counter[Place] = Counter()
        for prediction in sorted(results, key=lambda prediction: -prediction.score):
            if not math.isfinite(prediction.score):
                raise GirsaError(f"the score of {prediction.label!r} is {prediction.score}")
            place = prediction.place or prediction.unit.place
            ranks[place] += 1
            details = None
            if prediction.details is not None:
                details = json.dumps(prediction.details, ensure_ascii=False)
            yield (
                place.passage_id,
                place.revision,
                place.position,
                ranks[place],
                prediction.label,
                float(prediction.score),
                prediction.evidence,
                details,
            )

    def cited_places(self, results: Sequence[Prediction]) -> Iterable[Place]:
        return [place for prediction in results for place in prediction.cites]


class AnnotationKind(ResultKind[Annotation]):
    table = PredictionKind.table
    columns = PredictionKind.columns
    rows_name_their_set = True

    def check(self, analyzer: Analyzer) -> None:
        if not analyzer.annotates:
            raise GirsaError(
                f"{analyzer.name} returned an Annotation, so it must declare `annotates = True`"
            )

    def rows(self, results: Sequence[Annotation]) -> Rows:
        return PredictionKind().rows(as_predictions(results[0].unit, results))


def _check_unit_is_work(analyzer: Analyzer) -> None:
    if analyzer.unit != "work":
        raise GirsaError(
            f"{analyzer.name} returned word pairs or their classes, so its unit must be work"
        )


class CollationKind(ResultKind[Collation]):
    table = "word_pair"
    columns = """siglum_a, siglum_b, number, alignment,
                 passage_a, revision_a, position_a, word_a, passage_id, revision, position, word"""

    def check(self, analyzer: Analyzer) -> None:
        _check_unit_is_work(analyzer)

    def rows(self, results: Sequence[Collation]) -> Rows:
        """The side that lacks a word keeps the passage of the word beside it, and no position."""
        for collation in results:
            for number, pair in enumerate(collation.pairs, 1):
                alignment, place_a, word_a, place_b, word_b = pair
                yield (
                    collation.siglum_a,
                    collation.siglum_b,
                    number,
                    alignment,
                    place_a.passage_id,
                    place_a.revision,
                    place_a.position if word_a else None,
                    word_a or None,
                    place_b.passage_id,
                    place_b.revision,
                    place_b.position if word_b else None,
                    word_b or None,
                )

    def after_storing(
        self, connection: Connection, run_id: int, new_set: NewSet, results: Sequence[Collation]
    ) -> None:
        """Records that the set has word pairs, and which witness is their base."""
        witnesses = new_set.subject.unit.witnesses
        # A row for another layer has a sign after its witness's siglum, as in A*.
        base_name = results[0].siglum_a
        named = [witness for witness in witnesses if base_name.startswith(witness.siglum)]
        base = max(named or witnesses, key=lambda witness: len(witness.siglum))
        connection.execute(
            """INSERT INTO store.collation_set (run_id, unit_id, base_id, set_id)
               VALUES (%s, %s, %s, %s)""",
            [run_id, new_set.unit_id, base.id, new_set.id],
        )


class PairClassKind(ResultKind[PairClass]):
    table = "pair_class"
    columns = "word_a, word_b, category, subcategory, probability, reason"

    def check(self, analyzer: Analyzer) -> None:
        _check_unit_is_work(analyzer)

    def rows(self, results: Sequence[PairClass]) -> Rows:
        for pair in results:
            yield (
                pair.word_a,
                pair.word_b,
                pair.category,
                pair.subcategory,
                pair.probability,
                pair.reason,
            )

    def describe(self, new_set: NewSet, results: Sequence[PairClass]) -> None:
        new_set.classifies = True


class ParallelKind(ResultKind[Parallel]):
    table = "parallel"
    columns = """kind, score, matched,
                 passage_id, revision, position,
                 last_passage_id, last_revision, last_position, text,
                 source_passage_id, source_revision, source_position,
                 source_last_passage_id, source_last_revision, source_last_position, source_text"""
    rows_name_their_set = True
    of_parallels = True

    # With braces, Python's text for nested lists or tuples is PostgreSQL's for an array.
    _TO_BRACES = str.maketrans("[]()", "{}{}")

    def rows(self, results: Sequence[Parallel]) -> Rows:
        for parallel in results:
            row = [parallel.kind, parallel.score, str(parallel.matched).translate(self._TO_BRACES)]
            for first, last, text in (parallel.span, parallel.source):
                row += (first.passage_id, first.revision, first.position)
                row += (last.passage_id, last.revision, last.position)
                row.append(text)
            yield tuple(row)

    def cited_spans(self, results: Sequence[Parallel]) -> Iterable[tuple[Place, Place]]:
        for parallel in results:
            for first, last, _ in (parallel.span, parallel.source):
                yield first, last


class VectorKind(ResultKind[Vector]):
    table = "embedding"
    columns = "model, vector"

    def rows(self, results: Sequence[Vector]) -> Rows:
        for vector in results:
            yield vector.model, json.dumps(list(vector.values))

    def rivals(
        self, connection: Connection, unit_ids: Collection[int], results: Sequence[Vector]
    ) -> list[RivalSet]:
        """Two questions may come to one model, and a segment has one vector under each model."""
        rows = connection.execute(
            """SELECT s.id, run_id, unit_id, asked_in
               FROM store.embedding JOIN store.result_set s USING (run_id, unit_id)
               WHERE unit_id = ANY(%s::bigint[]) AND model = ANY(%s) AND NOT of_parallels""",
            [list(unit_ids), list({vector.model for vector in results})],
            prepare=False,
        )
        return [
            RivalSet(set_id, run_id, unit_id, asked_in, is_live=True, has_same_parameters=False)
            for set_id, run_id, unit_id, asked_in in rows
        ]

    def before_last_chunk(
        self, connection: Connection, run_id: int, results: Sequence[Vector]
    ) -> None:
        """Builds the nearest-neighbour index, which is far quicker than adding to it row by row."""
        coming = {(vector.model, len(vector.values)) for vector in results}
        index_vectors(connection, run_id, coming)


class ArtifactKind(ResultKind[Artifact]):
    table = "artifact"
    columns = "summary, content"

    def rows(self, results: Sequence[Artifact]) -> Rows:
        for artifact in results:
            yield artifact.summary, json.dumps(artifact.content)


class AbstentionKind(ResultKind[Abstention]):
    """It has no rows. The set itself keeps the reason, the last if there are several."""

    def describe(self, new_set: NewSet, results: Sequence[Abstention]) -> None:
        new_set.abstention = results[-1].reason


RESULT_KINDS: dict[type, ResultKind[Any]] = {
    Prediction: PredictionKind(),
    Annotation: AnnotationKind(),
    Collation: CollationKind(),
    PairClass: PairClassKind(),
    Parallel: ParallelKind(),
    Vector: VectorKind(),
    Artifact: ArtifactKind(),
    Abstention: AbstentionKind(),
}
"""By the class of their results."""
