"""What the platform gives an analyzer to work with, and the steps that make an analyzer ready."""

import hashlib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Protocol

from girsa.analysis.annotations import read_annotations
from girsa.analysis.fitted_models import FITTED as FITTED
from girsa.analysis.fitted_models import find_or_fit
from girsa.analysis.model_cache import cached_folder
from girsa.analysis.models import Model, find_model, load_model, named_model
from girsa.analysis.results import Annotation
from girsa.analysis.unit_order import locate, unit_ids
from girsa.analysis.units import UNITS, Segment, Unit, Work, passage_revisions
from girsa.corpus.catalogue import Catalogue
from girsa.corpus.grounds import CorpusSize, Ground, ModelChoice, Records, Texts
from girsa.corpus.grounds.of_corpus import main_languages
from girsa.corpus.revision import corpus_revision
from girsa.corpus.scope import of_witnesses
from girsa.corpus.selection import Selection, whole_scope
from girsa.corpus.texts import Place, Witness, load_witnesses
from girsa.db import reader
from girsa.db.database import Database
from girsa.errors import GirsaError
from girsa.text.language import HEBREW, evidence_language
lazy from girsa.corpus.index.tokens import CorpusIndex, open_index

EVERYTHING = Selection()


class Preparable(Protocol):
    """What a context asks of an analyzer before its first batch. `Analyzer` explains each part."""

    name: ClassVar[str]
    version: ClassVar[str]

    @property
    def fits_a_model(self) -> bool: ...

    def resolve(self, context: Context) -> dict[str, Any]: ...

    def fit(self, context: Context) -> Mapping[str, bytes] | None: ...

    def fitted_on(self, context: Context) -> str: ...

    def prepare(self, context: Context) -> None: ...


class Context:
    """An analyzer's way to the corpus, to models and to other results.

    Whatever is read through it is declared with `rests_on`. That matters only in a run, whose
    context is a `RunContext`.
    """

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
        """The models that the analyzer's `resolve` has chosen."""
        self.renewing = False
        """Whether this renews earlier results, so that a name which has gone is no error."""
        self._indexes: dict[str, CorpusIndex] = {}

    @property
    def selection(self) -> Selection | None:
        """What the run is over, if this is a run."""
        return self._selection

    def hiding(self, witness_ids: Collection[int]) -> Context:
        """For an evaluation: a context from which these witnesses are hidden too."""
        return Context(self._database, self.notice, {*self.without, *witness_ids})

    # What results rest on

    def rests_on(self, ground: Ground, voids: bool = False, unit: Unit | None = None) -> None:
        """Says that the results, or one unit's, are improvable once the ground changes.

        With `voids`, they are then void.
        """

    def fingerprint(self, ground: Ground) -> str:
        """Changes when the ground does, which the results then rest on."""
        with self._database.connect() as connection:
            return ground.fingerprint(Catalogue(connection))

    # Texts

    @property
    def index(self) -> CorpusIndex:
        """All Hebrew and Aramaic ink of the corpus, as arrays of tokens."""
        return self.index_in(HEBREW)

    def index_in(self, language: str) -> CorpusIndex:
        """The index of all passages that are evidence for this language."""
        language = evidence_language(language)
        if language not in self._indexes:
            self.rests_on(Texts(EVERYTHING, "evidence", language=language))
            self._indexes[language] = open_index(self._database, self.without, language=language)
        return self._indexes[language]

    def index_of(self, selection: Selection, language: str = HEBREW) -> CorpusIndex:
        """The index of these witnesses alone."""
        language = evidence_language(language)
        self.rests_on(Texts(selection, "evidence", language=language))
        with self._database.connect() as connection:
            scope = self._as_asked(selection).scope(connection)
        return open_index(self._database, self.without, scope, language)

    @property
    def languages(self) -> list[str]:
        """The languages that the corpus has more than a few lines of. Aramaic counts as Hebrew."""
        self.rests_on(CorpusSize())
        with self._database.connect() as connection:
            return sorted(main_languages(Catalogue(connection)))

    @property
    def corpus_revision(self) -> str:
        """A hash of all texts."""
        self.rests_on(Texts(EVERYTHING))
        with self._database.connect() as connection:
            return corpus_revision(connection)

    def selected(self, selection: Selection) -> list[dict[str, Any]]:
        """The id, work, siglum and kind of each selected witness, without its text."""
        self.rests_on(Records(selection))
        with self._database.connect() as connection:
            catalogue = Catalogue(connection)
            scope = whole_scope(self._as_asked(selection).scopes(catalogue).values())
        return [
            {"id": listed.id, "work": listed.work, "witness": listed.siglum, "kind": listed.kind}
            for listed in catalogue.witnesses
            if listed.id in scope
        ]

    def works(self, selection: Selection) -> list[str]:
        """The names of the selected works."""
        return list(dict.fromkeys(witness["work"] for witness in self.selected(selection)))

    def witnesses(self, selection: Selection) -> list[Witness]:
        """The selected witnesses, each with its selected passages."""
        self.rests_on(Texts(selection))
        with self._database.connect() as connection:
            scope = self._as_asked(selection).scope(connection)
            visible = [witness_id for witness_id in scope if witness_id not in self.without]
            return load_witnesses(connection, scope, visible)

    def segments(self, selection: Selection, most: int | None = None) -> list[Segment]:
        """The selected segments in the order of their texts, or the first so many."""
        self.rests_on(Texts(selection))
        with self._database.connect() as connection:
            scope = self._as_asked(selection).scope(connection)
            visible = of_witnesses(scope, scope.keys() - self.without)
            ids = list(locate(connection, "segment", unit_ids(connection, "segment", visible)))
            return list(UNITS["segment"].load(connection, ids[:most], visible))

    def _as_asked(self, selection: Selection) -> Selection:
        return replace(selection, remembered=True) if self.renewing else selection

    # Reviews, and the results of other analyzers

    def sql(
        self,
        query: str,
        parameters: Sequence[Any] | None = None,
        reads: Sequence[Ground] | None = None,
    ) -> list[dict[str, Any]]:
        """Reads the views.

        The answer is taken to depend on everything, unless `reads` names all that it depends on.
        """
        for ground in reads or ():
            self.rests_on(ground)
        return reader.records(self._database, query, parameters)

    def reviews(self, topic: str, work: Work) -> list[Mapping[str, Any]]:
        """The standing reviews of the selected passages, oldest first, as rows of the view."""
        query = """SELECT * FROM reviews WHERE (topic, work, state) = (%s, %s, 'standing')
                   ORDER BY review_id"""
        of_work = self.sql(query, [topic, work.name], reads=())
        selected = passage_revisions(work)
        return [review for review in of_work if review["passage_id"] in selected]

    def annotations(self, unit: Unit) -> dict[Place, Annotation]:
        """For each word of the unit that has one, the annotation of the tagger asked for last.

        For a lacuna, the words are those of its passage.
        """
        with self._database.connect() as connection:
            return read_annotations(connection, unit).by_place

    def needed(self, analyzer: str, unit: Unit) -> list[dict[str, Any]]:
        """The predictions that an analyzer named in `needs` has made for this unit's text."""
        raise GirsaError("only a run has the results that its analyzer needs")

    def differing_pairs(self, work: Work) -> list[tuple[str, str]]:
        """The differing readings that the collations of the selected text pair with each other."""
        raise GirsaError("only a run has the results that its analyzer needs")

    # Models

    @cached_property
    def model(self) -> dict[str, bytes]:
        """The files that `fit` returned."""
        return self.files(self.resolved[FITTED])

    def trained(self, kind: str, name: str | None = None, required: bool = True) -> Model | None:
        """A model that was trained or added: the one of this name, or else the one in use.

        A name that no model has is an error, unless `required` is False.
        """
        self.rests_on(ModelChoice(kind, name))
        with self._database.connect() as connection:
            if name and required:
                return named_model(connection, name, kind)
            return find_model(connection, name, kind)

    def folder(self, model_id: int) -> Path:
        """A model's files, on this machine's disk."""
        return cached_folder(self._database, model_id)

    def files(self, model_id: int) -> dict[str, bytes]:
        """A model's files, in memory."""
        with self._database.connect() as connection:
            return load_model(connection, model_id)

    def resolve(self, analyzer: Preparable) -> None:
        """Has the analyzer choose its models, and fit its own if that is missing or stale."""
        self.resolved = analyzer.resolve(self)
        if not analyzer.fits_a_model:
            return
        origin = f"{analyzer.version} {analyzer.fitted_on(self)} {sorted(self.without)}"
        fingerprint = hashlib.sha256(origin.encode()).hexdigest()
        self.resolved[FITTED] = find_or_fit(
            self._database, analyzer.name, fingerprint, lambda: self._fit(analyzer)
        )

    def _fit(self, analyzer: Preparable) -> Mapping[str, bytes]:
        return analyzer.fit(self) or {}


def ready[PreparableT: Preparable](analyzer: PreparableT, context: Context) -> PreparableT:
    """The analyzer, ready for batches in this process."""
    context.resolve(analyzer)
    analyzer.prepare(context)
    return analyzer
