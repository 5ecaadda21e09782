"""Pictures of a manuscript's pages: those that were uploaded, and those its record links to."""

import io
import re
from collections.abc import Sequence
from typing import NamedTuple

lazy from PIL import Image

from girsa.corpus.texts import StoredPassage
from girsa.db.database import Connection, column
from girsa.errors import GirsaError, Missing

WHOLE_WITNESS = ""
"""The folio of an image that is of no folio in particular."""

_PICTURE_LINK = re.compile(r"https?://.*\.(jpe?g|png|webp|gif)(\?|$)", re.IGNORECASE)


class StoredImage(NamedTuple):
    content: bytes
    media_type: str


def folios_with_images(connection: Connection, witness_id: int) -> list[str]:
    query = "SELECT folio FROM store.image WHERE witness_id = %s ORDER BY 1"
    return column(connection, query, [witness_id])


def load_image(connection: Connection, witness_id: int, folio: str) -> StoredImage:
    query = "SELECT content, media_type FROM store.image WHERE witness_id = %s AND folio = %s"
    row = connection.execute(query, [witness_id, folio], binary=True).fetchone()
    if row is None:
        raise Missing("there is no image of that folio")
    return StoredImage(*row)


def save_image(connection: Connection, witness_id: int, folio: str, content: bytes) -> None:
    query = "INSERT INTO store.image VALUES (%s, %s, %s, %b) ON CONFLICT DO NOTHING"
    if not connection.execute(query, [witness_id, folio, _media_type(content), content]).rowcount:
        raise GirsaError("that folio has an image already; remove it first")


def remove_image(connection: Connection, witness_id: int, folio: str) -> None:
    query = "DELETE FROM store.image WHERE witness_id = %s AND folio = %s"
    connection.execute(query, [witness_id, folio])


def _media_type(content: bytes) -> str:
    try:
        with Image.open(io.BytesIO(content), formats=["JPEG", "PNG", "WEBP"]) as picture:
            format = (picture.format or "").lower()
    except OSError, Image.DecompressionBombError:
        message = "an image must be JPEG, PNG or WebP, of up to 170 million pixels"
        raise GirsaError(message) from None
    # Many cameras write MPO, which is a JPEG with further pictures after it.
    return "image/jpeg" if format == "mpo" else f"image/{format}"


def folio_to_show(uploaded: Sequence[str], passages: Sequence[StoredPassage]) -> str | None:
    """Of the folios that have an image, the one to show beside these passages."""
    in_text = [word.folio for passage in passages for word in passage.words if word.folio]
    if not in_text:
        return uploaded[0] if uploaded else None
    for text_folio in (in_text[0], in_text[-1]):
        for folio in uploaded:
            # A column, such as 12rB, is on the page 12r.
            if folio and re.fullmatch(rf"{re.escape(folio)}\D*", text_folio):
                return folio
    return WHOLE_WITNESS if WHOLE_WITNESS in uploaded else None


def linked_picture(link: str | None) -> str | None:
    """The address of a picture, if a record's link is to one or to a IIIF `info.json`."""
    address = (link or "").replace("/info.json", "/full/1200,/0/default.jpg")
    return address if _PICTURE_LINK.match(address) else None
