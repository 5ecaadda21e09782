"""Uploaded images of a manuscript's pages."""

from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile

from girsa.console.rendering import see_other
from girsa.console.site import Db, Editor
from girsa.corpus.browsing import images
from girsa.corpus.browsing.witnesses import witness_by_id

router = APIRouter(prefix="/witnesses/{witness_id}/image")


@router.get("")
def show_image(db: Db, witness_id: int, folio: str = images.WHOLE_WITNESS) -> Response:
    image = images.load_image(db, witness_id, folio)
    return Response(image.content, media_type=image.media_type)


@router.post("")
def change_image(
    db: Db,
    _: Editor,
    witness_id: int,
    file: UploadFile | None = None,
    folio: Annotated[str, Form()] = images.WHOLE_WITNESS,
) -> Response:
    """Without a file, it removes the folio's image."""
    witness = witness_by_id(db, witness_id)
    if file is None:
        images.remove_image(db, witness.id, folio.strip())
        return see_other(f"/witnesses/{witness.id}/record")
    images.save_image(db, witness.id, folio.strip(), file.file.read())
    return see_other(f"/witnesses/{witness.id}/record?saved=1")
