"""The console's list of collations and trees, and the synopsis, where pairs are reviewed."""

from typing import Annotated, NamedTuple

from fastapi import APIRouter, Form, Query, Request, Response

from girsa import GirsaError, Row, Spot
from girsa.analysis.stored_results import WorkSet, work_sets
from girsa.console.freshness import Freshness, freshness_of_sets, running_on
from girsa.console.kit import (
    PAGE,
    Db,
    Here,
    Link,
    Offset,
    Pages,
    SignedForm,
    after_review,
    render,
    see_other,
)
from girsa.console.parameters import fields_of_set
from girsa.corpus.browsing.pages import page_of
from girsa.corpus.browsing.passages import passage_named
from girsa.corpus.browsing.witnesses import WitnessHeading, other_sigla, witness_by_id
from girsa.corpus.catalogue import Catalogue
from girsa_analyzers.collate import stored, synopsis_grid
from girsa_analyzers.collate.topics import REVIEWED_CATEGORIES, review_alignment, review_pair

router = APIRouter()

_WORDS_ON_A_PAGE = 110


class ListedSet(NamedTuple):
    """A collation or a tree."""

    result_set: WorkSet
    collation: Row | None
    export: dict[str, str]
    """The fields that make an export's form describe this collation."""


@router.get("/collations")
def collations_page(request: Request, db: Db, offset: Offset = 0) -> Response:
    collations = {found.result_set.id: found.details for found in stored.stored_collations(db)}
    result_sets = [
        result_set
        for result_set in work_sets(db)
        if result_set.id in collations or _is_a_tree(result_set)
    ]
    catalogue = Catalogue(db)
    listed = [
        _listed(catalogue, result_set, collations.get(result_set.id))
        for result_set in result_sets[offset : offset + PAGE + 1]
    ]
    running = running_on(db, ["collate", "variants", "stemma"], None)
    return render(request, "collate/collations", sets=listed, offset=offset, running=running)


def _is_a_tree(result_set: WorkSet) -> bool:
    return result_set.analyzer == "stemma" and result_set.abstention is None


def _listed(catalogue: Catalogue, result_set: WorkSet, collation: Row | None) -> ListedSet:
    if collation is None:
        return ListedSet(result_set, None, export={})
    parameters = result_set.parameters | {"base": collation["base"]}
    if collation["classifier"] == "variants":
        parameters["model"] = collation["classifier_model"]
    return ListedSet(result_set, collation, fields_of_set(catalogue, result_set, parameters))


@router.get("/synopsis/{base_id}")
def synopsis_page(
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
    base = witness_by_id(db, base_id)
    choice = stored.PairChoice(base, [siglum for siglum in witness if siglum], filter_name=show)
    if ref and not start:
        start = passage_named(db, base.work, base.siglum, ref)
    page = page_of(db, base_id, start, _WORDS_ON_A_PAGE, stored.passages_with_wanted_pairs(choice))
    pairs = stored.pairs_in(db, choice, page.ids)
    chosen = synopsis_grid.pair_at(pairs, passage, position)
    return render(
        request,
        "collate/synopsis",
        base=base,
        page=page,
        passages=[(shown, synopsis_grid.lines_of(shown, pairs)) for shown in page.passages],
        sigla=choice.sigla,
        others=other_sigla(db, base),
        filters=stored.PAIR_FILTERS,
        fresh=_freshness(db, base),
        pair=chosen,
        spot=chosen and Spot(passage, chosen["revision"], position),
        reviews=chosen and stored.reviews_of_pair(db, chosen),
        near=chosen and synopsis_grid.base_words_near(chosen, pairs, page.passages),
        categories=REVIEWED_CATEGORIES,
    )


def _freshness(db: Db, base: WitnessHeading) -> Freshness:
    set_ids = []
    analyzers = {"collate", "variants"}
    for collation in stored.collations_against(db, base):
        set_ids.append(collation.result_set.id)
        if collation.details["classifier"]:
            set_ids.append(collation.details["classifier_set_id"])
            analyzers.add(collation.details["classifier"])
    return freshness_of_sets(db, set_ids, sorted(analyzers), [base.id])


@router.post("/synopsis/{base_id}")
def judge_pair(
    site: Here,
    db: Db,
    form: SignedForm,
    base_id: int,
    category: Annotated[str, Form()] = "",
    word_a: Annotated[str, Form()] = "",
    counterpart: Annotated[str, Form(pattern=r"^(\d+ \d+ \d+|none)?$")] = "",
) -> Response:
    """`counterpart` has the three numbers of a word of the base, or is `none`."""
    if category:
        base = witness_by_id(db, base_id)
        review = review_pair(db, [form.spot], base.siglum, category, form.signature, shown=word_a)
    elif counterpart:
        other = None if counterpart == "none" else Spot(*map(int, counterpart.split()))
        review = review_alignment(db, form.spot, other, form.signature)
    else:
        raise GirsaError("choose the word that it answers to")
    after_review(site, review.topic.name, review.work_id)
    return see_other(form.back)


_LIST = Link("Collations", "/collations")

PAGES = Pages(routers=[router], menu=[_LIST], results_at={"collate": _LIST, "variants": _LIST})
