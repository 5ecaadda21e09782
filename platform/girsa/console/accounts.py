"""Accounts and their sessions, in the schema that users' SQL cannot read."""

import hashlib
import re
import secrets
from typing import NamedTuple

from girsa.db.database import Connection, value
from girsa.errors import GirsaError, Missing

ROLES = ("reader", "editor", "admin")
SESSION_DAYS, _TOKEN_DAYS, _SHORTEST_PASSWORD = 14, 365, 10


class Account(NamedTuple):
    name: str
    role: str

    def may(self, role: str) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)


def _hashed(password: str, salt: str) -> str:
    key = hashlib.scrypt(
        password.encode(errors="replace"), salt=salt.encode(), n=2**16, r=8, p=2, maxmem=2**27
    )
    return f"scrypt${salt}${key.hex()}"


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def list_accounts(connection: Connection) -> list[Account]:
    return [
        Account(*row)
        for row in connection.execute("SELECT name, role FROM private.account ORDER BY name")
    ]


def add_account(connection: Connection, name: str, role: str, password: str) -> None:
    if not re.fullmatch(r"\w[\w .@'-]{0,59}", name := name.strip()):
        raise GirsaError("a name has up to 60 letters, digits, spaces and . @ ' -")
    with connection.transaction():
        insert = "INSERT INTO private.account VALUES (%s, 'reader', '') ON CONFLICT DO NOTHING RETURNING true"
        if not value(connection, insert, [name]):
            raise GirsaError(f"there is an account {name!r} already")
        change_account(connection, name, role, password)


def change_account(
    connection: Connection, name: str, role: str | None = None, password: str | None = None
) -> None:
    """A new password ends the account's sessions and API tokens."""
    if role not in (*ROLES, None):
        raise GirsaError(f"the role is one of {', '.join(ROLES)}")
    if password is not None and len(password) < _SHORTEST_PASSWORD:
        raise GirsaError(f"a password has at least {_SHORTEST_PASSWORD} characters")
    query = "UPDATE private.account SET role = coalesce(%s, role), password = coalesce(%s, password) WHERE name = %s"
    if not connection.execute(
        query, [role, password and _hashed(password, secrets.token_hex(16)), name]
    ).rowcount:
        raise Missing(f"there is no account {name!r}")
    if password:
        connection.execute("DELETE FROM private.session WHERE account = %s", [name])


def remove_account(connection: Connection, name: str) -> None:
    """Its reviews stay, under its name."""
    if not connection.execute("DELETE FROM private.account WHERE name = %s", [name]).rowcount:
        raise Missing(f"there is no account {name!r}")


def is_password(connection: Connection, name: str, password: str) -> bool:
    """Takes as long for a name that has no account."""
    stored = (
        value(connection, "SELECT password FROM private.account WHERE name = %s", [name])
        or "$none$"
    )
    return secrets.compare_digest(stored, _hashed(password, stored.split("$")[1]))


def open_session(connection: Connection, name: str, for_api: bool = False) -> str:
    """Returns its token, of which only a hash is kept. An account has one API token at a time."""
    query = (
        "DELETE FROM private.session WHERE expires_at < now() OR (for_api AND %s AND account = %s)"
    )
    connection.execute(query, [for_api, name])
    token, days = secrets.token_urlsafe(32), _TOKEN_DAYS if for_api else SESSION_DAYS
    query = "INSERT INTO private.session VALUES (%s, %s, %s, now() + %s * interval '1 day')"
    connection.execute(query, [_digest(token), name, for_api, days])
    return token


def close_session(connection: Connection, token: str) -> None:
    connection.execute("DELETE FROM private.session WHERE digest = %s", [_digest(token)])


def account_of(connection: Connection, token: str, for_api: bool) -> Account | None:
    row = connection.execute(
        """SELECT name, role FROM private.session JOIN private.account ON name = account
           WHERE digest = %s AND for_api = %s AND expires_at > now()""",
        [_digest(token), for_api],
    ).fetchone()
    return row and Account(*row)
