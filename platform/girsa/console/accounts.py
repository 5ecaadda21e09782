"""Accounts and their sessions, in the schema that users' SQL cannot read."""

import hashlib
import re
import secrets
from typing import NamedTuple

from girsa.console import passwords
from girsa.db.database import Connection, value
from girsa.errors import GirsaError, Missing

ROLES = ("reader", "editor", "admin")
SESSION_DAYS = 14
_TOKEN_DAYS = 365
_SHORTEST_PASSWORD = 10


class Account(NamedTuple):
    name: str
    role: str

    def may(self, role: str) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def list_accounts(connection: Connection) -> list[Account]:
    query = "SELECT name, role FROM private.account ORDER BY name"
    return [Account(*row) for row in connection.execute(query)]


def add_account(connection: Connection, name: str, role: str, password: str) -> None:
    name = name.strip()
    if not re.fullmatch(r"\w[\w .@'-]{0,59}", name):
        raise GirsaError("a name has up to 60 letters, digits, spaces and . @ ' -")
    with connection.transaction():
        insert = """INSERT INTO private.account VALUES (%s, 'reader', '')
                    ON CONFLICT DO NOTHING RETURNING true"""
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
    new_hash = passwords.hashed(password) if password else None
    query = """UPDATE private.account
               SET role = coalesce(%s, role), password = coalesce(%s, password) WHERE name = %s"""
    if not connection.execute(query, [role, new_hash, name]).rowcount:
        raise Missing(f"there is no account {name!r}")
    if password:
        connection.execute("DELETE FROM private.session WHERE account = %s", [name])


def remove_account(connection: Connection, name: str) -> None:
    """Its reviews stay, under its name."""
    if not connection.execute("DELETE FROM private.account WHERE name = %s", [name]).rowcount:
        raise Missing(f"there is no account {name!r}")


def is_password(connection: Connection, name: str, password: str) -> bool:
    """A right password whose hash is of an older kind is hashed again."""
    stored = value(connection, "SELECT password FROM private.account WHERE name = %s", [name])
    if not passwords.matches(stored, password):
        return False
    if passwords.is_outdated(stored):
        query = "UPDATE private.account SET password = %s WHERE (name, password) = (%s, %s)"
        connection.execute(query, [passwords.hashed(password), name, stored])
    return True


def open_session(connection: Connection, name: str, for_api: bool = False) -> str:
    """Returns its token, of which only a hash is kept. An account has only one API token."""
    connection.execute("DELETE FROM private.session WHERE expires_at < now()")
    if for_api:
        connection.execute("DELETE FROM private.session WHERE for_api AND account = %s", [name])
    token = secrets.token_urlsafe(32)
    days = _TOKEN_DAYS if for_api else SESSION_DAYS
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
    return Account(*row) if row else None
