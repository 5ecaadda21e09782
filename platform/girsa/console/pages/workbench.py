"""The SQL workbench, with a guide to the views, examples and saved queries."""

import io
import re
from functools import cache
from importlib.resources import files
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response

from girsa.analysis.states import void_notice
from girsa.console.rendering import address, download, render, see_other
from girsa.console.site import Db, Here, Reader, rows
from girsa.db.reader import Limits, limited
from girsa.errors import Conflict, GirsaError
from girsa.exports.tables import write_table

router = APIRouter(prefix="/sql")

ON_A_PAGE, IN_A_FILE = Limits(10, 500, 2_000_000), Limits(60, 200_000, 100_000_000)
_GUIDE = """SELECT relname AS name, obj_description(c.oid) AS purpose,
                   json_agg(json_build_array(attname, col_description(c.oid, attnum)) ORDER BY attnum) AS columns
            FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
            WHERE relnamespace = 'public'::regnamespace AND relkind = 'v' GROUP BY c.oid, 1 ORDER BY 1"""


@cache
def examples() -> dict[str, str]:
    """The cookbook's queries, by their questions."""
    page = (files("girsa.console") / "cookbook.md").read_text("utf-8")
    return dict(re.findall(r"^### ([^\n]+)\n.*?```sql\n(.*?)```", page, re.DOTALL | re.MULTILINE))


def _page(
    request: Request, db: Db, statement: str, status: int = 200, **values: object
) -> Response:
    saved = rows(db, "SELECT * FROM store.saved_query ORDER BY name")
    found = {
        "statement": statement,
        "views": rows(db, _GUIDE),
        "examples": examples(),
        "saved": saved,
        "columns": None,
        "opened": "",
    }
    return render(request, "workbench", status, limits=(ON_A_PAGE, IN_A_FILE), **found | values)


@router.get("")
def workbench(
    request: Request, db: Db, statement: str = "", example: str = "", saved: str = ""
) -> Response:
    """A link fills the query in, and never runs it."""
    own = rows(db, "SELECT statement FROM store.saved_query WHERE name = %s", [saved])
    return _page(
        request,
        db,
        own[0]["statement"] if own else examples().get(example, statement),
        opened=saved,
    )


@router.post("")
def run(
    request: Request,
    site: Here,
    db: Db,
    account: Reader,
    action: Annotated[str, Form(pattern="^(run|save|csv|json|xlsx)$")],
    statement: Annotated[str, Form()] = "",
    name: Annotated[str, Form()] = "",
    opened: Annotated[str, Form()] = "",
) -> Response:
    try:
        if action == "save":
            _save(db, account, name.strip(), statement, opened)
            return see_other(address("/sql", {"saved": name.strip()}))
        columns, found, cut = limited(
            site.girsa.database, statement, ON_A_PAGE if action == "run" else IN_A_FILE
        )
        if action == "run":
            void = void_notice(db, re.findall(r"\w+", statement.lower()), statement)
            return _page(
                request,
                db,
                statement,
                columns=columns,
                rows=found,
                cut=cut,
                opened=opened,
                void=void,
            )
        if cut:
            raise GirsaError(
                f"a download holds up to {IN_A_FILE.rows:,} rows and about 100 MB; narrow the query"
            )
        write_table(file := io.BytesIO(), action, columns, found)
        return download(file.getvalue(), f"{name.strip() or 'query'}.{action}")
    except GirsaError as error:
        return _page(request, db, statement, 400, error=str(error), opened=opened)


def _save(db: Db, account: Reader, name: str, statement: str, opened: str) -> None:
    """It replaces only the author's own query, and only the one that was opened."""
    if not (0 < len(name) <= 200 and statement.strip()):
        raise GirsaError("give the query a name, of up to 200 characters")
    query = """INSERT INTO store.saved_query AS q VALUES (%s, %s, %s) ON CONFLICT (name) DO UPDATE
               SET statement = excluded.statement, created_at = now()
               WHERE q.author = excluded.author AND q.name = %s"""
    if not db.execute(query, [name, statement, account.name, opened]).rowcount:
        raise Conflict(
            "a saved query has that name; choose another or, if it is yours, open it to change it"
        )


@router.post("/forget")
def forget(db: Db, account: Reader, name: Annotated[str, Form()]) -> Response:
    query = "DELETE FROM store.saved_query WHERE name = %s AND (author = %s OR %s)"
    if not db.execute(query, [name, account.name, account.may("admin")]).rowcount:
        raise HTTPException(403, "only its author or an admin can delete a saved query")
    return see_other("/sql")
