"""Users' SQL, on the login that can only read the views."""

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

from girsa.db.database import Database, column, connect
from girsa.errors import GirsaError

_AFTER_THE_END = re.compile(r";(?:\s++|--[^\n;']*+|/\*[^*;']*+\*/)*+$")

_VIEWS_READ = """SELECT relname FROM pg_catalog.pg_locks JOIN pg_catalog.pg_class c ON c.oid = relation
                 WHERE pid = pg_catalog.pg_backend_pid() AND relkind = 'v' AND relnamespace = 'public'::regnamespace"""


@dataclass
class Table:
    columns: list[str]
    rows: Iterator[Sequence[Any]]
    views: Callable[[], list[str]]
    """Once the rows are read: the views that the statement used, also through other views."""

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


@lru_cache(maxsize=8)
def reader_url(database: Database) -> str:
    with database.connect() as connection:
        name, password = connection.execute("SELECT name, password FROM private.reader").fetchall()[
            0
        ]
        host, port, dbname = connection.info.host, connection.info.port, connection.info.dbname
    options = {
        k: v for k, v in conninfo_to_dict(database.url).items() if k in ("sslmode", "sslrootcert")
    }
    host = f"[{host}]" if ":" in host else quote(host, safe="")
    url = f"postgresql://{quote(name)}:{password}@{host}:{port}/{quote(dbname)}"
    return f"{url}?{urlencode(options)}" if options else url


def _distinct(names: list[str]) -> list[str]:
    """Rows become objects, in which a repeated column name would hide a value."""
    return [f"{name}_{at + 1}" if name in names[:at] else name for at, name in enumerate(names)]


@contextmanager
def query(
    database: Database,
    statement: str,
    parameters: Sequence[Any] | None = None,
    seconds: float = 0,
    at_once: int = 2000,
) -> Iterator[Table]:
    """Runs one statement, streams its rows, and rolls back."""
    if not statement.strip(" \t\r\n;"):
        raise GirsaError("the query is empty")
    with connect(reader_url(database)) as connection:
        connection.read_only = True
        connection.execute(
            "SELECT set_config('statement_timeout', %s, false)", [str(int(seconds * 1000))]
        )
        try:
            with (
                connection.transaction(force_rollback=True),
                connection.cursor() as cursor,
                closing(cursor.stream(statement, parameters, size=at_once)) as stream,  # type: ignore[type-var]
            ):
                first = list(islice(stream, 1))
                # A stream without rows has no description, but the server still has the statement.
                shape = cursor.pgresult if first else connection.pgconn.describe_prepared(b"")
                names = (
                    [(shape.fname(at) or b"").decode() for at in range(shape.nfields)]
                    if shape
                    else []
                )
                yield Table(
                    _distinct(names), chain(first, stream), lambda: column(connection, _VIEWS_READ)
                )
        except psycopg.errors.QueryCanceled:
            raise GirsaError(
                f"stopped after {seconds:g} seconds; make the query or its pattern narrower"
            ) from None
        except psycopg.errors.RaiseException as error:
            raise GirsaError(str(error.diag.message_primary)) from None
        except psycopg.Error as error:
            raise _explained(error) from None


def _explained(error: psycopg.Error) -> GirsaError:
    return GirsaError(
        f"SQL: {error.diag.message_primary or error}. {error.diag.message_hint or ''}".strip()
    )


def records(
    database: Database, statement: str, parameters: Sequence[Any] | None = None, seconds: float = 0
) -> list[dict[str, Any]]:
    with query(database, statement, parameters, seconds) as table:
        return table.records()


class Limits(NamedTuple):
    seconds: float
    rows: int
    characters: int


def limited(
    database: Database, statement: str, limits: Limits
) -> tuple[list[str], list[Sequence[Any]], bool]:
    """For SQL from the web: its columns, its first rows, and whether there were more.

    Only a query is run. It cannot lift the timeout once it has begun, whereas a DO block could catch it.
    """
    statement = _AFTER_THE_END.sub("", statement.strip())
    if not statement or "\0" in statement:
        raise GirsaError("the query is empty, or has a NUL character")
    with connect(reader_url(database)) as connection:
        # If it parses alone, it cannot close the parenthesis that is put around it.
        parsed = connection.pgconn.prepare(b"", statement.encode())
        if parsed.status == psycopg.pq.ExecStatus.FATAL_ERROR:
            raise _explained(psycopg.errors.error_from_result(parsed))
    wrapped = f"SELECT * FROM (SELECT * FROM (\n{statement}\n) q LIMIT {limits.rows + 1}) q WHERE row_fits((q.*)::text)"
    rows, size = list[Sequence[Any]](), 0
    try:
        with query(database, wrapped, seconds=limits.seconds, at_once=50) as table:
            for row in table.rows:
                if len(rows) == limits.rows or size > limits.characters:
                    return table.columns, rows, True
                rows.append(row)
                size += len(str(row))
            return table.columns, rows, False
    except GirsaError as error:
        if "syntax error" in str(error) or "data-modifying" in str(error):
            raise GirsaError(
                "only a query can be run here: SELECT, WITH, TABLE or VALUES"
            ) from None
        raise
