"""The front page, and the list of witnesses."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from girsa.analysis import models, runs
from girsa.analysis.live_workers import live_workers
from girsa.console.rendering import PAGE, render, see_other
from girsa.console.site import Admin, Db, Offset
from girsa.corpus.browsing.witnesses import collection_sizes, list_witnesses, selectable_names
from girsa.errors import GirsaError

router = APIRouter()

_LATEST_RUNS = 6


@router.get("/")
def overview(request: Request, db: Db) -> Response:
    return render(
        request,
        "overview",
        collections=collection_sizes(db).items(),
        runs=runs.recent_runs(db, _LATEST_RUNS),
        models=models.list_models(db),
        workers=live_workers(db),
    )


@router.get("/witnesses")
def witness_list(
    request: Request, db: Db, collection: str = "", find: str = "", offset: Offset = 0
) -> Response:
    witnesses = list_witnesses(db, collection, find)
    return render(
        request,
        "witnesses",
        witnesses=witnesses[offset : offset + PAGE + 1],
        count=len(witnesses),
        offset=offset,
        names=selectable_names(db),
    )


@router.post("/models/{number}")
def choose_model(db: Db, _: Admin, number: int, use: Annotated[bool, Form()]) -> Response:
    model = models.named_model(db, str(number))
    if model.kind == "tokenizer":
        raise GirsaError("a tokenizer has no default")
    models.use_model(db, model.kind, model.id if use else None)
    return see_other("/")
