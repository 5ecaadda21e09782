"""One real PostgreSQL for each test process, and a database of its own for each test.

A test's database is a copy of a template. It has only the schema, unless the test asks for the
fixture `sample` or for a template of its own module: see `new_template`.
"""

import gc
import hashlib
import itertools
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pytest
from filelock import FileLock
from hypothesis import settings
from psycopg import Connection, sql
from psycopg.conninfo import conninfo_to_dict

from girsa import Girsa
from girsa.allocation import many_objects
from girsa.analysis.dispatch import has_workers
from girsa.analysis.planning import submit
from girsa.analysis.refreshing import RefreshRequest, plan_refresh
from girsa.analysis.runs import failures
from girsa.analysis.watching import work_here
from girsa.api import selection
from girsa.corpus.editing.records import load_record, save_record
from girsa.db.database import connect
from girsa.db.schema import upgrade
from girsa.db.server import LocalServer
from girsa.demo import import_sample
from girsa.plugins import installed

settings.register_profile(
    "seeded", derandomize=True, max_examples=150, deadline=None, database=None
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
CACHE = ROOT / ".tests_cache"
"""Holds what is slow to make and is the same for every test run. It is safe to delete."""

NAMED_CODE_BLOCK = re.compile(
    r"^```\w+\n(?:#|--|\{#) (?P<name>\S+)(?: #\})?\n(?P<content>.*?)^```", re.DOTALL | re.MULTILINE
)
"""A block of Markdown whose first line is `# NAME`, `-- NAME` or `{# NAME #}`."""

database_numbers = itertools.count()


def pytest_configure():
    """Sets the environment that pytest's workers and the tests' subprocesses inherit."""
    # There is a test process for each core already, so further threads would only contend.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # Without bytecode, each of some hundred subprocesses would compile Girsa's source again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Keeps the cycle collector off what the test modules import, such as torch, for good."""
    with many_objects():
        result = yield
    gc.freeze()
    return result


# The server and its databases


@pytest.fixture(scope="session")
def server():
    """The owner's address."""
    # If the tests run as root, PostgreSQL could not enter pytest's own temporary folder.
    home = Path(tempfile.mkdtemp(prefix="girsa-tests-"))
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("GIRSA_"):
                patch.delenv(name)
        patch.setenv("GIRSA_HOME", str(home))
        patch.setenv("GIRSA_WORKERS", "1")
        url = LocalServer(home).start()
        try:
            tune_for_tests(url)
            Girsa().sql("SELECT 1")
            yield url
        finally:
            LocalServer(home).stop()
            shutil.rmtree(home, ignore_errors=True)


def tune_for_tests(url):
    """A server that is thrown away need not survive a power cut, nor make logins slow to guess."""
    password = conninfo_to_dict(url)["password"]
    with connect(url) as connection:
        connection.execute("ALTER SYSTEM SET fsync = off")
        connection.execute("ALTER SYSTEM SET full_page_writes = off")
        connection.execute("ALTER SYSTEM SET scram_iterations = 1")
        connection.execute("SELECT pg_reload_conf()")
        connection.execute("SET scram_iterations = 1")
        connection.execute(sql.SQL("ALTER ROLE CURRENT_USER PASSWORD {}").format(password))


def address_of(server, name):
    return f"{server.rpartition('/')[0]}/{name}"


def copy_database(server, template_name):
    """Returns the name of the copy."""
    name = f"test_{next(database_numbers)}"
    with connect(server) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template_name} STRATEGY FILE_COPY")
        # A copy does not inherit the privileges on the database itself.
        connection.execute(f"REVOKE TEMPORARY ON DATABASE {name} FROM PUBLIC")
    return name


class Template(NamedTuple):
    """A database of which tests get copies."""

    name: str
    ancestors: tuple[str, ...] = ()
    """The names of the templates that it was built upon."""


SCHEMA_ONLY = Template("with_schema")


@pytest.fixture(scope="session")
def new_database(server):
    """Gives the address of a database for the length of a `with`.

    It is a copy of the template with that name, which by default has only the schema.
    """

    @contextmanager
    def new_database(template=SCHEMA_ONLY.name):
        name = copy_database(server, template)
        try:
            yield address_of(server, name)
        finally:
            with connect(server) as connection:
                connection.execute(f"DROP DATABASE {name} WITH (FORCE)")

    with connect(server) as connection:
        connection.execute(f"CREATE DATABASE {SCHEMA_ONLY.name}")
    upgrade(address_of(server, SCHEMA_ONLY.name))
    return new_database


@dataclass
class TemplateDraft:
    """A template while it is being filled. Its methods are as the fixtures of the same names."""

    template: Template
    girsa: Girsa
    connection: Connection
    folder: Path

    def add(self, siglum, text, work="W", **fields):
        return import_witness(self.girsa, self.folder, siglum, text, work, **fields)

    def run_here(self, analyzer, parameters=None, force=False, **selected):
        return run_in_process(self.girsa, self.connection, analyzer, parameters, force, **selected)


@pytest.fixture(scope="session")
def new_template(server, new_database, tmp_path_factory):
    """Builds a database once, so that several tests can each have a copy of it.

        @pytest.fixture(scope="session")
        def collated_template(new_template, sample_template):
            with new_template(upon=sample_template) as draft:
                draft.add("A", "1:1\\tאחד")
                draft.run_here("collate")
            return draft.template

    The fixture's name must end in `_template`. When a test asks for it, directly or through
    another fixture, its `girsa` is a copy. Without `upon`, a draft begins with only the schema.
    """

    @contextmanager
    def new_template(upon=SCHEMA_ONLY):
        name = copy_database(server, upon.name)
        template = Template(name, ancestors=(*upon.ancestors, upon.name))
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("GIRSA_DATABASE_URL", address_of(server, name))
            girsa = Girsa()
            with girsa.database.connect() as connection:
                yield TemplateDraft(template, girsa, connection, tmp_path_factory.mktemp(name))
                # Copies would otherwise count on workers that serve only the template.
                wait_until(lambda: not has_workers(connection))
        disconnect_for_good(server, name)

    return new_template


def disconnect_for_good(server, name):
    """PostgreSQL copies a database only while nobody is connected to it."""
    with connect(server) as connection:
        connection.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        connection.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s", [name]
        )


def template_asked_for(request):
    """Of the templates among a test's fixtures, the one that is built upon all the others."""
    names = [name for name in request.fixturenames if name.endswith("_template")]
    values = [request.getfixturevalue(name) for name in names]
    templates = [value for value in values if isinstance(value, Template)]
    fullest = max(templates, key=lambda template: len(template.ancestors), default=SCHEMA_ONLY)
    for template in templates:
        if template != fullest and template.name not in fullest.ancestors:
            pytest.fail(f"one of {names} must be built upon the others")
    return fullest


@pytest.fixture(scope="session")
def sample_template(new_template):
    with new_template() as draft:
        import_sample(draft.girsa)
    return draft.template


@pytest.fixture
def empty_database(new_database, monkeypatch):
    with new_database("template1") as url:
        monkeypatch.setenv("GIRSA_DATABASE_URL", url)
        yield url


@pytest.fixture
def girsa(request, new_database, monkeypatch):
    with new_database(template_asked_for(request).name) as url:
        monkeypatch.setenv("GIRSA_DATABASE_URL", url)
        yield Girsa()


@pytest.fixture
def sample(sample_template, girsa):
    """`girsa`, with the bundled sample in it."""
    return girsa


@pytest.fixture
def connection(girsa):
    with girsa.database.connect() as connection:
        yield connection


# What tests do with a database


def write_file(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.fixture
def write(tmp_path):
    """Writes text or bytes to a file in the test's folder, and returns its path."""
    return lambda name, text: write_file(tmp_path, name, text)


def import_witness(girsa, folder, siglum, text, work="W", **fields):
    path = write_file(folder, f"{work}/{siglum}.txt", text)
    report = girsa.import_files(path, work=work, convention="djd", **fields)
    assert not report.errors
    return report


@pytest.fixture
def add(girsa, tmp_path):
    """Imports a witness from text in the djd convention."""
    return partial(import_witness, girsa, tmp_path)


@pytest.fixture
def edit(connection):
    """Changes fields of a witness's record."""

    def edit(witness_id, **fields):
        record = load_record(connection, witness_id)
        digest_as_loaded = record.digest
        vars(record).update(fields)
        save_record(connection, witness_id, record, digest_as_loaded)

    return edit


def run_in_process(girsa, connection, analyzer, parameters=None, force=False, **selected):
    run_id = submit(connection, analyzer, selection(**selected), parameters or {}, force)
    run = work_here(girsa.workers, [run_id])[-1]
    assert run.state == "done", [failures(connection, number) for number in (*run.after, run.id)]
    return run


@pytest.fixture
def run_here(girsa, connection):
    """As `girsa.run`, but this process does the chunks, which saves starting a worker."""
    return partial(run_in_process, girsa, connection)


@pytest.fixture
def refresh_here(girsa, connection):
    """As `girsa.refresh`, but this process does the chunks."""

    def refresh_here(**selected):
        planned = plan_refresh(connection, RefreshRequest(selection(**selected)))
        runs = work_here(girsa.workers, planned.run_ids)
        assert not planned.problems
        assert all(run.state == "done" for run in runs)
        return runs

    return refresh_here


@pytest.fixture
def rows(girsa):
    """Runs a query on the read-only login, and returns its rows as tuples."""

    def rows(query, *parameters):
        return [tuple(row.values()) for row in girsa.sql(query, parameters or None)]

    return rows


@pytest.fixture
def cli():
    """Runs `girsa` in a subprocess, and checks its exit status."""

    def run(*arguments, input=None, status=0, **options):
        command = [sys.executable, "-m", "girsa", *map(str, arguments)]
        done = subprocess.run(
            command, input=input, capture_output=True, text=True, timeout=300, **options
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


def wait_until(condition):
    deadline = time.monotonic() + 120
    while True:
        result = condition()
        if result:
            return result
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)


@pytest.fixture
def eventually():
    """Calls a function until it returns something true, and returns that."""
    return wait_until


# Files that all test processes share


@pytest.fixture(scope="session")
def made_once():
    """Gives a folder of the cache, which `fill` writes unless it has done so for this version."""

    def made_once(name, version, fill):
        CACHE.mkdir(exist_ok=True)
        folder = CACHE / name
        version_file = CACHE / f"{name}.version"
        with FileLock(CACHE / f"{name}.lock"):
            if not version_file.exists() or version_file.read_text() != version:
                version_file.unlink(missing_ok=True)
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                fill(folder)
                version_file.write_text(version)
        return folder

    return made_once


@pytest.fixture(scope="session")
def corpus(made_once):
    """The development corpus, which tests must not change. CORPUS may name an unpacked one."""
    if os.environ.get("CORPUS"):
        return Path(os.environ["CORPUS"]).resolve()
    archive = ROOT.parent / "shared" / "corpus.tar.xz"
    if not archive.exists():
        pytest.skip("the development corpus is not at ../shared/corpus.tar.xz")

    def unpack(folder):
        with tarfile.open(archive, "r|xz") as tar:
            tar.extractall(folder, filter="data")

    version = hashlib.sha256(archive.read_bytes()).hexdigest()
    return made_once("corpus", version, unpack) / "corpus"


def plugin_sources():
    """The content of each file of the plugins in docs/plugins.md and tests/plugins, by its path."""
    sources = {}
    page = (ROOT / "docs" / "plugins.md").read_text("utf-8")
    for block in NAMED_CODE_BLOCK.finditer(page):
        sources[f"documented/{block['name']}"] = block["content"].encode()
    folder = ROOT / "tests" / "plugins"
    for path in sorted(folder.glob("*/**/*")):
        if path.is_file() and "__pycache__" not in path.parts:
            sources[str(path.relative_to(folder))] = path.read_bytes()
    return sources


@pytest.fixture(scope="session")
def plugin_site(made_once):
    """A folder into which pip has installed the plugins of docs/plugins.md and tests/plugins."""
    sources = plugin_sources()

    def install(folder):
        for name, content in sources.items():
            write_file(folder, name, content)
        projects = [path.parent for path in sorted(folder.rglob("pyproject.toml"))]
        pip = [sys.executable, "-m", "pip", "install", "--quiet"]
        offline = ["--no-deps", "--no-index", "--no-build-isolation"]
        subprocess.run([*pip, *offline, "--target", folder / "site", *projects], check=True)

    version = hashlib.sha256(repr(sources).encode()).hexdigest()
    return made_once("plugins", version, install) / "site"


@pytest.fixture
def plugins(plugin_site, monkeypatch):
    """Makes those plugins available to this process and its subprocesses."""
    monkeypatch.setenv("PYTHONPATH", str(plugin_site))
    monkeypatch.syspath_prepend(plugin_site)
    installed.cache_clear()
    yield plugin_site
    installed.cache_clear()
