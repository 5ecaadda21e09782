"""All decisions, newest first, and withdrawing one."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from girsa.console.rendering import PAGE, render, see_other
from girsa.console.renewing import after_review
from girsa.console.site import Db, Editor, Here, Offset
from girsa.corpus.reviews.listing import latest_reviews
from girsa.corpus.reviews.service import withdraw

router = APIRouter(prefix="/reviews")


@router.get("")
def list_reviews(request: Request, db: Db, outdated: bool = False, offset: Offset = 0) -> Response:
    reviews = latest_reviews(db, outdated, PAGE + 1, offset)
    return render(request, "reviews", reviews=reviews, offset=offset)


@router.post("/{review_id}/withdraw")
def withdraw_review(
    site: Here, db: Db, account: Editor, review_id: int, back: Annotated[str, Form()]
) -> Response:
    withdrawal = withdraw(db, review_id, account.name)
    after_review(site, withdrawal.review["topic"], withdrawal.work_id)
    return see_other(back)
