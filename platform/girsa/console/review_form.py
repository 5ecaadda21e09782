"""The fields that every form for a review has. The macro `review_fields` writes them."""

from typing import Annotated, NamedTuple

from fastapi import Depends, Form

from girsa.console.site import Editor
from girsa.corpus.reviews.topics import Signature, Spot


class ReviewForm(NamedTuple):
    spot: Spot
    signature: Signature
    back: str
    """The page to return to."""


def _read(
    account: Editor,
    passage: Annotated[int, Form()],
    revision: Annotated[int, Form()],
    position: Annotated[int, Form()],
    seen: Annotated[int, Form()],
    back: Annotated[str, Form()],
    note: Annotated[str, Form()] = "",
) -> ReviewForm:
    signature = Signature(account.name, note.strip(), seen)
    return ReviewForm(Spot(passage, revision, position), signature, back)


SignedForm = Annotated[ReviewForm, Depends(_read)]
"""Only an editor can post one."""
