"""The console's picture of a witness's style."""

from fastapi import APIRouter, Request, Response

from girsa.console.kit import Db, Link, Pages, freshness_of, render
from girsa.corpus.browsing.witnesses import witness_by_id
from girsa_analyzers.style.profile import SAMPLED_SEGMENTS, style_profile

router = APIRouter()


@router.get("/witnesses/{witness_id}/style")
def style_page(request: Request, db: Db, witness_id: int) -> Response:
    witness = witness_by_id(db, witness_id)
    profile = style_profile(db, witness_id)
    return render(
        request,
        "style/style",
        witness=witness,
        bars=profile.bars,
        means=profile.means,
        segments=profile.segments,
        sampled=SAMPLED_SEGMENTS,
        fresh=freshness_of(db, ["style"], witness_id),
    )


_TAB = Link("Style", "/witnesses/{id}/style")

PAGES = Pages(routers=[router], witness_tabs=[_TAB], results_at={"style": _TAB})
