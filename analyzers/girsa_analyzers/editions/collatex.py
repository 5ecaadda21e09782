"""The table in the JSON that CollateX for Python writes."""

import json
from typing import IO, Any

from girsa_analyzers.collate.table import AlignedRow, WordTable


def write_collatex(file: IO[bytes], table: WordTable) -> None:
    rows = sorted(table.rows, key=lambda row: row.siglum)
    content = {
        "witnesses": [row.siglum for row in rows],
        "table": [_cells(row, table.width) for row in rows],
    }
    file.write(json.dumps(content, ensure_ascii=False).encode() + b"\n")


def _cells(aligned: AlignedRow, width: int) -> list[Any]:
    """A cell is None or a list of tokens, whose `t` is their text and `n` their normalised form."""
    row = aligned.row
    cells: list[Any] = [None] * width
    for token, column in enumerate(aligned.columns.tolist()):
        description = {
            "t": row.shown(token),
            "n": row.inks[token],
            "ref": row.passages[token].ref,
            "position": row.positions[token],
        }
        cells[column] = [description]
    return cells
