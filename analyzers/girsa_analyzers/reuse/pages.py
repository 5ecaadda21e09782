"""Parallels in the console: side by side for a passage, in the reader's margin, and `identify`."""

from collections.abc import Sequence
from typing import Literal

from fastapi import APIRouter, Request, Response

from girsa import Connection, Girsa, Word, rows
from girsa.analysis import states
from girsa.console.kit import (
    PAGE,
    Db,
    Fragment,
    MarginLink,
    Offset,
    Pages,
    ReaderLayer,
    ScratchTool,
    ShownText,
    freshness_of,
    render,
)
from girsa.corpus.browsing.witnesses import witness_of_passage
from girsa.corpus.texts import load_passage
from girsa_analyzers.reuse.calls import identify_words

router = APIRouter()

_MOST_PLACES = 10


@router.get("/passages/{passage_id}/parallels")
def parallels_page(
    request: Request,
    db: Db,
    passage_id: int,
    kind: Literal["parallel", "scripture", "formula", "copy"] = "parallel",
    offset: Offset = 0,
) -> Response:
    query = """SELECT * FROM parallels WHERE passage_id = %s AND kind = %s
               ORDER BY score DESC, source_passage_id, position LIMIT %s OFFSET %s"""
    parallels = rows(db, query, [passage_id, kind, PAGE + 1, offset])
    for parallel in parallels:
        parallel["shared"] = {word for word, _ in parallel["matched"]}
        parallel["source_shared"] = {source_word for _, source_word in parallel["matched"]}
    query = "SELECT kind, count(*) FROM parallels WHERE passage_id = %s GROUP BY 1 ORDER BY 2 DESC"
    kinds = db.execute(query, [passage_id]).fetchall()

    stale = states.stale(db, passage_ids=[passage_id], of_parallels=True)
    if not stale:
        # A segment without parallels has a score alone, which says whether it may have some now.
        stale = states.stale(db, ["reuse"], [passage_id])
    return render(
        request,
        "reuse/parallels",
        passage=load_passage(db, passage_id),
        parallels=parallels,
        kinds=kinds,
        kind=kind,
        offset=offset,
        fresh=freshness_of(db, ["reuse"], witness_of_passage(db, passage_id).id, stale),
    )


def _links_to_parallels(db: Connection, text: ShownText) -> list[MarginLink]:
    query = """SELECT passage_id, count(*) FROM parallels
               WHERE kind = 'parallel' AND passage_id = ANY(%s) GROUP BY 1"""
    return [
        MarginLink(passage_id, f"parallels ({count})", f"/passages/{passage_id}/parallels")
        for passage_id, count in db.execute(query, [text.passage_ids])
    ]


def _identify_pasted(girsa: Girsa, words: Sequence[Word], ticked: set[str]) -> Fragment:
    return Fragment("reuse/identified", {"places": identify_words(girsa, words)[:_MOST_PLACES]})


PAGES = Pages(
    routers=[router],
    layers=[ReaderLayer("reuse", _links_to_parallels, shows_parallels=True)],
    scratch_tools=[ScratchTool("identify", "Identify", _identify_pasted)],
)
