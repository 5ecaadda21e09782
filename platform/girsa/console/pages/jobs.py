"""Starting, following and steering runs."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from girsa import plugins
from girsa.analysis import runs, states
from girsa.analysis.analyzer import analyzer_class
from girsa.console import parameters
from girsa.console.freshness import Freshness
from girsa.console.parameters import Posted
from girsa.console.rendering import PAGE, render, see_other
from girsa.console.site import Db, Editor, Here, Site, names, rows
from girsa.db.database import Connection
from girsa.errors import GirsaError

router = APIRouter(prefix="/jobs")
Action = Literal["cancel", "resume", "retry"]


def steer(site: Site, db: Connection, run_id: int, action: Action) -> None:
    if action == "cancel":
        runs.cancel(db, run_id)
    else:
        runs.resume(db, run_id, retry_failed=action == "retry")
        site.girsa.workers.ensure(db)


@router.get("")
def list_jobs(request: Request, db: Db, offset: Annotated[int, Query(ge=0)] = 0) -> Response:
    found = runs.recent_runs(db, PAGE + 1, offset)
    return render(
        request, "jobs", runs=found, offset=offset, analyzers=list(plugins.installed("analyzer"))
    )


def _form(request: Request, db: Db, name: str, status: int = 200, **values: object) -> Response:
    kind = analyzer_class(name)
    described = {
        "name": name,
        "summary": parameters.summary(kind),
        "fields": parameters.fields(kind),
    }
    return render(request, "job_form", status, names=names(db), **described | values)


@router.get("/new/{name}")
def job_form(request: Request, db: Db, _: Editor, name: str) -> Response:
    return _form(request, db, name, values=request.query_params)


@router.post("/new/{name}")
def start(
    request: Request, site: Here, db: Db, account: Editor, name: str, form: Posted
) -> Response:
    parameters.check_encoder(given := parameters.given(analyzer_class(name), form), account)
    try:
        run_id = site.girsa.start(name, given, force="force" in form, **parameters.selected(form))
        return see_other(f"/jobs/{run_id}")
    except GirsaError as error:
        return _form(request, db, name, 400, values=form, error=str(error))


@router.get("/{run_id}")
def job(request: Request, db: Db, run_id: int) -> Response:
    lineage = runs.lineage(db, run_id)
    steps = [
        {
            "run": run,
            "errors": runs.failures(db, run.id)[:8],
            "summaries": [] if run.active else runs.summaries(db, run.id)[:8],
            "abstentions": [] if run.active else list(runs.abstentions(db, run.id).items())[:8],
        }
        for run in lineage
    ]
    query = """SELECT w.id, work.name AS work, siglum FROM store.witness w JOIN store.work ON work.id = work_id
               WHERE w.id = ANY(%s) ORDER BY 2, 3 LIMIT 30"""
    run = lineage[-1]
    stale = [] if run.active else states.stale(db, run_id=run.id)
    fresh = Freshness(stale, None, {"run_id": run.id})
    return render(
        request,
        "job",
        steps=steps,
        run=run,
        witnesses=rows(db, query, [list(run.scope)]),
        fresh=fresh,
    )


@router.post("/{run_id}/{action}")
def steer_job(site: Here, db: Db, _: Editor, run_id: int, action: Action) -> Response:
    steer(site, db, run_id, action)
    return see_other(f"/jobs/{run_id}")
