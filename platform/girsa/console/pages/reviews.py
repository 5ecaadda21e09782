"""All decisions, newest first, and withdrawing one."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from girsa.console.rendering import PAGE, render, see_other
from girsa.console.renewing import after_review
from girsa.console.site import Db, Editor, Here, rows
from girsa.corpus.reviews.service import withdraw

router = APIRouter()


@router.get("/reviews")
def reviews(
    request: Request, db: Db, outdated: bool = False, offset: Annotated[int, Query(ge=0)] = 0
) -> Response:
    query = "SELECT * FROM reviews WHERE state = 'outdated' OR NOT %s ORDER BY review_id DESC LIMIT %s OFFSET %s"
    return render(
        request, "reviews", reviews=rows(db, query, [outdated, PAGE + 1, offset]), offset=offset
    )


@router.post("/reviews/{review_id}/withdraw")
def withdraw_review(
    site: Here, db: Db, account: Editor, review_id: int, back: Annotated[str, Form()]
) -> Response:
    work_id = withdraw(db, review_id, account.name)
    if rows(
        db,
        "SELECT id FROM store.review WHERE id = %s AND topic IN ('alignment', 'variants')",
        [review_id],
    ):
        after_review(site, work_id)
    return see_other(back)
