"""`girsa db`."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated
lazy from datetime import datetime
lazy from urllib.parse import quote, urlencode

import typer
lazy from psycopg.conninfo import conninfo_to_dict

from girsa.errors import GirsaError
lazy from girsa.db.backup import back_up, is_empty, restore_backup
lazy from girsa.db.database import Database, connect, schema_revision, server_url
lazy from girsa.db.reader import reader_url
lazy from girsa.db.server import LocalServer
lazy from girsa.db.setup import setup_script
lazy from girsa.exports.files import replacing
lazy from girsa.settings import Settings

app = typer.Typer(help="Start, stop, reach and back up the database.", no_args_is_help=True)


class Client(StrEnum):
    psql = "psql"
    dbeaver = "dbeaver"
    r = "r"
    pandas = "pandas"


@app.command()
def start() -> None:
    """Start the local server, and bring the schema up to date. Other commands do this as needed."""
    Database().connect().close()
    status()


@app.command()
def stop() -> None:
    """Stop the local server."""
    settings = Settings()
    if settings.database_url:
        raise GirsaError(
            "only the local server can be stopped: run this without --demo or GIRSA_DATABASE_URL"
        )
    print("Stopped." if LocalServer(settings.home).stop() else "The local server was not running.")


@app.command()
def status() -> None:
    """Say whether the database is up. Starts nothing."""
    settings = Settings()
    server = LocalServer(settings.home)
    if not settings.database_url and not server.url():
        print(f"The local server in {settings.home} is not running.")
        raise typer.Exit(1)
    with connect(server_url(settings)) as connection:
        info = connection.info
        print(
            f"PostgreSQL {info.server_version // 10000} is running at {info.host}:{info.port}, "
            f"database {info.dbname}, schema {schema_revision(connection) or 'not yet made'}."
        )
    if not settings.database_url:
        print(f"Its files are in {server.folder}.")


@app.command()
def url(
    owner: Annotated[bool, typer.Option("--owner", help="The address that can write.")] = False,
    client: Annotated[
        Client, typer.Option("--for", help="The form that this program takes.")
    ] = Client.psql,
) -> None:
    """Print a read-only address for psql, DBeaver, R, pandas and the like."""
    database = Database()
    print(_address_for(client, database.url if owner else reader_url(database)))


def _address_for(client: Client, address: str) -> str:
    parts = {name: str(part) for name, part in conninfo_to_dict(address).items()}
    if client == Client.r:
        arguments = ", ".join(f"{name} = {part!r}" for name, part in parts.items())
        return f"DBI::dbConnect(RPostgres::Postgres(), {arguments})"
    if client == Client.dbeaver:
        host = parts.pop("host", "localhost")
        port = parts.pop("port", 5432)
        name = quote(parts.pop("dbname"))
        return f"jdbc:postgresql://{host}:{port}/{name}?{urlencode(parts)}"
    if client == Client.pandas:
        return address.replace("postgresql:", "postgresql+psycopg:", 1)
    return address


@app.command()
def setup() -> None:
    """Print the SQL that a shared server's administrator runs once."""
    with connect(server_url(Settings())) as connection:
        print(setup_script(connection))


@app.command()
def backup(
    file: Annotated[
        Path | None, typer.Argument(help="By default, a new file named by the time.")
    ] = None,
) -> None:
    """Write everything to one file: texts, results, reviews, models, images and accounts.

    Work may go on meanwhile.
    """
    database = Database()
    file = file or Path(f"girsa-{datetime.now():%Y-%m-%d-%H%M%S}.zip")
    os.umask(0o077)  # It has the hashes of passwords.
    with replacing(file) as output:
        back_up(database, output)
    print(f"Wrote {file}.")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file that backup wrote.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Discard what the database has. Asks first.")
    ] = False,
) -> None:
    """Bring a backup into an empty database."""

    database = Database()
    with database.connect() as connection:
        if replace and not is_empty(connection):
            typer.confirm(
                "Discard every text, review and model that the database now has?", abort=True
            )
    restore_backup(database, file, replace)
    print(f"Restored {file}.")
