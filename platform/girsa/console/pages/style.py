"""The style of a witness, along its length."""

from collections import defaultdict
from typing import Any

from fastapi import APIRouter, Request, Response

from girsa.analysis import states
from girsa.console import freshness
from girsa.console.rendering import render
from girsa.console.site import Db, witness_by_id

router = APIRouter()

_BARS, _SAMPLED = 120, 25
"""A bar is the mean of its segments, or of so many of them, evenly spaced."""


@router.get("/witnesses/{witness_id}/style")
def style(request: Request, db: Db, witness_id: int) -> Response:
    segments = db.execute(
        """SELECT s.id, p.id, p.ref FROM store.passage p JOIN store.segment s ON s.passage_id = p.id
           JOIN store.source file ON file.id = p.source_id
           WHERE p.witness_id = %s ORDER BY file.start, p.ordinal, s.position""",
        [witness_id],
    ).fetchall()
    count = min(len(segments), _BARS)
    groups = [
        segments[len(segments) * at // count : len(segments) * (at + 1) // count]
        for at in range(count)
    ]
    sampled = [[id for id, *_ in group[:: -(-len(group) // _SAMPLED)]] for group in groups]
    bars: list[dict[str, Any]] = [
        {"passage_id": own[0][1], "refs": (own[0][2], own[-1][2]), "shares": {}} for own in groups
    ]
    sums: dict[int, dict[str, float]] = defaultdict(dict)
    for at, label, total in db.execute(
        """SELECT bar, label, sum(CASE label WHEN '' THEN 1 ELSE score END)
           FROM unnest(%s::bigint[], %s::int[]) AS s(id, bar),
           LATERAL (SELECT run_id FROM store.set_state WHERE (analyzer, unit_id) = ('style', s.id)
                    AND state IN ('current', 'improvable') AND NOT hidden OFFSET 0) c,
           LATERAL (SELECT label, score FROM store.prediction WHERE run_id = c.run_id AND unit_id = s.id OFFSET 0) x
           GROUP BY 1, 2 ORDER BY 1, 2""",
        [
            [id for own in sampled for id in own],
            [at for at, own in enumerate(sampled) for _ in own],
        ],
    ):
        sums[at][label or "unlike every class"] = total
    for at, own in sums.items():
        bars[at]["shares"] = {name: total / sum(own.values()) for name, total in own.items()}
    classes = sorted({name for own in sums.values() for name in own})
    means = {name: sum(bar["shares"].get(name, 0) for bar in bars) / len(sums) for name in classes}
    return render(
        request,
        "style",
        witness=witness_by_id(db, witness_id),
        fresh=freshness.of_witness(
            db, witness_id, ["style"], states.stale(db, ["style"], witness_id=witness_id)
        ),
        bars=bars,
        means=means,
        segments=len(segments),
        sampled=_SAMPLED,
    )
