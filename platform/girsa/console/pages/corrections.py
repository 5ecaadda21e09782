"""Correcting a transcription, and its history."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from girsa.console.rendering import render, see_other
from girsa.console.renewing import after_change
from girsa.console.site import Db, Editor, Here
from girsa.corpus.browsing.passages import history_of
from girsa.corpus.browsing.witnesses import witness_of_passage
from girsa.corpus.editing.correcting import correct, editable
from girsa.corpus.editing.languages import state_language
from girsa.corpus.reviews.listing import reviews_of_passage
from girsa.corpus.texts import load_passage
from girsa.errors import Conflict, GirsaError

router = APIRouter(prefix="/passages/{passage_id}")


def _page(
    request: Request,
    db: Db,
    passage_id: int,
    status: int = 200,
    error: str | None = None,
    typed: str | None = None,
    note: str = "",
) -> Response:
    passage = load_passage(db, passage_id)
    return render(
        request,
        "correct",
        status,
        passage=passage,
        editable=editable(db, passage),
        history=history_of(db, passage_id),
        reviews=reviews_of_passage(db, passage_id),
        error=error,
        typed=typed,
        note=note,
    )


@router.get("/correct")
def correction_page(request: Request, db: Db, passage_id: int) -> Response:
    return _page(request, db, passage_id)


@router.post("/correct")
def save_correction(
    request: Request,
    site: Here,
    db: Db,
    account: Editor,
    passage_id: int,
    revision: Annotated[int, Form()],
    text: Annotated[str, Form()] = "",
    note: Annotated[str, Form()] = "",
) -> Response:
    try:
        correct(db, passage_id, revision, text, account.name, note.strip() or None)
    except GirsaError as error:
        status = 409 if isinstance(error, Conflict) else 400
        return _page(request, db, passage_id, status, error=str(error), typed=text, note=note)
    after_change(site, witness_of_passage(db, passage_id).work_id)
    return see_other(f"/passages/{passage_id}/correct")


@router.post("/language")
def save_language(
    site: Here, db: Db, _: Editor, passage_id: int, language: Annotated[str, Form()]
) -> Response:
    witness = witness_of_passage(db, passage_id)
    state_language(db, {witness.id: [passage_id]}, language)
    after_change(site, witness.work_id)
    return see_other(f"/passages/{passage_id}/correct")
