"""Puts the pages together, and serves them."""

import ipaddress
import secrets
import socket
from collections.abc import Callable
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import uvicorn
from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from girsa.api import Girsa
from girsa.console import json_api
from girsa.console.accounts import list_accounts
from girsa.console.guard import check_csrf, guard
from girsa.console.pages import (
    collations,
    corrections,
    exports,
    images,
    jobs,
    login,
    lost,
    overview,
    parallels,
    reader,
    records,
    results,
    reviews,
    scratch,
    search,
    style,
    synopsis,
    uploads,
    workbench,
)
from girsa.console.rendering import failure
from girsa.console.renewing import keep_workers
from girsa.console.site import Site
from girsa.db.database import Unreachable
from girsa.errors import Conflict, GirsaError, Missing

_PAGES = (
    *(collations, corrections, exports, images, jobs, login, lost, overview, parallels, reader),
    *(records, results, reviews, scratch, search, style, synopsis, uploads, workbench),
)
_STATUSES = {Missing: 404, Conflict: 409, Unreachable: 503}


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return failure(request, error.status_code, error.detail)
    if isinstance(error, RequestValidationError):
        return failure(
            request,
            422,
            "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors()),
        )
    if isinstance(error, GirsaError):
        return failure(request, _STATUSES.get(type(error), 400), str(error))
    if isinstance(error, psycopg.DataError | UnicodeError):
        return failure(
            request, 400, "a value is out of range, or has a character that cannot be stored"
        )
    if isinstance(error, psycopg.OperationalError):
        return failure(request, 503, f"the database failed: {str(error).splitlines()[0]}")
    return failure(request, 500, "Girsa has a fault here. The console's log has the details")


def application(site: Site) -> FastAPI:
    app = FastAPI(
        title="Girsa",
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        dependencies=[Depends(check_csrf)],
    )
    app.state.site = site
    app.middleware("http")(guard)
    database_errors = psycopg.DataError, psycopg.OperationalError
    for kind in (
        HTTPException,
        RequestValidationError,
        GirsaError,
        UnicodeError,
        *database_errors,
        Exception,
    ):
        app.add_exception_handler(kind, _explain)
    for page in _PAGES:
        app.include_router(page.router, include_in_schema=False)
    app.include_router(json_api.router)

    @app.get("/static/fallback.ttf", include_in_schema=False)
    def fallback_font() -> FileResponse:
        """For a browser that has no Hebrew font. Matplotlib brings one."""
        package = find_spec("matplotlib")
        return FileResponse(
            Path(str(package and package.origin)).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf"
        )

    app.mount("/static", StaticFiles(directory=str(files("girsa.console") / "static")))
    return app


def serve(girsa: Girsa, host: str, port: int, url: str | None, tell: Callable[[str], None]) -> None:
    """With a `url` the site is shared, and has accounts in place of a login link."""
    with girsa.database.connect() as connection:
        admins = [account for account in list_accounts(connection) if account.may("admin")]
    if url:
        address = urlsplit(url.lower())
        if (
            address.scheme not in ("http", "https")
            or not address.hostname
            or address.path.strip("/")
        ):
            raise GirsaError(
                "--url is the address that users type, such as https://girsa.example.org, without a path"
            )
        if not admins:
            raise GirsaError(
                "a shared console needs an admin first: girsa user add NAME --role admin"
            )
        url = f"{address.scheme}://{address.netloc.removesuffix(':443' if address.scheme == 'https' else ':80')}"
    family, *_, place = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    if not url and not ipaddress.ip_address(place[0]).is_loopback:
        raise GirsaError(
            "to share the console, make accounts with `girsa user add`, and give its address with --url"
        )
    try:
        listener = socket.create_server(place[:2], family=family)
    except OSError as error:
        raise GirsaError(
            f"cannot listen on port {port}: {error.strerror}; choose another with --port"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms
    own = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    site = Site(girsa, url or own, None if url else secrets.token_urlsafe(32))
    tell(
        f"The console is at {url}"
        if url
        else f"Open the console with this link, which is its key: {own}/login?token={site.link}"
    )
    keep_workers(site)
    # The access log is off, since it would hold the login link and users' queries.
    uvicorn.Server(uvicorn.Config(application(site), log_level="warning", access_log=False)).run(
        [listener]
    )
