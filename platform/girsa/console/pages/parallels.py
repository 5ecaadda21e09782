"""The parallels of a passage, side by side, with the shared words marked."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from girsa.analysis import states
from girsa.console import freshness
from girsa.console.rendering import PAGE, render
from girsa.console.site import Db, rows
from girsa.corpus.texts import load_passage
from girsa.db.database import value

router = APIRouter()
Kind = Literal["parallel", "scripture", "formula", "copy"]


@router.get("/passages/{passage_id}/parallels")
def parallels(
    request: Request,
    db: Db,
    passage_id: int,
    kind: Kind = "parallel",
    offset: Annotated[int, Query(ge=0)] = 0,
) -> Response:
    query = """SELECT * FROM parallels WHERE passage_id = %s AND kind = %s
               ORDER BY score DESC, source_passage_id, position LIMIT %s OFFSET %s"""
    found = rows(db, query, [passage_id, kind, PAGE + 1, offset])
    for row in found:
        row["ours"], row["theirs"] = ({pair[side] for pair in row["matched"]} for side in (0, 1))
    counts = db.execute(
        "SELECT kind, count(*) FROM parallels WHERE passage_id = %s GROUP BY 1 ORDER BY 2 DESC",
        [passage_id],
    )
    passage = load_passage(db, passage_id)
    stale = states.stale(db, passage_ids=[passage_id], of_parallels=True)
    if (
        not stale
    ):  # A segment without parallels has a score alone, which says whether there may be some now.
        stale = states.stale(db, ["reuse"], [passage_id])
    witness_id = value(db, "SELECT witness_id FROM store.passage WHERE id = %s", [passage_id])
    return render(
        request,
        "parallels",
        passage=passage,
        parallels=found,
        kinds=counts.fetchall(),
        kind=kind,
        offset=offset,
        fresh=freshness.of_witness(db, witness_id, ["reuse"], stale),
    )
