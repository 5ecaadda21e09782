"""`girsa db`."""

from typing import Annotated

import typer

from girsa.errors import GirsaError

app = typer.Typer(help="Start, stop and reach the database.", no_args_is_help=True)


@app.command()
def start() -> None:
    """Start the local server, and bring the schema up to date. Other commands do this as needed."""
    from girsa.db.database import Database

    Database().connect().close()
    status()


@app.command()
def stop() -> None:
    """Stop the local server."""
    from girsa.db.server import LocalServer
    from girsa.settings import Settings

    settings = Settings()
    if settings.database_url:
        raise GirsaError("GIRSA_DATABASE_URL names a shared server, which Girsa does not stop")
    print("Stopped." if LocalServer(settings.home).stop() else "The local server was not running.")


@app.command()
def status() -> None:
    """Say whether the database is up. Starts nothing."""
    from girsa.db.database import connect, schema_revision, server_url
    from girsa.db.server import LocalServer
    from girsa.settings import Settings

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
def url(owner: Annotated[bool, typer.Option("--owner", help="The address that can write.")] = False) -> None:
    """Print a read-only address for psql, R, pandas and the like."""
    from girsa.db.database import Database
    from girsa.db.reader import reader_url

    database = Database()
    print(database.url if owner else reader_url(database))


@app.command()
def setup() -> None:
    """Print the SQL that a shared server's administrator runs once."""
    from girsa.db.database import connect, server_url
    from girsa.db.setup import setup_script
    from girsa.settings import Settings

    with connect(server_url(Settings())) as connection:
        print(setup_script(connection))
