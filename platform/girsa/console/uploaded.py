"""Keeps an uploaded file between its preview and its import."""

import secrets
import shutil
import time
from pathlib import Path
from typing import IO

from girsa.errors import GirsaError

_KEPT_SECONDS = 24 * 60 * 60
_LONGEST_NAME = 100


class UploadedFiles:
    """Each is known by a key, and kept until it is imported, or for a day."""

    def __init__(self, home: Path) -> None:
        self._folder = home / "uploads"

    def keep(self, name: str, content: IO[bytes]) -> str:
        self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        self._discard_expired()
        key = secrets.token_hex(16)
        file_name = _harmless(name)
        # A page of ALTO takes its siglum from its folder.
        path = self._folder / key / file_name.stem / file_name
        path.parent.mkdir(parents=True)
        with path.open("wb") as file:
            shutil.copyfileobj(content, file)
        return key

    def path_of(self, key: str) -> Path:
        if not key.isalnum():
            raise GirsaError("choose a file")
        path = next((self._folder / key).glob("*/*"), None)
        if path is None:
            raise GirsaError(
                "the upload has been imported already, or has expired; choose the file again"
            )
        return path

    def discard(self, key: str) -> None:
        shutil.rmtree(self._folder / key, ignore_errors=True)

    def _discard_expired(self) -> None:
        for upload in self._folder.iterdir():
            if upload.stat().st_mtime < time.time() - _KEPT_SECONDS:
                self.discard(upload.name)


def _harmless(name: str) -> Path:
    """The name alone, without what would put the file in another folder or hide it."""
    without_folders = name.replace("\\", "/").rpartition("/")[2]
    printable = "".join(filter(str.isprintable, without_folders))
    return Path(printable.lstrip(".~")[-_LONGEST_NAME:] or "upload")
