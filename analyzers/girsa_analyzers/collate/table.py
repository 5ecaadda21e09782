"""Aligns any number of witnesses into one table, the same whatever order they come in."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, count, pairwise
from typing import Any, NamedTuple

import numpy as np

from girsa_analyzers.collate.forms import CLOSED_EDGE, WHOLE, Forms, describe
from girsa_analyzers.collate.merging import merge_row
from girsa_analyzers.collate.placing import place_row
from girsa_analyzers.collate.rows import Row
from girsa_analyzers.collate.tokens import tokens_of
from girsa_analyzers.collate.workspace import Flags, Integers, Workspace, new_workspace


@dataclass(eq=False)
class AlignedRow:
    """A row in the table. The arrays have an entry for each of its tokens."""

    row: Row
    forms: Integers
    columns: Integers
    """They increase, except where the row has whole passages in another order."""
    joined: Flags
    """Whether the token follows the one before, with certainly nothing lost between."""
    by_column: Integers = field(init=False)
    """The tokens in the order of the table."""
    reviewed: list[int] = field(default_factory=list)
    """The tokens whose column a scholar has chosen."""

    def __post_init__(self) -> None:
        self.sort_by_column()

    @property
    def siglum(self) -> str:
        return self.row.siglum

    def sort_by_column(self) -> None:
        self.by_column = np.argsort(self.columns, kind="stable").astype(np.int32)


@dataclass
class WordTable:
    """The finished table. Its columns are numbered in their order, from 0."""

    rows: list[AlignedRow]
    """The witness with most ink first."""
    forms: Forms
    islands: Integers
    """For each column, the island that it belongs to: see `GrowingTable.islands`."""

    @property
    def width(self) -> int:
        return len(self.islands)


class _EncodedRow(NamedTuple):
    row: Row
    forms: Integers
    """The form of each token."""


def align(rows: Sequence[Row]) -> WordTable:
    """Adds the rows to a table one by one, in an order that depends only on their text."""
    forms, encoded_rows = _encode(rows)
    encoded_rows.sort(key=lambda encoded: _precedence(encoded, forms))
    token_forms = np.concatenate([encoded.forms for encoded in encoded_rows])
    tokens = tokens_of([encoded.row for encoded in encoded_rows], token_forms, forms)
    row_starts = accumulate((len(encoded.forms) for encoded in encoded_rows), initial=0)
    row_bounds = list(pairwise(row_starts))

    workspace = new_workspace(tokens, forms)
    for start, end in row_bounds:
        workspace = _with_row(workspace, start, end)

    table = workspace.table
    columns = table.ranks[table.column_of_token]
    joined = _joined(workspace)
    aligned_rows = [
        AlignedRow(encoded.row, encoded.forms, columns[start:end], joined[start:end])
        for encoded, (start, end) in zip(encoded_rows, row_bounds, strict=True)
    ]
    return WordTable(aligned_rows, forms, table.islands[table.order])


def _encode(rows: Sequence[Row]) -> tuple[Forms, list[_EncodedRow]]:
    """Numbers the distinct inks as they first occur."""
    form_of_ink: dict[str, int] = defaultdict(count().__next__)
    encoded_rows = []
    for row in rows:
        row_forms = np.fromiter(map(form_of_ink.__getitem__, row.inks), np.int32, len(row.inks))
        encoded_rows.append(_EncodedRow(row, row_forms))
    return describe(list(form_of_ink)), encoded_rows


def _precedence(encoded: _EncodedRow, forms: Forms) -> tuple[Any, ...]:
    """The row with most whole words is added first, and the extra layers last."""
    row = encoded.row
    whole_words = np.count_nonzero(forms.legibility[encoded.forms] == WHOLE)
    return row.is_extra_layer, -whole_words, row.inks, row.siglum


def _with_row(workspace: Workspace, start: int, end: int) -> Workspace:
    """The workspace whose table also has the row of the tokens from `start` up to `end`."""
    if start > 0:
        place_row(workspace, start, end)
    order = merge_row(workspace, start, end)
    return workspace._replace(table=workspace.table._replace(order=order))


def _joined(workspace: Workspace) -> Flags:
    joined: Flags = workspace.tokens.edges[:-1] == CLOSED_EDGE
    in_the_same_block = workspace.blocks[1:] == workspace.blocks[:-1]
    joined[1:] &= in_the_same_block
    return joined
