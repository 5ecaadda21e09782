"""The queue of candidates for lost material."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Request, Response

from girsa.analysis import states
from girsa.console.freshness import Freshness, running_on
from girsa.console.rendering import render, see_other
from girsa.console.site import Db, Editor, rows
from girsa.corpus.reviews.service import Signature, Spot, review_lost
from girsa.db.database import value

router = APIRouter(prefix="/lost")


@router.get("")
def queue(
    request: Request,
    db: Db,
    show: Literal["waiting", "accepted", "rejected"] = "waiting",
    at: Annotated[int, Query(ge=0)] = 0,
) -> Response:
    everything = rows(
        db,
        """SELECT passage_id, position, style_class, coalesce(verdict, 'waiting') AS state FROM lost_candidates
           ORDER BY probability DESC, passage_id, position, style_class""",
    )
    own, candidate = [row for row in everything if row["state"] == show], None
    if own:
        key = list(own[at := min(at, len(own) - 1)].values())[:3]
        (candidate,) = rows(
            db,
            "SELECT * FROM lost_candidates WHERE (passage_id, position, style_class) = (%s, %s, %s)",
            key,
        )
        query = """SELECT * FROM reviews WHERE topic = 'lost' AND NOT outdated
                   AND value = %(style_class)s
                   AND passage_id = ANY(ARRAY(SELECT near_id FROM store.near_passage WHERE passage_id = %(passage_id)s))
                   AND same_stretch(passage_id, position, last_position - position + 1,
                                    %(passage_id)s, %(position)s, %(words)s)
                   ORDER BY review_id DESC"""
        place = {
            name: candidate[name] for name in ("passage_id", "style_class", "position", "words")
        }
        candidate["reviews"] = rows(db, query, place)
        candidate["revision"] = value(
            db, "SELECT revision FROM store.passage WHERE id = %s", key[:1]
        )
    counts = {
        state: sum(row["state"] == state for row in everything)
        for state in ("waiting", "accepted", "rejected")
    }
    fresh = Freshness(
        states.stale(db, ["lost"]), running_on(db, ["lost"], None), {"analyzers": "lost"}
    )
    return render(
        request, "lost", candidate=candidate, counts=counts, show=show, at=at, fresh=fresh
    )


@router.post("")
def judge(
    db: Db,
    account: Editor,
    passage: Annotated[int, Form()],
    revision: Annotated[int, Form()],
    position: Annotated[int, Form()],
    style_class: Annotated[str, Form()],
    accepted: Annotated[bool, Form()],
    seen: Annotated[int, Form()],
    back: Annotated[str, Form()],
    note: Annotated[str, Form()] = "",
) -> Response:
    review_lost(
        db,
        [Spot(passage, revision, position)],
        style_class,
        accepted,
        Signature(account.name, note.strip(), seen),
    )
    return see_other(back)
