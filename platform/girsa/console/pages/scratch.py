"""Restores and identifies pasted text, without storing it."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from girsa.analysis.restoring import Restoration, restore_texts, typed_words
from girsa.console.rendering import render
from girsa.console.site import Here, Site
from girsa.errors import GirsaError
from girsa.text import conventions
from girsa.text.word import Word, is_damaged

router = APIRouter(prefix="/scratch")

_MOST_WORDS, _MOST_LACUNAE = 5000, 300


def _words(text: str, convention: str) -> list[Word]:
    if convention not in conventions.convention_names():
        raise GirsaError(f"the convention is one of {', '.join(conventions.convention_names())}")
    words = typed_words(text, conventions.convention(convention))
    if len(words) > _MOST_WORDS or sum(is_damaged(word.ink()) for word in words) > _MOST_LACUNAE:
        raise GirsaError(
            f"the limit here is {_MOST_WORDS:,} words and {_MOST_LACUNAE} lacunae; upload a longer text"
        )
    return words


def restored(site: Site, text: str, convention: str, encoder: str) -> list[Restoration]:
    words = _words(text, convention)
    with site.analysing:
        return restore_texts(site.girsa.analyzer("restore", {"encoder": encoder}), [words])[0]


def _page(request: Request, status: int = 200, **values: object) -> Response:
    blank = {
        "text": "",
        "convention": "djd",
        "encoder": False,
        "words": [],
        "lacunae": None,
        "places": None,
    }
    return render(
        request, "scratch", status, conventions=conventions.convention_names(), **blank | values
    )


@router.get("")
def scratch_page(request: Request) -> Response:
    return _page(request)


@router.post("")
def answer(
    request: Request,
    site: Here,
    convention: Annotated[str, Form()],
    action: Annotated[str, Form()],
    text: Annotated[str, Form()] = "",
    encoder: Annotated[bool, Form()] = False,
) -> Response:
    asked: dict[str, object] = {"text": text, "convention": convention, "encoder": encoder}
    try:
        asked["words"] = words = _words(text, convention)
        if action == "restore":
            return _page(
                request,
                200,
                lacunae=restored(site, text, convention, "default" if encoder else "none"),
                **asked,
            )
        with site.analysing:
            return _page(request, 200, places=site.girsa.identify_words(words)[:10], **asked)
    except GirsaError as error:
        return _page(request, 400, error=str(error), **asked)
