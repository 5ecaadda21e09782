"""Keeps indexes on this machine's disk, each in a folder named for what it was built from."""

import hashlib
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from uuid import UUID

from filelock import FileLock

from girsa.corpus.index.building import IndexedWitness, build
from girsa.db.database import Connection, Database, snapshot
from girsa.text.language import ARAMAIC, HEBREW
from girsa.text.references import precedence

# Raise this when the name or meaning of an array changes, so that old folders are not read.
_FORMAT = 5
# A run may use several indexes at once: the whole corpus, its sources, the Bible and
# those of other languages.
_KEPT_FOLDERS = 10

# A witness's stamp changes whenever its text does.
_WITNESSES = """
    SELECT w.id, work.name, siglum, stamp
    FROM store.witness w JOIN store.work ON work.id = w.work_id
    WHERE languages ?| %s
"""


@contextmanager
def index_folder(
    database: Database, without: Collection[int], only: Collection[int] | None, language: str
) -> Iterator[Path]:
    """The folder of an index, built if need be. No other process removes it during the `with`."""
    languages = [HEBREW, ARAMAIC] if language in (HEBREW, ARAMAIC) else [language]
    cache = database.settings.home / "cache" / "index"
    cache.mkdir(parents=True, exist_ok=True, mode=0o700)
    with FileLock(cache / "lock"), database.connect() as connection, snapshot(connection):
        stamps = _stamps(connection, without, only, languages)
        witnesses = sorted(stamps, key=_order_in_index)
        folder = cache / _folder_name(
            [(*witness, stamps[witness]) for witness in witnesses], languages
        )
        if not folder.exists():
            # It gets its name only when it is whole, in case this process is killed.
            draft = cache / "draft"
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            build(connection, witnesses, languages, draft)
            draft.rename(folder)
        folder.touch()
        _remove_least_used(cache)
        yield folder


def _stamps(
    connection: Connection,
    without: Collection[int],
    only: Collection[int] | None,
    languages: list[str],
) -> dict[IndexedWitness, UUID]:
    """The witnesses to index, each with its stamp."""
    stamps = {}
    for witness_id, work, siglum, stamp in connection.execute(_WITNESSES, [languages]):
        is_wanted = only is None or witness_id in only
        if is_wanted and witness_id not in without:
            stamps[IndexedWitness(witness_id, work, siglum)] = stamp
    return stamps


def _order_in_index(witness: IndexedWitness) -> tuple[int, str, str]:
    """Of places that match a text equally well, the first in the index is the one cited."""
    return precedence(witness.work), witness.work, witness.siglum


def _folder_name(stamped_witnesses: list[tuple[int, str, str, UUID]], languages: list[str]) -> str:
    # Skeletons depend on these tables, which a scholar may extend.
    tables = [files("girsa.text") / "data" / name for name in ("abbreviations.tsv", "scripts.toml")]
    rules = hashlib.sha256(b"".join(table.read_bytes() for table in tables)).hexdigest()
    key = f"{_FORMAT} {rules} {languages} {stamped_witnesses}"
    return hashlib.sha256(key.encode()).hexdigest()[:24]


def _remove_least_used(cache: Path) -> None:
    """A process that has a removed index open keeps its mapping, and goes on using it."""
    folders = [path for path in cache.iterdir() if path.is_dir()]
    folders.sort(key=lambda folder: folder.stat().st_mtime_ns, reverse=True)
    for folder in folders[_KEPT_FOLDERS:]:
        shutil.rmtree(folder)
