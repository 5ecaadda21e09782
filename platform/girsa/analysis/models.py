"""The model store: named sets of files, kept in the database so that every worker has them."""

from collections.abc import Mapping
from typing import Any

from psycopg.types.json import Jsonb

from girsa.db.database import Connection, value

_PIECE = 32 * 2**20


def save_model(
    connection: Connection,
    analyzer: str,
    name: str,
    files: Mapping[str, bytes],
    fingerprint: str = "",
    details: Mapping[str, Any] | None = None,
) -> int:
    with connection.transaction():
        model_id: int = value(
            connection,
            "INSERT INTO store.model (analyzer, name, fingerprint, details) VALUES (%s, %s, %s, %s) RETURNING id",
            [analyzer, name, fingerprint, Jsonb(details or {})],
        )
        for file, content in files.items():
            for number, start in enumerate(range(0, len(content) or 1, _PIECE)):
                connection.execute(
                    "INSERT INTO store.model_piece VALUES (%s, %s, %s, %b)",
                    [model_id, file, number, content[start : start + _PIECE]],
                )
    return model_id


def load_model(connection: Connection, model_id: int) -> dict[str, bytes]:
    pieces: dict[str, list[bytes]] = {}
    for file, content in connection.execute(
        "SELECT file, content FROM store.model_piece WHERE model_id = %s ORDER BY file, number", [model_id], binary=True
    ):
        pieces.setdefault(file, []).append(content)
    return {file: b"".join(contents) for file, contents in pieces.items()}
