"""Correcting a transcription, and its history."""

from difflib import SequenceMatcher
from itertools import pairwise
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from girsa.console.rendering import render, see_other
from girsa.console.renewing import after_change
from girsa.console.site import Db, Editor, Here, rows
from girsa.corpus.editing.correcting import correct, editable
from girsa.corpus.texts import load_passage
from girsa.db.database import value
from girsa.errors import Conflict, GirsaError

router = APIRouter(prefix="/passages/{passage_id}/correct")


def _changes(old: str, new: str) -> list[tuple[str, str]]:
    """Stretches of text, each kept, deleted or inserted."""
    before, after, parts = old.split(), new.split(), list[tuple[str, str]]()
    for kind, start, end, first, last in SequenceMatcher(None, before, after).get_opcodes():
        kinds = ("kept", "") if kind == "equal" else ("del", "ins")
        parts += zip(kinds, (" ".join(before[start:end]), " ".join(after[first:last])), strict=True)
    return [part for part in parts if all(part)]


def _page(
    request: Request, db: Db, passage_id: int, status: int = 200, **values: object
) -> Response:
    passage = load_passage(db, passage_id)
    history = rows(
        db,
        """SELECT number, source, format, convention, author, note, created_at FROM store.revision
           WHERE passage_id = %s ORDER BY number""",
        [passage_id],
    )
    for old, new in pairwise(history):
        if (old["format"], old["convention"]) == (new["format"], new["convention"]):
            new["changes"] = _changes(old["source"], new["source"])
    reviews = rows(
        db, "SELECT * FROM reviews WHERE passage_id = %s ORDER BY review_id DESC", [passage_id]
    )
    found = {
        "passage": passage,
        "editable": editable(db, passage),
        "history": history[::-1],
        "reviews": reviews,
    }
    return render(request, "correct", status, **{"typed": None, "note": ""} | found | values)


@router.get("")
def correction_page(request: Request, db: Db, passage_id: int) -> Response:
    return _page(request, db, passage_id)


@router.post("")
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
    after_change(site, value(db, "SELECT work_id FROM store.place WHERE id = %s", [passage_id]))
    return see_other(f"/passages/{passage_id}/correct")
