"""Makes a table obey scholars' corrections of the alignment."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.corpus.texts import Place
from girsa_analyzers.collate.table import AlignedRow, WordTable

_REACH = 60
"""A word is not moved further than this many columns, nor across a break in its witness."""

# While a word is moved, a column that is no whole number stands for a new one between two others.
_JUST_AFTER = 0.25
_NUDGE = 1 / (8 * _REACH)  # so small that all the words that are pushed along fit between two


class WordAddress(NamedTuple):
    passage_id: int
    position: int


class AlignmentCorrection(NamedTuple):
    word: WordAddress
    counterpart: WordAddress | None
    """None if the word answers to no word."""

    @classmethod
    def of_review(cls, review: Mapping[str, Any]) -> AlignmentCorrection:
        """From a row of the view `reviews`."""
        word = WordAddress(review["passage_id"], review["position"])
        if review["counterpart_passage_id"] is None:
            return cls(word, None)
        counterpart = WordAddress(review["counterpart_passage_id"], review["counterpart_position"])
        return cls(word, counterpart)


class _TokenInTable(NamedTuple):
    aligned: AlignedRow
    token: int

    @property
    def column(self) -> int:
        return int(self.aligned.columns[self.token])


def overrule(table: WordTable, corrections: Sequence[AlignmentCorrection]) -> list[Place]:
    """Applies the corrections in order. Returns the words that lie too far away to be moved."""
    if not corrections:
        return []
    tokens = _tokens_by_address(table, corrections)
    too_far = []
    for correction in corrections:
        word = tokens.get(correction.word)
        if word is None:
            continue
        if correction.counterpart is None:
            target = word.column + _JUST_AFTER
        elif correction.counterpart in tokens:
            target = tokens[correction.counterpart].column
        else:
            continue
        if abs(target - word.column) < _REACH:
            _move(table, word, target)
        else:
            too_far.append(word.aligned.row.place(word.token))
    return too_far


def _tokens_by_address(
    table: WordTable, corrections: Sequence[AlignmentCorrection]
) -> dict[WordAddress, _TokenInTable]:
    """The tokens of the passages that the corrections name, in their witnesses' own rows."""
    passage_ids = set()
    for word, counterpart in corrections:
        passage_ids.add(word.passage_id)
        if counterpart:
            passage_ids.add(counterpart.passage_id)
    tokens = {}
    for aligned in table.rows:
        row = aligned.row
        if row.is_extra_layer:
            continue
        for token, passage in enumerate(row.passages):
            if passage.id in passage_ids:
                address = WordAddress(passage.id, row.positions[token])
                tokens[address] = _TokenInTable(aligned, token)
    return tokens


def _move(table: WordTable, word: _TokenInTable, target: float) -> None:
    """Puts the word into the target column. Words that it would pass get new columns beside it."""
    columns = word.aligned.columns.astype(float)
    columns[word.token] = target
    _push_neighbours(columns, word.token, direction=-1)
    _push_neighbours(columns, word.token, direction=1)
    _renumber_columns(table, word.aligned, columns)
    word.aligned.sort_by_column()
    word.aligned.reviewed.append(word.token)


def _push_neighbours(columns: NDArray[np.float64], token: int, direction: int) -> None:
    """Moves the tokens on one side of this one along, until the row is in order again."""
    neighbour = token + direction
    while 0 <= neighbour < len(columns):
        pusher_column = columns[neighbour - direction]
        overtaken_by = (pusher_column - columns[neighbour]) * direction
        if not 0 <= overtaken_by < _REACH:
            break
        columns[neighbour] = pusher_column + direction * _NUDGE
        neighbour += direction


def _renumber_columns(
    table: WordTable, changed: AlignedRow, changed_columns: NDArray[np.float64]
) -> None:
    """Gives every column that has a word a whole number again, and drops the empty ones."""
    columns_by_row = [changed_columns if row is changed else row.columns for row in table.rows]
    in_use = np.unique(np.concatenate(columns_by_row))
    nearest_old_columns = in_use.round().astype(int).clip(0, table.width - 1)
    table.islands = table.islands[nearest_old_columns]
    for row, columns in zip(table.rows, columns_by_row, strict=True):
        row.columns = in_use.searchsorted(columns).astype(np.int32)
