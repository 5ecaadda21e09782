"""Templates, redirects, downloads and failures."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse
from jinja2 import (
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    PackageLoader,
    PrefixLoader,
    StrictUndefined,
)
from markupsafe import Markup

from girsa.console.extension import Fragment
from girsa.console.marks import direction, marked, script_attributes
from girsa.console.site import csrf_token
from girsa.exports.tables import as_text

PAGE = 50
"""Rows on a page."""


def percent(share: float) -> str:
    """Never 0% or 100% for what is only nearly so."""
    if share < 0.005:
        return "<1%"
    if 0.995 <= share < 1:
        return ">99%"
    return f"{share:.0%}"


def template_environment(folders: Mapping[str, Path]) -> Environment:
    """The console's own templates, and each analyzer's under its name: `restore/lacuna.html`."""
    by_analyzer = {name: FileSystemLoader(folder / "templates") for name, folder in folders.items()}
    environment = Environment(
        loader=ChoiceLoader([PackageLoader("girsa.console"), PrefixLoader(by_analyzer)]),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
    )
    environment.filters |= {
        "marked": marked,
        "direction": direction,
        "script_attributes": script_attributes,
        "text": as_text,
        "number": lambda count: f"{count:,}",
        "percent": percent,
        "rounded": lambda value: round(value, 4) if isinstance(value, float) else value,
        "when": lambda moment: f"{moment.astimezone():%Y-%m-%d %H:%M}",
    }
    return environment


def address(path: str, query: Mapping[str, Any]) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


def render(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    """`template` is a file's name without `.html`."""
    return HTMLResponse(render_fragment(request, Fragment(template, values)), status)


def render_fragment(request: Request, fragment: Fragment) -> Markup:
    asked = {name: request.query_params.getlist(name) for name in request.query_params}
    installed = request.app.state.site.installed
    shared = {
        "account": request.state.account,
        "csrf": csrf_token(request.state.session),
        "path": request.url.path,
        "asked": request.query_params,
        "here": lambda **changes: address(request.url.path, asked | changes),
        "address": address,
        "menu": installed.menu,
        "witness_tabs": installed.witness_tabs,
        "error": None,
        "PAGE": PAGE,
    }
    template = request.app.state.templates.get_template(f"{fragment.template}.html")
    return Markup(template.render({**shared, **fragment.values}))


def see_other(path: str) -> RedirectResponse:
    """Only within this site."""
    names_a_host = path.startswith(("//", "/\\"))
    within = path.startswith("/") and not names_a_host and path.isprintable()
    return RedirectResponse(path if within else "/", 303)


def download(content: bytes, name: str) -> Response:
    quoted = quote(name.replace("/", "-"), safe="")
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quoted}"}
    return Response(content, headers=headers, media_type="application/octet-stream")


def failure(request: Request, status: int, message: str) -> Response:
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": message}, status)
    return render(request, "failure", status, error=message, status_code=status)
