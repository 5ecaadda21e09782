"""All decisions, newest first."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from girsa.console.rendering import PAGE, render
from girsa.console.site import Db, rows

router = APIRouter()


@router.get("/reviews")
def reviews(request: Request, db: Db, outdated: bool = False, offset: Annotated[int, Query(ge=0)] = 0) -> Response:
    query = "SELECT * FROM reviews WHERE outdated OR NOT %s ORDER BY review_id DESC LIMIT %s OFFSET %s"
    return render(request, "reviews", reviews=rows(db, query, [outdated, PAGE + 1, offset]), offset=offset)
