"""The parallels of a passage, side by side, with the shared words marked."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from girsa.console.rendering import PAGE, render
from girsa.console.site import Db, rows
from girsa.corpus.texts import load_passage

router = APIRouter()
Kind = Literal["parallel", "scripture", "formula", "copy"]


@router.get("/passages/{passage_id}/parallels")
def parallels(
    request: Request, db: Db, passage_id: int, kind: Kind = "parallel", offset: Annotated[int, Query(ge=0)] = 0
) -> Response:
    query = """SELECT * FROM parallels WHERE passage_id = %s AND kind = %s
               ORDER BY score DESC, source_passage_id, position LIMIT %s OFFSET %s"""
    found = rows(db, query, [passage_id, kind, PAGE + 1, offset])
    for row in found:
        row["ours"], row["theirs"] = ({pair[side] for pair in row["matched"]} for side in (0, 1))
    counts = db.execute(
        "SELECT kind, count(*) FROM parallels WHERE passage_id = %s GROUP BY 1 ORDER BY 2 DESC", [passage_id]
    )
    passage = load_passage(db, passage_id)
    return render(
        request, "parallels", passage=passage, parallels=found, kinds=counts.fetchall(), kind=kind, offset=offset
    )
