"""Checks a set-up for `girsa doctor`, and says what is wrong. It starts and changes nothing.

Each check returns a line on what it found, or raises an error that says what to do.
"""

import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

lazy import torch

from girsa import plugins
from girsa.analysis.analyzer import analyzer_class
from girsa.analysis.broker import celery_app
from girsa.analysis.dispatch import LEASE_SECONDS, has_work
from girsa.db import reader
from girsa.db.database import (
    Connection,
    Database,
    column,
    connect,
    known_revisions,
    schema_revision,
    server_url,
    value,
)
from girsa.db.server import LocalServer
from girsa.db.setup import check_locale
from girsa.db.view_scripts import analyzer_scripts
from girsa.errors import GirsaError
from girsa.settings import Settings

_MEGABYTE = 2**20
_GIGABYTE = 2**30
_LEAST_FREE_SPACE = 2 * _GIGABYTE
_OLDEST_POSTGRESQL = 16
_OLDEST_PGVECTOR = (0, 8)
_BROKER_TIMEOUT_SECONDS = 5


class Finding(NamedTuple):
    subject: str
    """What was checked, such as "server"."""
    good: bool
    detail: str


def diagnose(settings: Settings) -> Iterator[Finding]:
    """The findings as they are made. A check is left out if it needs something that is amiss."""
    yield _finding("home", lambda: _check_home(settings.home))
    yield _finding("plugins", _check_plugins)
    yield _finding("GPU", _check_gpu)
    if not settings.database_url and not LocalServer(settings.home).url():
        detail = "the local one is not running; `girsa db start` starts it, for the other checks"
        yield Finding("server", good=True, detail=detail)
        return
    try:
        connection = connect(server_url(settings))
    except GirsaError as error:
        yield Finding("server", good=False, detail=str(error))
        return
    with connection:
        yield from _diagnose_database(settings, connection)


def _diagnose_database(settings: Settings, connection: Connection) -> Iterator[Finding]:
    yield _finding("server", lambda: _check_server(connection))
    schema = _finding("schema", lambda: _check_schema(connection))
    yield schema
    # A `Database` would upgrade a schema that is not the newest.
    if schema.good and _has_newest_schema(connection):
        database = Database(settings)
        yield _finding("read-only login", lambda: _check_reader(database))
        yield _finding("broker", lambda: _check_broker(database))
        yield _finding("workers", lambda: _check_workers(connection))


def _finding(subject: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(subject, good=True, detail=check())
    except Exception as error:
        lines = str(error).splitlines()
        return Finding(subject, good=False, detail=lines[0] if lines else repr(error))


def _check_home(home: Path) -> str:
    # The home folder is made on first use, so a parent may have to stand in for it.
    nearest = next(path for path in (home, *home.parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        raise GirsaError(f"{nearest} is not a folder that you can write; set GIRSA_HOME to one")
    free = shutil.disk_usage(nearest).free
    if free < _LEAST_FREE_SPACE:
        raise GirsaError(f"{home} has only {free // _MEGABYTE} MB free")
    return f"{home}, with {free // _GIGABYTE} GB free"


def _check_plugins() -> str:
    """Loads every plugin and its views, and lists the analyzers."""
    for kind in ("reader", "export", "command", "topic", "page", "method"):
        for name in plugins.installed(kind):
            plugins.load(kind, name)
    analyzer_scripts()
    return ", ".join(analyzer_class(name).name for name in plugins.installed("analyzer"))


def _check_gpu() -> str:
    if not shutil.which("nvidia-smi"):
        return "none; encoders run on the processor"
    if not torch.cuda.is_available():
        raise GirsaError(
            f"this machine has NVIDIA's driver, but torch {torch.__version__} cannot use a GPU"
        )
    return f"{torch.cuda.device_count()} × {torch.cuda.get_device_name()}"


def _extension_version(connection: Connection, name: str) -> str | None:
    """The version that the database has, or else the one that the server offers."""
    query = """SELECT coalesce(installed_version, default_version)
               FROM pg_available_extensions WHERE name = %s"""
    version: str | None = value(connection, query, [name])
    return version


def _is_usable_pgvector(version: str | None) -> bool:
    if not version:
        return False
    major_and_minor = tuple(int(number) for number in version.split(".")[:2])
    return major_and_minor >= _OLDEST_PGVECTOR


def _check_server(connection: Connection) -> str:
    # Version 18.1 is reported as 180001.
    version = connection.info.server_version // 10_000
    if version < _OLDEST_POSTGRESQL:
        raise GirsaError(
            f"PostgreSQL {version} is too old; Girsa needs {_OLDEST_POSTGRESQL} or later"
        )
    pgvector = _extension_version(connection, "vector")
    if not _is_usable_pgvector(pgvector) or not _extension_version(connection, "pg_trgm"):
        raise GirsaError("the server needs pg_trgm, and pgvector 0.8 or later")
    address = f"{connection.info.host}:{connection.info.port}"
    return f"PostgreSQL {version} with pgvector {pgvector}, at {address}"


def _has_newest_schema(connection: Connection) -> bool:
    return schema_revision(connection) == known_revisions()[-1]


def _check_schema(connection: Connection) -> str:
    is_prepared = value(connection, "SELECT to_regclass('private.reader')")
    if not is_prepared:
        if connection.info.parameter_status("is_superuser") == "on":
            return "it will be made on first use"
        raise GirsaError(
            "the database is not prepared; "
            "have its administrator run the output of `girsa db setup`"
        )
    check_locale(connection)
    revision = schema_revision(connection)
    if revision and revision not in known_revisions():
        raise GirsaError(f"schema {revision} is from a newer Girsa; upgrade this one")
    if _has_newest_schema(connection):
        return f"revision {revision}"
    return "it will be made or upgraded on first use"


def _check_reader(database: Database) -> str:
    query = """SELECT has_schema_privilege('private', 'USAGE')
                   OR has_schema_privilege('public', 'CREATE') AS may_do_more"""
    try:
        (privileges,) = reader.records(database, query)
    except GirsaError as error:
        raise GirsaError(
            f"{error}. Check pg_hba.conf, or run the output of `girsa db setup` again"
        ) from None
    if privileges["may_do_more"]:
        raise GirsaError("it may do more than read; run the output of `girsa db setup` again")
    return "it can read the views"


def _check_broker(database: Database) -> str:
    if not database.settings.broker_url:
        return "a queue in the database"
    try:
        with celery_app(database).connection_for_write() as broker:
            broker.ensure_connection(max_retries=0, timeout=_BROKER_TIMEOUT_SECONDS)
            return str(broker.as_uri())
    except Exception as error:
        raise GirsaError(
            f"GIRSA_BROKER_URL cannot be reached, or its client is not installed: {error}"
        ) from None


def _check_workers(connection: Connection) -> str:
    query = "SELECT gpu FROM store.worker WHERE seen_at > now() - %s * interval '1 s'"
    have_gpus = column(connection, query, [LEASE_SECONDS])
    if have_gpus:
        return f"{len(have_gpus)} up, {have_gpus.count(True)} with a GPU"
    if has_work(connection):
        raise GirsaError(
            "a run is waiting and no worker is up; "
            "`girsa jobs` lists it, and `girsa worker` starts some"
        )
    return "none is up; they start here when there is a run"
