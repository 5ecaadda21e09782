"""The Python interface. The commands and the console call this too."""

import logging
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace as with_fields
from pathlib import Path
from types import MethodType
from typing import Any, Literal, NamedTuple

from girsa import plugins
from girsa.analysis import runs
from girsa.analysis.analyzer import Analyzer, Report, configured, for_evaluation
from girsa.analysis.context import Context, ready
from girsa.analysis.local_workers import LocalWorkers
from girsa.analysis.planning import submit
from girsa.analysis.refreshing import Refresh, RefreshRequest, plan_refresh
from girsa.analysis.runs import Run
from girsa.analysis.watching import is_quicker_here, watch, work_here
from girsa.corpus import search
from girsa.corpus.importing.entries import ImportReport, import_entries
from girsa.corpus.importing.sources import Allowed
from girsa.corpus.revision import corpus_revision
from girsa.corpus.selection import Selection
from girsa.db import reader
from girsa.db.database import Database, Row, column
from girsa.errors import GirsaError, RunFailed, WouldWithdraw
from girsa.exports.files import replacing
from girsa.exports.works import choose_format, export_work
from girsa.readers.manifest import Entry, read_manifest
from girsa.settings import Settings
from girsa.text import conventions
lazy from girsa.corpus.editing.languages import (
    passages_by_language,
    state_language,
    state_original_language,
)

log = logging.getLogger("girsa")

Names = str | Sequence[str]
Parameters = Mapping[str, Any] | None
RunAction = Literal["cancel", "resume", "retry"]

_MOST_ERRORS_TOLD = 3


def listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def selection(
    collection: Names = (), work: Names = (), witness: Names = (), range: Names = ()
) -> Selection:
    return Selection(listed(collection), listed(work), listed(witness), listed(range))


class _Prepared(NamedTuple):
    analyzer: Analyzer
    made_from: object
    """It is prepared again once this is different."""


class Girsa:
    """One database: the one at `url`, or else at GIRSA_DATABASE_URL, or else the local server's.

    Analyzers add methods of their own through the entry points `girsa.methods`.
    """

    def __init__(self, url: str | None = None) -> None:
        self.database = Database(Settings(database_url=url) if url else Settings())
        self.workers = LocalWorkers(self.database)
        self._prepared: dict[str, _Prepared] = {}
        self._prepared_as_in_run: dict[str, _Prepared] = {}

    def __getattr__(self, name: str) -> Any:
        if name not in plugins.installed("method"):
            raise AttributeError(f"'Girsa' object has no attribute {name!r}")
        return MethodType(plugins.load("method", name), self)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *plugins.installed("method")]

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
        """Imports files and folders, or what a manifest lists.

        `fields` are a manifest's columns, and overrule it. `withdraw` lets a newer file lack much
        of its witness. As a function, it is asked about each such file.
        """
        given: dict[str, Any] = {name: value for name, value in fields.items() if value}
        if "convention" in given:
            conventions.convention(given["convention"])  # An unknown one is refused at once.
        entries = [Entry(Path(path)) for path in paths]
        if manifest:
            entries += read_manifest(Path(manifest))
        entries = [with_fields(entry, **given) for entry in entries]
        allowed = Allowed(replace, discard_corrections, withdraw is True)
        consent = withdraw if callable(withdraw) else None
        report = self.import_entries(entries, allowed, progress, consent)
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

    def set_language(
        self, language: str, *, original: bool = False, **selected: Names
    ) -> dict[str, int]:
        """States the language of the selected text. `auto` has it told from the text again.

        With `original`, it is the language in which the selected works were written, which tells
        their versions apart. Returns how many of the selected passages are now in each language.
        """
        chosen = selection(**selected)
        if chosen.is_everything:
            raise GirsaError("say which text is meant, by its collection, work, witness or range")
        with self.database.connect() as connection:
            scope = chosen.scope(connection)
            state = state_original_language if original else state_language
            work_ids = state(connection, scope, language)
            counts = passages_by_language(connection, scope)
        self.renew_quick(work_ids)
        return counts

    def start(
        self,
        analyzer: str,
        parameters: Parameters = None,
        *,
        force: bool = False,
        **selected: Names,
    ) -> int:
        """Queues a run and returns its id at once.

        It computes what is not current or, with `force`, everything.
        """
        with self.database.connect() as connection:
            run_id = submit(connection, analyzer, selection(**selected), parameters or {}, force)
            self.workers.ensure(connection)
        return run_id

    def wait(self, run_id: int) -> Run:
        return watch(self.workers, [run_id])[-1]

    def run(
        self,
        analyzer: str,
        parameters: Parameters = None,
        *,
        force: bool = False,
        **selected: Names,
    ) -> Run:
        """Runs an analyzer on the workers and waits. Raises RunFailed if it does not finish."""
        run_id = self.start(analyzer, parameters, force=force, **selected)
        lineage = watch(self.workers, [run_id])
        self._raise_problems(lineage)
        return lineage[-1]

    def _raise_problems(self, lineage: Sequence[Run], known: Sequence[str] = ()) -> None:
        if problems := [*known, *self._problems(lineage)]:
            unfinished_ids = [run.id for run in lineage if run.state != "done"]
            raise RunFailed("\n".join(problems), unfinished_ids)

    def _problems(self, lineage: Sequence[Run]) -> list[str]:
        unfinished = [run for run in lineage if run.state != "done"]
        if not unfinished:
            return []
        with self.database.connect() as connection:
            errors = [error for run in unfinished for error in runs.failures(connection, run.id)]
        last = unfinished[-1]
        return [f"run {last.id} of {last.analyzer} is {last.state}", *errors[:_MOST_ERRORS_TOLD]]

    def steer(self, run_id: int, action: RunAction) -> None:
        """Does `cancel`, `resume` or `retry` to a run. The last tries its failed chunks again."""
        with self.database.connect() as connection:
            if action == "cancel":
                runs.cancel(connection, run_id)
            else:
                runs.resume(connection, run_id, retry_failed=action == "retry")
                self.workers.ensure(connection)

    def start_refresh(self, wanted: RefreshRequest, will_wait: bool = False) -> Refresh:
        """Queues the runs that renew void and improvable results, and returns at once.

        A caller that will wait may be left to do a small one itself, by passing `refresh.here`
        to `watch`.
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
        """Renews the results that are void or improvable, and waits. Returns the runs it took."""
        wanted = RefreshRequest(selection(**selected), listed(analyzer), only_void)
        refresh = self.start_refresh(wanted, will_wait=True)
        lineage = watch(self.workers, refresh.run_ids, here=refresh.here)
        self._raise_problems(lineage, known=refresh.problems)
        return lineage

    def renew_quick(self, work_ids: Collection[int]) -> None:
        """After a change to these works, renews at once the results that take only a moment."""
        with self.database.connect() as connection:
            refresh = plan_refresh(connection, RefreshRequest(only_quick=True, work_ids=work_ids))
        if not refresh.run_ids:
            return
        lineage = work_here(self.workers, refresh.run_ids)
        if renewed := dict.fromkeys(run.analyzer for run in lineage if run.state == "done"):
            log.info("Renewed the results of %s.", ", ".join(renewed))
        with self.database.connect() as connection:
            for text in runs.unanswered(connection, [run.id for run in lineage]):
                log.warning(
                    "%s now has no result for %s: %s", text.analyzer, text.scope, text.reason
                )
        if problems := self._problems(lineage):
            log.warning("Some results could not be renewed: %s.", problems[0])

    def analyzer(self, name: str, parameters: Parameters = None) -> Analyzer:
        """An analyzer that is ready in this process.

        It is kept until the parameters, the corpus or the models change.
        """
        analyzer = configured(name, parameters or {})
        with self.database.connect() as connection:
            query = "SELECT (model_id, in_use)::text FROM models ORDER BY model_id"
            made_from = analyzer.parameters, corpus_revision(connection), column(connection, query)
        kept = self._prepared.get(name)
        if kept is None or kept.made_from != made_from:
            ready(analyzer, Context(self.database, log.warning))
            kept = self._prepared[name] = _Prepared(analyzer, made_from)
        return kept.analyzer

    def analyzer_of_run(self, run: Run) -> Analyzer:
        """An analyzer that is ready in this process, with the parameters and models of a run."""
        made_from = run.parameters, run.resolved
        kept = self._prepared_as_in_run.get(run.analyzer)
        if kept is None or kept.made_from != made_from:
            context = Context(self.database, log.warning)
            context.resolved = run.resolved or {}
            analyzer = configured(run.analyzer, run.parameters)
            analyzer.prepare(context)
            kept = self._prepared_as_in_run[run.analyzer] = _Prepared(analyzer, made_from)
        return kept.analyzer

    def search(
        self,
        query: str,
        mode: str = "words",
        evidence: str = "partial",
        limit: int | None = 100,
        context: int = 5,
        **selected: Names,
    ) -> list[Row]:
        """A concordance of a word or phrase."""
        chosen = selection(**selected)
        return search.concordance(self.database, query, mode, evidence, chosen, limit, context)

    def export(
        self,
        what: str,
        output: str | Path,
        parameters: Parameters = None,
        format: str | None = None,
        **selected: Names,
    ) -> None:
        """Writes one work to a file, whose ending gives the format unless that is named."""
        format = choose_format(what, format, Path(output).suffix.removeprefix("."))
        chosen = selection(**selected)
        with replacing(Path(output)) as file:
            export_work(self.database, what, format, chosen, parameters or {}, file, log.warning)

    def evaluate(
        self,
        analyzer: str,
        parameters: Parameters = None,
        gold: str | Path | None = None,
        **selected: Names,
    ) -> Sequence[Report]:
        """Measures an analyzer on text that it has not seen. Nothing is stored."""
        context = Context(self.database, log.warning)
        evaluated = for_evaluation(analyzer, parameters or {})
        return evaluated.evaluate(context, selection(**selected), Path(gold) if gold else None)

    def sql(self, query: str, parameters: Sequence[Any] | None = None) -> list[Row]:
        """Runs one statement on the read-only login. `%s` stands for each of `parameters`."""
        return reader.records(self.database, query, parameters)
