"""One real PostgreSQL for the whole test run, and a database of its own for each test."""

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
from pathlib import Path

import pytest
from hypothesis import settings

from girsa import Girsa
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
_numbers = itertools.count()


@pytest.fixture(scope="session")
def server():
    """The owner's address. The folder is not pytest's, which PostgreSQL could not enter if we are root."""
    home = Path(tempfile.mkdtemp(prefix="girsa-tests-"))
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("GIRSA_")]:
            patch.delenv(name)
        patch.setenv("GIRSA_HOME", str(home))
        patch.setenv("GIRSA_WORKERS", "1")
        url = LocalServer(home).start()
        with connect(url) as connection:
            connection.execute("ALTER SYSTEM SET fsync = off")
            connection.execute("SELECT pg_reload_conf()")
        Girsa().sql("SELECT 1")
        yield url
        LocalServer(home).stop()
    shutil.rmtree(home, ignore_errors=True)


@pytest.fixture(scope="session")
def new_database(server):
    """Gives the address of a database for the length of a `with`. By default it has the schema already."""

    @contextmanager
    def new_database(template="with_schema"):
        name = f"test_{next(_numbers)}"
        with connect(server) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
            connection.execute(
                f"REVOKE TEMPORARY ON DATABASE {name} FROM PUBLIC"
            )  # which a copy does not inherit
        try:
            yield f"{server.rpartition('/')[0]}/{name}"
        finally:
            with connect(server) as connection:
                connection.execute(f"DROP DATABASE {name} WITH (FORCE)")

    with connect(server) as connection:
        connection.execute("CREATE DATABASE with_schema")
    upgrade(f"{server.rpartition('/')[0]}/with_schema")
    return new_database


@pytest.fixture
def empty_database(new_database, monkeypatch):
    with new_database("template1") as url:
        monkeypatch.setenv("GIRSA_DATABASE_URL", url)
        yield url


@pytest.fixture
def girsa(new_database, monkeypatch):
    with new_database() as url:
        monkeypatch.setenv("GIRSA_DATABASE_URL", url)
        yield Girsa()


@pytest.fixture
def connection(girsa):
    with girsa.database.connect() as connection:
        yield connection


@pytest.fixture
def run_here(girsa, connection):
    """As `girsa.run`, but this process does the chunks, which saves starting a worker."""

    def run_here(analyzer, parameters=None, force=False, **selected):
        run = work_here(
            girsa.workers,
            [submit(connection, analyzer, selection(**selected), parameters or {}, force)],
        )[-1]
        assert run.state == "done", [failures(connection, each) for each in (*run.after, run.id)]
        return run

    return run_here


@pytest.fixture
def edit(connection):
    def edit(witness_id, **fields):
        record = load_record(connection, witness_id)
        seen = record.digest
        vars(record).update(fields)
        save_record(connection, witness_id, record, seen)

    return edit


@pytest.fixture
def refresh_here(girsa, connection):
    def refresh_here(**selected):
        planned = plan_refresh(connection, RefreshRequest(selection(**selected)))
        runs = work_here(girsa.workers, planned.run_ids)
        assert not planned.problems and all(run.state == "done" for run in runs)
        return runs

    return refresh_here


@pytest.fixture
def sample(girsa):
    import_sample(girsa)
    return girsa


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture
def add(girsa, write):
    """Imports a witness from text in the djd convention."""

    def add(siglum, text, work="W", **fields):
        report = girsa.import_files(
            write(f"{work}/{siglum}.txt", text), work=work, convention="djd", **fields
        )
        assert not report.errors
        return report

    return add


@pytest.fixture
def rows(girsa):
    return lambda query, *parameters: [
        tuple(row.values()) for row in girsa.sql(query, parameters or None)
    ]


@pytest.fixture
def cli():
    def run(*arguments, input=None, status=0, **options):
        command = [sys.executable, "-m", "girsa", *map(str, arguments)]
        done = subprocess.run(
            command, input=input, capture_output=True, text=True, timeout=300, **options
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def eventually():
    def wait(condition):
        deadline = time.monotonic() + 120
        while not (result := condition()):
            assert time.monotonic() < deadline, "the condition never held"
            time.sleep(0.05)
        return result

    return wait


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    archive = ROOT.parent / "shared" / "corpus.tar.xz"
    if not archive.exists():
        pytest.skip("the development corpus is not at ../shared/corpus.tar.xz")
    folder = tmp_path_factory.mktemp("corpus")
    with tarfile.open(archive) as tar:
        tar.extractall(folder, filter="data")
    yield folder / "corpus"
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture(scope="session")
def plugin_site(tmp_path_factory):
    """A folder into which pip has installed the plugin of docs/plugins.md, and one that misbehaves."""
    folder = tmp_path_factory.mktemp("plugins")
    page = (ROOT / "docs" / "plugins.md").read_text("utf-8")
    (folder / "documented").mkdir()
    for name, content in re.findall(r"```\w+\n# (\S+)\n(.*?)```", page, re.DOTALL):
        (folder / "documented" / name).write_text(content, "utf-8")
    shutil.copytree(ROOT / "tests" / "plugins" / "faulty", folder / "faulty")
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
    ]
    subprocess.run(
        [*pip, "--target", folder / "site", folder / "documented", folder / "faulty"], check=True
    )
    return folder / "site"


@pytest.fixture
def plugins(plugin_site, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(plugin_site))
    monkeypatch.syspath_prepend(plugin_site)
    installed.cache_clear()
    yield plugin_site
    installed.cache_clear()
