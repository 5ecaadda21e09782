"""The model store: named sets of files, kept in the database so that every worker has them."""

import hashlib
import io
import json
import re
import shutil
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock
from psycopg.types.json import Jsonb

from girsa.corpus.changes import models_changed
from girsa.db.database import Connection, Database, column, value
from girsa.errors import GirsaError

CARD = "girsa.json"
"""In a model's folder, says what it is for and how it was made."""

_PIECE, _CACHED = 32 * 2**20, 8
_RESERVED = ("none", "default", "builtin", "latest", "paper", "fitted")

Files = Mapping[str, bytes | Path]


class Model(NamedTuple):
    id: int
    name: str
    kind: str
    """An analyzer's name, or encoder or tokenizer."""
    in_use: bool
    details: dict[str, Any]
    created_at: datetime
    size: int


def check_name(name: str) -> None:
    if name.lower() in _RESERVED:
        raise GirsaError(f"the name {name!r} is taken; choose another")
    if not re.fullmatch(r"\w[\w.-]{0,59}", name) or name.isdecimal():
        raise GirsaError(
            f"{name!r} cannot name a model: use up to 60 letters, digits, dots and dashes, not only digits"
        )


def files_in(folder: Path) -> dict[str, Path]:
    return {
        path.name: path for path in sorted(folder.iterdir()) if path.is_file() and path.name != CARD
    }


def _pieces(files: Files) -> Iterator[tuple[str, int, bytes]]:
    for name, content in sorted(files.items()):
        with io.BytesIO(content) if isinstance(content, bytes) else content.open("rb") as file:
            yield name, 0, file.read(_PIECE)
            yield from (
                (name, number, piece)
                for number, piece in enumerate(iter(lambda: file.read(_PIECE), b""), 1)
            )


def digest_of(files: Files) -> str:
    whole = hashlib.sha256()
    for name, _, piece in _pieces(files):
        whole.update(name.encode() + hashlib.sha256(piece).digest())
    return whole.hexdigest()


def save_model(
    connection: Connection,
    kind: str,
    name: str,
    files: Files,
    fingerprint: str = "",
    details: Mapping[str, Any] | None = None,
    use: bool = False,
) -> int:
    """`fingerprint` is empty unless an analyzer fitted the model for itself. Older models of the name stay."""
    with connection.transaction():
        model_id: int = value(
            connection,
            "INSERT INTO store.model (analyzer, name, fingerprint, details) VALUES (%s, %s, %s, %s) RETURNING id",
            [kind, name, fingerprint, Jsonb({**(details or {}), "digest": digest_of(files)})],
        )
        for piece in _pieces(files):
            connection.execute(
                "INSERT INTO store.model_piece VALUES (%s, %s, %s, %b)", [model_id, *piece]
            )
        former = None if fingerprint else find_model(connection, None, kind)
        if use or (former and former.name == name):
            use_model(connection, kind, model_id)
        if not fingerprint:
            models_changed(connection)
    return model_id


def list_models(connection: Connection, condition: str = "true", *parameters: Any) -> list[Model]:
    """Those that users trained or added, newest first."""
    query = f"""SELECT model_id, name, kind, in_use, details, created_at, bytes FROM models
                WHERE {condition} ORDER BY model_id DESC"""
    return [Model(*row) for row in connection.execute(query, parameters)]


def find_model(connection: Connection, name: str | None, kind: str | None = None) -> Model | None:
    """By its number, or the newest of its name, or without a name the one in use."""
    chosen = "in_use" if name is None else "%s IN (name, model_id::text)"
    found = list_models(
        connection,
        f"kind = coalesce(%s, kind) AND {chosen}",
        kind,
        *([] if name is None else [name]),
    )
    if len({model.kind for model in found}) > 1:
        raise GirsaError(
            f"several kinds of model are named {name!r}; give its number, from `girsa model list`"
        )
    return found[0] if found else None


def named_model(connection: Connection, name: str, kind: str | None = None) -> Model:
    if (model := find_model(connection, name, kind)) is None:
        raise GirsaError(
            f"no {f'{kind} ' if kind else ''}model is named {name!r}; `girsa model list` shows them"
        )
    return model


def use_model(connection: Connection, kind: str, model_id: int | None) -> None:
    """Makes it the default of its kind. With None, the built-in default returns."""
    query = "UPDATE store.model SET in_use = id IS NOT DISTINCT FROM %s WHERE analyzer = %s AND fingerprint = ''"
    with connection.transaction():
        connection.execute(query, [model_id, kind])
        models_changed(connection)


def remove_model(connection: Connection, model: Model) -> None:
    active = """SELECT id FROM store.progress WHERE state IN ('queued', 'waiting', 'running')
                AND to_jsonb(%s::int) IN (resolved -> 'trained', resolved #> '{encoder,id}')"""
    if run_id := value(connection, active, [model.id]):
        raise GirsaError(f"run {run_id} is using {model.name}; wait for it, or cancel it")
    with connection.transaction():
        connection.execute("DELETE FROM store.model WHERE id = %s", [model.id])
        if model.in_use and (older := find_model(connection, model.name, model.kind)):
            use_model(connection, older.kind, older.id)
        models_changed(connection)


def _stored(connection: Connection, model_id: int) -> Iterator[tuple[str, bytes]]:
    if not value(connection, "SELECT true FROM store.model WHERE id = %s", [model_id]):
        raise GirsaError(f"model {model_id} has been removed")
    query = "SELECT file, content FROM store.model_piece WHERE model_id = %s ORDER BY file, number"
    return connection.cursor().stream(query, [model_id], binary=True)


def load_model(connection: Connection, model_id: int) -> dict[str, bytes]:
    pieces: dict[str, list[bytes]] = {}
    for file, content in _stored(connection, model_id):
        pieces.setdefault(file, []).append(content)
    return {file: b"".join(contents) for file, contents in pieces.items()}


def write_files(connection: Connection, model_id: int, folder: Path) -> None:
    for name, content in _stored(connection, model_id):
        with (folder / Path(name).name).open("ab") as file:
            file.write(content)


def cached_folder(database: Database, model_id: int) -> Path:
    """The model's files on this machine's disk, fetched on first use."""
    cache = database.settings.home / "cache" / "models"
    cache.mkdir(parents=True, exist_ok=True, mode=0o700)
    with FileLock(cache / "lock"), database.connect() as connection:
        keys = column(
            connection,
            "SELECT md5(details ->> 'digest') FROM store.model WHERE id = %s",
            [model_id],
        )
        if not keys or not (cache / keys[0]).exists():
            shutil.rmtree(draft := cache / "draft", ignore_errors=True)
            draft.mkdir()
            write_files(connection, model_id, draft)
            draft.rename(cache / keys[0])
        (cache / keys[0]).touch()
        for old in sorted(
            filter(Path.is_dir, cache.iterdir()), key=lambda path: -path.stat().st_mtime_ns
        )[_CACHED:]:
            shutil.rmtree(old)
    return cache / str(keys[0])


def write_card(folder: Path, kind: str, details: Mapping[str, Any]) -> None:
    (folder / CARD).write_text(
        json.dumps({"kind": kind, "details": details}, ensure_ascii=False, indent=1), "utf-8"
    )


def read_card(folder: Path) -> tuple[str, dict[str, Any]]:
    try:
        card = json.loads((folder / CARD).read_bytes())
        return str(card["kind"]), dict(card["details"])
    except (ValueError, KeyError, TypeError):
        raise GirsaError(f"{folder / CARD} is not as `girsa model export` wrote it") from None
