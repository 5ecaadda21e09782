"""The Python interface. The commands call this too."""

import logging
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace as with_fields
from pathlib import Path
from typing import Any

from girsa.analysis import runs, vectors
from girsa.analysis.analyzer import Analyzer, Report, configured, for_evaluation
from girsa.analysis.context import Context, ready
from girsa.analysis.local_workers import LocalWorkers
from girsa.analysis.planning import submit
from girsa.analysis.refreshing import Refresh, RefreshRequest, plan_refresh
from girsa.analysis.restoring import Restoration, restore_texts, typed_words
from girsa.analysis.runs import Run
from girsa.analysis.watching import is_quicker_here, watch, work_here
from girsa.corpus import search
from girsa.corpus.importing.entries import ImportReport, import_entries
from girsa.corpus.importing.sources import Allowed
from girsa.corpus.revision import corpus_revision
from girsa.corpus.selection import Selection
from girsa.db import reader
from girsa.db.database import Database, column
from girsa.errors import GirsaError, WouldWithdraw
from girsa.exports.files import replacing
from girsa.exports.works import choose_format, export_work
from girsa.readers.manifest import Entry, read_manifest
from girsa.settings import Settings
from girsa.text import conventions
from girsa.text.word import Word, is_damaged

log = logging.getLogger("girsa")

Names = str | Sequence[str]


def selection(
    collection: Names = (), work: Names = (), witness: Names = (), range: Names = ()
) -> Selection:
    def listed(names: Names) -> list[str]:
        return [names] if isinstance(names, str) else list(names)

    return Selection(listed(collection), listed(work), listed(witness), listed(range))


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
        withdraw: bool | Callable[[WouldWithdraw], bool] = False,
        progress: Callable[[int, int, Path], None] = lambda done, total, path: None,
        **fields: str | None,
    ) -> ImportReport:
        """Imports files and folders, or what a manifest lists. `fields` are a manifest's columns, and overrule it.

        `withdraw` lets a newer file lack much of its witness. As a function, it is asked about each such file.
        """
        given = {name: value for name, value in fields.items() if value}
        if "convention" in given:
            conventions.convention(given["convention"])
        entries = [Entry(Path(path)) for path in paths] + (
            read_manifest(Path(manifest)) if manifest else []
        )
        entries = [with_fields(entry, **given) for entry in entries]  # type: ignore[arg-type]
        allowed = Allowed(replace, discard_corrections, withdraw is True)
        report = self.import_entries(
            entries, allowed, progress, withdraw if callable(withdraw) else None
        )
        if not (report.files or report.unchanged or report.errors):
            raise GirsaError("nothing to import: name files, a folder that has some, or a manifest")
        return report

    def import_entries(
        self,
        entries: Sequence[Entry],
        allowed: Allowed,
        progress: Callable[[int, int, Path], None],
        consent: Callable[[WouldWithdraw], bool] | None,
    ) -> ImportReport:
        report = import_entries(self.database, entries, allowed, progress, consent)
        self.renew_quick(report.work_ids)
        return report

    def start(
        self,
        analyzer: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        force: bool = False,
        **selected: Names,
    ) -> int:
        """Queues a run and returns its id at once. It computes what is not current or, with `force`, everything."""
        with self.database.connect() as connection:
            run_id = submit(connection, analyzer, selection(**selected), parameters or {}, force)
            self.workers.ensure(connection)
        return run_id

    def wait(self, run_id: int) -> Run:
        return watch(self.workers, [run_id])[-1]

    def run(
        self,
        analyzer: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        force: bool = False,
        **selected: Names,
    ) -> Run:
        """Runs an analyzer through the workers and waits. Raises GirsaError unless every chunk is done."""
        lineage = watch(self.workers, [self.start(analyzer, parameters, force=force, **selected)])
        if problems := self._problems(lineage):
            raise GirsaError("\n".join(problems))
        return lineage[-1]

    def _problems(self, lineage: Sequence[Run]) -> list[str]:
        unfinished = [run for run in lineage if run.state != "done"]
        if not unfinished:
            return []
        with self.database.connect() as connection:
            errors = [error for run in unfinished for error in runs.failures(connection, run.id)]
        last = unfinished[-1]
        return [f"run {last.id} of {last.analyzer} is {last.state}", *errors[:3]]

    def start_refresh(self, wanted: RefreshRequest, will_wait: bool = False) -> Refresh:
        """Queues the runs that renew void and improvable results, and returns at once.

        A caller that will wait may be left to do a small one itself, with `watch(..., here=refresh.here)`.
        """
        with self.database.connect() as connection:
            refresh = plan_refresh(connection, wanted)
            refresh.here = will_wait and is_quicker_here(connection, refresh.run_ids)
            if not refresh.here:
                self.workers.ensure(connection)
        return refresh

    def refresh(
        self, analyzer: Names = (), *, only_void: bool = False, **selected: Names
    ) -> list[Run]:
        """Renews the results that are void or improvable, and only those, and waits. Returns the runs that it took."""
        analyzers = [analyzer] if isinstance(analyzer, str) else analyzer
        refresh = self.start_refresh(
            RefreshRequest(selection(**selected), analyzers, only_void), will_wait=True
        )
        lineage = watch(self.workers, refresh.run_ids, here=refresh.here)
        if problems := refresh.problems + self._problems(lineage):
            raise GirsaError("\n".join(problems))
        return lineage

    def renew_quick(self, work_ids: Collection[int]) -> None:
        """After a change to these works: renews at once what takes a moment, such as a chapter's collation."""
        with self.database.connect() as connection:
            refresh = plan_refresh(connection, RefreshRequest(only_quick=True, work_ids=work_ids))
        if not refresh.run_ids:
            return
        lineage = work_here(self.workers, refresh.run_ids)
        if renewed := dict.fromkeys(run.analyzer for run in lineage if run.state == "done"):
            log.info("Renewed the results of %s.", ", ".join(renewed))
        query = """SELECT DISTINCT analyzer, scope, abstention FROM result_sets
                   WHERE run_id = ANY(%s) AND abstention IS NOT NULL ORDER BY 1, 2"""
        for row in self.sql(query, [[run.id for run in lineage]]):
            log.warning("%(analyzer)s now has no result for %(scope)s: %(abstention)s", row)
        if problems := self._problems(lineage):
            log.warning("Some results could not be renewed: %s.", problems[0])

    def analyzer(self, name: str, parameters: Mapping[str, Any] | None = None) -> Analyzer:
        """An analyzer ready in this process. It is kept until the parameters, the corpus or the models change."""
        analyzer = configured(name, parameters or {})
        with self.database.connect() as connection:
            stored = column(
                connection, "SELECT (model_id, in_use)::text FROM models ORDER BY model_id"
            )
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
        return search.concordance(
            self.database, query, mode, evidence, selection(**selected), limit, context
        )

    def identify(
        self, text: str, convention: str = "djd", sources: Names = ()
    ) -> list[dict[str, Any]]:
        """The places that a fragment may come from, best first."""
        return self.identify_words(typed_words(text, conventions.convention(convention)), sources)

    def identify_words(self, words: Sequence[Word], sources: Names = ()) -> list[dict[str, Any]]:
        reuse: Any = self.analyzer(
            "reuse", {"sources": sources if isinstance(sources, str) else ",".join(sources)}
        )
        return list(reuse.identify(words))

    def similar(
        self, text: str, limit: int = 10, encoder: str | None = None, **selected: Names
    ) -> list[dict[str, Any]]:
        """The segments nearest to a text, under the model of the last `embed`, or the last with this encoder."""
        wanted = configured("embed", {"encoder": encoder}).asked if encoder else None
        chosen = selection(**selected)
        self._embed_new_text(wanted, chosen)
        with self.database.connect() as connection:
            last = vectors.last_run(connection, wanted)
        if self._analyzers.get("similar", (None,))[0] != (last.parameters, last.resolved):
            context, analyzer = (
                Context(self.database, log.warning),
                configured("embed", last.parameters),
            )
            context.resolved = last.resolved or {}
            analyzer.prepare(context)
            self._analyzers["similar"] = (last.parameters, last.resolved), analyzer
        embedder: Any = self._analyzers["similar"][1]
        inks = [
            ink
            for word in typed_words(text, conventions.convention("djd"))
            if not is_damaged(ink := word.ink()) and ink
        ]
        if not inks or not (vector := embedder.embed([inks])[0]).any():
            raise GirsaError("the text is too short to judge: the model knows none of its words")
        return search.nearest(self.database, vector.tolist(), embedder.model, chosen, limit)

    def _embed_new_text(self, question: str | None, chosen: Selection) -> None:
        """Text that has come into a selection since `embed` ran on it gets its vectors now, if that is quick."""
        with self.database.connect() as connection:
            run_ids = vectors.plan_catching_up(connection, question)
        if run_ids:
            work_here(self.workers, run_ids)
        with self.database.connect() as connection:
            if notice := vectors.lacking_notice(
                connection, vectors.last_run(connection, question), chosen
            ):
                log.warning(notice)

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
            export_work(
                self.database,
                what,
                format,
                selection(**selected),
                parameters or {},
                file,
                log.warning,
            )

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
