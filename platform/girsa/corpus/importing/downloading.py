"""Downloads files over a connection that fails now and then, without fetching anything twice."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from hashlib import sha256
from http import HTTPStatus
from pathlib import Path
from threading import Event, Lock
from typing import NamedTuple

import httpx

from girsa.errors import GirsaError
from girsa.readers.document import LARGEST_FILE

PAUSES: Sequence[float] = (1, 2, 4, 8, 16)
"""The seconds to wait before each further try, unless the server says how long."""
LONGEST_PAUSE = 300

_AT_ONCE = 4
_JOURNAL = ".downloaded"
_PASSING = (408, 429, 500, 502, 503, 504, *range(520, 525))
"""The statuses of a server that may do better in a moment."""
_NOT_PASSING = (httpx.UnsupportedProtocol, httpx.TooManyRedirects, httpx.InvalidURL)
_START_OF_RANGE = re.compile(r"bytes (?P<start>\d+)-")


class RemoteFile(NamedTuple):
    url: str
    name: str
    """What it is saved as."""
    is_fixed: bool = False
    """Whether the address always gives the same bytes, as one with a commit does."""


class NotFound(GirsaError):
    """The server does not have the file."""


class _TryAgain(Exception):
    def __init__(self, problem: str, pause: float | None = None) -> None:
        super().__init__(problem)
        self.pause = pause
        """The seconds that the server asks for."""


class Downloader:
    """Fills one folder. A file gets its name only when it is whole.

    A journal in the folder lists the whole files, so that a later run takes up where one stopped.
    """

    def __init__(self, client: httpx.Client, folder: Path, tell: Callable[[str], None]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self._client = client
        self._tell = tell
        self._stopped = Event()
        self._journal_lock = Lock()
        self._whole = _read_journal(folder / _JOURNAL)

    def lacking(self, wanted: Iterable[RemoteFile]) -> list[RemoteFile]:
        return [file for file in wanted if not self._has(file)]

    def size_of(self, wanted: Sequence[RemoteFile]) -> int | None:
        """In bytes, if the server will say."""
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            total = 0
            for size in pool.map(self._size_of, wanted):
                if size is None:
                    pool.shutdown(cancel_futures=True)
                    return None
                total += size
        return total

    def announce(self, wanted: Sequence[RemoteFile], size: str) -> None:
        there = len(wanted) - len(self.lacking(wanted))
        count = "1 file" if len(wanted) == 1 else f"{len(wanted):,} files"
        message = f"Downloading {count} ({size}) to {self.folder}."
        self._tell(f"{message} Already there: {there:,}." if there else message)

    def download(self, wanted: Iterable[RemoteFile]) -> None:
        """Raises the first error that does not pass. Whatever has arrived by then is kept."""
        self._stopped.clear()
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            try:
                list(pool.map(self._download, self.lacking(wanted)))
            finally:
                self._stopped.set()

    def finish(self) -> None:
        """Forgets the files that may change, so that the next run asks for them again."""
        self._whole = {name: entry for name, entry in self._whole.items() if entry.file.is_fixed}
        lines = [entry.line() for entry in self._whole.values()]
        (self.folder / _JOURNAL).write_text("".join(lines), "utf-8")

    def _has(self, file: RemoteFile) -> bool:
        path = self.folder / file.name
        if not path.is_file():
            return False
        return self._whole.get(file.name) == _JournalEntry(file, path.stat().st_size)

    def _size_of(self, file: RemoteFile) -> int | None:
        try:
            response = self._client.head(file.url, headers={"Accept-Encoding": "identity"})
        except httpx.HTTPError, httpx.InvalidURL:
            return None
        length = response.headers.get("Content-Length", "")
        return int(length) if response.is_success and length.isdecimal() else None

    def _download(self, file: RemoteFile) -> None:
        transfer = _Transfer(self._client, file, self.folder, self._stopped)
        pauses = iter(PAUSES)
        while True:
            received_before = transfer.received
            try:
                transfer.attempt()
                break
            except _TryAgain as failure:
                if transfer.received > received_before and transfer.has_resumed:
                    # It is getting somewhere, however often the line is cut.
                    pauses = iter(PAUSES)
                self._pause(file, failure, next(pauses, None))

        path = transfer.draft.replace(self.folder / file.name)
        entry = _JournalEntry(file, path.stat().st_size)
        with self._journal_lock, (self.folder / _JOURNAL).open("a", encoding="utf-8") as journal:
            journal.write(entry.line())
            self._whole[file.name] = entry

    def _pause(self, file: RemoteFile, failure: _TryAgain, usual_pause: float | None) -> None:
        """Without a `usual_pause`, the tries are used up."""
        problem = f"{file.url} {failure}"
        if failure.pause is not None and failure.pause > LONGEST_PAUSE:
            raise GirsaError(f"{problem}, and asks for a pause of {failure.pause / 60:.0f} minutes")
        if usual_pause is None or self._stopped.is_set():
            raise GirsaError(problem)
        pause = usual_pause if failure.pause is None else failure.pause
        self._tell(f"{problem}. Trying again in {pause:.0f} s.")
        if self._stopped.wait(pause):
            raise GirsaError(problem)


class _Transfer:
    """One file on its way. Each attempt goes on from the bytes that the last one left."""

    def __init__(
        self, client: httpx.Client, file: RemoteFile, folder: Path, stopped: Event
    ) -> None:
        self._client = client
        self._file = file
        self._stopped = stopped
        self._version: str | None = None
        """The server's tag for the state of the file that the draft is part of."""
        self.has_resumed = False
        """Whether the last answer was only the rest of the file."""
        self.draft = folder / f".{sha256(repr(file).encode()).hexdigest()[:16]}.part"

    @property
    def received(self) -> int:
        return self.draft.stat().st_size if self.draft.exists() else 0

    def attempt(self) -> None:
        url = self._file.url
        self.has_resumed = False
        try:
            with self._client.stream("GET", url, headers=self._range_headers()) as response:
                self._check(response)
                self._receive(response)
        except _NOT_PASSING as error:
            raise GirsaError(f"{url} cannot be reached: {error}") from None
        except httpx.HTTPError as error:
            raise _TryAgain(f"cannot be reached: {str(error) or type(error).__name__}") from None

    def _range_headers(self) -> dict[str, str]:
        """The rest is asked for only where it cannot be that of a newer file."""
        if not self.received or not (self._file.is_fixed or self._version):
            return {}
        headers = {"Range": f"bytes={self.received}-", "Accept-Encoding": "identity"}
        if self._version and not self._file.is_fixed:
            headers["If-Range"] = self._version
        return headers

    def _check(self, response: httpx.Response) -> None:
        status = response.status_code
        answer = f"answers {status} {response.reason_phrase}"
        if status == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE or (
            status == HTTPStatus.PARTIAL_CONTENT and _start_of(response) != self.received
        ):
            self.draft.unlink(missing_ok=True)
            raise _TryAgain("does not give the rest of the file", pause=0)
        # GitHub may also answer 403 to those who ask too often.
        if status in _PASSING or (status == 403 and "Retry-After" in response.headers):
            raise _TryAgain(answer, _pause_asked_for(response))
        if status == HTTPStatus.NOT_FOUND:
            raise NotFound(f"{self._file.url} {answer}")
        if not response.is_success:
            raise GirsaError(f"{self._file.url} {answer}")

    def _receive(self, response: httpx.Response) -> None:
        self.has_resumed = response.status_code == HTTPStatus.PARTIAL_CONTENT
        if not self.has_resumed:
            tag = response.headers.get("ETag", "")
            is_exact = tag.startswith('"')
            self._version = tag if is_exact else response.headers.get("Last-Modified")
        with self.draft.open("ab" if self.has_resumed else "wb") as draft:
            for block in response.iter_bytes():
                draft.write(block)
                if self._stopped.is_set():
                    raise GirsaError(f"the download of {self._file.url} was stopped")
                if draft.tell() > LARGEST_FILE:
                    self.draft.unlink()
                    limit = f"the limit of {LARGEST_FILE // 2**20} MB a file"
                    raise GirsaError(f"{self._file.url} is larger than {limit}")


def _start_of(response: httpx.Response) -> int | None:
    given = _START_OF_RANGE.match(response.headers.get("Content-Range", ""))
    return int(given["start"]) if given else None


def _pause_asked_for(response: httpx.Response) -> float | None:
    """Retry-After is either a number of seconds or a date."""
    asked = response.headers.get("Retry-After", "").strip()
    if asked.isdecimal():
        return int(asked)
    try:
        return max((parsedate_to_datetime(asked) - datetime.now(UTC)).total_seconds(), 0)
    except ValueError, TypeError:
        return None


class _JournalEntry(NamedTuple):
    file: RemoteFile
    size: int

    def line(self) -> str:
        return json.dumps(self._asdict() | {"file": self.file._asdict()}) + "\n"


def _read_journal(path: Path) -> dict[str, _JournalEntry]:
    entries = {}
    for line in path.read_text("utf-8").splitlines() if path.exists() else ():
        try:
            written = json.loads(line)
        except ValueError:
            continue  # The run was killed as it wrote this line.
        file = RemoteFile(**written["file"])
        entries[file.name] = _JournalEntry(file, written["size"])
    return entries
