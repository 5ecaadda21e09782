"""The console's page of a tree."""

from fastapi import APIRouter, Request, Response

from girsa import Missing
from girsa.console.freshness import freshness_of_sets
from girsa.console.kit import Db, Link, Pages, render
from girsa.console.parameters import fields_of_set
from girsa.corpus.catalogue import Catalogue
from girsa_analyzers.stemma.stored import stored_tree

router = APIRouter()


@router.get("/stemma")
def tree_page(request: Request, db: Db, work: str, run: int | None = None) -> Response:
    tree = stored_tree(db, work, run)
    tree_set = tree.result_set
    return render(
        request,
        "stemma/stemma",
        tree=tree_set,
        summary=tree.summary,
        export=fields_of_set(Catalogue(db), tree_set, tree_set.parameters),
        fresh=freshness_of_sets(db, [tree_set.id], ["stemma"], tree_set.witness_ids),
    )


@router.get("/stemma.svg")
def picture(db: Db, work: str, run: int | None = None) -> Response:
    svg = stored_tree(db, work, run).svg
    if svg is None:
        raise Missing("this tree has no picture; refresh it")
    return Response(svg, media_type="image/svg+xml")


PAGES = Pages(routers=[router], results_at={"stemma": Link("Collations", "/collations")})
