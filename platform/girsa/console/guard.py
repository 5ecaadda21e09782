"""What every request must pass before its body is read: host, origin, login and size. And then, CSRF."""

import getpass
import secrets
from collections.abc import Awaitable, Callable
from urllib.parse import urlencode, urlsplit

from fastapi import HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import PlainTextResponse

from girsa.console.accounts import Account, account_of
from girsa.console.rendering import failure, see_other
from girsa.console.site import LARGEST_REQUEST, LARGEST_UPLOAD, Site, csrf_token
from girsa.db.database import Unreachable

_SAFE = ("GET", "HEAD")
_HEADERS = {
    # A manuscript's image may be linked from its library. Nothing else comes from another host.
    "Content-Security-Policy": "default-src 'self'; img-src 'self' https: http:; frame-ancestors 'none'; "
    "form-action 'self'; base-uri 'none'; object-src 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}


def is_link(site: Site, token: str) -> bool:
    return bool(site.link) and secrets.compare_digest(
        token.encode(errors="replace"), (site.link or "").encode()
    )


def _account(site: Site, token: str, for_api: bool) -> Account | None:
    if is_link(site, token):
        return Account(getpass.getuser(), "admin")
    with site.girsa.database.connect() as connection:
        return account_of(connection, token, for_api)


async def _refusal(request: Request) -> Response | None:
    site, headers, path = request.app.state.site, request.headers, request.scope["path"]
    scheme, _, bearer = headers.get("authorization", "").partition(" ")
    bearer = bearer if scheme.lower() == "bearer" else ""
    request.state.account, request.state.session = (
        None,
        "" if bearer else request.cookies.get(site.cookie, ""),
    )
    if headers.get("host", "").lower() not in site.hosts:
        return PlainTextResponse(f"This console answers at {site.url} alone.", 400)
    if path.startswith("/static/"):
        return None
    if (
        request.method not in _SAFE
        and "origin" in headers
        and urlsplit(headers["origin"]).netloc not in site.hosts
    ):
        return failure(request, 403, "this request came from another site")
    if token := bearer or request.state.session:
        try:
            request.state.account = await run_in_threadpool(_account, site, token, bool(bearer))
        except Unreachable as error:
            return failure(request, 503, str(error))
    if not request.state.account and path != "/login":
        if path.startswith("/api/"):
            return failure(request, 401, "give a token in the header Authorization: Bearer")
        return see_other(
            f"/login?{urlencode({'next': f'{path}?{request.url.query}' if request.method == 'GET' else '/'})}"
        )
    limit = LARGEST_UPLOAD if path.endswith(("/upload", "/image")) else LARGEST_REQUEST
    if "transfer-encoding" in headers:
        return failure(request, 411, "a request must state its length")
    if int(headers.get("content-length", 0)) > limit + 2**16:
        return failure(request, 413, f"this is larger than the limit of {limit >> 20} MB")
    return None


async def guard(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
    response = await _refusal(request) or await proceed(request)
    for name, header in _HEADERS.items():
        response.headers.setdefault(name, header)
    return response


async def check_csrf(request: Request) -> None:
    """A browser sends its cookie whoever made the form, so a form must also have the session's token."""
    if (
        request.method not in _SAFE
        and request.state.account
        and request.state.session
        and request.url.path != "/login"
    ):
        given = request.headers.get("x-csrf-token") or str((await request.form()).get("csrf", ""))
        if not secrets.compare_digest(
            given.encode(errors="replace"), csrf_token(request.state.session).encode()
        ):
            raise HTTPException(
                403, "this form is out of date, or came from another site; reload its page"
            )
