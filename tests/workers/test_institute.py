"""Several machines, another broker, and a database or importer that dies."""

import asyncio
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
import rattler

from girsa import Girsa
from girsa.analysis.dispatch import has_workers
from girsa.db.database import column, value
from girsa.db.server import LocalServer
from girsa.demo import STEPS

GIRSA = [sys.executable, "-m", "girsa"]


@contextmanager
def running(*command, **options):
    with subprocess.Popen([*map(str, command)], **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def machine(girsa, tmp_path, eventually):
    """A worker with a home of its own, which knows nothing but the addresses."""

    @contextmanager
    def start(name, **settings):
        own = {key: text for key, text in os.environ.items() if not key.startswith("GIRSA_")}
        own |= {
            "GIRSA_HOME": str(tmp_path / name),
            "GIRSA_DATABASE_URL": girsa.database.url,
            **settings,
        }
        with girsa.database.connect() as connection:
            before = set(column(connection, "SELECT name FROM store.worker"))
            with running(*GIRSA, "worker", "--processes", 1, env=own, cwd="/"):
                yield eventually(
                    lambda: set(column(connection, "SELECT name FROM store.worker")) - before
                ).pop()

    return start


def test_workers_that_share_only_the_database_run_every_analyzer_and_gpu_work_has_its_queue(
    sample, machine
):
    with (
        machine("plain", CUDA_VISIBLE_DEVICES="") as plain,
        machine("gpu", CUDA_VISIBLE_DEVICES="0") as gpu,
    ):
        for step in STEPS:
            sample.run(step.analyzer, step.parameters, work=step.works)
        with sample.database.connect() as connection:
            query = "SELECT DISTINCT worker FROM store.chunk JOIN store.run r ON r.id = run_id WHERE r.gpu = %s"
            assert column(connection, query, [True]) == [gpu]
            assert set(column(connection, query, [False])) <= {plain, gpu}


def test_redis_works_as_the_broker_and_doctor_sees_when_it_is_down(
    plugins, add, cli, machine, rows, monkeypatch, tmp_path
):
    async def install():
        records = await rattler.solve(
            ["conda-forge"], ["redis-server"], virtual_packages=rattler.VirtualPackage.detect()
        )
        await rattler.install(records, tmp_path / "redis", show_progress=False)

    if not (program := shutil.which("redis-server")):
        asyncio.run(install())
        program = tmp_path / "redis/bin/redis-server"
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    add("A", "1:1\tאחד\n2:1\tשנים")
    monkeypatch.setenv("GIRSA_BROKER_URL", url := f"redis://127.0.0.1:{port}/0")
    with running(
        program, "--port", port, "--bind", "127.0.0.1", "--save", "", stdout=subprocess.PIPE
    ) as redis:
        assert any(b"Ready to accept" in line for line in redis.stdout)
        with machine("other", GIRSA_BROKER_URL=url):
            cli("run", "faulty")
            assert "workers: 1 up" in cli("doctor").stdout
    assert rows("SELECT count(*) FROM predictions") == [(2,)]
    assert "WRONG  broker: GIRSA_BROKER_URL cannot be reached" in cli("doctor", status=1).stdout


def test_a_killed_import_leaves_nothing_and_two_at_once_store_the_text_once(
    girsa, write, rows, eventually
):
    path = write("A.txt", "".join(f"{n}:1\t{'אלה שמות בני ישראל ' * 5}\n" for n in range(1, 2001)))
    with girsa.database.connect() as connection:
        with connection.transaction():
            connection.execute("LOCK store.segment")  # which an import writes last
            with running(*GIRSA, "import", path) as importer:
                eventually(lambda: value(connection, "SELECT true FROM pg_locks WHERE NOT granted"))
                importer.kill()
        assert rows("TABLE witnesses") == []
    assert [
        each.wait() for each in [subprocess.Popen([*GIRSA, "import", path]) for _ in range(2)]
    ] == [0, 0]
    assert rows("SELECT count(*) FROM words") == [(40_000,)]


def test_a_run_survives_the_death_of_postgres(server, plugins, write, eventually, monkeypatch):
    home = Path(tempfile.mkdtemp(prefix="girsa-tests-"))
    monkeypatch.setenv("GIRSA_HOME", str(home))
    try:
        (girsa := Girsa()).import_files(write("A.txt", "1:1\tאחד\n2:1\tרע\n3:1\tשלשה"))
        trap = write("trap", "")
        with running(*GIRSA, "run", "faulty", f"--set=trap={trap}", "--set=fault=wait") as run:
            eventually(trap.with_suffix(".pid").exists)
            postmaster = int((home / "postgres/cluster/data/postmaster.pid").read_text().split()[0])
            children = Path(f"/proc/{postmaster}/task/{postmaster}/children").read_text().split()
            for pid in (postmaster, *map(int, children)):
                os.kill(pid, signal.SIGKILL)
            trap.unlink()
            assert run.wait(200) == 0
        assert [row["ref"] for row in Girsa().sql("SELECT ref FROM predictions ORDER BY 1")] == [
            "1:1",
            "2:1",
            "3:1",
        ]
        with girsa.database.connect() as connection:
            eventually(lambda: not has_workers(connection))
    finally:
        LocalServer(home).stop()
        shutil.rmtree(home, ignore_errors=True)


def test_a_run_that_nobody_watches_goes_on_after_the_database_restarts(
    plugins, add, write, server, rows, eventually
):
    add("A", "1:1\tאחד\n2:1\tרע\n3:1\tשלשה")
    trap = write("trap", "")
    Girsa().start("faulty", {"trap": str(trap), "fault": "wait"})
    eventually(trap.with_suffix(".pid").exists)
    local = LocalServer(Path(os.environ["GIRSA_HOME"]))
    local.stop()
    trap.unlink()
    assert local.start() == server
    eventually(lambda: rows("SELECT state, results FROM runs") == [("done", 3)])
