"""The Python interface. The commands call this too."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace as with_fields
from pathlib import Path
from typing import Any

from girsa.analysis import runs
from girsa.analysis.analyzer import Analyzer, Report, configured, for_evaluation
from girsa.analysis.context import Context, ready
from girsa.analysis.restoring import Restoration, restore_texts, typed_words
from girsa.analysis.runs import Run
from girsa.analysis.watching import LocalWorkers, watch
from girsa.corpus import search
from girsa.corpus.importing import ImportReport, import_entries
from girsa.corpus.revision import corpus_revision
from girsa.corpus.selection import Selection
from girsa.corpus.sources import Allowed
from girsa.db import reader
from girsa.db.database import Database, column
from girsa.errors import GirsaError
from girsa.exports.files import replacing
from girsa.exports.works import choose_format, export_work
from girsa.readers.manifest import Entry, read_manifest
from girsa.settings import Settings
from girsa.text import conventions
from girsa.text.word import Word, is_damaged

log = logging.getLogger("girsa")

Names = str | Sequence[str]


def selection(collection: Names = (), work: Names = (), witness: Names = ()) -> Selection:
    return Selection(*([names] if isinstance(names, str) else list(names) for names in (collection, work, witness)))


class Girsa:
    """One database: the one at `url`, or else at GIRSA_DATABASE_URL, or else the local server's."""

    def __init__(self, url: str | None = None) -> None:
        self.database = Database(Settings(database_url=url) if url else Settings())
        self.workers = LocalWorkers(self.database)
        self._analyzers: dict[str, tuple[object, Analyzer]] = {}

    def import_files(
        self,
        *paths: str | Path,
        manifest: str | Path | None = None,
        replace: bool = False,
        discard_corrections: bool = False,
        progress: Callable[[int, int, Path], None] = lambda done, total, path: None,
        **fields: str | None,
    ) -> ImportReport:
        """Imports files and folders, or what a manifest lists. `fields` are a manifest's columns, and overrule it."""
        given = {name: value for name, value in fields.items() if value}
        if "convention" in given:
            conventions.convention(given["convention"])
        entries = [Entry(Path(path)) for path in paths] + (read_manifest(Path(manifest)) if manifest else [])
        entries = [with_fields(entry, **given) for entry in entries]  # type: ignore[arg-type]
        report = import_entries(self.database, entries, Allowed(replace, discard_corrections), progress)
        if not (report.files or report.unchanged or report.errors):
            raise GirsaError("nothing to import: name files, a folder that has some, or a manifest")
        return report

    def start(
        self,
        analyzer: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        collection: Names = (),
        work: Names = (),
        witness: Names = (),
    ) -> int:
        """Queues a run and returns its id at once."""
        with self.database.connect() as connection:
            run_id = runs.submit(connection, analyzer, selection(collection, work, witness), parameters or {})
            if runs.get_run(connection, run_id).active:
                self.workers.ensure(connection)
        return run_id

    def wait(self, run_id: int) -> Run:
        return watch(self.workers, run_id)[-1]

    def run(self, analyzer: str, parameters: Mapping[str, Any] | None = None, **selected: Names) -> Run:
        """Runs an analyzer through the workers and waits. Raises GirsaError unless every chunk is done."""
        *earlier, run = watch(self.workers, self.start(analyzer, parameters, **selected))
        if run.state != "done":
            with self.database.connect() as connection:
                errors = [error for each in (*earlier, run) for error in runs.failures(connection, each.id)]
            raise GirsaError("\n".join([f"run {run.id} of {analyzer} is {run.state}", *errors[:3]]))
        return run

    def analyzer(self, name: str, parameters: Mapping[str, Any] | None = None) -> Analyzer:
        """An analyzer ready in this process. It is kept until the parameters, the corpus or the models change."""
        analyzer = configured(name, parameters or {})
        with self.database.connect() as connection:
            stored = column(connection, "SELECT (model_id, in_use)::text FROM models ORDER BY model_id")
            key = (analyzer.parameters, corpus_revision(connection), stored)
        if name not in self._analyzers or self._analyzers[name][0] != key:
            self._analyzers[name] = key, ready(analyzer, Context(self.database, log.warning))
        return self._analyzers[name][1]

    def restore(self, text: str, convention: str = "djd", **parameters: Any) -> list[Restoration]:
        """Candidates for each lacuna of a text."""
        words = typed_words(text, conventions.convention(convention))
        return restore_texts(self.analyzer("restore", parameters), [words])[0]

    def search(
        self,
        query: str,
        mode: str = "words",
        evidence: str = "partial",
        limit: int | None = 100,
        context: int = 5,
        **selected: Names,
    ) -> list[dict[str, Any]]:
        """A concordance of a word or phrase."""
        return search.concordance(self.database, query, mode, evidence, selection(**selected), limit, context)

    def identify(self, text: str, convention: str = "djd", sources: Names = ()) -> list[dict[str, Any]]:
        """The places that a fragment may come from, best first."""
        return self.identify_words(typed_words(text, conventions.convention(convention)), sources)

    def identify_words(self, words: Sequence[Word], sources: Names = ()) -> list[dict[str, Any]]:
        reuse: Any = self.analyzer("reuse", {"sources": sources if isinstance(sources, str) else ",".join(sources)})
        return list(reuse.identify(words))

    def similar(
        self, text: str, limit: int = 10, encoder: str | None = None, **selected: Names
    ) -> list[dict[str, Any]]:
        """The segments nearest to a text, under the model of the last `embed`, or the last with this encoder."""
        wanted = configured("embed", {"encoder": encoder}).asked if encoder else None
        with self.database.connect() as connection:
            last = connection.execute(
                """SELECT parameters, resolved FROM store.run r
                   WHERE analyzer = 'embed' AND question = coalesce(%s, question)
                   AND EXISTS (SELECT FROM store.embedding WHERE run_id = r.id) ORDER BY id DESC LIMIT 1""",
                [wanted],
            ).fetchone()
        if last is None:
            raise GirsaError("there are no vectors of that model yet; `girsa run embed` makes them")
        if self._analyzers.get("similar", (None,))[0] != last:
            context, analyzer = Context(self.database, log.warning), configured("embed", last[0])
            context.resolved = last[1]
            analyzer.prepare(context)
            self._analyzers["similar"] = last, analyzer
        embedder: Any = self._analyzers["similar"][1]
        inks = [
            ink
            for word in typed_words(text, conventions.convention("djd"))
            if not is_damaged(ink := word.ink()) and ink
        ]
        if not inks or not (vector := embedder.embed([inks])[0]).any():
            raise GirsaError("the text is too short to judge: the model knows none of its words")
        return search.nearest(self.database, vector.tolist(), embedder.model, selection(**selected), limit)

    def export(
        self,
        what: str,
        output: str | Path,
        parameters: Mapping[str, Any] | None = None,
        format: str | None = None,
        **selected: Names,
    ) -> None:
        """Writes one work to a file, whose ending gives the format unless that is named."""
        format = choose_format(what, format, Path(output).suffix[1:])
        with replacing(Path(output)) as file:
            export_work(self.database, what, format, selection(**selected), parameters or {}, file, log.warning)

    def evaluate(
        self,
        analyzer: str,
        parameters: Mapping[str, Any] | None = None,
        gold: str | Path | None = None,
        **selected: Names,
    ) -> Sequence[Report]:
        context = Context(self.database, log.warning)
        return for_evaluation(analyzer, parameters or {}).evaluate(
            context, selection(**selected), Path(gold) if gold else None
        )

    def sql(self, query: str, parameters: Sequence[Any] | None = None) -> list[dict[str, Any]]:
        """Runs one statement on the read-only login. `%s` stands for each of `parameters`."""
        return reader.records(self.database, query, parameters)
