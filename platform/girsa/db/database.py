"""Finds the database, and makes sure that it is one this version can use."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib.resources import files
from typing import Any

import psycopg
from psycopg.rows import dict_row

from girsa.db.server import LocalServer
from girsa.db.views import renew_analyzer_views
from girsa.errors import GirsaError
from girsa.settings import Settings
lazy from girsa.db.schema import upgrade

Connection = psycopg.Connection[Any]
Row = dict[str, Any]


class Unreachable(GirsaError):
    """The server is down, or refuses the login."""


def connect(url: str) -> Connection:
    """A connection on which each statement commits, except within `transaction()`."""
    try:
        return psycopg.connect(url, autocommit=True, client_encoding="UTF8", connect_timeout=20)
    except psycopg.OperationalError as error:
        cause = str(error).strip().splitlines()[0]
        raise Unreachable(f"cannot reach the database: {cause}") from None
    except psycopg.ProgrammingError:
        raise GirsaError(
            "the database address must look like postgresql://USER:PASSWORD@HOST/NAME"
        ) from None


def server_url(settings: Settings) -> str:
    """The address of the shared server, or else of the local one, which is started if need be."""
    if settings.database_url:
        return re.sub(r"^postgresql\+\w+:", "postgresql:", settings.database_url)
    server = LocalServer(settings.home)
    if url := server.url():
        try:
            connect(url).close()
        except GirsaError:
            return server.start()  # the pid file outlived a crash
    return url or server.start()


def known_revisions() -> list[str]:
    """Migrations are numbered, so the newest is known without the cost of importing Alembic."""
    names = (entry.name for entry in (files("girsa_migrations") / "versions").iterdir())
    return sorted(name[:4] for name in names if re.fullmatch(r"\d{4}_\w+\.py", name))


def schema_revision(connection: Connection) -> str | None:
    if not value(connection, "SELECT to_regclass('store.alembic_version')"):
        return None
    revision: str | None = value(connection, "SELECT version_num FROM store.alembic_version")
    return revision


def value(connection: Connection, query: Any, parameters: Any = None) -> Any:
    """The first value of a query's first row, or None."""
    row = connection.execute(query, parameters).fetchone()
    return row[0] if row else None


def column(connection: Connection, query: Any, parameters: Any = None) -> list[Any]:
    return [row[0] for row in connection.execute(query, parameters)]


def rows(connection: Connection, query: Any, parameters: Any = None) -> list[Row]:
    """Each as a dictionary, by the names of the columns."""
    with connection.cursor(row_factory=dict_row) as cursor:
        return cursor.execute(query, parameters).fetchall()


@contextmanager
def snapshot(connection: Connection) -> Iterator[None]:
    """A transaction in which every statement sees the database as it was at the first."""
    with connection.transaction():
        connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        yield


class Database:
    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()

    @cached_property
    def url(self) -> str:
        """The owner's address. By the time it is known, the schema is current."""
        url = server_url(self.settings)
        with connect(url) as connection:
            revision = schema_revision(connection)
            known = known_revisions()
            if revision == known[-1]:
                renew_analyzer_views(connection)
                return url
        if revision and revision not in known:
            raise GirsaError(
                f"the database has schema {revision}, from a newer Girsa; "
                f"this one knows up to {known[-1]}. Upgrade Girsa."
            )
        upgrade(url)
        return url

    def connect(self) -> Connection:
        return connect(self.url)
