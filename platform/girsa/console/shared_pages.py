"""Whole pages that an analyzer gets by describing them: a table of rows, and a review queue."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from girsa.console.freshness import freshness_of
from girsa.console.rendering import PAGE, render, see_other
from girsa.console.renewing import after_review
from girsa.console.review_form import SignedForm
from girsa.console.site import Db, Here, Offset
from girsa.corpus.reviews.queue import Pile, ReviewQueue
from girsa.corpus.texts import load_passage
from girsa.db.database import rows


def table_page(path: str, title: str, analyzer: str, query: str) -> APIRouter:
    """Shows the rows of a query, which should have an ORDER BY, a page at a time.

    If they have `passage_id` and `ref`, the reference is a link to the reader.
    """
    router = APIRouter()
    statement = query.strip().removesuffix(";")

    @router.get(path)
    def table(request: Request, db: Db, offset: Offset = 0) -> Response:
        page = f"SELECT * FROM ({statement}\n) page LIMIT {PAGE + 1} OFFSET {offset}"
        return render(
            request,
            "table",
            title=title,
            analyzer=analyzer,
            rows=rows(db, page),
            offset=offset,
            fresh=freshness_of(db, [analyzer]),
        )

    return router


def queue_page(
    path: str, title: str, analyzer: str, queue: ReviewQueue, template: str = "queue"
) -> APIRouter:
    """Shows a queue's proposals one at a time, to be judged by keyboard.

    A template of the analyzer's own extends `queue.html`, and fills the block `about`.
    """
    router = APIRouter()

    @router.get(path)
    def show_proposal(request: Request, db: Db, show: Pile = "waiting", at: Offset = 0) -> Response:
        state = queue.state(db, show, at)
        return render(
            request,
            template,
            title=title,
            analyzer=analyzer,
            pile=show,
            counts=state.counts,
            proposal=state.proposal,
            passage=state.proposal and load_passage(db, state.proposal.spot.passage_id),
            fresh=freshness_of(db, [analyzer]),
        )

    @router.post(path)
    def judge_proposal(
        site: Here,
        db: Db,
        form: SignedForm,
        accepted: Annotated[bool, Form()],
        label: Annotated[str, Form()] = "",
    ) -> Response:
        (review,) = queue.judge(db, [form.spot], label, accepted, form.signature)
        after_review(site, review.topic.name, review.work_id)
        return see_other(form.back)

    return router
