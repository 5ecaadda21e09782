"""The reader: a witness's text, with what is known about each word, and the candidates for a lacuna."""

import re
from collections import defaultdict
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response

from girsa.analysis import states
from girsa.console import freshness
from girsa.console.paging import page_of
from girsa.console.rendering import address, render, see_other
from girsa.console.site import Db, Editor, Row, rows, witness_by_id
from girsa.corpus.reviews.service import Signature, Spot, review_reading
from girsa.corpus.texts import Passage, load_passages
from girsa.db.database import Connection, column, value
from girsa.errors import GirsaError, Missing
from girsa.text.references import reference, title

router = APIRouter()

_WORDS = 500
_LAYERS = ("restore", "proofread", "quotations")


def _at(db: Connection, query: str, ids: list[int]) -> dict[tuple[int, int], Row]:
    return {
        (row["passage_id"], row["position"]): row
        for row in rows(db, f"{query} passage_id = ANY(%s)", [ids])
    }


def _quotations(
    db: Connection, passages: list[Passage]
) -> tuple[dict[int, list[Row]], set[tuple[int, int]]]:
    """By passage, and the words that they cover."""
    query = "SELECT * FROM quotations WHERE passage_id = ANY(%s) ORDER BY position, score DESC"
    own, found, covered = (
        {passage.id: at for at, passage in enumerate(passages)},
        defaultdict(list),
        set(),
    )
    for row in rows(db, query, [list(own)]):
        found[row["passage_id"]].append(row)
        for passage in passages[own[row["passage_id"]] :]:
            last = row["last_position"] if passage.ref == row["last_ref"] else len(passage.words)
            covered |= {
                (passage.id, at)
                for at in range(row["position"] if passage.id == row["passage_id"] else 1, last + 1)
            }
            if passage.ref == row["last_ref"]:
                break
    return found, covered


def _lacuna(
    db: Connection, passages: list[Passage], passage_id: int, position: int
) -> dict[str, Any] | None:
    at = "(passage_id, position) = (%s, %s)", [passage_id, position]
    passage = next((passage for passage in passages if passage.id == passage_id), None)
    if not passage or not (found := rows(db, f"SELECT * FROM lacunae WHERE {at[0]}", at[1])):
        return None
    query = f"SELECT * FROM reviews WHERE topic = 'restore' AND NOT outdated AND {at[0]} ORDER BY review_id DESC"
    reviews = rows(db, query, at[1])
    candidates = rows(db, f"SELECT * FROM restorations WHERE {at[0]} ORDER BY rank", at[1])
    return found[0] | {"revision": passage.revision, "candidates": candidates, "reviews": reviews}


def _image(
    db: Connection, witness: Row, passages: list[Passage], chosen: str | None
) -> tuple[str | None, list[str]]:
    """The address of the image to show, and the uploaded folios."""
    folios = column(
        db, "SELECT folio FROM store.image WHERE witness_id = %s ORDER BY 1", [witness["id"]]
    )
    shown = [word.folio for passage in passages for word in passage.words if word.folio]
    # A column, such as 12rB, is on the page 12r.
    near = (
        own
        for folio in shown[:1] + shown[-1:]
        for own in folios
        if own and re.fullmatch(rf"{re.escape(own)}\D*", folio)
    )
    if (
        folio := next(
            (
                own
                for own in (chosen, next(near, None), "", *folios[:1] * (not shown))
                if own in folios
            ),
            None,
        )
    ) is not None:
        return address(f"/witnesses/{witness['id']}/image", {"folio": folio}), folios
    link = (witness["image"] or "").replace("/info.json", "/full/1200,/0/default.jpg")
    return link if re.match(
        r"https?://.*\.(jpe?g|png|webp|gif)(\?|$)", link, re.IGNORECASE
    ) else None, folios


@router.get("/witnesses/{witness_id}")
def reader(
    request: Request,
    db: Db,
    witness_id: int,
    start: int | None = None,
    passage: int = 0,
    position: int = 0,
    folio: str | None = None,
) -> Response:
    witness, page = witness_by_id(db, witness_id), page_of(db, witness_id, start, _WORDS)
    passages = load_passages(db, "WHERE p.id = ANY(%(ids)s)", {"ids": page.ids})
    quotations, quoted = _quotations(db, passages)
    counts = "SELECT passage_id, count(*) FROM {} AND passage_id = ANY(%s) GROUP BY 1"
    image, folios = _image(db, witness, passages, folio)
    stale = states.stale(db, _LAYERS, page.ids) + states.stale(
        db, passage_ids=page.ids, of_parallels=True
    )
    return render(
        request,
        "reader",
        fresh=freshness.of_witness(db, witness_id, [*_LAYERS, "reuse"], stale),
        witness=witness,
        page=page,
        passages=passages,
        lacunae=_at(db, "SELECT passage_id, position, accepted FROM lacunae WHERE", page.ids),
        doubts=_at(db, "SELECT * FROM doubtful_readings WHERE", page.ids),
        quotations=quotations,
        quoted=quoted,
        parallels=dict(
            db.execute(counts.format("parallels WHERE kind = 'parallel'"), [page.ids]).fetchall()
        ),
        outdated=dict(
            db.execute(counts.format("reviews WHERE state = 'outdated'"), [page.ids]).fetchall()
        ),
        lacuna=_lacuna(db, passages, passage, position),
        chosen=(passage, position),
        image=image,
        folios=folios,
    )


@router.get("/passages/{passage_id}")
def to_passage(db: Db, passage_id: int, position: int | None = None) -> Response:
    if not (
        witness_id := value(db, "SELECT witness_id FROM store.passage WHERE id = %s", [passage_id])
    ):
        raise Missing("there is no such passage")
    query = {"start": passage_id, "passage": position and passage_id, "position": position}
    return see_other(address(f"/witnesses/{witness_id}", query) + "#chosen" * bool(position))


def passage_named(db: Connection, work: str, witness: str, ref: str) -> int:
    """The first that has the reference, or lies within it. Without a siglum, in the fullest witness."""
    named = title(work)
    whole = str(reference(named, ref)) if ref.strip() else ""
    division = title(f"{named.work} {ref}").division if ref.strip() else named.division
    found = value(
        db,
        """SELECT p.id FROM store.place p WHERE work = %(work)s AND %(witness)s IN (witness, '') AND ordinal IS NOT NULL
             AND (%(ref)s IN (ref, '') OR starts_with(ref, %(ref)s || ':')
                  OR regexp_replace(ref, '(?<=\\d)[a-z/].*', '') IN (%(ref)s, division || ' ' || %(ref)s)
                  OR division IN (%(ref)s, nullif(%(division)s, '')))
           ORDER BY ref <> %(ref)s, CASE %(witness)s WHEN '' THEN (
               SELECT count(*) FROM store.segment s JOIN store.source f ON f.id = s.source_id
               WHERE f.witness_id = p.witness_id) END DESC,
               witness_id, sequence LIMIT 1""",
        {"work": named.work, "witness": witness, "ref": whole, "division": division},
    )
    if not found:
        raise Missing(f"{witness or work} has no passage {ref}")
    return int(found)


@router.get("/go")
def go(
    db: Db, work: str, witness: str = "", ref: str = "", position: int | None = None
) -> Response:
    return to_passage(db, passage_named(db, work, witness, ref), position)


@router.post("/passages/{passage_id}/reading")
def judge_reading(
    db: Db,
    account: Editor,
    passage_id: int,
    revision: Annotated[int, Form()],
    position: Annotated[int, Form()],
    seen: Annotated[int, Form()],
    back: Annotated[str, Form()],
    accept: Annotated[str, Form()] = "",
    reject: Annotated[str, Form()] = "",
    typed: Annotated[str, Form()] = "",
    note: Annotated[str, Form()] = "",
) -> Response:
    if not (reject or accept or typed.strip()):
        raise GirsaError("type a reading, or accept or reject a candidate")
    signature = Signature(account.name, note.strip(), seen)
    review_reading(
        db, Spot(passage_id, revision, position), reject or accept or typed, not reject, signature
    )
    return see_other(back)
