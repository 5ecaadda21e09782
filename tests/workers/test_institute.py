"""Several machines, another broker, and a database or importer that dies."""

import asyncio
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import rattler

from girsa import Girsa
from girsa.analysis.dispatch import has_workers
from girsa.db.database import column, connect, value
from girsa.db.server import LocalServer
from girsa_analyzers.tour import STEPS

GIRSA = [sys.executable, "-m", "girsa"]
THREE_VERSES = "1:1\tאחד\n2:1\tרע\n3:1\tשלשה"
"""The analyzer `faulty` misbehaves on the second."""


@contextmanager
def running(*command, **options):
    with subprocess.Popen([*map(str, command)], **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def machine(girsa, connection, tmp_path, eventually):
    """Runs a worker that has a home of its own, and knows nothing but the addresses.

    The `with` gives the worker's name.
    """

    def worker_names():
        return set(column(connection, "SELECT name FROM store.worker"))

    @contextmanager
    def machine(name, **variables):
        environment = {key: os.environ[key] for key in os.environ if not key.startswith("GIRSA_")}
        environment["GIRSA_HOME"] = str(tmp_path / name)
        environment["GIRSA_DATABASE_URL"] = girsa.database.url
        earlier_names = worker_names()
        with running(*GIRSA, "worker", "--processes", 1, env=environment | variables, cwd="/"):
            (worker_name,) = eventually(lambda: worker_names() - earlier_names)
            yield worker_name

    return machine


def test_workers_that_share_only_the_database_run_every_analyzer_and_gpu_work_has_its_queue(
    sample, connection, machine
):
    def workers_of_runs(want_gpu):
        query = """SELECT DISTINCT worker FROM store.chunk JOIN store.run ON run.id = run_id
                   WHERE run.gpu = %s"""
        return set(column(connection, query, [want_gpu]))

    with (
        machine("plain", CUDA_VISIBLE_DEVICES="") as plain,
        machine("gpu", CUDA_VISIBLE_DEVICES="0") as gpu,
    ):
        for step in STEPS:
            sample.run(step.analyzer, step.parameters, work=step.works)
    assert workers_of_runs(want_gpu=True) == {gpu}
    assert workers_of_runs(want_gpu=False) <= {plain, gpu}


@pytest.fixture
def redis_program(made_once):
    """The machine's own redis-server, or else conda-forge's."""

    async def install(folder):
        machine = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], ["redis-server"], virtual_packages=machine)
        await rattler.install(records, folder, show_progress=False)

    if shutil.which("redis-server"):
        return "redis-server"
    prefix = made_once("redis", "1", lambda folder: asyncio.run(install(folder)))
    return prefix / "bin" / "redis-server"


def test_redis_works_as_the_broker_and_doctor_sees_when_it_is_down(
    redis_program, plugins, add, cli, machine, rows, monkeypatch
):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        _, port = probe.getsockname()
    url = f"redis://127.0.0.1:{port}/0"
    add("A", "1:1\tאחד\n2:1\tשנים")
    monkeypatch.setenv("GIRSA_BROKER_URL", url)
    options = ["--port", port, "--bind", "127.0.0.1", "--save", ""]
    with running(redis_program, *options, stdout=subprocess.PIPE) as redis:
        assert any(b"Ready to accept" in line for line in redis.stdout)
        with machine("other", GIRSA_BROKER_URL=url):
            cli("run", "faulty")
            assert "workers: 1 up" in cli("doctor").stdout
    assert rows("SELECT count(*) FROM predictions") == [(2,)]
    assert "WRONG  broker: GIRSA_BROKER_URL cannot be reached" in cli("doctor", status=1).stdout


def test_a_killed_import_leaves_nothing_and_two_at_once_store_the_text_once(
    connection, write, rows, eventually
):
    verse = "אלה שמות בני ישראל " * 5
    path = write("A.txt", "".join(f"{chapter}:1\t{verse}\n" for chapter in range(1, 2001)))
    with connection.transaction():
        # An import writes this table last, so it waits here with all the rest written.
        connection.execute("LOCK store.segment")
        with running(*GIRSA, "import", path) as importer:
            eventually(lambda: value(connection, "SELECT true FROM pg_locks WHERE NOT granted"))
            importer.kill()
    assert rows("TABLE witnesses") == []
    importers = [subprocess.Popen([*GIRSA, "import", path]) for _ in range(2)]
    assert [importer.wait() for importer in importers] == [0, 0]
    assert rows("SELECT count(*) FROM words") == [(40_000,)]


@pytest.fixture
def local_server(server):
    return LocalServer(Path(os.environ["GIRSA_HOME"]))


@pytest.fixture
def default_girsa(server, local_server):
    """The local server's own database, which is made afresh after the test.

    It is the only one for which a command starts the server again.
    """
    yield Girsa()
    local_server.start()
    with connect(f"{server.rpartition('/')[0]}/postgres") as connection:
        connection.execute("DROP DATABASE girsa WITH (FORCE)")
        connection.execute("CREATE DATABASE girsa")
    Girsa().sql("SELECT 1")


def kill_with_its_backends(local_server):
    pid_file = local_server.folder / "cluster" / "data" / "postmaster.pid"
    postmaster = pid_file.read_text().splitlines()[0]
    backends = Path(f"/proc/{postmaster}/task/{postmaster}/children").read_text().split()
    for pid in (postmaster, *backends):
        # A backend may have ended by itself meanwhile.
        with suppress(ProcessLookupError):
            os.kill(int(pid), signal.SIGKILL)


def test_a_run_survives_the_death_of_postgres(
    default_girsa, local_server, plugins, write, eventually
):
    default_girsa.import_files(write("A.txt", THREE_VERSES))
    trap = write("trap", "")
    with running(*GIRSA, "run", "faulty", f"--set=trap={trap}", "--set=fault=wait") as run:
        eventually(trap.with_suffix(".pid").exists)
        kill_with_its_backends(local_server)
        trap.unlink()
        assert run.wait(200) == 0
    predictions = Girsa().sql("SELECT ref FROM predictions ORDER BY ref")
    assert [row["ref"] for row in predictions] == ["1:1", "2:1", "3:1"]
    with default_girsa.database.connect() as connection:
        eventually(lambda: not has_workers(connection))


def test_a_run_that_nobody_watches_goes_on_after_the_database_restarts(
    plugins, add, write, server, local_server, rows, eventually
):
    add("A", THREE_VERSES)
    trap = write("trap", "")
    Girsa().start("faulty", {"trap": str(trap), "fault": "wait"})
    eventually(trap.with_suffix(".pid").exists)
    local_server.stop()
    trap.unlink()
    assert local_server.start() == server
    eventually(lambda: rows("SELECT state, results FROM runs") == [("done", 3)])
