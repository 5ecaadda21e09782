"""Search, as a concordance."""

import io
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from girsa.console.parameters import selected
from girsa.console.rendering import PAGE, download, render
from girsa.console.site import Db, Here
from girsa.corpus.browsing.witnesses import selectable_names
from girsa.db.database import Row
from girsa.errors import GirsaError
from girsa.exports.tables import write_table

router = APIRouter()

_MOST_HITS = 10_000
_WORDS_OF_CONTEXT = 6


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
    texts = selected(request.query_params)
    limit = _MOST_HITS + 1 if save else offset + PAGE + 1
    hits = []
    try:
        if query.strip():
            hits = site.girsa.search(query, mode, evidence, limit, _WORDS_OF_CONTEXT, **texts)
        if save and hits:
            return _workbook(hits)
    except GirsaError as error:
        names = selectable_names(db)
        return render(request, "search", 400, hits=[], names=names, error=str(error))
    return render(request, "search", hits=hits[offset:], offset=offset, names=selectable_names(db))


def _workbook(hits: list[Row]) -> Response:
    if len(hits) > _MOST_HITS:
        raise GirsaError(
            f"there are over {_MOST_HITS:,} hits; narrow the search, or use concordance() in SQL"
        )
    file = io.BytesIO()
    write_table(file, "xlsx", list(hits[0]), (list(hit.values()) for hit in hits))
    return download(file.getvalue(), "concordance.xlsx")
