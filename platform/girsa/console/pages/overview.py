"""The front page, and the list of witnesses."""

from collections import Counter, defaultdict
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from girsa.analysis import models, runs
from girsa.analysis.dispatch import LEASE_SECONDS
from girsa.console.rendering import PAGE, render, see_other
from girsa.console.site import Admin, Db, Row, names, rows
from girsa.db.database import Connection
from girsa.errors import GirsaError

router = APIRouter()

_sizes: dict[object, tuple[int, int]] = {}
"""Words and lacunae, by the stamp of a witness's text."""


def witnesses(db: Connection) -> list[Row]:
    found = rows(
        db,
        """SELECT w.id, stamp, work.name AS work, siglum, kind, language,
                  array_agg(c.name ORDER BY c.name) AS collections
           FROM store.witness w JOIN store.work ON work.id = work_id JOIN store.membership ON witness_id = w.id
           JOIN store.collection c ON c.id = collection_id GROUP BY w.id, work.name ORDER BY work.name, siglum""",
    )
    if new := {row["id"]: row["stamp"] for row in found if row["stamp"] not in _sizes}:
        words, lacunae = (
            dict(
                db.execute(
                    f"SELECT witness_id, {counted} WHERE witness_id = ANY(%s) GROUP BY 1",
                    [list(new)],
                ).fetchall()
            )
            for counted in (
                "sum(word_count) FROM store.passage",
                "count(*) FROM store.lacuna JOIN store.passage p ON p.id = passage_id",
            )
        )
        _sizes.update({stamp: (words.get(id, 0), lacunae.get(id, 0)) for id, stamp in new.items()})
    return [
        row | dict(zip(("words", "lacunae"), _sizes[row["stamp"]], strict=True)) for row in found
    ]


@router.get("/")
def overview(request: Request, db: Db) -> Response:
    collections: dict[str, Counter[str]] = defaultdict(Counter)
    for row in witnesses(db):
        for name in row["collections"]:
            collections[name].update(witnesses=1, words=row["words"], lacunae=row["lacunae"])
    query = "SELECT name, gpu FROM store.worker WHERE seen_at > now() - %s * interval '1 s' ORDER BY name"
    found = {
        "workers": rows(db, query, [LEASE_SECONDS]),
        "models": models.list_models(db),
        "runs": runs.recent_runs(db, 6),
    }
    return render(request, "overview", 200, collections=sorted(collections.items()), **found)


@router.get("/witnesses")
def list_witnesses(
    request: Request,
    db: Db,
    collection: str = "",
    find: str = "",
    offset: Annotated[int, Query(ge=0)] = 0,
) -> Response:
    found = [
        row
        for row in witnesses(db)
        if collection in ("", *row["collections"])
        and all(
            word in f"{row['work']} {row['siglum']}".casefold() for word in find.casefold().split()
        )
    ]
    return render(
        request,
        "witnesses",
        witnesses=found[offset : offset + PAGE + 1],
        count=len(found),
        offset=offset,
        names=names(db),
    )


@router.post("/models/{number}")
def choose_model(db: Db, _: Admin, number: int, use: Annotated[bool, Form()]) -> Response:
    if (model := models.named_model(db, str(number))).kind == "tokenizer":
        raise GirsaError("a tokenizer has no default")
    models.use_model(db, model.kind, model.id if use else None)
    return see_other("/")
