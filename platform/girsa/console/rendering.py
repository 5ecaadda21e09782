"""Templates, redirects, downloads and failures."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from girsa.console.marks import marked
from girsa.console.site import csrf_token
from girsa.exports.tables import as_text

PAGE = 50
"""Rows on a page."""

_TEMPLATES = Environment(
    loader=PackageLoader("girsa.console"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=StrictUndefined,
)
_TEMPLATES.filters |= {
    "marked": marked,
    "text": as_text,
    "number": lambda count: f"{count:,}",
    "percent": lambda share: (
        "<1%" if share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"
    ),
    "when": lambda moment: f"{moment.astimezone():%Y-%m-%d %H:%M}",
}


def address(path: str, query: Mapping[str, Any]) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


def render(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    asked = {name: request.query_params.getlist(name) for name in request.query_params}
    shared = {
        "account": request.state.account,
        "csrf": csrf_token(request.state.session),
        "path": request.url.path,
        "asked": request.query_params,
        "here": lambda **changes: address(request.url.path, asked | changes),
        "address": address,
        "error": None,
        "PAGE": PAGE,
    }
    return HTMLResponse(_TEMPLATES.get_template(f"{template}.html").render(shared | values), status)


def see_other(path: str) -> RedirectResponse:
    """Only within this site."""
    within = path.startswith("/") and path[1:2] not in ("/", "\\") and path.isprintable()
    return RedirectResponse(path if within else "/", 303)


def download(content: bytes, name: str) -> Response:
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name.replace('/', '-'), safe='')}"
    }
    return Response(content, headers=headers, media_type="application/octet-stream")


def failure(request: Request, status: int, message: str) -> Response:
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": message}, status)
    return render(request, "failure", status, error=message, status_code=status)
