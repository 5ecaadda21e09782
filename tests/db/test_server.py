"""The local server."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from girsa.db.server import LocalServer


def test_the_local_server_starts_on_first_use_and_after_a_stop_or_crash(
    tmp_path, cli, monkeypatch, eventually
):
    monkeypatch.delenv("GIRSA_DATABASE_URL", raising=False)
    monkeypatch.setenv("GIRSA_HOME", str(tmp_path / "a folder"))
    server = LocalServer(tmp_path / "a folder")
    try:
        assert "not running" in cli("db", "status", status=1).stdout
        command = [sys.executable, "-m", "girsa", "sql", "SELECT count(*) FROM words"]
        firsts = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
        assert [first.wait(300) for first in firsts] == [0, 0]
        address = cli("db", "url").stdout
        cli("db", "stop")
        assert cli("db", "url").stdout == address

        pid = int((server.folder / "cluster" / "data" / "postmaster.pid").read_text().split()[0])
        os.kill(pid, signal.SIGKILL)
        eventually(lambda: not Path(f"/proc/{pid}").exists())
        assert "1" in cli("sql", "SELECT 1").stdout
    finally:
        server.stop()
        shutil.rmtree(server.folder, ignore_errors=True)
