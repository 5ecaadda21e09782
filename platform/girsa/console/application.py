"""Puts the console's own pages and the analyzers' together."""

from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

import psycopg
from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from girsa.console import json_api
from girsa.console.guard import check_csrf, guard
from girsa.console.pages import (
    corrections,
    exports,
    images,
    jobs,
    login,
    overview,
    reader,
    records,
    results,
    reviews,
    scratch,
    search,
    uploads,
    workbench,
)
from girsa.console.rendering import failure, template_environment
from girsa.console.site import Here, Site
from girsa.db.database import Unreachable
from girsa.errors import Conflict, Forbidden, GirsaError, Missing

_OWN_ROUTERS = [
    corrections.router,
    exports.router,
    images.router,
    jobs.router,
    login.router,
    overview.router,
    reader.router,
    records.router,
    results.router,
    reviews.router,
    scratch.router,
    search.router,
    uploads.router,
    workbench.router,
]
_STATUSES = {Forbidden: 403, Missing: 404, Conflict: 409, Unreachable: 503, GirsaError: 400}
_EXPLAINED_ERRORS = (
    HTTPException,
    RequestValidationError,
    GirsaError,
    UnicodeError,
    psycopg.DataError,
    psycopg.OperationalError,
    Exception,
)

_static = APIRouter(prefix="/static")


@_static.get("/fallback.ttf")
def fallback_font() -> FileResponse:
    """For a browser that has no Hebrew font. Matplotlib brings one."""
    matplotlib = find_spec("matplotlib")
    if matplotlib is None or matplotlib.origin is None:
        raise Missing("there is no fallback font")
    return FileResponse(Path(matplotlib.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf")


@_static.get("/analyzers.css")
def analyzers_stylesheet(site: Here) -> Response:
    return Response(site.installed.stylesheet(), media_type="text/css")


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return failure(request, error.status_code, error.detail)
    if isinstance(error, RequestValidationError):
        faults = [f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors()]
        return failure(request, 422, "; ".join(faults))
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return failure(request, status, str(error))
    if isinstance(error, psycopg.DataError | UnicodeError):
        message = "a value is out of range, or has a character that cannot be stored"
        return failure(request, 400, message)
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
    app.state.templates = template_environment(site.installed.folders)
    app.middleware("http")(guard)
    for kind in _EXPLAINED_ERRORS:
        app.add_exception_handler(kind, _explain)

    page_routers = [*_OWN_ROUTERS, _static]
    api_routers = [json_api.router]
    for pages in site.installed.pages:
        page_routers += pages.routers
        api_routers += pages.api
    for router in page_routers:
        app.include_router(router, include_in_schema=False)
    # The guard checks the token. This only puts it in the API's description.
    described_token = Depends(HTTPBearer(auto_error=False))
    for router in api_routers:
        app.include_router(router, prefix="/api", dependencies=[described_token])

    for name, folder in site.installed.folders.items():
        if (folder / "static").is_dir():
            app.mount(f"/static/{name}", StaticFiles(directory=folder / "static"))
    app.mount("/static", StaticFiles(directory=str(files("girsa.console") / "static")))
    return app
