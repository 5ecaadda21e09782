"""The list of collations and trees, and each tree's picture."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from girsa.analysis import states
from girsa.console import freshness
from girsa.console.rendering import PAGE, render
from girsa.console.site import Db, Row, rows
from girsa.corpus.catalogue import Catalogue
from girsa.corpus.selection import Portion
from girsa.errors import Missing
from girsa.exports.tables import as_text

router = APIRouter()

# A renewal is known by the run that a user asked for, so that a link to a tree outlasts it.
_SETS = """SELECT s.id, s.analyzer, s.run_id, coalesce(r.renewal_of, r.id) AS first_run_id, work.name AS work, s.scope,
                  s.state, s.reason, s.portion, s.witness_ids, s.abstention, r.parameters, base.id AS base_id,
                  base.siglum AS base, classes.id AS classes_id, classes.state AS classes_state,
                  (SELECT parameters ->> 'model' FROM store.run WHERE id = classes.run_id) AS model,
                  (SELECT id FROM store.place WHERE id = ANY(s.passages) AND witness_id = base.id
                   ORDER BY sequence LIMIT 1) AS start
           FROM store.set_state s JOIN store.run r ON r.id = s.run_id JOIN store.work ON work.id = s.work_id
           LEFT JOIN store.collation_set c ON (c.run_id, c.unit_id) = (s.run_id, s.unit_id)
           LEFT JOIN store.witness base ON base.id = c.base_id
           LEFT JOIN store.set_state classes ON (classes.run_id, classes.unit_id) = (c.classes_run_id, c.unit_id)
           WHERE s.portion IS NOT NULL AND s.state <> 'superseded' AND NOT s.hidden"""


def _export_fields(catalogue: Catalogue, row: Row) -> dict[str, Any]:
    """Fills the export's form with the set's own texts and parameters, so that the file says what the page does."""
    portion = Portion.from_json(row["portion"])
    works = [f"{row['work']} {division}" for division in portion.extent.divisions] or [row["work"]]
    witnesses = portion.witnesses(catalogue) if portion.collections or portion.sigla else []
    parameters = row["parameters"] | {name: row[name] for name in ("base", "model") if row[name]}
    fields = {f"set.{name}": as_text(own) for name, own in parameters.items() if own is not None}
    return fields | {
        "work": "; ".join(works),
        "witness": "; ".join(witness.siglum for witness in witnesses),
        "range": "; ".join(portion.extent.ranges),
    }


@router.get("/collations")
def collations(request: Request, db: Db, offset: Annotated[int, Query(ge=0)] = 0) -> Response:
    query = f"""{_SETS} AND (c.run_id IS NOT NULL OR (s.analyzer = 'stemma' AND s.abstention IS NULL))
                ORDER BY work.name, s.scope, base.siglum, s.id LIMIT %s OFFSET %s"""
    found = rows(db, query, [PAGE + 1, offset])
    catalogue = Catalogue(db)
    for row in found:
        row["export"] = _export_fields(catalogue, row)
    running = freshness.running_on(db, ["collate", "variants", "stemma"], None)
    return render(request, "collations", sets=found, offset=offset, running=running)


def _tree(db: Db, work: str, run: int | None) -> Row:
    """The tree that a run was asked for, or else the work's latest."""
    query = f"""{_SETS} AND s.analyzer = 'stemma' AND work.name = %(work)s
                ORDER BY %(run)s IN (r.id, coalesce(r.renewal_of, r.id)) DESC NULLS LAST, s.abstention IS NULL DESC,
                         s.asked_in DESC LIMIT 1"""
    if not (found := rows(db, query, {"work": work, "run": run or 0})):
        raise Missing(f"{work} has no tree; run stemma")
    shown = rows(db, "SELECT summary, content FROM artifacts WHERE set_id = %s", [found[0]["id"]])
    return found[0] | (shown[0] if shown else {"summary": None, "content": {}})


@router.get("/stemma")
def stemma(request: Request, db: Db, work: str, run: int | None = None) -> Response:
    tree = _tree(db, work, run)
    stale = states.stale(db, set_ids=[tree["id"]])
    fresh = freshness.of_sets(db, [tree["id"]], ["stemma"], tree["witness_ids"], stale)
    return render(
        request, "stemma", tree=tree, export=_export_fields(Catalogue(db), tree), fresh=fresh
    )


@router.get("/stemma.svg")
def picture(db: Db, work: str, run: int | None = None) -> Response:
    if "svg" not in (content := _tree(db, work, run)["content"]):
        raise Missing("this tree has no picture; refresh it")
    return Response(content["svg"], media_type="image/svg+xml")
