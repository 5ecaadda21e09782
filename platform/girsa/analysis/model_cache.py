"""Copies of stored models on this machine's disk, for the libraries that load from a folder."""

import shutil
from pathlib import Path

from filelock import FileLock

from girsa.analysis.models import write_files
from girsa.db.database import Connection, Database, value
from girsa.errors import GirsaError

_MOST_CACHED = 8
"""How many models are kept. Those that have gone unused for longest make way."""


def cached_folder(database: Database, model_id: int) -> Path:
    """The model's files on this machine's disk, fetched on first use."""
    cache = database.settings.home / "cache" / "models"
    cache.mkdir(parents=True, exist_ok=True, mode=0o700)
    with FileLock(cache / "lock"), database.connect() as connection:
        # A folder is named for its content, since ids mean other models in another database.
        query = "SELECT md5(details ->> 'digest') FROM store.model WHERE id = %s"
        name: str | None = value(connection, query, [model_id])
        if name is None:
            raise GirsaError(f"model {model_id} has been removed")
        folder = cache / name
        if not folder.exists():
            _fetch(connection, model_id, folder)
        folder.touch()
        _evict(cache)
    return folder


def _fetch(connection: Connection, model_id: int, folder: Path) -> None:
    """The folder appears whole or not at all."""
    draft = folder.with_name("draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    write_files(connection, model_id, draft)
    draft.rename(folder)


def _evict(cache: Path) -> None:
    folders = [path for path in cache.iterdir() if path.is_dir()]
    folders.sort(key=lambda folder: folder.stat().st_mtime_ns, reverse=True)
    for folder in folders[_MOST_CACHED:]:
        shutil.rmtree(folder)
