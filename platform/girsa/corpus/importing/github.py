"""Gets a collection's files from its repository on GitHub, all of them as of one commit."""

import re
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from girsa.corpus.importing.downloading import Downloader, NotFound, RemoteFile
from girsa.corpus.importing.public_collections import PublicCollection, size_in_words
from girsa.errors import GirsaError
from girsa.readers.document import FILE_LIMIT, LARGEST_FILE

_PIN = ".commit"
"""The file that keeps the commit of a download, where that is not the one that Girsa comes with."""
_COMMIT = "[0-9a-f]{40}"


class Servers(NamedTuple):
    files: str = "https://raw.githubusercontent.com"
    repositories: str = "https://github.com"

    @classmethod
    def at(cls, mirror: str | None) -> Servers:
        """A mirror takes the place of both."""
        return cls(mirror.rstrip("/"), mirror.rstrip("/")) if mirror else cls()

    def address(self, public: PublicCollection, revision: str, name: str) -> str:
        steps = (self.files, public.repository, revision, public.folder, name)
        return "/".join(step for step in steps if step)


class Repository:
    """That of one collection."""

    def __init__(
        self,
        public: PublicCollection,
        servers: Servers,
        downloader: Downloader,
        tell: Callable[[str], None],
    ) -> None:
        self._public = public
        self._servers = servers
        self._downloader = downloader
        self._tell = tell
        self._pin = downloader.folder / _PIN

    def download(self, latest: bool) -> list[Path]:
        """Takes the pinned commit, or with `latest` the newest, which is pinned in its turn."""
        commit = None if latest else self._pinned_commit()
        commit = commit or self._newest_commit()
        if commit is None:
            return self._download_branch("does not say which commit is the newest")
        try:
            paths = self._download(commit)
        except NotFound:
            if self._has_any_of(commit):
                raise
            # A mirror may have only the branch, and a repository's history may be rewritten.
            return self._download_branch(f"does not have the commit {commit}")
        if commit != self._public.commit or latest:
            self._pin.write_text(commit)
        return paths

    def _pinned_commit(self) -> str | None:
        return self._pin.read_text().strip() if self._pin.exists() else self._public.commit

    def _newest_commit(self) -> str | None:
        """It is read from the list of branches that the server gives to git."""
        repository = f"{self._servers.repositories}/{self._public.repository}"
        branches = RemoteFile(f"{repository}.git/info/refs?service=git-upload-pack", ".branches")
        try:
            self._downloader.download([branches])
        except NotFound:
            return None
        listed = (self._downloader.folder / branches.name).read_text("utf-8", "replace")
        branch = re.escape(self._public.branch)
        newest = re.search(rf"(?P<commit>{_COMMIT})\s(?:refs/heads/)?{branch}(?![\w./-])", listed)
        return newest["commit"] if newest else None

    def _has_any_of(self, commit: str) -> bool:
        wanted = self._remote_files(commit)
        return len(self._downloader.lacking(wanted)) < len(wanted)

    def _download_branch(self, reason: str) -> list[Path]:
        self._tell(f"The server {reason}, so the files are taken as they are now.")
        return self._download(self._public.branch)

    def _remote_files(self, revision: str) -> list[RemoteFile]:
        public = self._public
        is_fixed = revision != public.branch
        if public.archive:
            url = f"{self._servers.repositories}/{public.repository}/archive/{revision}.zip"
            return [RemoteFile(url, ".archive.zip", is_fixed)]
        return [
            RemoteFile(self._servers.address(public, revision, name), name, is_fixed)
            for name in public.file_names
        ]

    def _download(self, revision: str) -> list[Path]:
        public = self._public
        folder = self._downloader.folder
        wanted = self._remote_files(revision)
        self._tell(f"From: {public.repository} at {revision}")
        self._downloader.announce(wanted, size_in_words(public.name))
        self._downloader.download(wanted)
        if public.archive:
            return _unpack(folder / wanted[0].name, public.ending)
        return [folder / file.name for file in wanted]


def _unpack(path: Path, ending: str) -> list[Path]:
    """Puts an archive's files with that ending beside it, without their folders."""
    unpacked = []
    try:
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                if not member.filename.endswith(ending):
                    continue
                if member.file_size > LARGEST_FILE:
                    raise GirsaError(f"{member.filename} is larger than {FILE_LIMIT}")
                content = archive.read(member)
                # A transcription that was begun and left has nothing to import.
                if content.strip():
                    unpacked.append(path.with_name(PurePosixPath(member.filename).name))
                    unpacked[-1].write_bytes(content)
    except (zipfile.BadZipFile, zlib.error) as error:
        path.unlink()
        raise GirsaError(f"the archive that the server gave is damaged: {error}") from None
    if not unpacked:
        raise GirsaError(f"the archive has no file whose name ends in {ending}")
    return unpacked
