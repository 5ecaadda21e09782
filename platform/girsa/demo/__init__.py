"""The bundled sample.

It has a database of its own, so that constructed texts never count as evidence.
"""

from importlib.resources import as_file, files

from girsa.api import Girsa
from girsa.db.database import connect, value
from girsa.db.server import LocalServer
from girsa.settings import Settings


def demo_url() -> str:
    url = LocalServer(Settings().home).start()
    with connect(url) as connection:
        connection.execute("SELECT pg_advisory_lock(hashtext('girsa demo'))")
        if not value(connection, "SELECT true FROM pg_database WHERE datname = 'girsa_demo'"):
            connection.execute("CREATE DATABASE girsa_demo")
    return f"{url}_demo"


def demo_girsa() -> Girsa:
    return Girsa(demo_url())


def import_sample(girsa: Girsa) -> None:
    with as_file(files("girsa.demo") / "sample") as folder:
        for error in girsa.import_files(manifest=folder / "sample.tsv", replace=True).errors:
            raise error
