"""Results that are void or improvable, and the button that renews them."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from girsa.analysis.refreshing import RefreshRequest
from girsa.analysis.states import stale_by_work
from girsa.console.freshness import running_on
from girsa.console.rendering import PAGE, render, see_other
from girsa.console.site import Db, Editor, Here, Offset
from girsa.corpus.browsing.witnesses import witness_by_id
from girsa.corpus.selection import Selection
from girsa.errors import GirsaError

router = APIRouter()


@router.get("/results")
def results(request: Request, db: Db, offset: Offset = 0) -> Response:
    stale = stale_by_work(db, PAGE + 1, offset)
    return render(request, "results", stale=stale, offset=offset, running=running_on(db, [], None))


@router.post("/refresh")
def refresh(
    site: Here,
    db: Db,
    _: Editor,
    back: Annotated[str, Form()] = "/results",
    analyzers: Annotated[str, Form()] = "",
    work_id: Annotated[int | None, Form()] = None,
    witness_id: Annotated[int | None, Form()] = None,
    run_id: Annotated[int | None, Form()] = None,
    sets: Annotated[str, Form(pattern=r"^[\d ]*$")] = "",
    only_void: Annotated[bool, Form()] = False,
) -> Response:
    """`analyzers` and `sets` are separated by spaces. The page `back` follows the runs."""
    selection = Selection()
    if witness_id:
        witness = witness_by_id(db, witness_id)
        selection = Selection(works=[witness.work], witnesses=[witness.siglum])
    wanted = RefreshRequest(
        selection,
        analyzers.split(),
        only_void,
        work_ids=[work_id] if work_id else None,
        set_ids=[int(set_id) for set_id in sets.split()] or None,
        run_ids=[run_id] if run_id else None,
    )
    planned = site.girsa.start_refresh(wanted)
    if planned.problems:
        raise GirsaError("; ".join(planned.problems))
    if run_id and planned.run_ids:
        return see_other(f"/jobs/{planned.run_ids[-1]}")
    return see_other(back)
