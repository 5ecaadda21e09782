"""Workers that are killed, that hang, or that are sent the same task many times."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from girsa import GirsaError
from girsa.analysis.dispatch import LEASE_SECONDS, has_workers, send_task

PREDICTED_REFS = "SELECT ref FROM predictions ORDER BY ref"
ALL_REFS = [(f"{chapter}:1",) for chapter in range(1, 6)]


@pytest.fixture(autouse=True)
def witness(plugins, add):
    """Five verses, of which the analyzer `faulty` misbehaves on the third."""
    add("A", "1:1\tאחד\n2:1\tשנים\n3:1\tרע\n4:1\tארבעה\n5:1\tחמשה")


@pytest.fixture
def worker(connection, eventually):
    command = [sys.executable, "-m", "girsa", "worker", "--processes", "2"]
    process = subprocess.Popen(command, start_new_session=True)
    eventually(lambda: has_workers(connection))
    yield process
    process.terminate()
    process.wait()


@pytest.mark.parametrize("victim", ["one process", "the whole worker"])
def test_a_kill_mid_run_loses_nothing_and_doubles_nothing(
    girsa, connection, worker, write, rows, eventually, victim
):
    trap = write("trap", "")
    run_id = girsa.start("faulty", {"trap": str(trap), "fault": "wait"})
    pid_file = trap.with_suffix(".pid")
    pid = eventually(lambda: pid_file.exists() and pid_file.read_text())
    if victim == "one process":
        os.kill(int(pid), signal.SIGKILL)
    else:
        os.killpg(worker.pid, signal.SIGKILL)
        worker.wait()
        # This saves waiting for most of its lease.
        backdate = "UPDATE store.worker SET seen_at = seen_at - %s * interval '1 s'"
        connection.execute(backdate, [LEASE_SECONDS - 1])
    trap.unlink()
    assert girsa.wait(run_id).state == "done"
    assert rows(PREDICTED_REFS) == ALL_REFS


def test_a_task_delivered_many_times_does_its_work_once(girsa, connection, worker, rows):
    run_id = girsa.start("faulty")
    for _ in range(20):
        send_task(girsa.database, connection, run_id)
    assert girsa.wait(run_id).results == 5
    assert rows(PREDICTED_REFS) == ALL_REFS


def test_a_chunk_that_kills_its_worker_is_not_tried_for_ever(girsa, write, rows):
    with pytest.raises(GirsaError, match="died each of 3 times"):
        girsa.run("faulty", {"trap": str(write("trap", "")), "fault": "die"})
    assert len(rows(PREDICTED_REFS)) == 4


def test_a_hung_chunk_is_ended_and_the_others_finish(
    connection, cli, write, rows, eventually, monkeypatch
):
    monkeypatch.setenv("GIRSA_CHUNK_TIMEOUT", "200")
    trap = write("trap", "")
    with ThreadPoolExecutor() as background:
        arguments = ["run", "faulty", "--set", f"trap={trap}", "--set", "fault=wait"]
        command = background.submit(cli, *arguments, status=1)
        eventually(trap.with_suffix(".pid").exists)
        connection.execute(
            "UPDATE store.chunk SET started_at = now() - interval '200 s' WHERE state = 'running'"
        )
    assert "GIRSA_CHUNK_TIMEOUT, which is 200 seconds" in command.result().stderr
    assert len(rows(PREDICTED_REFS)) == 4


def test_a_run_that_starts_as_the_last_workers_end_gets_new_ones(
    girsa, connection, rows, eventually
):
    girsa.run("faulty")
    eventually(lambda: not has_workers(connection))
    # The workers have signed off, and their supervisor is still ending.
    girsa.start("faulty", force=True)
    eventually(lambda: rows("SELECT state FROM runs ORDER BY run_id") == [("done",), ("done",)])
