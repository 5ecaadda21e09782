"""Uploaded images of a manuscript's pages."""

import io
from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile

from girsa.console.rendering import see_other
from girsa.console.site import Db, Editor, witness_by_id
from girsa.errors import GirsaError, Missing

router = APIRouter(prefix="/witnesses/{witness_id}/image")


@router.get("")
def image(db: Db, witness_id: int, folio: str = "") -> Response:
    query = "SELECT content, media_type FROM store.image WHERE witness_id = %s AND folio = %s"
    if (row := db.execute(query, [witness_id, folio], binary=True).fetchone()) is None:
        raise Missing("there is no image of that folio")
    return Response(row[0], media_type=row[1])


@router.post("")
def save_image(
    db: Db,
    _: Editor,
    witness_id: int,
    file: UploadFile | None = None,
    folio: Annotated[str, Form()] = "",
) -> Response:
    """Without a file, it removes the folio's image."""
    from PIL import Image

    place = [witness_by_id(db, witness_id)["id"], folio.strip()]
    if file is None:
        db.execute("DELETE FROM store.image WHERE witness_id = %s AND folio = %s", place)
        return see_other(f"/witnesses/{witness_id}/record")
    try:
        with Image.open(
            io.BytesIO(content := file.file.read()), formats=["JPEG", "PNG", "WEBP"]
        ) as picture:
            media_type = f"image/{(picture.format or '').lower().replace('mpo', 'jpeg')}"
    except (OSError, Image.DecompressionBombError):
        raise GirsaError(
            "an image must be JPEG, PNG or WebP, of up to 170 million pixels"
        ) from None
    query = "INSERT INTO store.image VALUES (%s, %s, %s, %b) ON CONFLICT DO NOTHING"
    if not db.execute(query, [*place, media_type, content]).rowcount:
        raise GirsaError("that folio has an image already; remove it first")
    return see_other(f"/witnesses/{witness_id}/record?saved=1")
