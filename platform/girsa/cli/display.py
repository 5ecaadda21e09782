"""Tables and progress bars for a terminal."""

import re
import sys
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import chain, islice
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from girsa.exports.tables import as_text
from girsa.text.letters import HEBREW_LETTER

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]+")
_MEASURED_ROWS, _WIDEST_PADDING = 1000, 60


def _shown(value: Any) -> str:
    text = (
        f"{value:.3g}"
        if isinstance(value, float | Decimal) and abs(float(value)) < 1
        else as_text(value)
    )
    return _CONTROLS.sub(" ", text)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Never cuts or wraps a cell. In a terminal, a mark after Hebrew keeps the columns in their order."""
    lines = ([*map(_shown, row)] for row in rows)
    first = [[*map(_shown, columns)], *islice(lines, _MEASURED_ROWS)]
    widths = [min(max(map(cell_len, cells)), _WIDEST_PADDING) for cells in zip(*first, strict=True)]
    mark = "\u200e" if sys.stdout.isatty() else ""
    for cells in chain(first[:1], [["─" * width for width in widths]], first[1:], lines):
        padded = (
            cell + (mark if HEBREW_LETTER.search(cell) else "") + " " * (width - cell_len(cell))
            for cell, width in zip(cells, widths, strict=True)
        )
        print("  ".join(padded).rstrip())


def progress_bars() -> Progress:
    console = Console(stderr=True)
    label = TextColumn("{task.description}", markup=False)
    bars = (label, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    return Progress(
        *bars,
        console=console,
        transient=True,
        disable=not console.is_terminal,
        refresh_per_second=4,
    )


def tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def describe_plugin(heading: str, kind: Any) -> None:
    """The first line of its docstring, and its parameters."""
    print(f"{heading}: {next(iter((kind.__doc__ or '').strip().splitlines()), '')}")
    for parameter, field in kind.Parameters.model_fields.items():
        default = "(required)" if field.is_required() else as_text(field.default)
        print(f"    --set {parameter}={default}  {field.description or ''}".rstrip())
