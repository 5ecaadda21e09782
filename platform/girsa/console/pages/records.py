"""The record of a witness, its manuscript and its work."""

from dataclasses import fields
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from girsa.console.parameters import Posted
from girsa.console.rendering import render, see_other
from girsa.console.renewing import after_change
from girsa.console.site import LARGEST_UPLOAD, MEGABYTE, Admin, Db, Editor, Here
from girsa.corpus.browsing.images import folios_with_images
from girsa.corpus.browsing.witnesses import witness_by_id
from girsa.corpus.editing.records import Record, load_record, rename_work, save_record
from girsa.corpus.editing.removing import count_corrections, remove_witnesses
from girsa.corpus.importing.witnesses import KINDS
from girsa.errors import Conflict, GirsaError

router = APIRouter(prefix="/witnesses/{witness_id}")


@router.get("/record")
def record_page(request: Request, db: Db, witness_id: int) -> Response:
    return render(
        request,
        "record",
        witness=witness_by_id(db, witness_id),
        record=load_record(db, witness_id),
        folios=folios_with_images(db, witness_id),
        kinds=KINDS,
        corrections=count_corrections(db, [witness_id]),
        limit=LARGEST_UPLOAD // MEGABYTE,
    )


@router.post("/record")
def save(
    site: Here, db: Db, _: Editor, witness_id: int, form: Posted, seen: Annotated[str, Form()]
) -> Response:
    record = Record(*(str(form.get(field.name, "")) for field in fields(Record)))
    work_id = save_record(db, witness_id, record, seen)
    after_change(site, work_id)
    return see_other(f"/witnesses/{witness_id}/record?saved=1")


@router.post("/work")
def rename(
    site: Here,
    db: Db,
    _: Editor,
    witness_id: int,
    old: Annotated[str, Form()],
    new: Annotated[str, Form()],
) -> Response:
    rename_work(db, old, new)
    after_change(site, witness_by_id(db, witness_id).work_id)
    return see_other(f"/witnesses/{witness_id}/record?saved=1")


@router.post("/remove")
def remove(
    site: Here,
    db: Db,
    _: Admin,
    witness_id: int,
    siglum: Annotated[str, Form()],
    corrections: Annotated[int, Form()],
) -> Response:
    witness = witness_by_id(db, witness_id)
    if siglum.strip() != witness.siglum:
        raise GirsaError("that is not the witness's siglum, so nothing was removed")
    if count_corrections(db, [witness_id]) != corrections:
        raise Conflict(
            "the witness has been corrected since you opened the page, so nothing was removed"
        )
    remove_witnesses(db, [witness_id], with_corrections=bool(corrections))
    after_change(site, witness.work_id)
    return see_other("/witnesses")
