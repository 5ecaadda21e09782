"""Restoration in the console: lacunae in the reader, the scratch page's button, and the API."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel, ConfigDict

from girsa import Connection, Girsa, GirsaError, Spot, Word, rows
from girsa.console.kit import (
    Db,
    Fragment,
    Here,
    Pages,
    Reader,
    ReaderLayer,
    ScratchTool,
    ShownText,
    SignedForm,
    WordMark,
    see_other,
)
from girsa.console.parameters import check_encoder
from girsa.console.pasted import pasted_words
from girsa.corpus.reviews.listing import reviews_of_word
from girsa.text.word import is_damaged
from girsa_analyzers.restore.topics import READING, review_reading
from girsa_analyzers.restore.typed import Restoration, restore_words

router = APIRouter()
api = APIRouter()


def _lacunae(db: Connection, text: ShownText) -> list[WordMark]:
    query = "SELECT passage_id, position, accepted FROM lacunae WHERE passage_id = ANY(%s)"
    return [
        WordMark(
            lacuna["passage_id"],
            lacuna["position"],
            "lacuna",
            opens_panel=True,
            insertion=lacuna["accepted"],
        )
        for lacuna in rows(db, query, [text.passage_ids])
    ]


def _panel(db: Connection, text: ShownText) -> Fragment | None:
    if candidates := _candidates_panel(db, text):
        return candidates
    if any(is_damaged(word.ink()) for passage in text.passages for word in passage.words):
        return Fragment("restore/hint", {})
    return None


def _candidates_panel(db: Connection, text: ShownText) -> Fragment | None:
    passage = text.chosen_passage
    if passage is None:
        return None
    word = passage.id, text.chosen_position
    lacunae = rows(db, "SELECT * FROM lacunae WHERE (passage_id, position) = (%s, %s)", word)
    if not lacunae:
        return None
    query = "SELECT * FROM restorations WHERE (passage_id, position) = (%s, %s) ORDER BY rank"
    values = {
        "lacuna": lacunae[0],
        "spot": Spot(passage.id, passage.revision, text.chosen_position),
        "candidates": rows(db, query, word),
        "reviews": reviews_of_word(db, [READING], *word),
    }
    return Fragment("restore/lacuna", values)


@router.post("/passages/{passage_id}/reading")
def judge_reading(
    db: Db,
    form: SignedForm,
    accept: Annotated[str, Form()] = "",
    reject: Annotated[str, Form()] = "",
    typed: Annotated[str, Form()] = "",
) -> Response:
    reading = reject or accept or typed.strip()
    if not reading:
        raise GirsaError("type a reading, or accept or reject a candidate")
    review_reading(db, form.spot, reading, accepted=not reject, signature=form.signature)
    return see_other(form.back)


def _restore_pasted(girsa: Girsa, words: Sequence[Word], ticked: set[str]) -> Fragment:
    encoder = "default" if "encoder" in ticked else "none"
    return Fragment("restore/pasted", {"lacunae": restore_words(girsa, words, encoder=encoder)})


class DamagedText(BaseModel):
    model_config = ConfigDict(extra="forbid")
    text: str
    convention: str = "djd"
    encoder: str = "default"


@api.post("/restore")
def restore(site: Here, account: Reader, asked: DamagedText) -> list[Restoration]:
    """Candidates for each lacuna of a text."""
    check_encoder({"encoder": asked.encoder}, account)
    words = pasted_words(asked.text, asked.convention)
    with site.analysing:
        return restore_words(site.girsa, words, encoder=asked.encoder)


_BOXES = {"encoder": "Ask the encoder too, which is slow at first"}

PAGES = Pages(
    routers=[router],
    api=[api],
    layers=[ReaderLayer("restore", _lacunae, {"inserted": "accepted reading"}, _panel)],
    scratch_tools=[ScratchTool("restore", "Restore", _restore_pasted, _BOXES)],
)
