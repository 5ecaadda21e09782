"""Lays stored pairs out as the console's synopsis: a row for each witness, under the base's."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from girsa import Row, Spot
from girsa.corpus.texts import StoredPassage

_MOST_COLUMNS = 12
_WORDS_ON_EACH_SIDE = 12


class GridColumn(NamedTuple):
    position: int
    """Of a word of the base."""
    added: int
    """0 for that word itself, or the number of a word that another witness adds after it."""


class GridLine(NamedTuple):
    """As much of a passage as fits across the page."""

    columns: list[GridColumn]
    cells: dict[str, dict[GridColumn, Row]]
    """By siglum, for the witnesses that have a pair in this line."""


class BaseWord(NamedTuple):
    spot: Spot
    ink: str


def lines_of(passage: StoredPassage, pairs: Sequence[Row]) -> list[GridLine]:
    """The lines are of about equal length."""
    cells = _cells([pair for pair in pairs if pair["passage_id_a"] == passage.id])
    base_columns = {GridColumn(word.spot.position, 0) for word in _inked_words([passage])}
    columns = sorted(base_columns.union(*cells.values()))
    count = math.ceil(len(columns) / _MOST_COLUMNS)
    lines = []
    for line in range(count):
        shown = columns[len(columns) * line // count : len(columns) * (line + 1) // count]
        present = {siglum: row for siglum, row in cells.items() if not row.keys().isdisjoint(shown)}
        lines.append(GridLine(shown, present))
    return lines


def _cells(pairs: Sequence[Row]) -> dict[str, dict[GridColumn, Row]]:
    cells: dict[str, dict[GridColumn, Row]] = defaultdict(dict)
    last_columns: dict[str, GridColumn] = {}
    for pair in pairs:
        siglum = pair["witness_b"]
        if pair["position_a"]:
            column = GridColumn(pair["position_a"], 0)
        else:
            before = last_columns.get(siglum, GridColumn(0, 0))
            column = GridColumn(before.position, before.added + 1)
        cells[siglum][column] = pair
        last_columns[siglum] = column
    return cells


def _inked_words(passages: Sequence[StoredPassage]) -> list[BaseWord]:
    return [
        BaseWord(Spot(passage.id, passage.revision, position), word.ink())
        for passage in passages
        for position, word in enumerate(passage.words, 1)
        if word.ink()
    ]


def pair_at(pairs: Sequence[Row], passage_id: int, position: int) -> Row | None:
    """The pair that has this word as `word_b`."""
    for pair in pairs:
        if (pair["passage_id"], pair["position_b"]) == (passage_id, position):
            return pair
    return None


def base_words_near(
    chosen: Row, pairs: Sequence[Row], passages: Sequence[StoredPassage]
) -> list[BaseWord]:
    """The words of the base that a scholar is offered as the counterpart of the chosen word."""
    passage_id = chosen["passage_id_a"]
    position = 1
    for pair in pairs[: pairs.index(chosen) + 1]:
        if pair["passage_id_a"] == passage_id and pair["position_a"]:
            position = pair["position_a"]  # An added word goes by the last one before it.

    order = {passage.id: number for number, passage in enumerate(passages)}
    middle = order[passage_id], position
    words = _inked_words(passages)
    before = sum((order[word.spot.passage_id], word.spot.position) < middle for word in words)
    return words[max(before - _WORDS_ON_EACH_SIDE, 0) : before + _WORDS_ON_EACH_SIDE + 1]
