"""The SQL workbench, with a guide to the views, examples and saved queries."""

import io
import re
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Request, Response

from girsa.analysis.states import void_notice
from girsa.console import saved_queries
from girsa.console.rendering import address, download, render, see_other
from girsa.console.site import Db, Here, Reader
from girsa.db.reader import Limits, limited
from girsa.errors import GirsaError
from girsa.exports.tables import write_table

router = APIRouter(prefix="/sql")

ON_A_PAGE = Limits(seconds=10, rows=500, characters=2_000_000)
IN_A_FILE = Limits(seconds=60, rows=200_000, characters=100_000_000)


def _page(
    request: Request, db: Db, statement: str, opened: str, status: int = 200, **outcome: Any
) -> Response:
    outcome.setdefault("columns", None)
    return render(
        request,
        "workbench",
        status,
        statement=statement,
        opened=opened,
        views=saved_queries.guide_to_views(db),
        examples=saved_queries.examples(),
        saved=saved_queries.saved_queries(db),
        limits=(ON_A_PAGE, IN_A_FILE),
        **outcome,
    )


@router.get("")
def workbench(
    request: Request, db: Db, statement: str = "", example: str = "", saved: str = ""
) -> Response:
    """A link fills the query in, and never runs it."""
    statement = saved_queries.examples().get(example, statement)
    for query in saved_queries.saved_queries(db):
        if query["name"] == saved:
            statement = query["statement"]
    return _page(request, db, statement, opened=saved)


@router.post("")
def run(
    request: Request,
    site: Here,
    db: Db,
    account: Reader,
    action: Annotated[Literal["run", "save", "csv", "json", "xlsx"], Form()],
    statement: Annotated[str, Form()] = "",
    name: Annotated[str, Form()] = "",
    opened: Annotated[str, Form()] = "",
) -> Response:
    name = name.strip()
    try:
        if action == "save":
            saved_queries.save_query(db, account, name, statement, opened)
            return see_other(address("/sql", {"saved": name}))
        if action != "run":
            return _as_file(site, statement, name or "query", format=action)
        columns, rows, cut = limited(site.girsa.database, statement, ON_A_PAGE)
    except GirsaError as error:
        return _page(request, db, statement, opened, 400, error=str(error))
    void = void_notice(db, re.findall(r"\w+", statement.lower()), statement)
    return _page(request, db, statement, opened, columns=columns, rows=rows, cut=cut, void=void)


def _as_file(site: Here, statement: str, name: str, format: str) -> Response:
    columns, rows, cut = limited(site.girsa.database, statement, IN_A_FILE)
    if cut:
        raise GirsaError(
            f"a download holds up to {IN_A_FILE.rows:,} rows and about 100 MB; narrow the query"
        )
    file = io.BytesIO()
    write_table(file, format, columns, rows)
    return download(file.getvalue(), f"{name}.{format}")


@router.post("/forget")
def forget(db: Db, account: Reader, name: Annotated[str, Form()]) -> Response:
    saved_queries.delete_query(db, account, name)
    return see_other("/sql")
