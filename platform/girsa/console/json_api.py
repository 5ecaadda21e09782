"""The JSON API. Its description is at /api/openapi.json."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Path, Query
from pydantic import BaseModel, ConfigDict

from girsa import plugins
from girsa.analysis import runs
from girsa.analysis.analyzer import analyzer_class
from girsa.analysis.refreshing import RefreshRequest
from girsa.analysis.stored_results import result_views, rows_of_view
from girsa.api import RunAction, selection
from girsa.console.parameters import check_encoder
from girsa.console.site import Db, Editor, Here, Offset
from girsa.db.database import Row
from girsa.errors import GirsaError

router = APIRouter()

Names = Annotated[list[str], Query(default_factory=list)]
Limit = Annotated[int, Query(ge=1, le=10_000)]


class SearchHit(BaseModel):
    work: str
    witness: str
    ref: str
    position: int
    before: str
    match: str
    after: str
    state: str


class SelectedTexts(BaseModel):
    model_config = ConfigDict(extra="forbid")
    collection: list[str] = []
    work: list[str] = []
    witness: list[str] = []
    range: list[str] = []

    def names(self) -> dict[str, Any]:
        return self.model_dump(include=set(SelectedTexts.model_fields))


class JobOrder(SelectedTexts):
    analyzer: str
    parameters: dict[str, Any] = {}
    force: bool = False


class RefreshOrder(SelectedTexts):
    analyzer: list[str] = []
    only_void: bool = False


class Job(BaseModel):
    id: int
    analyzer: str
    version: str
    state: str
    parameters: dict[str, Any]
    selection: dict[str, list[str]]
    notices: list[str]
    chunks: int
    done: int
    failed: int
    results: int
    current_units: int
    errors: list[str]


def _job(db: Db, run: runs.Run) -> Job:
    return Job(**vars(run), errors=runs.failures(db, run.id))


@router.get("/search")
def search(
    site: Here,
    query: str,
    collection: Names,
    work: Names,
    witness: Names,
    range: Names,
    mode: Literal["words", "exact", "wildcard", "regex", "fuzzy"] = "words",
    evidence: Literal["ink", "partial", "restored"] = "partial",
    limit: Limit = 100,
) -> list[SearchHit]:
    """A concordance of a word or phrase."""
    found = site.girsa.search(
        query, mode, evidence, limit, collection=collection, work=work, witness=witness, range=range
    )
    return [SearchHit(**row) for row in found]


@router.get("/analyzers")
def analyzers() -> list[Row]:
    """Each analyzer, with the JSON schema of its parameters."""
    classes = [analyzer_class(name) for name in plugins.installed("analyzer")]
    return [
        {
            "name": analyzer.name,
            "summary": plugins.summary(analyzer),
            "parameters": analyzer.Parameters.model_json_schema(),
        }
        for analyzer in classes
    ]


@router.get("/jobs")
def list_jobs(db: Db, limit: Limit = 20, offset: Offset = 0) -> list[Job]:
    """The latest runs."""
    return [_job(db, run) for run in runs.recent_runs(db, limit, offset)]


@router.post("/jobs", status_code=202)
def start_job(site: Here, db: Db, account: Editor, order: JobOrder) -> Job:
    """Queues a run, after whatever it needs."""
    check_encoder(order.parameters, account)
    run_id = site.girsa.start(order.analyzer, order.parameters, force=order.force, **order.names())
    return _job(db, runs.get_run(db, run_id))


@router.post("/refresh", status_code=202)
def refresh(site: Here, db: Db, _: Editor, order: RefreshOrder) -> list[Job]:
    """Queues the runs that renew void and improvable results."""
    planned = site.girsa.start_refresh(
        RefreshRequest(selection(**order.names()), order.analyzer, order.only_void)
    )
    if planned.problems:
        raise GirsaError("; ".join(planned.problems))
    return [_job(db, runs.get_run(db, run_id)) for run_id in planned.run_ids]


@router.get("/jobs/{run_id}")
def job(db: Db, run_id: int) -> Job:
    """How far a run is."""
    return _job(db, runs.get_run(db, run_id))


@router.post("/jobs/{run_id}/{action}")
def steer_job(site: Here, db: Db, _: Editor, run_id: int, action: RunAction) -> Job:
    """Cancels or resumes a run, or retries its failed chunks."""
    site.girsa.steer(run_id, action)
    return _job(db, runs.get_run(db, run_id))


@router.get("/results/{view}")
def results(
    site: Here,
    view: Annotated[str, Path(json_schema_extra={"enum": [*result_views()]})],
    work: str | None = None,
    witness: str | None = None,
    ref: str | None = None,
    run_id: int | None = None,
    limit: Limit = 1000,
    offset: Offset = 0,
) -> list[Row]:
    """Rows of a view. Where a row has two witnesses, `witness` and `ref` are the second's."""
    equal_to = {"work": work, "witness": witness, "ref": ref, "run_id": run_id}
    return rows_of_view(site.girsa.database, view, equal_to, limit, offset)
