"""Search, as a concordance."""

import io
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from girsa.console.parameters import selected
from girsa.console.rendering import PAGE, download, render
from girsa.console.site import Db, Here, names
from girsa.errors import GirsaError
from girsa.exports.tables import write_table

router = APIRouter()

_MOST_HITS = 10_000


@router.get("/search")
def search(
    request: Request,
    site: Here,
    db: Db,
    query: str = "",
    mode: str = "words",
    evidence: str = "partial",
    offset: Annotated[int, Query(ge=0, le=_MOST_HITS)] = 0,
    save: bool = False,
) -> Response:
    hits, error = [], None
    try:
        if query.strip():
            limit = _MOST_HITS + 1 if save else offset + PAGE + 1
            hits = site.girsa.search(
                query, mode, evidence, limit, 6, **selected(request.query_params)
            )
        if save and len(hits) > _MOST_HITS:
            raise GirsaError(
                f"there are over {_MOST_HITS:,} hits; narrow the search, or use concordance() in SQL"
            )
    except GirsaError as refusal:
        hits, error = [], str(refusal)
    if save and hits:
        write_table(
            file := io.BytesIO(), "xlsx", list(hits[0]), (list(hit.values()) for hit in hits)
        )
        return download(file.getvalue(), "concordance.xlsx")
    return render(
        request,
        "search",
        400 if error else 200,
        hits=hits[offset:],
        offset=offset,
        names=names(db),
        error=error,
    )
