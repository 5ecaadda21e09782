"""What every page is given: the site, a connection, and who is asking."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, Query, Request

from girsa.api import Girsa
from girsa.console.accounts import Account
from girsa.console.installed_pages import InstalledPages
from girsa.db.database import Connection
from girsa.errors import Forbidden

MEGABYTE = 2**20
LARGEST_UPLOAD = 64 * MEGABYTE
LARGEST_REQUEST = 2 * MEGABYTE


@dataclass
class Site:
    girsa: Girsa
    url: str
    """As browsers reach it."""
    link: str | None
    """The token of the login link. A shared site has none."""
    analysing: threading.Lock = field(default_factory=threading.Lock)
    """Analyzers in this process take one question at a time."""
    installed: InstalledPages = field(default_factory=InstalledPages)

    @property
    def hosts(self) -> set[str]:
        address = urlsplit(self.url)
        hosts = {address.netloc}
        if self.link:
            hosts |= {f"localhost:{address.port}", f"127.0.0.1:{address.port}"}
        return hosts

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
    def require_role(request: Request) -> Account:
        account: Account = request.state.account
        if not account.may(role):
            raise Forbidden(f"this needs the role {role}, and yours is {account.role}")
        return account

    return require_role


Db = Annotated[Connection, Depends(_connection)]
Reader = Annotated[Account, Depends(_having("reader"))]
Editor = Annotated[Account, Depends(_having("editor"))]
Admin = Annotated[Account, Depends(_having("admin"))]
Offset = Annotated[int, Query(ge=0)]
