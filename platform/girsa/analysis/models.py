"""The model store: named sets of files, kept in the database so that every worker has them."""

import hashlib
import io
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from psycopg.types.json import Jsonb

from girsa.corpus.changes import models_changed
from girsa.db.database import Connection, value
from girsa.errors import GirsaError

CARD = "girsa.json"
"""The file in a model's folder that says what it is for and how it was made."""

_PIECE_BYTES = 32 * 2**20
"""Files are stored in pieces, so that no row has to be read into memory at a model's full size."""

_RESERVED_NAMES = ("none", "default", "builtin", "latest", "paper", "fitted")
"""Words that a parameter which names a model may take in another sense."""

Files = Mapping[str, bytes | Path]
"""A model's files by name, each as its content or its path."""


class Model(NamedTuple):
    """A model that a user has trained or added."""

    id: int
    name: str
    kind: str
    """An analyzer's name, or encoder or tokenizer."""
    in_use: bool
    """Whether it is the default of its kind."""
    details: dict[str, Any]
    created_at: datetime
    size: int
    """In bytes."""


class _FilePiece(NamedTuple):
    file: str
    number: int
    content: bytes


def check_name(name: str) -> None:
    """Refuses a name that a new model may not have. Digits alone would read as a model's number."""
    if name.lower() in _RESERVED_NAMES:
        raise GirsaError(f"the name {name!r} is taken; choose another")
    if not re.fullmatch(r"\w[\w.-]{0,59}", name) or name.isdecimal():
        raise GirsaError(
            f"{name!r} cannot name a model: "
            "use up to 60 letters, digits, dots and dashes, not only digits"
        )


def files_in(folder: Path) -> dict[str, Path]:
    """The files of the model in a folder, without its card."""
    paths = sorted(folder.iterdir())
    return {path.name: path for path in paths if path.is_file() and path.name != CARD}


def _pieces(files: Files) -> Iterator[_FilePiece]:
    """Every file has a first piece, even if it is empty."""
    for name, source in sorted(files.items()):
        with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
            yield _FilePiece(name, 0, file.read(_PIECE_BYTES))
            number = 1
            while content := file.read(_PIECE_BYTES):
                yield _FilePiece(name, number, content)
                number += 1


def digest_of(files: Files) -> str:
    """A hash of the files' names and contents."""
    digest = hashlib.sha256()
    for piece in _pieces(files):
        digest.update(piece.file.encode() + hashlib.sha256(piece.content).digest())
    return digest.hexdigest()


def save_model(
    connection: Connection,
    kind: str,
    name: str,
    files: Files,
    fingerprint: str = "",
    details: Mapping[str, Any] | None = None,
    use: bool = False,
) -> int:
    """Stores a model and returns its id. Older models of the name stay.

    It comes into use with `use`, or if the model in use has the same name. `fingerprint` is empty
    unless an analyzer has fitted the model for itself.
    """
    details = {**(details or {}), "digest": digest_of(files)}
    with connection.transaction():
        model_id: int = value(
            connection,
            """INSERT INTO store.model (analyzer, name, fingerprint, details)
               VALUES (%s, %s, %s, %s) RETURNING id""",
            [kind, name, fingerprint, Jsonb(details)],
        )
        for piece in _pieces(files):
            connection.execute(
                """INSERT INTO store.model_piece (model_id, file, number, content)
                   VALUES (%s, %s, %s, %b)""",
                [model_id, piece.file, piece.number, piece.content],
            )
        if fingerprint:
            return model_id
        in_use = find_model(connection, None, kind)
        if use or (in_use and in_use.name == name):
            use_model(connection, kind, model_id)
        models_changed(connection)
    return model_id


def _select_models(connection: Connection, condition: str, terms: Mapping[str, Any]) -> list[Model]:
    query = f"""SELECT model_id, name, kind, in_use, details, created_at, bytes FROM models
                WHERE {condition} ORDER BY model_id DESC"""
    return [Model(*row) for row in connection.execute(query, terms)]


def list_models(connection: Connection) -> list[Model]:
    """Those that users trained or added, newest first."""
    return _select_models(connection, "true", {})


def find_model(connection: Connection, name: str | None, kind: str | None = None) -> Model | None:
    """The model with this number, or the newest of this name, or without a name the one in use."""
    is_meant = "in_use" if name is None else "%(name)s IN (name, model_id::text)"
    condition = f"kind = coalesce(%(kind)s, kind) AND {is_meant}"
    models = _select_models(connection, condition, {"name": name, "kind": kind})
    if len({model.kind for model in models}) > 1:
        raise GirsaError(
            f"several kinds of model are named {name!r}; give its number, from `girsa model list`"
        )
    return models[0] if models else None


def named_model(connection: Connection, name: str, kind: str | None = None) -> Model:
    """As `find_model`, but it is an error if there is none."""
    model = find_model(connection, name, kind)
    if model is None:
        noun = f"{kind} model" if kind else "model"
        raise GirsaError(f"no {noun} is named {name!r}; `girsa model list` shows them")
    return model


def use_model(connection: Connection, kind: str, model_id: int | None) -> None:
    """Makes it the default of its kind. With None, the built-in default returns."""
    with connection.transaction():
        connection.execute(
            """UPDATE store.model SET in_use = id IS NOT DISTINCT FROM %s
               WHERE analyzer = %s AND fingerprint = ''""",
            [model_id, kind],
        )
        models_changed(connection)


def remove_model(connection: Connection, model: Model) -> None:
    """If it was in use, the newest other model of its name takes its place."""
    # By convention, `resolve` gives a stored model's id under one of these two keys.
    query = """SELECT id FROM store.progress WHERE state IN ('queued', 'waiting', 'running')
               AND to_jsonb(%s::int) IN (resolved -> 'trained', resolved #> '{encoder,id}')"""
    if run_id := value(connection, query, [model.id]):
        raise GirsaError(f"run {run_id} is using {model.name}; wait for it, or cancel it")
    with connection.transaction():
        connection.execute("DELETE FROM store.model WHERE id = %s", [model.id])
        successor = find_model(connection, model.name, model.kind) if model.in_use else None
        if successor:
            use_model(connection, successor.kind, successor.id)
        models_changed(connection)


def _stored_pieces(connection: Connection, model_id: int) -> Iterator[tuple[str, bytes]]:
    """The name of each piece's file, and its content."""
    if not value(connection, "SELECT true FROM store.model WHERE id = %s", [model_id]):
        raise GirsaError(f"model {model_id} has been removed")
    query = "SELECT file, content FROM store.model_piece WHERE model_id = %s ORDER BY file, number"
    return connection.cursor().stream(query, [model_id], binary=True)


def load_model(connection: Connection, model_id: int) -> dict[str, bytes]:
    """The content of each of its files."""
    pieces = defaultdict(list)
    for name, content in _stored_pieces(connection, model_id):
        pieces[name].append(content)
    return {name: b"".join(contents) for name, contents in pieces.items()}


def write_files(connection: Connection, model_id: int, folder: Path) -> None:
    """Writes its files into an empty folder, and nowhere else whatever their stored names."""
    for name, content in _stored_pieces(connection, model_id):
        with (folder / Path(name).name).open("ab") as file:
            file.write(content)


def write_card(folder: Path, kind: str, details: Mapping[str, Any]) -> None:
    card = json.dumps({"kind": kind, "details": details}, ensure_ascii=False, indent=1)
    (folder / CARD).write_text(card, "utf-8")


def read_card(folder: Path) -> tuple[str, dict[str, Any]]:
    """The kind and the details of the model in a folder."""
    try:
        card = json.loads((folder / CARD).read_bytes())
        return str(card["kind"]), dict(card["details"])
    except ValueError, KeyError, TypeError:
        raise GirsaError(f"{folder / CARD} is not as `girsa model export` wrote it") from None
