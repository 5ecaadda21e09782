"""The synopsis of a base witness, and corrections of category and alignment."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, Request, Response

from girsa.analysis import states
from girsa.console import freshness
from girsa.console.pages.reader import passage_named
from girsa.console.paging import page_of
from girsa.console.rendering import render, see_other
from girsa.console.renewing import after_change, after_review
from girsa.console.site import Db, Editor, Here, Row, rows, witness_by_id
from girsa.corpus.reviews.service import CATEGORIES, Signature, Spot, review_alignment, review_pair
from girsa.corpus.texts import Passage, load_passages
from girsa.db.database import column, value
from girsa.errors import GirsaError

router = APIRouter()

_WORDS, _WIDTH, _NEAR = 110, 12, 12
FILTERS = {
    "any variant": "alignment NOT IN ('same', 'damaged') AND category IS DISTINCT FROM 'same'",
    "more than spelling": "alignment NOT IN ('same', 'damaged') AND category IS DISTINCT FROM 'same' "
    "AND subcategory IS DISTINCT FROM 'orthographical'",
    **{
        name: f"category = '{name}'"
        for name in ("lexical", "morphological", "plus_minus", "inversion")
    },
}

# The collations that pair others with this witness, and the sets that give them their categories.
_SETS = """SELECT s.id FROM store.collation_set c JOIN store.result_set own USING (run_id, unit_id)
           JOIN store.run r ON r.id = c.run_id
           JOIN store.result_set s ON s.unit_id = c.unit_id AND s.run_id IN (c.run_id, c.classes_run_id)
           WHERE c.base_id = %(base)s OR (r.parameters ->> 'pairs' = 'all' AND %(base)s = ANY(own.witness_ids))"""

Column = tuple[int, int]
"""A position in the base, and 0 for that word itself or the number of a word added after it."""


def _lines(
    passage: Passage, pairs: Sequence[Row]
) -> Iterator[tuple[list[Column], dict[str, dict[Column, Row]]]]:
    """Pieces that fit the page, each with its columns and the cells of the witnesses that have it."""
    cells: dict[str, dict[Column, Row]] = defaultdict(dict)
    last: dict[str, Column] = {}
    for pair in pairs:
        at, added = last.get(siglum := pair["witness_b"], (0, 0))
        last[siglum] = (pair["position_a"], 0) if pair["position_a"] else (at, added + 1)
        cells[siglum][last[siglum]] = pair
    columns = sorted(
        {(at, 0) for at, word in enumerate(passage.words, 1) if word.ink()}.union(*cells.values())
    )
    pieces = -(-len(columns) // _WIDTH)
    for piece in range(pieces):
        own = columns[len(columns) * piece // pieces : len(columns) * (piece + 1) // pieces]
        yield (
            own,
            {siglum: row for siglum, row in cells.items() if any(each in row for each in own)},
        )


def _chosen(
    db: Db, passages: Sequence[Passage], pairs: Sequence[Row], passage_id: int, position: int
) -> Row | None:
    at = next(
        (
            n
            for n, pair in enumerate(pairs)
            if (pair["passage_id"], pair["position_b"]) == (passage_id, position)
        ),
        None,
    )
    if at is None:
        return None
    pair = pairs[at]
    words = [
        (passage, n, word)
        for passage in passages
        for n, word in enumerate(passage.words, 1)
        if word.ink()
    ]
    anchor = next(
        (
            p["position_a"]
            for p in pairs[at::-1]
            if p["position_a"] and p["passage_id_a"] == pair["passage_id_a"]
        ),
        1,
    )
    middle = sum(
        (passages.index(own), n) < ([p.id for p in passages].index(pair["passage_id_a"]), anchor)
        for own, n, _ in words
    )
    query = """SELECT * FROM reviews WHERE NOT outdated AND topic IN ('variants', 'alignment')
               AND ((passage_id, position) = (%(passage_id)s, %(position_b)s)
                    OR (passage_id, position, counterpart) = (%(passage_id_a)s, %(position_a)s, %(word_b)s))
               ORDER BY review_id DESC"""
    return pair | {
        "near": words[max(middle - _NEAR, 0) : middle + _NEAR + 1],
        "reviews": rows(db, query, pair),
    }


@router.get("/synopsis/{base_id}")
def synopsis(
    request: Request,
    db: Db,
    base_id: int,
    witness: Annotated[list[str], Query(default_factory=list)],
    start: int | None = None,
    ref: str = "",
    show: str = "",
    passage: int = 0,
    position: int = 0,
) -> Response:
    base, witness = witness_by_id(db, base_id), [*filter(None, witness)]
    values = {"base": base["siglum"], "sigla": witness}
    ours = "witness_a = %(base)s" + " AND witness_b = ANY(%(sigla)s)" * bool(witness)
    start = start or (passage_named(db, base["work"], base["siglum"], ref) if ref else None)
    stored = "EXISTS (SELECT FROM store.word_pair WHERE passage_a = p.id OFFSET 0)"
    wanted = f"EXISTS (SELECT FROM word_pairs WHERE passage_id_a = p.id AND {ours} AND {FILTERS.get(show, 'true')} OFFSET 0)"
    page = page_of(db, base_id, start, _WORDS, f"CASE WHEN {stored} THEN {wanted} END", values)
    passages = load_passages(db, "WHERE p.id = ANY(%(ids)s)", {"ids": page.ids})
    query = f"""SELECT *, ({FILTERS.get(show, "true")}) AS wanted FROM word_pairs
                WHERE passage_id_a = ANY(%(ids)s) AND {ours} ORDER BY witness_b, set_id, number"""
    pairs = rows(db, query, values | {"ids": page.ids})
    by_passage: dict[int, list[Row]] = defaultdict(list)
    for pair in pairs:
        by_passage[pair["passage_id_a"]].append(pair)
    set_ids = column(db, _SETS, {"base": base_id})
    stale = states.stale(db, set_ids=set_ids)
    others = """SELECT ARRAY(SELECT siglum FROM store.witness WHERE work_id = w.work_id AND id <> w.id ORDER BY 1)
                FROM store.witness w WHERE id = %s"""
    found: dict[str, Any] = {
        "passages": [(each, list(_lines(each, by_passage[each.id]))) for each in passages],
        "pair": _chosen(db, passages, pairs, passage, position),
        "fresh": freshness.of_sets(db, set_ids, ["collate", "variants"], [base_id], stale),
        "others": value(db, others, [base_id]),
    }
    return render(
        request,
        "synopsis",
        base=base,
        page=page,
        sigla=witness,
        filters=FILTERS,
        categories=CATEGORIES,
        **found,
    )


@router.post("/synopsis/{base_id}")
def judge_pair(
    site: Here,
    db: Db,
    account: Editor,
    base_id: int,
    passage: Annotated[int, Form()],
    revision: Annotated[int, Form()],
    position: Annotated[int, Form()],
    seen: Annotated[int, Form()],
    back: Annotated[str, Form()],
    category: Annotated[str, Form()] = "",
    word_a: Annotated[str, Form()] = "",
    counterpart: Annotated[str, Form(pattern=r"^(\d+ \d+ \d+|none)?$")] = "",
    note: Annotated[str, Form()] = "",
) -> Response:
    base = witness_by_id(db, base_id)
    spot = Spot(passage, revision, position)
    signature = Signature(account.name, note.strip(), seen)
    if category:
        after_change(
            site, review_pair(db, [spot], base["siglum"], category, signature, word_a).work_id
        )
        return see_other(back)
    if not counterpart:
        raise GirsaError("choose the word that it answers to")
    other = None if counterpart == "none" else Spot(*map(int, counterpart.split()))
    after_review(site, review_alignment(db, spot, other, signature).work_id)
    return see_other(back)
