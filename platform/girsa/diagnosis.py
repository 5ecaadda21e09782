"""Checks a set-up, and says what is wrong with it. It starts and changes nothing."""

import os
import shutil
from collections.abc import Callable, Iterator
from typing import NamedTuple

from girsa import plugins
from girsa.analysis.analyzer import analyzer_class
from girsa.analysis.broker import celery_app
from girsa.analysis.dispatch import LEASE_SECONDS, has_work
from girsa.db import reader
from girsa.db.database import (
    Connection,
    Database,
    connect,
    known_revisions,
    schema_revision,
    server_url,
    value,
)
from girsa.db.server import LocalServer
from girsa.db.setup import check_locale
from girsa.errors import GirsaError
from girsa.settings import Settings

_LEAST_FREE, _OLDEST_SERVER = 2 * 2**30, 16


class Finding(NamedTuple):
    subject: str
    good: bool
    detail: str


def _checked(subject: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(subject, True, check())
    except Exception as error:
        return Finding(subject, False, (str(error).splitlines() or [repr(error)])[0])


def _home(settings: Settings) -> str:
    existing = next(path for path in (settings.home, *settings.home.parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK | os.X_OK):
        raise GirsaError(f"{existing} is not a folder that you can write; set GIRSA_HOME to one")
    if (free := shutil.disk_usage(existing).free) < _LEAST_FREE:
        raise GirsaError(f"{settings.home} has only {free >> 20} MB free")
    return f"{settings.home}, with {free >> 30} GB free"


def _plugins() -> str:
    for kind in ("reader", "export", "command"):
        for name in plugins.installed(kind):
            plugins.load(kind, name)
    return ", ".join(analyzer_class(name).name for name in plugins.installed("analyzer"))


def _server(connection: Connection) -> str:
    if (version := connection.info.server_version // 10000) < _OLDEST_SERVER:
        raise GirsaError(f"PostgreSQL {version} is too old; Girsa needs {_OLDEST_SERVER} or later")
    query = "SELECT coalesce(installed_version, default_version) FROM pg_available_extensions WHERE name = %s"
    vector, trigrams = (value(connection, query, [name]) for name in ("vector", "pg_trgm"))
    if not (vector and trigrams) or [*map(int, vector.split(".")[:2])] < [0, 8]:
        raise GirsaError("the server needs pg_trgm, and pgvector 0.8 or later")
    return f"PostgreSQL {version} with pgvector {vector}, at {connection.info.host}:{connection.info.port}"


def _schema(connection: Connection) -> str:
    if not value(connection, "SELECT to_regclass('private.reader')"):
        if connection.info.parameter_status("is_superuser") != "on":
            raise GirsaError(
                "the database is not prepared; have its administrator run the output of `girsa db setup`"
            )
        return "it will be made on first use"
    check_locale(connection)
    if (found := schema_revision(connection)) and found not in known_revisions():
        raise GirsaError(f"schema {found} is from a newer Girsa; upgrade this one")
    return (
        f"revision {found}"
        if found == known_revisions()[-1]
        else "it will be made or upgraded on first use"
    )


def _reader(database: Database) -> str:
    query = "SELECT has_schema_privilege('private', 'USAGE') OR has_schema_privilege('public', 'CREATE') AS too_much"
    try:
        too_much = reader.records(database, query)[0]["too_much"]
    except GirsaError as error:
        raise GirsaError(
            f"{error}. Check pg_hba.conf, or run the output of `girsa db setup` again"
        ) from None
    if too_much:
        raise GirsaError("it may do more than read; run the output of `girsa db setup` again")
    return "it can read the views"


def _broker(database: Database) -> str:
    if not database.settings.broker_url:
        return "a queue in the database"
    try:
        with celery_app(database).connection_for_write() as link:
            link.ensure_connection(max_retries=0, timeout=5)
            return str(link.as_uri())
    except Exception as error:
        raise GirsaError(
            f"GIRSA_BROKER_URL cannot be reached, or its client is not installed: {error}"
        ) from None


def _workers(connection: Connection) -> str:
    query = "SELECT count(*), count(*) FILTER (WHERE gpu) FROM store.worker WHERE seen_at > now() - %s * interval '1 s'"
    count, gpus = connection.execute(query, [LEASE_SECONDS]).fetchall()[0]
    if not count and has_work(connection):
        raise GirsaError(
            "a run is waiting and no worker is up; `girsa jobs` lists it, and `girsa worker` starts some"
        )
    return (
        f"{count} up, {gpus} with a GPU"
        if count
        else "none is up; they start here when there is a run"
    )


def _gpu() -> str:
    if not shutil.which("nvidia-smi"):
        return "none; encoders run on the processor"
    import torch

    if not torch.cuda.is_available():
        raise GirsaError(
            f"this machine has NVIDIA's driver, but torch {torch.__version__} cannot use a GPU"
        )
    return f"{torch.cuda.device_count()} × {torch.cuda.get_device_name()}"


def diagnose(settings: Settings) -> Iterator[Finding]:
    yield _checked("home", lambda: _home(settings))
    yield _checked("plugins", _plugins)
    yield _checked("GPU", _gpu)
    if not settings.database_url and not LocalServer(settings.home).url():
        yield Finding(
            "server",
            True,
            "the local one is not running; `girsa db start` starts it, for the other checks",
        )
        return
    try:
        connection = connect(server_url(settings))
    except GirsaError as error:
        yield Finding("server", False, str(error))
        return
    with connection:
        yield _checked("server", lambda: _server(connection))
        yield (schema := _checked("schema", lambda: _schema(connection)))
        if schema.good and schema_revision(connection) == known_revisions()[-1]:
            database = Database(settings)
            yield _checked("read-only login", lambda: _reader(database))
            yield _checked("broker", lambda: _broker(database))
            yield _checked("workers", lambda: _workers(connection))
