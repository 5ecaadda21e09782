"""The reader: a witness's text, with whatever the analyzers' layers know about each word."""

from collections import defaultdict
from collections.abc import Sequence

from fastapi import APIRouter, Request, Response

from girsa.analysis import states
from girsa.console.extension import BesideText, MarginLink, ReaderLayer, ShownText, WordMark
from girsa.console.freshness import Freshness, freshness_of
from girsa.console.rendering import address, render, render_fragment, see_other
from girsa.console.site import Db, Here
from girsa.corpus.browsing import images
from girsa.corpus.browsing.pages import page_of
from girsa.corpus.browsing.passages import passage_named
from girsa.corpus.browsing.witnesses import witness_by_id, witness_of_passage
from girsa.corpus.reviews.listing import passages_with_outdated_reviews

router = APIRouter()

_WORDS_ON_A_PAGE = 500


@router.get("/witnesses/{witness_id}")
def reader(
    request: Request,
    site: Here,
    db: Db,
    witness_id: int,
    start: int | None = None,
    passage: int = 0,
    position: int = 0,
    folio: str | None = None,
) -> Response:
    witness = witness_by_id(db, witness_id)
    page = page_of(db, witness_id, start, _WORDS_ON_A_PAGE)
    chosen = next((shown for shown in page.passages if shown.id == passage), None)
    text = ShownText(witness, page.passages, chosen, position)
    layers = site.installed.layers

    word_marks: dict[tuple[int, int], list[WordMark]] = defaultdict(list)
    margin_links: dict[int, list[MarginLink]] = defaultdict(list)
    beside: dict[int, list[BesideText]] = defaultdict(list)
    panels = []
    for layer in layers:
        for mark in layer.marks(db, text):
            if isinstance(mark, WordMark):
                word_marks[mark.passage_id, mark.position].append(mark)
            elif isinstance(mark, BesideText):
                beside[mark.passage_id].append(mark)
            else:
                margin_links[mark.passage_id].append(mark)
        if layer.panel and (panel := layer.panel(db, text)):
            panels.append(render_fragment(request, panel))

    folios = images.folios_with_images(db, witness_id)
    return render(
        request,
        "reader",
        witness=witness,
        page=page,
        chosen=(passage, position),
        layers=layers,
        word_marks=word_marks,
        margin_links=margin_links,
        beside=beside,
        panels=panels,
        outdated=passages_with_outdated_reviews(db, page.ids),
        fresh=_freshness(db, layers, text),
        image=_image_address(text, folios, folio),
        folios=folios,
    )


def _freshness(db: Db, layers: Sequence[ReaderLayer], text: ShownText) -> Freshness:
    stale = []
    if analyzers := [layer.analyzer for layer in layers if not layer.shows_parallels]:
        stale += states.stale(db, analyzers, text.passage_ids)
    if any(layer.shows_parallels for layer in layers):
        stale += states.stale(db, passage_ids=text.passage_ids, of_parallels=True)
    return freshness_of(db, [layer.analyzer for layer in layers], text.witness.id, stale)


def _image_address(text: ShownText, uploaded: Sequence[str], asked_for: str | None) -> str | None:
    folio = asked_for if asked_for in uploaded else images.folio_to_show(uploaded, text.passages)
    if folio is None:
        return images.linked_picture(text.witness.image)
    return address(f"/witnesses/{text.witness.id}/image", {"folio": folio})


@router.get("/passages/{passage_id}")
def to_passage(db: Db, passage_id: int, position: int | None = None) -> Response:
    path = f"/witnesses/{witness_of_passage(db, passage_id).id}"
    if not position:
        return see_other(address(path, {"start": passage_id}))
    query = {"start": passage_id, "passage": passage_id, "position": position}
    return see_other(address(path, query) + "#chosen")


@router.get("/go")
def go(
    db: Db, work: str, witness: str = "", ref: str = "", position: int | None = None
) -> Response:
    return to_passage(db, passage_named(db, work, witness, ref), position)
