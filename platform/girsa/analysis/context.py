"""What the platform gives an analyzer to work with, and the steps that make an analyzer ready."""

import hashlib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from girsa.analysis.analyzer import Analyzer
from girsa.analysis.models import (
    Model,
    cached_folder,
    find_model,
    load_model,
    named_model,
    save_model,
)
from girsa.analysis.units import UNITS, Segment, Unit, Work, located, unit_ids
from girsa.corpus.catalogue import Catalogue
from girsa.corpus.grounds import Ground, ModelChoice, Records, Texts
from girsa.corpus.revision import corpus_revision
from girsa.corpus.scope import of_witnesses
from girsa.corpus.selection import Selection, whole_scope
from girsa.corpus.texts import Witness, load_witnesses
from girsa.db import reader
from girsa.db.database import Database, value
from girsa.errors import GirsaError

if TYPE_CHECKING:
    from girsa.corpus.index.tokens import CorpusIndex

FITTED = "fitted"
EVERYTHING = Selection()


class Context:
    """Whatever is read through it is declared with `rests_on`, which matters only in a run: see `RunContext`."""

    def __init__(
        self,
        database: Database,
        notice: Callable[[str], None],
        without: Collection[int] = frozenset(),
        selection: Selection | None = None,
    ) -> None:
        self._selection = selection
        self._database = database
        self.notice = notice
        """Tells the user something in one line, and records it with the run."""
        self.without = without
        """Witnesses that an evaluation hides from the index and from `witnesses`."""
        self.resolved: dict[str, Any] = {}
        self.renewing = False
        """Whether this renews earlier results. Names that have changed or gone since are then no error."""
        self._index: CorpusIndex | None = None

    def _as_asked(self, selection: Selection) -> Selection:
        return replace(selection, remembered=True) if self.renewing else selection

    @property
    def selection(self) -> Selection | None:
        """What the run is over, if this is a run."""
        return self._selection

    def rests_on(self, ground: Ground, voids: bool = False, unit: Unit | None = None) -> None:
        """Says that the results, or one unit's, are improvable once the ground changes. With `voids`, they are void."""

    def fingerprint(self, ground: Ground) -> str:
        """Changes when the ground does, which the results then rest on."""
        with self._database.connect() as connection:
            return ground.fingerprint(Catalogue(connection))

    def hiding(self, witness_ids: Collection[int]) -> "Context":
        """For an evaluation: a context from which these witnesses are hidden too."""
        return Context(self._database, self.notice, {*self.without, *witness_ids})

    @property
    def index(self) -> "CorpusIndex":
        from girsa.corpus.index.tokens import open_index

        if self._index is None:
            self.rests_on(Texts(EVERYTHING, "evidence"))
            self._index = open_index(self._database, self.without)
        return self._index

    def index_of(self, selection: Selection) -> "CorpusIndex":
        """The index of these witnesses alone."""
        from girsa.corpus.index.tokens import open_index

        self.rests_on(Texts(selection, "evidence"))
        with self._database.connect() as connection:
            return open_index(
                self._database, self.without, self._as_asked(selection).scope(connection)
            )

    @property
    def corpus_revision(self) -> str:
        self.rests_on(Texts(EVERYTHING))
        with self._database.connect() as connection:
            return corpus_revision(connection)

    @cached_property
    def model(self) -> dict[str, bytes]:
        """The files that `fit` returned."""
        return self.files(self.resolved[FITTED])

    def trained(self, kind: str, name: str | None = None, required: bool = True) -> Model | None:
        """A model that was trained or added: the one of this name, or without a name the one in use."""
        self.rests_on(ModelChoice(kind, name))
        with self._database.connect() as connection:
            return (
                named_model(connection, name, kind)
                if name and required
                else find_model(connection, name, kind)
            )

    def folder(self, model_id: int) -> Path:
        """A model's files, on this machine's disk."""
        return cached_folder(self._database, model_id)

    def files(self, model_id: int) -> dict[str, bytes]:
        with self._database.connect() as connection:
            return load_model(connection, model_id)

    def selected(self, selection: Selection) -> list[dict[str, Any]]:
        """The id, work, siglum and kind of each selected witness, without its text."""
        self.rests_on(Records(selection))
        with self._database.connect() as connection:
            catalogue = Catalogue(connection)
            scope = whole_scope(self._as_asked(selection).scopes(catalogue).values())
        chosen = [witness for witness in catalogue.witnesses if witness.id in scope]
        return [
            {"id": each.id, "work": each.work, "witness": each.siglum, "kind": each.kind}
            for each in chosen
        ]

    def works(self, selection: Selection) -> list[str]:
        return list(dict.fromkeys(witness["work"] for witness in self.selected(selection)))

    def witnesses(self, selection: Selection) -> list[Witness]:
        self.rests_on(Texts(selection))
        with self._database.connect() as connection:
            scope = self._as_asked(selection).scope(connection)
            return load_witnesses(connection, scope, [id for id in scope if id not in self.without])

    def segments(self, selection: Selection, most: int | None = None) -> list[Segment]:
        self.rests_on(Texts(selection))
        with self._database.connect() as connection:
            scope = self._as_asked(selection).scope(connection)
            scope = of_witnesses(scope, scope.keys() - self.without)
            ordered = located(connection, "segment", unit_ids(connection, "segment", scope))
            return list(
                UNITS["segment"].load(connection, [each.id for each in ordered[:most]], scope)
            )

    def sql(
        self,
        query: str,
        parameters: Sequence[Any] | None = None,
        reads: Sequence[Ground] | None = None,
    ) -> list[dict[str, Any]]:
        """Reads the views. Unless `reads` names all that the answer depends on, it is taken to depend on everything."""
        for ground in reads or ():
            self.rests_on(ground)
        return reader.records(self._database, query, parameters)

    def reviews(self, topic: str, work: Work) -> list[Mapping[str, Any]]:
        """The standing reviews of the selected passages, oldest first, as rows of the view."""
        passage_ids = {passage.id for witness in work.witnesses for passage in witness.passages}
        query = "SELECT * FROM reviews WHERE (topic, work, state) = (%s, %s, 'standing') ORDER BY review_id"
        return [
            row
            for row in self.sql(query, [topic, work.name], reads=())
            if row["passage_id"] in passage_ids
        ]

    def needed(self, analyzer: str, unit: Unit) -> list[dict[str, Any]]:
        """The predictions that an analyzer named in `needs` has made for this unit's text, with those parameters."""
        raise GirsaError("only a run has the results that its analyzer needs")

    def differing_pairs(self, work: Work) -> list[tuple[str, str]]:
        """The readings that the collations of the selected text pair with each other, and that differ."""
        raise GirsaError("only a run has the results that its analyzer needs")

    def _fit(self, analyzer: Analyzer) -> Mapping[str, bytes]:
        return analyzer.fit(self) or {}

    def resolve(self, analyzer: Analyzer) -> None:
        """Has the analyzer choose its models, and fit its own if the stored one is missing or stale."""
        self.resolved = analyzer.resolve(self)
        if type(analyzer).fit is Analyzer.fit:
            return
        basis = f"{analyzer.version} {analyzer.fitted_on(self)} {sorted(self.without)}"
        fingerprint = hashlib.sha256(basis.encode()).hexdigest()
        with self._database.connect() as connection:
            connection.execute("SELECT pg_advisory_lock(hashtext(%s))", [f"fit {analyzer.name}"])
            model_id = value(
                connection,
                "SELECT max(id) FROM store.model WHERE analyzer = %s AND fingerprint = %s",
                [analyzer.name, fingerprint],
            )
            if model_id is None:
                files = self._fit(analyzer)
                connection.execute(
                    """DELETE FROM store.model m WHERE analyzer = %s AND name = %s AND NOT EXISTS (
                           SELECT FROM store.run WHERE resolved -> %s = to_jsonb(m.id))
                       AND created_at < now() - interval '1 day'""",
                    [analyzer.name, FITTED, FITTED],
                )
                model_id = save_model(connection, analyzer.name, FITTED, files, fingerprint)
        self.resolved[FITTED] = model_id


def ready(analyzer: Analyzer, context: Context) -> Analyzer:
    """The analyzer, ready for batches in this process."""
    context.resolve(analyzer)
    analyzer.prepare(context)
    return analyzer
