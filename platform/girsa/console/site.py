"""What every page is given: the site, a connection, and who is asking."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Annotated, Any
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Request
from psycopg.rows import dict_row

from girsa.api import Girsa
from girsa.console.accounts import Account
from girsa.db.database import Connection
from girsa.errors import Missing

LARGEST_UPLOAD, LARGEST_REQUEST = 64 * 2**20, 2 * 2**20


@dataclass
class Site:
    girsa: Girsa
    url: str
    """As browsers reach it."""
    link: str | None
    """The token of the login link. A shared site has none."""
    analysing: threading.Lock = field(default_factory=threading.Lock)
    """Analyzers in this process take one question at a time."""

    @property
    def hosts(self) -> set[str]:
        address = urlsplit(self.url)
        return {
            address.netloc,
            *(f"{name}:{address.port}" for name in ("localhost", "127.0.0.1") if self.link),
        }

    @property
    def cookie(self) -> str:
        """Browsers do not keep the cookies of two ports apart."""
        return f"girsa{urlsplit(self.url).port or ''}"


def csrf_token(session: str) -> str:
    return sha256(f"csrf {session}".encode(errors="replace")).hexdigest()


def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


Here = Annotated[Site, Depends(_site)]


def _connection(site: Here) -> Iterator[Connection]:
    with site.girsa.database.connect() as connection:
        yield connection


def _having(role: str) -> Callable[[Request], Account]:
    def account(request: Request) -> Account:
        found: Account = request.state.account
        if not found.may(role):
            raise HTTPException(403, f"this needs the role {role}, and yours is {found.role}")
        return found

    return account


Db = Annotated[Connection, Depends(_connection)]
Reader = Annotated[Account, Depends(_having("reader"))]
Editor = Annotated[Account, Depends(_having("editor"))]
Admin = Annotated[Account, Depends(_having("admin"))]
Row = dict[str, Any]


def rows(connection: Connection, query: str, parameters: Any = None) -> list[Row]:
    with connection.cursor(row_factory=dict_row) as cursor:
        return cursor.execute(query, parameters).fetchall()


def witness_by_id(connection: Connection, witness_id: int) -> Row:
    query = """SELECT w.id, work_id, work.name AS work, siglum, library, shelfmarks, date, image
               FROM store.witness w JOIN store.work ON work.id = work_id
               LEFT JOIN store.manuscript m ON m.id = manuscript_id WHERE w.id = %s"""
    if not (found := rows(connection, query, [witness_id])):
        raise Missing("there is no such witness")
    return found[0]


def names(connection: Connection) -> dict[str, list[str]]:
    """For the fields that choose texts."""
    query = """SELECT ARRAY(SELECT name FROM store.collection WHERE id IN (SELECT collection_id FROM store.membership)
                            ORDER BY 1) AS collection,
                      ARRAY(SELECT name FROM store.work WHERE id IN (SELECT work_id FROM store.witness)
                            ORDER BY 1) AS work,
                      ARRAY(SELECT DISTINCT siglum FROM store.witness ORDER BY 1) AS witness"""
    return rows(connection, query)[0]
