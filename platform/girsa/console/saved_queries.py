"""What the workbench offers: a guide to the views, the cookbook, and users' saved queries."""

import re
from functools import cache
from importlib.resources import files

from girsa.console.accounts import Account
from girsa.db.database import Connection, Row, rows
from girsa.errors import Conflict, Forbidden, GirsaError

_LONGEST_NAME = 200
_QUESTION_AND_QUERY = re.compile(r"^### ([^\n]+)\n.*?```sql\n(.*?)```", re.DOTALL | re.MULTILINE)


def guide_to_views(connection: Connection) -> list[Row]:
    """Each view's `name` and `purpose`, and its `columns` with their comments."""
    query = """SELECT relname AS name, obj_description(c.oid) AS purpose,
                      json_agg(json_build_array(attname, col_description(c.oid, attnum))
                               ORDER BY attnum) AS columns
               FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
               WHERE relnamespace = 'public'::regnamespace AND relkind = 'v'
               GROUP BY c.oid, relname ORDER BY relname"""
    return rows(connection, query)


@cache
def examples() -> dict[str, str]:
    """The cookbook's queries, by their questions."""
    page = (files("girsa.console") / "cookbook.md").read_text("utf-8")
    return dict(_QUESTION_AND_QUERY.findall(page))


def saved_queries(connection: Connection) -> list[Row]:
    return rows(connection, "SELECT * FROM store.saved_query ORDER BY name")


def save_query(
    connection: Connection, account: Account, name: str, statement: str, opened: str
) -> None:
    """It replaces only the author's own query, and only the one whose name is `opened`."""
    if not (0 < len(name) <= _LONGEST_NAME and statement.strip()):
        raise GirsaError(f"give the query a name, of up to {_LONGEST_NAME} characters")
    query = """INSERT INTO store.saved_query AS q VALUES (%s, %s, %s) ON CONFLICT (name) DO UPDATE
               SET statement = excluded.statement, created_at = now()
               WHERE q.author = excluded.author AND q.name = %s"""
    if not connection.execute(query, [name, statement, account.name, opened]).rowcount:
        raise Conflict(
            "a saved query has that name; choose another or, if it is yours, open it to change it"
        )


def delete_query(connection: Connection, account: Account, name: str) -> None:
    query = "DELETE FROM store.saved_query WHERE name = %s AND (author = %s OR %s)"
    if not connection.execute(query, [name, account.name, account.may("admin")]).rowcount:
        raise Forbidden("only its author or an admin can delete a saved query")
