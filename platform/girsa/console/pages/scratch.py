"""Answers questions about pasted text, without storing it. Analyzers bring the questions."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response

from girsa.console.parameters import Posted
from girsa.console.pasted import pasted_words
from girsa.console.rendering import render, render_fragment
from girsa.console.site import Here
from girsa.errors import GirsaError
from girsa.text.conventions import convention_names

router = APIRouter(prefix="/scratch")


def _page(request: Request, site: Here, status: int = 200, **values: Any) -> Response:
    blank: dict[str, Any] = {
        "text": "",
        "convention": "djd",
        "ticked": (),
        "words": [],
        "answer": None,
    }
    tools = site.installed.scratch_tools.values()
    shown = blank | values
    return render(request, "scratch", status, tools=tools, conventions=convention_names(), **shown)


@router.get("")
def scratch_page(request: Request, site: Here) -> Response:
    return _page(request, site)


@router.post("")
def answer(
    request: Request,
    site: Here,
    form: Posted,
    convention: Annotated[str, Form()],
    action: Annotated[str, Form()],
    text: Annotated[str, Form()] = "",
) -> Response:
    tools = site.installed.scratch_tools
    if action not in tools:
        raise GirsaError(f"the action is one of {', '.join(tools)}")
    ticked = {box for tool in tools.values() for box in tool.boxes if box in form}
    typed: dict[str, Any] = {"text": text, "convention": convention, "ticked": ticked}
    try:
        typed["words"] = pasted_words(text, convention)
        with site.analysing:
            fragment = tools[action].answer(site.girsa, typed["words"], ticked)
    except GirsaError as error:
        return _page(request, site, 400, error=str(error), **typed)
    return _page(request, site, answer=render_fragment(request, fragment), **typed)
