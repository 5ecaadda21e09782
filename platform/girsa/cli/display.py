"""Tables and progress bars for a terminal."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import islice
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from girsa import plugins
from girsa.exports.tables import as_text, to_json

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]+")
_LEFT_TO_RIGHT_MARK = "\u200e"
_MEASURED_ROWS = 1000
"""The columns are as wide as these first rows need, so that the rest can be streamed."""
_WIDEST_PADDING = 60


def _cell(value: Any) -> str:
    if isinstance(value, float | Decimal) and abs(float(value)) < 1:
        return f"{value:.3g}"
    return _CONTROLS.sub(" ", as_text(value))


def _has_right_to_left_letter(cell: str) -> bool:
    return not {"R", "AL"}.isdisjoint(map(unicodedata.bidirectional, cell))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Never cuts or wraps a cell."""
    heading = [_cell(name) for name in columns]
    lines = ([_cell(value) for value in row] for row in rows)
    first_lines = list(islice(lines, _MEASURED_ROWS))
    widths = [
        min(max(map(cell_len, cells)), _WIDEST_PADDING)
        for cells in zip(heading, *first_lines, strict=True)
    ]
    in_terminal = sys.stdout.isatty()

    def print_line(cells: Sequence[str]) -> None:
        padded = []
        for cell, width in zip(cells, widths, strict=True):
            padding = " " * (width - cell_len(cell))
            if in_terminal and _has_right_to_left_letter(cell):
                cell += _LEFT_TO_RIGHT_MARK  # It keeps the columns in their order.
            padded.append(cell + padding)
        print("  ".join(padded).rstrip())

    print_line(heading)
    print_line(["─" * width for width in widths])
    for cells in first_lines:
        print_line(cells)
    for cells in lines:
        print_line(cells)


def print_records(records: Sequence[Mapping[str, Any]], json: bool, if_none: str) -> None:
    if json:
        print(to_json(records))
    elif records:
        print_table(list(records[0]), (list(record.values()) for record in records))
    if not records:
        tell(if_none)


def progress_bars() -> Progress:
    console = Console(stderr=True)
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
        refresh_per_second=4,
    )


def tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def describe_plugin(heading: str, kind: Any) -> None:
    """Prints what an analyzer or export is for, and its parameters."""
    print(f"{heading}: {plugins.summary(kind)}")
    for parameter, field in kind.Parameters.model_fields.items():
        default = "(required)" if field.is_required() else as_text(field.default)
        print(f"    --set {parameter}={default}  {field.description or ''}".rstrip())
