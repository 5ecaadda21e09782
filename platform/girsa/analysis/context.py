"""What the platform gives an analyzer to work with, and the steps that make an analyzer ready."""

import hashlib
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from psycopg.rows import dict_row

from girsa.analysis.analyzer import Analyzer
from girsa.analysis.models import Model, cached_folder, find_model, load_model, named_model, save_model
from girsa.analysis.units import UNITS, Segment, list_units
from girsa.corpus.revision import corpus_revision
from girsa.corpus.selection import Selection
from girsa.corpus.texts import Witness, load_witnesses
from girsa.db import reader
from girsa.db.database import Database, value

if TYPE_CHECKING:
    from girsa.corpus.index import CorpusIndex

FITTED = "fitted"


class Context:
    def __init__(
        self, database: Database, notice: Callable[[str], None], without: Collection[int] = frozenset()
    ) -> None:
        self._database = database
        self.notice = notice
        """Tells the user something in one line, and records it with the run."""
        self.without = without
        """Witnesses that an evaluation hides from the index and from `witnesses`."""
        self.resolved: dict[str, Any] = {}
        self.selection: Selection | None = None
        """What the run is over, if this is a run."""

    def hiding(self, witness_ids: Collection[int]) -> "Context":
        """For an evaluation: a context from which these witnesses are hidden too."""
        return Context(self._database, self.notice, {*self.without, *witness_ids})

    @cached_property
    def index(self) -> "CorpusIndex":
        from girsa.corpus.index import open_index

        return open_index(self._database, self.without)

    def index_of(self, selection: Selection) -> "CorpusIndex":
        """The index of these witnesses alone."""
        from girsa.corpus.index import open_index

        with self._database.connect() as connection:
            return open_index(self._database, self.without, selection.scope(connection))

    @cached_property
    def corpus_revision(self) -> str:
        with self._database.connect() as connection:
            return corpus_revision(connection)

    @cached_property
    def model(self) -> dict[str, bytes]:
        """The files that `fit` returned."""
        return self.files(self.resolved[FITTED])

    def trained(self, kind: str, name: str | None = None, required: bool = True) -> Model | None:
        """A model that was trained or added: the one of this name, or without a name the one in use."""
        with self._database.connect() as connection:
            return named_model(connection, name, kind) if name and required else find_model(connection, name, kind)

    def folder(self, model_id: int) -> Path:
        """A model's files, on this machine's disk."""
        return cached_folder(self._database, model_id)

    def files(self, model_id: int) -> dict[str, bytes]:
        with self._database.connect() as connection:
            return load_model(connection, model_id)

    def selected(self, selection: Selection) -> list[dict[str, Any]]:
        """The id, work, siglum and kind of each selected witness, without its text."""
        with self._database.connect() as connection, connection.cursor(row_factory=dict_row) as cursor:
            query = """SELECT w.id, name AS work, siglum AS witness, kind FROM store.witness w
                       JOIN store.work ON work.id = work_id WHERE w.id = ANY(%s) ORDER BY 2, 3"""
            return cursor.execute(query, [list(selection.scope(connection))]).fetchall()

    def works(self, selection: Selection) -> list[str]:
        return list(dict.fromkeys(witness["work"] for witness in self.selected(selection)))

    def witnesses(self, selection: Selection) -> list[Witness]:
        with self._database.connect() as connection:
            scope = selection.scope(connection)
            return load_witnesses(connection, scope, [id for id in scope if id not in self.without])

    def segments(self, selection: Selection, most: int | None = None) -> list[Segment]:
        with self._database.connect() as connection:
            scope = {id: divisions for id, divisions in selection.scope(connection).items() if id not in self.without}
            return list(UNITS["segment"].load(connection, list(list_units(connection, "segment", scope))[:most], scope))

    def sql(self, query: str, parameters: Sequence[Any] | None = None) -> list[dict[str, Any]]:
        """Reads the views, where earlier results are."""
        return reader.records(self._database, query, parameters)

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
                files = analyzer.fit(self) or {}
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
