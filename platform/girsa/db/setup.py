"""The one-time preparation of a database: extensions, the read-only login, and a check of its locale."""

import secrets
from importlib.resources import files

import psycopg
from psycopg import sql

from girsa.db.database import Connection, value
from girsa.errors import GirsaError


def setup_script(connection: Connection) -> str:
    owner, database = connection.info.user, connection.info.dbname
    reader = f"{database[:50]}_reader"
    template = sql.SQL((files("girsa.db") / "setup.sql").read_text("utf-8"))
    return template.format(
        owner=sql.Identifier(owner),
        owner_name=owner,
        reader=sql.Identifier(reader),
        reader_name=reader,
        database=sql.Identifier(database),
        password=secrets.token_hex(24),
    ).as_string(connection)


def prepare(connection: Connection) -> None:
    if not value(connection, "SELECT to_regclass('private.reader')"):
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
            raise GirsaError(
                f"the server needs pgvector and pg_trgm: {error.diag.message_primary}"
            ) from None
    check_locale(connection)


def check_locale(connection: Connection) -> None:
    utf8 = connection.info.parameter_status("server_encoding") == "UTF8"
    if not utf8 or not value(connection, "SELECT show_trgm('בראשית')"):
        raise GirsaError(
            "this database's locale does not treat Hebrew as letters. Create it with "
            "TEMPLATE template0 ENCODING 'UTF8' LC_COLLATE 'C' LC_CTYPE 'C.UTF-8'."
        )
