"""Runs users' SQL, on the login that can only read the views."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq.abc import PGresult

from girsa.db.database import Connection, Database, column, connect
from girsa.errors import GirsaError

_UNNAMED_STATEMENT = b""
"""The name under which the server keeps the last statement that was given none."""

_TLS_OPTIONS = ("sslmode", "sslrootcert")

_FINAL_SEMICOLON = re.compile(r";(?:\s++|--[^\n;']*+|/\*[^*;']*+\*/)*+$")
"""A semicolon with nothing after it but space and comments."""

_VIEWS_READ = """
    SELECT relname FROM pg_catalog.pg_locks JOIN pg_catalog.pg_class c ON c.oid = relation
    WHERE pid = pg_catalog.pg_backend_pid()
      AND relkind = 'v' AND relnamespace = 'public'::regnamespace"""
"""A transaction holds a lock on every view that it has read, also through other views."""


class SqlFailed(GirsaError):
    """PostgreSQL refused a statement, or could not finish it."""

    def __init__(self, cause: str, hint: str | None, sqlstate: str | None) -> None:
        super().__init__(cause, hint, sqlstate)
        self.cause = cause
        self.hint = hint
        self.sqlstate = sqlstate
        """PostgreSQL's code for the error, such as 42601 for bad syntax."""

    def __str__(self) -> str:
        return f"SQL: {self.cause}. {self.hint or ''}".strip()


class QueryTimedOut(GirsaError):
    """A statement ran for longer than it was allowed to."""

    def __init__(self, seconds: float) -> None:
        super().__init__(seconds)
        self.seconds = seconds

    def __str__(self) -> str:
        return f"stopped after {self.seconds:g} seconds; make the query or its pattern narrower"


class NotAQuery(GirsaError):
    """The statement is valid SQL, but of a kind that `limited` does not run."""

    def __str__(self) -> str:
        return "only a query can be run here: SELECT, WITH, TABLE or VALUES"


@dataclass
class Table:
    """The result of a statement, whose rows arrive as they are read."""

    columns: list[str]
    rows: Iterator[Sequence[Any]]
    views: Callable[[], list[str]]
    """Once the rows are read, it gives the views that the statement used."""

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


class Limits(NamedTuple):
    """How much a query from the web may take, and give."""

    seconds: float
    rows: int
    characters: int


class LimitedRows(NamedTuple):
    columns: list[str]
    rows: list[Sequence[Any]]
    is_cut: bool
    """Whether there were more rows than the limits allow."""


@lru_cache(maxsize=8)
def reader_url(database: Database) -> str:
    """The address of the read-only login, on the server that the owner reaches."""
    with database.connect() as connection:
        login = connection.execute("SELECT name, password FROM private.reader")
        name, password = login.fetchall()[0]
        host = connection.info.host
        port = connection.info.port
        database_name = connection.info.dbname
    is_ipv6 = ":" in host
    host = f"[{host}]" if is_ipv6 else quote(host, safe="")
    url = f"postgresql://{quote(name)}:{password}@{host}:{port}/{quote(database_name)}"
    owners_options = conninfo_to_dict(database.url)
    options = {key: setting for key, setting in owners_options.items() if key in _TLS_OPTIONS}
    return f"{url}?{urlencode(options)}" if options else url


@contextmanager
def query(
    database: Database,
    statement: str,
    parameters: Sequence[Any] | None = None,
    seconds: float = 0,
    at_once: int = 2000,
) -> Iterator[Table]:
    """Runs one statement, streams its rows `at_once` at a time, and rolls back.

    It is stopped after so many `seconds`, unless that is 0.
    """
    if not statement.strip(" \t\r\n;"):
        raise GirsaError("the query is empty")
    with connect(reader_url(database)) as connection:
        connection.read_only = True
        milliseconds = str(int(seconds * 1000))
        connection.execute("SELECT set_config('statement_timeout', %s, false)", [milliseconds])
        try:
            with connection.transaction(force_rollback=True), connection.cursor() as cursor:
                stream = cursor.stream(statement, parameters, size=at_once)
                with closing(stream):  # type: ignore[type-var]
                    yield _table_of(connection, cursor, stream)
        except psycopg.errors.QueryCanceled:
            raise QueryTimedOut(seconds) from None
        except psycopg.errors.RaiseException as error:
            # One of Girsa's own SQL functions has raised it, with a message for the user.
            raise GirsaError(str(error.diag.message_primary)) from None
        except psycopg.Error as error:
            raise _sql_failed(error) from None


def records(
    database: Database, statement: str, parameters: Sequence[Any] | None = None, seconds: float = 0
) -> list[dict[str, Any]]:
    """All rows of a statement, each by the names of its columns."""
    with query(database, statement, parameters, seconds) as table:
        return table.records()


def limited(database: Database, statement: str, limits: Limits) -> LimitedRows:
    """Runs SQL from the web, and returns its first rows.

    The statement is run as a subquery, so it can be nothing but a query. A query cannot lift the
    timeout once it has begun, whereas a DO block could catch it.
    """
    statement = _FINAL_SEMICOLON.sub("", statement.strip())
    if not statement or "\0" in statement:
        raise GirsaError("the query is empty, or has a NUL character")
    # One row more than the limit tells whether there were more.
    first_rows = f"SELECT * FROM (\n{statement}\n) q LIMIT {limits.rows + 1}"
    wrapped = f"SELECT * FROM ({first_rows}) q WHERE row_fits((q.*)::text)"
    with connect(reader_url(database)) as connection:
        # If it parses alone, it cannot close the parenthesis that is put around it.
        if error := _parse_error(connection, statement):
            raise _sql_failed(error)
        if _parse_error(connection, wrapped):
            raise NotAQuery

    rows: list[Sequence[Any]] = []
    characters = 0
    with query(database, wrapped, seconds=limits.seconds, at_once=50) as table:
        for row in table.rows:
            if len(rows) == limits.rows or characters > limits.characters:
                return LimitedRows(table.columns, rows, is_cut=True)
            rows.append(row)
            characters += len(str(row))
        return LimitedRows(table.columns, rows, is_cut=False)


def _table_of(
    connection: Connection, cursor: psycopg.Cursor[Any], stream: Iterator[Sequence[Any]]
) -> Table:
    first_rows = list(islice(stream, 1))
    # A stream without rows has no description, but the server still has the statement.
    description = (
        cursor.pgresult if first_rows else connection.pgconn.describe_prepared(_UNNAMED_STATEMENT)
    )
    return Table(
        columns=_column_names(description) if description else [],
        rows=chain(first_rows, stream),
        views=lambda: column(connection, _VIEWS_READ),
    )


def _column_names(description: PGresult) -> list[str]:
    """A repeated name gets its column's number, since in a record it would hide a value."""
    names = []
    seen = set()
    for index in range(description.nfields):
        name = (description.fname(index) or b"").decode()
        names.append(f"{name}_{index + 1}" if name in seen else name)
        seen.add(name)
    return names


def _parse_error(connection: Connection, statement: str) -> psycopg.Error | None:
    """Has the server parse a statement without running it."""
    outcome = connection.pgconn.prepare(_UNNAMED_STATEMENT, statement.encode())
    if outcome.status == psycopg.pq.ExecStatus.FATAL_ERROR:
        return psycopg.errors.error_from_result(outcome)
    return None


def _sql_failed(error: psycopg.Error) -> SqlFailed:
    cause = error.diag.message_primary or str(error)
    return SqlFailed(cause, error.diag.message_hint, error.sqlstate)
