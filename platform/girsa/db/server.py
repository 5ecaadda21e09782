"""The local PostgreSQL server, installed and started under GIRSA_HOME on first use."""

import logging
import os
import pwd
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from girsa.errors import GirsaError
from girsa.settings import ROOT_HOME

PACKAGES = ("postgresql 18.*", "pgvector 0.8.*")
_OWNER = "girsa"
_CONFIGURATION = """
listen_addresses = '127.0.0.1'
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

log = logging.getLogger(__name__)


class LocalServer:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._link = home / "postgres"
        self._password = home / "password"
        self._account = pwd.getpwnam("nobody") if os.geteuid() == 0 else None

    @property
    def folder(self) -> Path:
        return self._link.resolve()

    @property
    def _data(self) -> Path:
        return self.folder / "cluster" / "data"

    def url(self) -> str | None:
        """The owner's address, if the server is up."""
        try:
            lines = (self._data / "postmaster.pid").read_text().splitlines()
            os.kill(int(lines[0]), 0)
            if lines[7].strip() == "ready":
                return (
                    f"postgresql://{_OWNER}:{self._password.read_text()}@127.0.0.1:{lines[3]}/girsa"
                )
        except (OSError, IndexError, ValueError):
            pass
        return None

    def start(self) -> str:
        from filelock import FileLock

        try:
            self._home.mkdir(parents=True, exist_ok=True)
            with FileLock(self._home / "server.lock"):
                if not self._data.exists():
                    self._create()
                if self._pg_ctl("status", check=False).returncode:
                    self._pg_ctl(
                        "start", "-l", self._data.parent / "server.log", "-o", f"-p {self._port()}"
                    )
        except OSError as error:
            raise GirsaError(
                f"the local server cannot be set up in {self._home}: {error}"
            ) from None
        if url := self.url():
            return url
        raise GirsaError(f"the local server is not ready; see {self._data.parent / 'server.log'}")

    def stop(self) -> bool:
        """Returns whether it was running."""
        running = self._data.exists() and not self._pg_ctl("status", check=False).returncode
        if running:
            self._pg_ctl("stop", "-m", "fast")
        return running

    def _create(self) -> None:
        log.info("Setting up PostgreSQL in %s", self._home)
        umask = os.umask(0o022)
        try:
            self._make_folder()
            _install(self.folder / "programs", self.folder / "downloads")
        finally:
            os.umask(umask)
        cluster = self._data.parent
        shutil.rmtree(cluster, ignore_errors=True)
        cluster.mkdir(mode=0o700)
        if self._account:
            os.chown(cluster, self._account.pw_uid, self._account.pw_gid)
        password = secrets.token_hex(24)
        self._password.touch(mode=0o600)
        self._password.write_text(password)
        # The cluster gets its real name only when whole, so an interrupted set-up starts again.
        draft = cluster / "draft"
        # pg_trgm finds no trigrams in Hebrew when LC_CTYPE is C.
        ctype = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
        locale = ("-E", "UTF8", "--locale=C", f"--lc-ctype={ctype}")
        self._run("initdb", "-D", draft, "-U", _OWNER, "--auth=reject", *locale)
        statements = f"CREATE DATABASE girsa\nALTER ROLE {_OWNER} PASSWORD '{password}'\n"
        self._run(
            "postgres",
            "--single",
            "-D",
            draft,
            "-c",
            "exit_on_error=on",
            "postgres",
            input=statements,
        )
        (draft / "pg_hba.conf").write_text("host all all 127.0.0.1/32 scram-sha-256\n")
        with (draft / "postgresql.conf").open("a") as configuration:
            configuration.write(_CONFIGURATION)
        draft.rename(self._data)

    def _make_folder(self) -> None:
        if self._account and not self._link.exists():
            if all(folder.stat().st_mode & 0o001 for folder in self._home.parents):
                self._home.chmod(self._home.stat().st_mode | 0o011)
            else:
                ROOT_HOME.mkdir(parents=True, exist_ok=True)
                elsewhere = Path(tempfile.mkdtemp(prefix="server-", dir=ROOT_HOME))
                elsewhere.chmod(0o755)
                self._link.symlink_to(elsewhere)
                log.info(
                    "PostgreSQL runs as nobody, who cannot enter that folder: its files are in %s",
                    elsewhere,
                )
        self.folder.mkdir(exist_ok=True)

    def _port(self) -> int:
        """The port of the last start if it is free, so that saved addresses keep working."""
        record = self._home / "port"
        with socket.socket() as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                probe.bind(("127.0.0.1", int(record.read_text())))
            except (OSError, ValueError):
                probe.bind(("127.0.0.1", 0))
            port: int = probe.getsockname()[1]
        record.write_text(str(port))
        return port

    def _pg_ctl(
        self, *arguments: str | Path, check: bool = True
    ) -> subprocess.CompletedProcess[str]:
        return self._run("pg_ctl", "-D", self._data, "-w", "-t", "600", *arguments, check=check)

    def _run(
        self, program: str, *arguments: str | Path, input: str = "", check: bool = True
    ) -> subprocess.CompletedProcess[str]:
        account = self._account
        done = subprocess.run(
            [self.folder / "programs" / "bin" / program, *arguments],
            input=input,
            capture_output=True,
            text=True,
            cwd="/",
            env={"PATH": os.defpath, "LC_ALL": "C"},
            user=account.pw_uid if account else None,
            group=account.pw_gid if account else None,
            extra_groups=[] if account else None,
            start_new_session=True,
        )
        if check and done.returncode:
            detail = done.stderr.strip()
            with suppress(OSError):
                detail += (
                    "\n" + (self._data.parent / "server.log").read_text(errors="replace")[-600:]
                )
            raise GirsaError(f"the local server's {program} failed: {detail}")
        return done


def _install(prefix: Path, downloads: Path) -> None:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    import rattler

    async def install() -> None:
        records = await rattler.solve(
            ["conda-forge"], PACKAGES, virtual_packages=rattler.VirtualPackage.detect()
        )
        await rattler.install(records, prefix, cache_dir=downloads, show_progress=False)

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
