"""Collations: the synopsis of a base witness, corrections of category and alignment, and the stemma."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, Request, Response

from girsa.analysis import runs
from girsa.console.pages.reader import passage_named
from girsa.console.paging import page_of
from girsa.console.rendering import PAGE, render, see_other
from girsa.console.site import Db, Editor, Here, Row, rows, witness_by_id
from girsa.corpus.reviews import CATEGORIES, Signature, Spot, review_alignment, review_pair, withdraw_alignment
from girsa.corpus.selection import Selection
from girsa.corpus.texts import Passage, load_passages
from girsa.db.database import column, value
from girsa.errors import GirsaError, Missing

router = APIRouter()

_WORDS, _WIDTH, _NEAR = 110, 12, 12
FILTERS = {
    "any variant": "alignment NOT IN ('same', 'damaged') AND category IS DISTINCT FROM 'same'",
    "more than spelling": "alignment NOT IN ('same', 'damaged') AND category IS DISTINCT FROM 'same' "
    "AND subcategory IS DISTINCT FROM 'orthographical'",
    **{name: f"category = '{name}'" for name in ("lexical", "morphological", "plus_minus", "inversion")},
}

_OUTDATED = """SELECT r.id AS run_id, w.siglum
               FROM (SELECT r.* FROM store.run r JOIN store.artifact x ON x.run_id = r.id AND r.analyzer = 'collate'
                     JOIN store.witness b ON b.work_id = x.unit_id AND b.siglum = x.content ->> 'base'
                     WHERE b.id = %(id)s ORDER BY r.id DESC LIMIT 1) r
               JOIN store.witness w ON r.stamps ->> w.id::text <> w.stamp::text
               WHERE w.work_id = (SELECT work_id FROM store.witness WHERE id = %(id)s) ORDER BY 2"""

Column = tuple[int, int]
"""A position in the base, and 0 for that word itself or the number of a word added after it."""


@router.get("/collations")
def collations(request: Request, db: Db, offset: Annotated[int, Query(ge=0)] = 0) -> Response:
    found = rows(
        db,
        """SELECT work.name AS work, work.id AS work_id, w.id, w.siglum, max(x.run_id) AS run_id,
                  bool_and(r.stamps ->> w.id::text = w.stamp::text) AS current,
                  EXISTS (SELECT FROM stemmata s WHERE s.work = work.name) AS has_tree
           FROM store.artifact x JOIN store.run r ON r.id = x.run_id AND r.analyzer = 'collate'
           JOIN store.work ON work.id = x.unit_id
           JOIN store.witness w ON w.work_id = work.id AND w.siglum = x.content ->> 'base'
           GROUP BY work.id, w.id ORDER BY 1, 4 LIMIT %s OFFSET %s""",
        [PAGE + 1, offset],
    )
    return render(request, "collations", collations=found, offset=offset)


def _lines(passage: Passage, pairs: Sequence[Row]) -> Iterator[tuple[list[Column], dict[str, dict[Column, Row]]]]:
    """Pieces that fit the page, each with its columns and the cells of the witnesses that have it."""
    cells: dict[str, dict[Column, Row]] = defaultdict(dict)
    last: dict[str, Column] = {}
    for pair in pairs:
        at, added = last.get(siglum := pair["witness_b"], (0, 0))
        last[siglum] = (pair["position_a"], 0) if pair["position_a"] else (at, added + 1)
        cells[siglum][last[siglum]] = pair
    columns = sorted({(at, 0) for at, word in enumerate(passage.words, 1) if word.ink()}.union(*cells.values()))
    pieces = -(-len(columns) // _WIDTH)
    for piece in range(pieces):
        own = columns[len(columns) * piece // pieces : len(columns) * (piece + 1) // pieces]
        yield own, {siglum: row for siglum, row in cells.items() if any(each in row for each in own)}


def _chosen(db: Db, passages: Sequence[Passage], pairs: Sequence[Row], passage_id: int, position: int) -> Row | None:
    at = next(
        (n for n, pair in enumerate(pairs) if (pair["passage_id"], pair["position_b"]) == (passage_id, position)), None
    )
    if at is None:
        return None
    pair = pairs[at]
    words = [(passage, n, word) for passage in passages for n, word in enumerate(passage.words, 1) if word.ink()]
    anchor = next(
        (p["position_a"] for p in pairs[at::-1] if p["position_a"] and p["passage_id_a"] == pair["passage_id_a"]), 1
    )
    middle = sum(
        (passages.index(own), n) < ([p.id for p in passages].index(pair["passage_id_a"]), anchor) for own, n, _ in words
    )
    query = """SELECT * FROM reviews WHERE passage_id = %s AND topic IN ('variants', 'alignment')
               AND (position = %s OR (topic, quoted, counterpart) = ('variants', %s, %s)) ORDER BY review_id DESC"""
    return pair | {
        "near": words[max(middle - _NEAR, 0) : middle + _NEAR + 1],
        "reviews": rows(db, query, [passage_id, position, pair["word_b"], pair["word_a"]]),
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
    wanted = (
        f"EXISTS (SELECT FROM word_pairs WHERE passage_id_a = p.id AND {ours} AND {FILTERS.get(show, 'true')} OFFSET 0)"
    )
    page = page_of(db, base_id, start, _WORDS, f"CASE WHEN {stored} THEN {wanted} END", values)
    passages = load_passages(db, "WHERE p.id = ANY(%(ids)s)", {"ids": page.ids})
    query = f"""SELECT *, ({FILTERS.get(show, "true")}) AS wanted FROM word_pairs
                WHERE passage_id_a = ANY(%(ids)s) AND {ours} ORDER BY witness_b, run_id, number"""
    pairs = rows(db, query, values | {"ids": page.ids})
    by_passage: dict[int, list[Row]] = defaultdict(list)
    for pair in pairs:
        by_passage[pair["passage_id_a"]].append(pair)
    active = """SELECT max(id) FROM store.progress WHERE analyzer IN ('collate', 'variants') AND scope ? %s
                AND id IN (SELECT run_id FROM store.chunk WHERE state IN ('pending', 'running'))
                AND state IN ('queued', 'waiting', 'running')"""
    others = """SELECT ARRAY(SELECT siglum FROM store.witness WHERE work_id = w.work_id AND id <> w.id ORDER BY 1)
                FROM store.witness w WHERE id = %s"""
    found: dict[str, Any] = {
        "passages": [(each, list(_lines(each, by_passage[each.id]))) for each in passages],
        "pair": _chosen(db, passages, pairs, passage, position),
        "running": value(db, active, [str(base_id)]),
        "others": value(db, others, [base_id]),
        "outdated": rows(db, _OUTDATED, {"id": base_id}),
    }
    return render(
        request, "synopsis", base=base, page=page, sigla=witness, filters=FILTERS, categories=CATEGORIES, **found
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
    run: Annotated[int, Form()],
    back: Annotated[str, Form()],
    category: Annotated[str, Form()] = "",
    word_a: Annotated[str, Form()] = "",
    counterpart: Annotated[str, Form(pattern=r"^(\d+ \d+ \d+|none|withdraw)?$")] = "",
    note: Annotated[str, Form()] = "",
) -> Response:
    base, spot, signature = (
        witness_by_id(db, base_id),
        Spot(passage, revision, position),
        Signature(account.name, note.strip(), seen),
    )
    if category:
        review_pair(db, [spot], base["siglum"], category, signature, word_a)
        return see_other(back)
    if not counterpart:
        raise GirsaError("choose the word that it answers to")
    with db.transaction():
        if counterpart == "withdraw":
            withdraw_alignment(db, spot, signature)
        else:
            other = None if counterpart == "none" else Spot(*map(int, counterpart.split()))
            review_alignment(db, spot, other, signature)
        _collate_again(db, base, run)
    site.girsa.workers.ensure(db)
    return see_other(back)


def _collate_again(db: Db, base: Row, run_id: int) -> None:
    """As that run did, and with the classifier that the work last had. Sigla may have changed since."""
    earlier = runs.get_run(db, run_id)
    query = (
        "SELECT siglum FROM store.witness WHERE id = ANY(%s) AND work_id = (SELECT id FROM store.work WHERE name = %s)"
    )
    sigla = column(db, query, [list(earlier.scope), base["work"]]) if earlier.selection["witnesses"] else []
    chosen = Selection(
        **earlier.selection | {"works": earlier.selection["works"] or [base["work"]], "witnesses": sigla}
    )
    parameters = earlier.parameters | ({"base": base["siglum"]} if earlier.parameters["base"] else {})
    query = "SELECT parameters ->> 'model' FROM store.run WHERE analyzer = 'variants' AND scope ? %s ORDER BY id DESC"
    model = {"model": name} if (name := value(db, query, [str(base["id"])])) else {}
    runs.submit(db, "variants", chosen, parameters | model, runs.submit(db, "collate", chosen, parameters))


@router.post("/synopsis/{base_id}/again")
def collate_again(
    site: Here, db: Db, _: Editor, base_id: int, run: Annotated[int, Form()], back: Annotated[str, Form()]
) -> Response:
    _collate_again(db, witness_by_id(db, base_id), run)
    site.girsa.workers.ensure(db)
    return see_other(back)


def _tree(db: Db, work: str) -> Row:
    if not (found := rows(db, "SELECT * FROM artifacts WHERE analyzer = 'stemma' AND work = %s", [work])):
        raise Missing(f"{work} has no tree on its present text; run stemma")
    return found[0]


@router.get("/stemma")
def stemma(request: Request, db: Db, work: str) -> Response:
    return render(request, "stemma", tree=_tree(db, work))


@router.get("/stemma.svg")
def picture(db: Db, work: str) -> Response:
    if "svg" not in (content := _tree(db, work)["content"]):
        raise Missing("this tree has no picture; run stemma again")
    return Response(content["svg"], media_type="image/svg+xml")
