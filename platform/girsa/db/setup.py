"""Prepares a database once: its extensions and its read-only login. Checks its locale."""

import secrets
from importlib.resources import files

import psycopg
from psycopg import sql

from girsa.db.database import Connection, value
from girsa.errors import GirsaError

_LONGEST_NAME_STEM = 50
"""PostgreSQL cuts a name at 63 bytes, and the login's must keep its ending."""


def setup_script(connection: Connection) -> str:
    """The SQL that prepares this connection's database, with a new password for its reader."""
    owner = connection.info.user
    database = connection.info.dbname
    reader = f"{database[:_LONGEST_NAME_STEM]}_reader"
    template = sql.SQL((files("girsa.db") / "setup.sql").read_text("utf-8"))
    script = template.format(
        owner=sql.Identifier(owner),
        owner_name=owner,
        reader=sql.Identifier(reader),
        reader_name=reader,
        database=sql.Identifier(database),
        password=secrets.token_hex(24),
    )
    return script.as_string(connection)


def prepare(connection: Connection) -> None:
    """Runs the script unless it has been run, and refuses a database that cannot hold Hebrew."""
    is_prepared = value(connection, "SELECT to_regclass('private.reader')")
    if not is_prepared:
        _run_setup_script(connection)
    check_locale(connection)


def _run_setup_script(connection: Connection) -> None:
    """The script begins a transaction of its own, which a failure leaves open."""
    try:
        connection.execute(setup_script(connection))
    except psycopg.errors.InsufficientPrivilege:
        connection.execute("ROLLBACK")
        raise GirsaError(
            "this database has not been prepared for Girsa, and its user may not do that. "
            "`girsa db setup` prints a script for the server's administrator to run once."
        ) from None
    except psycopg.errors.FeatureNotSupported as error:
        connection.execute("ROLLBACK")
        cause = error.diag.message_primary
        raise GirsaError(f"the server needs pgvector and pg_trgm: {cause}") from None


def check_locale(connection: Connection) -> None:
    """Search needs trigrams of Hebrew words, and pg_trgm finds none under some locales."""
    is_utf8 = connection.info.parameter_status("server_encoding") == "UTF8"
    if not is_utf8 or not value(connection, "SELECT show_trgm('בראשית')"):
        raise GirsaError(
            "this database's locale does not treat Hebrew as letters. Create it with "
            "TEMPLATE template0 ENCODING 'UTF8' LC_COLLATE 'C' LC_CTYPE 'C.UTF-8'."
        )
