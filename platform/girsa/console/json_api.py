"""The JSON API. Its description is at /api/openapi.json."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Path, Query
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict

from girsa import plugins
from girsa.analysis import runs
from girsa.analysis.analyzer import analyzer_class
from girsa.analysis.refreshing import RefreshRequest
from girsa.analysis.restoring import Restoration
from girsa.api import selection
from girsa.console.pages import jobs, scratch
from girsa.console.parameters import check_encoder, summary
from girsa.console.site import Db, Editor, Here, Reader, Row
from girsa.db.database import column
from girsa.db.reader import records
from girsa.errors import GirsaError

router = APIRouter(prefix="/api", dependencies=[Depends(HTTPBearer(auto_error=False))])

Names = Annotated[list[str], Query(default_factory=list)]
Limit = Annotated[int, Query(ge=1, le=10_000)]
Offset = Annotated[int, Query(ge=0)]

# Each view's order, which makes its pages stable.
_RESULTS = {
    "restorations": "passage_id, position, rank",
    "lacunae": "passage_id, position",
    "doubtful_readings": "passage_id, position",
    "word_pairs": "set_id, witness_a, witness_b, number",
    "parallels": "segment_id, position, source_passage_id, source_position",
    "quotations": "passage_id, position, verse",
    "style_scores": "segment_id, rank",
    "lost_candidates": "passage_id, position, style_class",
    "predictions": "run_id, passage_id, position, rank",
    "stemmata": "work, set_id",
    "result_sets": "set_id",
    "reviews": "review_id",
}


class Hit(BaseModel):
    work: str
    witness: str
    ref: str
    position: int
    before: str
    match: str
    after: str
    state: str


class Text(BaseModel):
    model_config = ConfigDict(extra="forbid")
    text: str
    convention: str = "djd"
    encoder: str = "default"


class Chosen(BaseModel):
    model_config = ConfigDict(extra="forbid")
    collection: list[str] = []
    work: list[str] = []
    witness: list[str] = []
    range: list[str] = []

    def names(self) -> dict[str, Any]:
        return self.model_dump(include=set(Chosen.model_fields))


class Order(Chosen):
    analyzer: str
    parameters: dict[str, Any] = {}
    force: bool = False


class RefreshOrder(Chosen):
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
) -> list[Hit]:
    """A concordance of a word or phrase."""
    found = site.girsa.search(
        query, mode, evidence, limit, collection=collection, work=work, witness=witness, range=range
    )
    return [Hit(**row) for row in found]


@router.post("/restore")
def restore(site: Here, account: Reader, asked: Text) -> list[Restoration]:
    """Candidates for each lacuna of a text."""
    check_encoder({"encoder": asked.encoder}, account)
    return scratch.restored(site, asked.text, asked.convention, asked.encoder)


@router.get("/analyzers")
def analyzers() -> list[Row]:
    """Each analyzer, with the JSON schema of its parameters."""
    kinds = map(analyzer_class, plugins.installed("analyzer"))
    return [
        {"name": k.name, "summary": summary(k), "parameters": k.Parameters.model_json_schema()}
        for k in kinds
    ]


@router.get("/jobs")
def list_jobs(db: Db, limit: Limit = 20, offset: Offset = 0) -> list[Job]:
    """The latest runs."""
    return [_job(db, run) for run in runs.recent_runs(db, limit, offset)]


@router.post("/jobs", status_code=202)
def start_job(site: Here, db: Db, account: Editor, order: Order) -> Job:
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
def steer_job(site: Here, db: Db, _: Editor, run_id: int, action: jobs.Action) -> Job:
    """Cancels or resumes a run, or retries its failed chunks."""
    jobs.steer(site, db, run_id, action)
    return _job(db, runs.get_run(db, run_id))


@router.get("/results/{view}")
def results(
    site: Here,
    db: Db,
    view: Annotated[str, Path(json_schema_extra={"enum": list(_RESULTS)})],
    work: str | None = None,
    witness: str | None = None,
    ref: str | None = None,
    run_id: int | None = None,
    limit: Limit = 1000,
    offset: Offset = 0,
) -> list[Row]:
    """Rows of a view. In word_pairs, witness and ref are those of witness_b."""
    if view not in _RESULTS:
        raise GirsaError(f"the view is one of {', '.join(_RESULTS)}")
    side = "_b" if view == "word_pairs" else ""
    wanted = {"work": work, f"witness{side}": witness, f"ref{side}": ref, "run_id": run_id}
    wanted = {name: own for name, own in wanted.items() if own is not None}
    query = "SELECT attname FROM pg_attribute WHERE attrelid = %s::regclass"
    if lacking := wanted.keys() - set(column(db, query, [f"public.{view}"])):
        raise GirsaError(f"{view} has no {' or '.join(sorted(lacking))} to filter by")
    condition = " AND ".join(f"{name} = %s" for name in wanted) or "true"
    query = f"SELECT * FROM {view} WHERE {condition} ORDER BY {_RESULTS[view]} LIMIT %s OFFSET %s"
    return records(site.girsa.database, query, [*wanted.values(), limit, offset], seconds=30)
