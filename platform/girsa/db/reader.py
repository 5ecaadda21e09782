"""Users' SQL, on the login that can only read the views."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import Any
from urllib.parse import quote, urlencode

import psycopg
from psycopg.conninfo import conninfo_to_dict

from girsa.db.database import Database, connect
from girsa.errors import GirsaError


@dataclass
class Table:
    columns: list[str]
    rows: Iterator[Sequence[Any]]


@lru_cache(maxsize=8)
def reader_url(database: Database) -> str:
    with database.connect() as connection:
        name, password = connection.execute("SELECT name, password FROM private.reader").fetchall()[0]
        host, port, dbname = connection.info.host, connection.info.port, connection.info.dbname
    options = {k: v for k, v in conninfo_to_dict(database.url).items() if k in ("sslmode", "sslrootcert")}
    host = f"[{host}]" if ":" in host else quote(host, safe="")
    url = f"postgresql://{quote(name)}:{password}@{host}:{port}/{quote(dbname)}"
    return f"{url}?{urlencode(options)}" if options else url


def _distinct(names: list[str]) -> list[str]:
    """Rows become objects, in which a repeated column name would hide a value."""
    return [f"{name}_{at + 1}" if name in names[:at] else name for at, name in enumerate(names)]


@contextmanager
def query(
    database: Database, statement: str, parameters: Sequence[Any] | None = None, seconds: float = 0
) -> Iterator[Table]:
    """Runs one statement, streams its rows, and rolls back."""
    if not statement.strip(" \t\r\n;"):
        raise GirsaError("the query is empty")
    with connect(reader_url(database)) as connection:
        connection.read_only = True
        connection.execute("SELECT set_config('statement_timeout', %s, false)", [str(int(seconds * 1000))])
        try:
            with (
                connection.transaction(force_rollback=True),
                connection.cursor() as cursor,
                closing(cursor.stream(statement, parameters, size=2000)) as stream,  # type: ignore[type-var]
            ):
                first = list(islice(stream, 1))
                # A stream without rows has no description, but the server still has the statement.
                shape = cursor.pgresult if first else connection.pgconn.describe_prepared(b"")
                names = [(shape.fname(at) or b"").decode() for at in range(shape.nfields)] if shape else []
                yield Table(_distinct(names), chain(first, stream))
        except psycopg.errors.QueryCanceled:
            raise GirsaError(f"stopped after {seconds:g} seconds; make the query or its pattern narrower") from None
        except psycopg.errors.RaiseException as error:
            raise GirsaError(str(error.diag.message_primary)) from None
        except psycopg.Error as error:
            message = error.diag.message_primary or error
            raise GirsaError(f"SQL: {message}. {error.diag.message_hint or ''}".strip()) from None


def records(
    database: Database, statement: str, parameters: Sequence[Any] | None = None, seconds: float = 0
) -> list[dict[str, Any]]:
    with query(database, statement, parameters, seconds) as table:
        return [dict(zip(table.columns, row, strict=True)) for row in table.rows]
