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
from pathlib import Path

import pytest
from hypothesis import settings

from girsa import Girsa
from girsa.db.database import connect
from girsa.db.server import LocalServer
from girsa.demo import import_sample
from girsa.plugins import installed

settings.register_profile("seeded", derandomize=True, max_examples=150, deadline=None, database=None)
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


@pytest.fixture
def empty_database(server, monkeypatch):
    name = f"test_{next(_numbers)}"
    with connect(server) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    url = f"{server.rpartition('/')[0]}/{name}"
    monkeypatch.setenv("GIRSA_DATABASE_URL", url)
    yield url
    with connect(server) as connection:
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def girsa(empty_database):
    return Girsa()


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
        report = girsa.import_files(write(f"{work}/{siglum}.txt", text), work=work, convention="djd", **fields)
        assert not report.errors
        return report

    return add


@pytest.fixture
def rows(girsa):
    return lambda query, *parameters: [tuple(row.values()) for row in girsa.sql(query, parameters or None)]


@pytest.fixture
def cli():
    def run(*arguments, input=None, status=0, **options):
        command = [sys.executable, "-m", "girsa", *map(str, arguments)]
        done = subprocess.run(command, input=input, capture_output=True, text=True, timeout=300, **options)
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
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, "--target", folder / "site", folder / "documented", folder / "faulty"], check=True)
    return folder / "site"


@pytest.fixture
def plugins(plugin_site, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(plugin_site))
    monkeypatch.syspath_prepend(plugin_site)
    installed.cache_clear()
    yield plugin_site
    installed.cache_clear()
