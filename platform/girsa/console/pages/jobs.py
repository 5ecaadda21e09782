"""Starting, following and steering runs."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from fastapi import APIRouter, Request, Response

from girsa import plugins
from girsa.analysis import runs, states
from girsa.analysis.analyzer import analyzer_class
from girsa.analysis.runs import Run
from girsa.analysis.stored_results import view_of_runs
from girsa.api import RunAction
from girsa.console import parameters
from girsa.console.extension import Link
from girsa.console.freshness import Freshness
from girsa.console.parameters import Posted
from girsa.console.rendering import PAGE, render, see_other
from girsa.console.site import Db, Editor, Here, Offset
from girsa.corpus.browsing.witnesses import selectable_names, witness_headings
from girsa.errors import GirsaError

router = APIRouter(prefix="/jobs")

_MOST_LINES = 8
_MOST_WITNESSES = 30
_THE_READER = Link("Text", "/witnesses/{id}")


class JobStep(NamedTuple):
    """One run of a job, which also has the runs that it needed."""

    run: Run
    errors: list[str]
    summaries: list[str]
    abstentions: list[tuple[str, int]]


@router.get("")
def list_jobs(request: Request, db: Db, offset: Offset = 0) -> Response:
    latest = runs.recent_runs(db, PAGE + 1, offset)
    analyzers = list(plugins.installed("analyzer"))
    return render(request, "jobs", runs=latest, offset=offset, analyzers=analyzers)


def _form(
    request: Request,
    db: Db,
    name: str,
    values: Mapping[str, Any],
    status: int = 200,
    error: str | None = None,
) -> Response:
    analyzer = analyzer_class(name)
    return render(
        request,
        "job_form",
        status,
        name=name,
        summary=plugins.summary(analyzer),
        fields=parameters.fields(analyzer.Parameters),
        names=selectable_names(db),
        values=values,
        error=error,
    )


@router.get("/new/{name}")
def job_form(request: Request, db: Db, _: Editor, name: str) -> Response:
    return _form(request, db, name, request.query_params)


@router.post("/new/{name}")
def start(
    request: Request, site: Here, db: Db, account: Editor, name: str, form: Posted
) -> Response:
    given = parameters.given(analyzer_class(name).Parameters, form)
    parameters.check_encoder(given, account)
    try:
        run_id = site.girsa.start(name, given, force="force" in form, **parameters.selected(form))
    except GirsaError as error:
        return _form(request, db, name, form, 400, str(error))
    return see_other(f"/jobs/{run_id}")


def _step(db: Db, run: Run) -> JobStep:
    errors = runs.failures(db, run.id)[:_MOST_LINES]
    if run.active:
        return JobStep(run, errors, summaries=[], abstentions=[])
    summaries = runs.summaries(db, run.id)
    abstentions = list(runs.abstentions(db, run.id).items())
    return JobStep(run, errors, summaries[:_MOST_LINES], abstentions[:_MOST_LINES])


@router.get("/{run_id}")
def job(request: Request, site: Here, db: Db, run_id: int) -> Response:
    lineage = runs.lineage(db, run_id)
    run = lineage[-1]
    stale = [] if run.active else states.stale(db, run_id=run.id)
    return render(
        request,
        "job",
        run=run,
        steps=[_step(db, earlier) for earlier in lineage],
        results_at=site.installed.results_link(run.analyzer) or _THE_READER,
        witnesses=witness_headings(db, run.scope, _MOST_WITNESSES),
        statement=f"SELECT * FROM {view_of_runs(run.analyzer)} WHERE run_id = {run.id}",
        fresh=Freshness(stale, running=None, fields={"run_id": run.id}),
    )


@router.post("/{run_id}/{action}")
def steer_job(site: Here, _: Editor, run_id: int, action: RunAction) -> Response:
    site.girsa.steer(run_id, action)
    return see_other(f"/jobs/{run_id}")
