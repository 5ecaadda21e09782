"""The local PostgreSQL server, installed and started under GIRSA_HOME on first use.

PostgreSQL refuses to run as root, so under root its programs run as `nobody`.
"""

import logging
import os
import pwd
import secrets
import shutil
import socket
import stat
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
lazy import asyncio
lazy from concurrent.futures import ThreadPoolExecutor

lazy import rattler
lazy from filelock import FileLock

from girsa.errors import GirsaError
from girsa.settings import ROOT_HOME

PACKAGES = ("postgresql 18.*", "pgvector 0.8.*")
_OWNER = "girsa"
_DATABASE = "girsa"
_HOST = "127.0.0.1"
_CONFIGURATION = f"""
listen_addresses = '{_HOST}'
unix_socket_directories = ''
shared_buffers = 512MB
work_mem = 64MB
maintenance_work_mem = 512MB
max_wal_size = 4GB
wal_level = minimal
max_wal_senders = 0
random_page_cost = 1.1
jit = off
"""

# The lines of postmaster.pid, counted from 0.
_PID_LINE = 0
_PORT_LINE = 3
_STATUS_LINE = 7

_PATIENCE_SECONDS = 600
"""How long a start or stop may take. Recovery after a crash can be slow."""
_LOG_CHARACTERS_SHOWN = 600

log = logging.getLogger(__name__)


class LocalServer:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._folder_or_link = home / "postgres"
        self._password_file = home / "password"
        is_root = os.geteuid() == 0
        self._nobody = pwd.getpwnam("nobody") if is_root else None

    @property
    def folder(self) -> Path:
        """Where its programs and data are."""
        return self._folder_or_link.resolve()

    @property
    def _cluster(self) -> Path:
        """The only folder that the server's account may write to."""
        return self.folder / "cluster"

    @property
    def _data(self) -> Path:
        return self._cluster / "data"

    @property
    def _log_file(self) -> Path:
        return self._cluster / "server.log"

    def url(self) -> str | None:
        """The owner's address, if the server is up. It runs no program, so it is quick."""
        try:
            lines = (self._data / "postmaster.pid").read_text().splitlines()
            os.kill(int(lines[_PID_LINE]), 0)  # Signal 0 only checks that the process exists.
            if lines[_STATUS_LINE].strip() != "ready":
                return None
            password = self._password_file.read_text()
        except OSError, IndexError, ValueError:
            return None
        return f"postgresql://{_OWNER}:{password}@{_HOST}:{lines[_PORT_LINE]}/{_DATABASE}"

    def start(self) -> str:
        """Installs and starts the server as far as need be, and returns the owner's address."""
        try:
            self._home.mkdir(parents=True, exist_ok=True)
            with FileLock(self._home / "server.lock"):
                if not self._data.exists():
                    self._create()
                if not self._is_running():
                    self._pg_ctl("start", "-l", self._log_file, "-o", f"-p {self._choose_port()}")
        except OSError as error:
            message = f"the local server cannot be set up in {self._home}: {error}"
            raise GirsaError(message) from None
        url = self.url()
        if url is None:
            raise GirsaError(f"the local server is not ready; see {self._log_file}")
        return url

    def stop(self) -> bool:
        """Returns whether it was running."""
        was_running = self._data.exists() and self._is_running()
        if was_running:
            self._pg_ctl("stop", "-m", "fast")
        return was_running

    def _is_running(self) -> bool:
        return self._pg_ctl("status", check=False).returncode == 0

    def _create(self) -> None:
        log.info("Setting up PostgreSQL in %s", self._home)
        # Whatever the user's umask, the server's account must be able to run the programs.
        users_umask = os.umask(0o022)
        try:
            self._make_folder()
            _install(self.folder / "programs", self.folder / "downloads")
        finally:
            os.umask(users_umask)

        shutil.rmtree(self._cluster, ignore_errors=True)
        self._cluster.mkdir(mode=0o700)
        if self._nobody:
            os.chown(self._cluster, self._nobody.pw_uid, self._nobody.pw_gid)
        # The data get their real name only when whole, so an interrupted set-up starts again.
        draft = self._cluster / "draft"
        self._initialise(draft)
        draft.rename(self._data)

    def _make_folder(self) -> None:
        if self._nobody and not self._folder_or_link.exists():
            others_can_reach_home = all(
                folder.stat().st_mode & stat.S_IXOTH for folder in self._home.parents
            )
            if others_can_reach_home:
                self._home.chmod(self._home.stat().st_mode | stat.S_IXGRP | stat.S_IXOTH)
            else:
                self._link_to_open_folder()
        self.folder.mkdir(exist_ok=True)

    def _link_to_open_folder(self) -> None:
        ROOT_HOME.mkdir(parents=True, exist_ok=True)
        open_folder = Path(tempfile.mkdtemp(prefix="server-", dir=ROOT_HOME))
        open_folder.chmod(0o755)
        self._folder_or_link.symlink_to(open_folder)
        message = "PostgreSQL runs as nobody, who cannot enter that folder: its files are in %s"
        log.info(message, open_folder)

    def _initialise(self, data: Path) -> None:
        """Makes a cluster with one database, which takes only passwords and only from this host."""
        password = secrets.token_hex(24)
        self._password_file.touch(mode=0o600)
        self._password_file.write_text(password)

        # pg_trgm finds no trigrams in Hebrew when LC_CTYPE is C.
        ctype = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
        locale = ["-E", "UTF8", "--locale=C", f"--lc-ctype={ctype}"]
        self._run("initdb", "-D", data, "-U", _OWNER, "--auth=reject", *locale)

        # In single-user mode, each line of the input is a statement.
        single_user = ["--single", "-D", str(data), "-c", "exit_on_error=on", "postgres"]
        statements = f"CREATE DATABASE {_DATABASE}\nALTER ROLE {_OWNER} PASSWORD '{password}'\n"
        self._run("postgres", *single_user, input=statements)

        (data / "pg_hba.conf").write_text(f"host all all {_HOST}/32 scram-sha-256\n")
        with (data / "postgresql.conf").open("a") as configuration:
            configuration.write(_CONFIGURATION)

    def _choose_port(self) -> int:
        """The port of the last start if it is free, so that saved addresses keep working."""
        port_file = self._home / "port"
        with socket.socket() as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                probe.bind((_HOST, int(port_file.read_text())))
            except OSError, ValueError:
                probe.bind((_HOST, 0))  # The system chooses a free one.
            _, port = probe.getsockname()
        port_file.write_text(str(port))
        return int(port)

    def _pg_ctl(
        self, *arguments: str | Path, check: bool = True
    ) -> subprocess.CompletedProcess[str]:
        waiting = ["-w", "-t", str(_PATIENCE_SECONDS)]
        return self._run("pg_ctl", "-D", self._data, *waiting, *arguments, check=check)

    def _run(
        self, program: str, *arguments: str | Path, input: str = "", check: bool = True
    ) -> subprocess.CompletedProcess[str]:
        """Runs one of PostgreSQL's programs, apart from the user's environment and terminal."""
        nobody = self._nobody
        process = subprocess.run(
            [self.folder / "programs" / "bin" / program, *arguments],
            input=input,
            capture_output=True,
            text=True,
            cwd="/",
            env={"PATH": os.defpath, "LC_ALL": "C"},
            user=nobody.pw_uid if nobody else None,
            group=nobody.pw_gid if nobody else None,
            extra_groups=[] if nobody else None,
            start_new_session=True,
        )
        if check and process.returncode != 0:
            detail = process.stderr.strip()
            with suppress(OSError):
                server_log = self._log_file.read_text(errors="replace")
                detail += "\n" + server_log[-_LOG_CHARACTERS_SHOWN:]
            raise GirsaError(f"the local server's {program} failed: {detail}")
        return process


def _install(prefix: Path, downloads: Path) -> None:
    """Installs PostgreSQL and pgvector from conda-forge."""

    async def install() -> None:
        this_machine = rattler.VirtualPackage.detect()
        packages = await rattler.solve(["conda-forge"], PACKAGES, virtual_packages=this_machine)
        await rattler.install(packages, prefix, cache_dir=downloads, show_progress=False)

    try:
        # In a thread of its own, since a notebook already runs an event loop in this one.
        with ThreadPoolExecutor(1) as pool:
            pool.submit(asyncio.run, install()).result()
    except Exception as error:
        raise GirsaError(
            f"PostgreSQL could not be installed from conda-forge ({error}). "
            "Check the network, or set GIRSA_DATABASE_URL to a server of your own."
        ) from None
    shutil.rmtree(downloads, ignore_errors=True)
