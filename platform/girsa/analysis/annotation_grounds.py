"""What results rest on when their analyzer has read annotations.

A reader names no tagger, so it rests on which annotations there are in each book that it has read.
That changes when a tagger is first run there, is run again, or is asked for after another. As with
any results that are read, it also takes over the grounds of the taggers' sets.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from girsa.analysis.ledger import NEVER_CURRENT, Seen, grounds_of_bases, never_voiding
from girsa.analysis.runs import Series
from girsa.analysis.unit_order import WitnessBook
from girsa.corpus import changes
from girsa.corpus.catalogue import Catalogue
from girsa.corpus.grounds import KINDS, Ground, Wording, stored_ground
from girsa.corpus.scope import Extent
from girsa.db.database import Connection, column, value

TAGGER_MARK = {"annotates": True}
"""In a run's `ledger`, says that its predictions are annotations: see `store.tagger_run`."""


@dataclass(frozen=True)
class Annotations(Ground):
    """Which sets annotate each passage of one book of a witness, in their order of precedence."""

    witness_id: int
    division: str
    reader: str
    taggers: tuple[str, ...] | None
    """The analyzers that count. With None, all do."""

    @property
    def of_witness(self) -> int:
        return self.witness_id

    def facts(self, catalogue: Catalogue) -> object:
        by_passage: dict[int, list[int]] = {}
        for tagger_set in _tagger_sets(catalogue.connection, self):
            if not tagger_set.text_changed:
                for passage_id in tagger_set.passages:
                    by_passage.setdefault(passage_id, []).append(tagger_set.id)
        return sorted(by_passage.items())

    def if_changed(self, catalogue: Catalogue) -> str:
        witness = catalogue.by_id.get(self.witness_id)
        return f"the annotations of {witness.siglum if witness else 'a witness'} have changed"


KINDS[Annotations.__name__] = Annotations


class _TaggerSet(NamedTuple):
    id: int
    basis_id: int
    is_void: bool
    text_changed: bool
    """Whether it is void for good."""
    passages: list[int]
    """Those that are in the book."""


def _tagger_sets(connection: Connection, ground: Annotations) -> list[_TaggerSet]:
    """The sets of taggers that have any of the book, in their order of precedence."""
    rows = connection.execute(
        """SELECT s.id, s.basis_id, s.state = 'void', s.changed IS NOT NULL, array_agg(p.id)
           FROM store.annotation_set s, unnest(s.passages) AS annotated(id)
           JOIN store.passage p ON p.id = annotated.id
           WHERE (s.witness_id = %(witness)s
                  OR (s.portion IS NOT NULL AND %(witness)s = ANY(s.witness_ids)))
             AND (p.witness_id, p.division) = (%(witness)s, %(division)s)
             AND (%(taggers)s::text[] IS NULL OR s.analyzer = ANY(%(taggers)s))
           GROUP BY s.id, s.basis_id, s.state, s.changed, s.precedence
           ORDER BY s.precedence DESC, s.id""",
        {
            "witness": ground.witness_id,
            "division": ground.division,
            "taggers": None if ground.taggers is None else list(ground.taggers),
        },
        prepare=False,
    )
    return [_TaggerSet(*row) for row in rows.fetchall()]


def books_of_passages(connection: Connection, passage_ids: Collection[int]) -> list[WitnessBook]:
    query = """SELECT DISTINCT witness_id, division FROM store.passage WHERE id = ANY(%s::int[])
               ORDER BY witness_id, division"""
    return [WitnessBook(*row) for row in connection.execute(query, [list(passage_ids)])]


def grounds_of_book(
    connection: Connection, book: WitnessBook, reader: str, taggers: tuple[str, ...] | None
) -> list[Seen]:
    """What makes a reader of any annotation in this book improvable.

    Renewing any tagger's set in the book changes the book's annotations. So the reader must be
    stale whenever such a set is, or one refresh would not leave everything current.
    """
    catalogue = Catalogue(connection)
    annotations = Annotations(book.witness_id, book.division, reader, taggers)
    fingerprint = annotations.fingerprint(catalogue)
    tagger_sets = _tagger_sets(connection, annotations)
    if any(tagger_set.is_void for tagger_set in tagger_sets):
        fingerprint = NEVER_CURRENT
    grounds = [Seen(annotations, fingerprint, voids=False)]
    if tagger_sets:
        # A refresh has the taggers annotate any text that has come into the book.
        wording = Wording(book.witness_id, Extent((book.division,)))
        grounds.append(Seen(wording, wording.fingerprint(catalogue), voids=False))
        basis_ids = {tagger_set.basis_id for tagger_set in tagger_sets}
        grounds += never_voiding(grounds_of_bases(connection, basis_ids))
    return grounds


def tagger_changed(connection: Connection, analyzer: str, witness_ids: Collection[int]) -> None:
    """After sets of this analyzer have come, gone or been asked for again, if it is a tagger."""
    if not value(connection, "SELECT true FROM store.tagger_run WHERE analyzer = %s", [analyzer]):
        return
    changes.lock_result_sets(connection)
    rows = connection.execute(
        "SELECT id, kind, subject::text FROM store.ground WHERE kind = %s AND witness_id = ANY(%s)",
        [Annotations.__name__, list(witness_ids)],
    )
    catalogue = Catalogue(connection)
    fingerprints: dict[int, str | None] = {
        ground_id: stored_ground(kind, subject).fingerprint(catalogue)
        for ground_id, kind, subject in rows.fetchall()
    }
    if fingerprints:
        changes.set_fingerprints(connection, fingerprints)


def tagger_run_ids(connection: Connection) -> list[int]:
    return column(connection, "SELECT id FROM store.tagger_run")


def has_another_tagger(connection: Connection, series: Series) -> bool:
    """Whether any run has annotated whose results stand beside those of this series."""
    query = "SELECT true FROM store.tagger_run WHERE (analyzer, question) <> (%s, %s) LIMIT 1"
    return bool(value(connection, query, [series.analyzer, series.question]))


def reads_any_tagger(connection: Connection, analyzer: str) -> bool:
    """Whether results of this analyzer rest on the annotations of whichever tagger."""
    query = """SELECT true FROM store.ground WHERE kind = %s AND subject ->> 'reader' = %s
               AND subject ->> 'taggers' IS NULL LIMIT 1"""
    return bool(value(connection, query, [Annotations.__name__, analyzer]))
