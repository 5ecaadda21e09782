"""What a request must pass: host, origin, login and size before its body is read, then CSRF."""

import getpass
import secrets
from collections.abc import Awaitable, Callable
from urllib.parse import urlencode, urlsplit

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import PlainTextResponse

from girsa.console.accounts import Account, account_of
from girsa.console.rendering import failure, see_other
from girsa.console.site import LARGEST_REQUEST, LARGEST_UPLOAD, MEGABYTE, Site, csrf_token
from girsa.db.database import Unreachable
from girsa.errors import Forbidden

_SAFE = ("GET", "HEAD")
_ROOM_FOR_FIELDS = 2**16
"""What a form may hold beside a file of the largest size."""
_HEADERS = {
    # A manuscript's image may be linked from its library. Nothing else comes from another host.
    "Content-Security-Policy": "default-src 'self'; img-src 'self' https: http:; "
    "frame-ancestors 'none'; form-action 'self'; base-uri 'none'; object-src 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}


def _is_same_secret(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def is_link(site: Site, token: str) -> bool:
    return site.link is not None and _is_same_secret(token, site.link)


def _account(site: Site, token: str, for_api: bool) -> Account | None:
    if is_link(site, token):
        return Account(getpass.getuser(), "admin")
    with site.girsa.database.connect() as connection:
        return account_of(connection, token, for_api)


def _bearer_token(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else ""


def _is_from_another_site(request: Request, site: Site) -> bool:
    origin = request.headers.get("origin")
    return origin is not None and urlsplit(origin).netloc not in site.hosts


def _ask_for_login(request: Request, path: str) -> Response:
    if path.startswith("/api/"):
        return failure(request, 401, "give a token in the header Authorization: Bearer")
    afterwards = f"{path}?{request.url.query}" if request.method == "GET" else "/"
    return see_other(f"/login?{urlencode({'next': afterwards})}")


def _refusal_by_size(request: Request, path: str) -> Response | None:
    limit = LARGEST_UPLOAD if path.endswith(("/upload", "/image")) else LARGEST_REQUEST
    if "transfer-encoding" in request.headers:
        return failure(request, 411, "a request must state its length")
    if int(request.headers.get("content-length", 0)) > limit + _ROOM_FOR_FIELDS:
        return failure(request, 413, f"this is larger than the limit of {limit // MEGABYTE} MB")
    return None


async def _refusal(request: Request) -> Response | None:
    """It also notes who is asking, as `request.state.account` and `request.state.session`."""
    site = request.app.state.site
    path = request.scope["path"]
    bearer = _bearer_token(request)
    request.state.account = None
    request.state.session = "" if bearer else request.cookies.get(site.cookie, "")

    if request.headers.get("host", "").lower() not in site.hosts:
        return PlainTextResponse(f"This console answers at {site.url} alone.", 400)
    if path.startswith("/static/"):
        return None
    if request.method not in _SAFE and _is_from_another_site(request, site):
        return failure(request, 403, "this request came from another site")
    if token := bearer or request.state.session:
        try:
            request.state.account = await run_in_threadpool(_account, site, token, bool(bearer))
        except Unreachable as error:
            return failure(request, 503, str(error))
    if not request.state.account and path != "/login":
        return _ask_for_login(request, path)
    return _refusal_by_size(request, path)


async def guard(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
    response = await _refusal(request) or await proceed(request)
    for name, header in _HEADERS.items():
        response.headers.setdefault(name, header)
    return response


async def check_csrf(request: Request) -> None:
    """A browser sends its cookie whoever made the form, so a form needs the session's token too."""
    is_by_cookie = request.state.account and request.state.session
    if request.method in _SAFE or not is_by_cookie or request.url.path == "/login":
        return
    given = request.headers.get("x-csrf-token") or str((await request.form()).get("csrf", ""))
    if not _is_same_secret(given, csrf_token(request.state.session)):
        raise Forbidden("this form is out of date, or came from another site; reload its page")
