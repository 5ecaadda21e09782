"""Aligns the tokens between two anchors, or outward from one, with the table's columns.

This is alignment by dynamic programming, with a cost for opening a gap (Gotoh's algorithm). The
cell `i, j` of the grid stands for the first `i` tokens aligned with the first `j` columns.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled
from girsa_analyzers.collate.edit_distance import Scratch
from girsa_analyzers.collate.forms import CLOSED_EDGE, OPEN_EDGE, UNREADABLE, WHOLE, Forms
from girsa_analyzers.collate.similarity import similarity
from girsa_analyzers.collate.workspace import NONE, Flags, GrowingTable, Integers, Tokens, Workspace

# Directions.
FORWARD = 1
BACKWARD = -1

# Modes.
BETWEEN = 0  # all the tokens with all the columns
OUTWARD = 1  # from the first token and column, as far as the two agree
ANYWHERE = 2  # all the tokens, with the columns that suit them best

# The moves that lead into a cell.
_PAIR = 0  # a token joins a column
_SKIP = 1  # a column has no token
_ADD = 2  # a token has no column
_MOVE_COUNT = 3

# Two unrelated words cost less as a pair than as an omission and an addition.
_UNRELATED_PAIR_SCORE = -1.0
_SCORE_FOR_SIMILARITY = 3.0
_SAME_REFERENCE_SCORE = 0.15
_ATTESTED_COLUMN_SCORE = 0.01
"""Of two columns that suit a token alike, it joins the one that more of the rows have."""

_GAP_OPENING_COST = 0.35
_WORD_COST = 0.45
_WORD_COST_BESIDE_LOST_LETTERS = 0.25
_WORD_COST_IN_A_LACUNA = 0.02

# Outward from an anchor, it takes good reason to stop short of the end of a passage.
_REWARD_AT_END_OF_REFERENCE = 12.0
_REWARD_AT_LAST_PASSAGE_END = 4.0
_REWARD_AT_PASSAGE_END = 1.0

_IMPOSSIBLE = -1e9


class FillRequest(NamedTuple):
    """Which tokens to align with which columns, and how."""

    first_token: int
    token_count: int
    first_rank: int
    rank_count: int
    direction: int
    """FORWARD or BACKWARD from the first token and the first rank."""
    mode: int
    by_reference: bool
    """Whether references vouch for the place, so that tokens prefer columns with their own."""


class _ScoreGrid(NamedTuple):
    """Both arrays are indexed by `i`, `j` and the move that leads into that cell."""

    scores: NDArray[np.float32]
    previous_moves: NDArray[np.int8]


class _ColumnFacts(NamedTuple):
    """Both arrays are indexed by `j`."""

    attestation: NDArray[np.float32]
    """Of the rows that reach the column, the share that have a word in it."""
    lacuna_follows: Flags
    """Whether the table may lack any amount of text after so many columns."""


@compiled
def fill(workspace: Workspace, request: FillRequest) -> int:
    """Sets `workspace.placed` for each token that joins a column.

    Returns how many tokens were aligned, which only OUTWARD may be fewer than were asked for.
    """
    grid = _score_grid(workspace, request)
    if request.mode == BETWEEN:
        i = request.token_count
        j = request.rank_count
        move = int(grid.scores[i, j].argmax())
    else:
        i, j = _best_end(workspace.tokens, grid, request)
        move = _last_move(grid, request, i, j)
    aligned_count = i
    while i > 0:
        if move == _PAIR:
            token = _nth(request.first_token, request.direction, i)
            workspace.placed[token] = _nth(request.first_rank, request.direction, j)
        previous_move = grid.previous_moves[i, j, move]
        i, j = _cell_before(i, j, move)
        move = previous_move
    return aligned_count


@compiled
def best_similarity(
    forms: Forms, readings: Integers, column: int, form: int, scratch: Scratch
) -> float:
    """Of a form with the likest reading of a column. Unreadable ones count only if all are."""
    best = 0.0
    has_legible_reading = False
    for number in range(readings.shape[1]):
        reading = readings[column, number]
        if reading == NONE or best == 1:
            break
        if forms.legibility[reading] != UNREADABLE:
            best = max(best, similarity(forms, form, reading, scratch))
            has_legible_reading = True
    if has_legible_reading:
        return best
    return similarity(forms, form, readings[column, 0], scratch)


@compiled
def _nth(first: int, direction: int, number: int) -> int:
    """The token or rank that has this number, counted from 1."""
    return first + direction * (number - 1)


@compiled
def _boundary(first: int, direction: int, count: int) -> int:
    """Where one stands after so many tokens or ranks, given as the later of the two beside it."""
    if direction == FORWARD:
        return first + count
    return first - count + 1


@compiled
def _cell_before(i: int, j: int, move: int) -> tuple[int, int]:
    if move == _PAIR:
        return i - 1, j - 1
    if move == _SKIP:
        return i, j - 1
    return i - 1, j


@compiled
def _column_facts(table: GrowingTable, request: FillRequest) -> _ColumnFacts:
    attestation = np.zeros(request.rank_count + 1, np.float32)
    lacuna_follows = np.zeros(request.rank_count + 1, np.bool_)
    for j in range(request.rank_count + 1):
        boundary = _boundary(request.first_rank, request.direction, j)
        if 0 <= boundary < len(table.order):
            lacuna_follows[j] = table.follows_gap[table.order[boundary]]
        if j > 0:
            column = table.order[_nth(request.first_rank, request.direction, j)]
            word_count = table.word_counts[column]
            attestation[j] = word_count / (word_count + table.omission_counts[column])
    return _ColumnFacts(attestation, lacuna_follows)


@compiled
def _score_grid(workspace: Workspace, request: FillRequest) -> _ScoreGrid:
    tokens = workspace.tokens
    forms = workspace.forms
    table = workspace.table
    facts = _column_facts(table, request)
    shape = (request.token_count + 1, request.rank_count + 1, _MOVE_COUNT)
    grid = _ScoreGrid(np.full(shape, _IMPOSSIBLE, np.float32), np.zeros(shape, np.int8))
    last_start = request.rank_count if request.mode == ANYWHERE else 0
    for j in range(last_start + 1):
        grid.scores[0, j, _PAIR] = 0

    for i in range(request.token_count + 1):
        token = _nth(request.first_token, request.direction, i)
        edge = tokens.edges[_boundary(request.first_token, request.direction, i)]
        for j in range(request.rank_count + 1):
            if i > 0 and j > 0:
                column = table.order[_nth(request.first_rank, request.direction, j)]
                likeness = best_similarity(
                    forms, table.readings, column, tokens.forms[token], workspace.scratch
                )
                same_ref = table.refs[column] == tokens.refs[token]
                score = _pair_score(likeness, request.by_reference, same_ref, facts.attestation[j])
                _enter_cell(grid, i, j, _PAIR, 0.0, -score)
            if j > 0:
                opening, cost = _skipping_costs(edge, facts.attestation[j])
                _enter_cell(grid, i, j, _SKIP, opening, cost)
            if i > 0:
                is_whole = forms.legibility[tokens.forms[token]] == WHOLE
                opening, cost = _adding_costs(is_whole, facts.lacuna_follows[j])
                _enter_cell(grid, i, j, _ADD, opening, cost)
    return grid


@compiled
def _pair_score(likeness: float, by_reference: bool, same_ref: bool, attestation: float) -> float:
    score = _UNRELATED_PAIR_SCORE + _SCORE_FOR_SIMILARITY * likeness
    if by_reference:
        score += _SAME_REFERENCE_SCORE if same_ref else -_SAME_REFERENCE_SCORE
    return score + _ATTESTED_COLUMN_SCORE * attestation


@compiled
def _skipping_costs(edge: int, attestation: float) -> tuple[float, float]:
    """To begin skipping columns at such an edge of a token, and to skip this one.

    It is cheap to lack a word where the row is damaged, or that few other rows have.
    """
    if edge == CLOSED_EDGE:
        return _GAP_OPENING_COST * attestation, _WORD_COST * attestation
    if edge == OPEN_EDGE:
        return 0.0, _WORD_COST_IN_A_LACUNA * attestation
    return 0.0, _WORD_COST_BESIDE_LOST_LETTERS * attestation


@compiled
def _adding_costs(is_whole: bool, table_has_lacuna: bool) -> tuple[float, float]:
    """To begin adding tokens, and to add this one."""
    if table_has_lacuna:
        return _GAP_OPENING_COST, _WORD_COST_IN_A_LACUNA
    if is_whole:
        return _GAP_OPENING_COST, _WORD_COST
    return 0.0, _WORD_COST


@compiled
def _enter_cell(grid: _ScoreGrid, i: int, j: int, move: int, opening: float, cost: float) -> None:
    """Records the best way into a cell by this move. `opening` is due after any other move."""
    from_i, from_j = _cell_before(i, j, move)
    best_score = 2 * _IMPOSSIBLE
    best_move = _PAIR
    for previous_move in range(_MOVE_COUNT):
        due = 0.0 if previous_move == move else opening
        score = grid.scores[from_i, from_j, previous_move] - due
        if score > best_score:
            best_score = score
            best_move = previous_move
    grid.scores[i, j, move] = best_score - cost
    grid.previous_moves[i, j, move] = best_move


@compiled
def _best_end(tokens: Tokens, grid: _ScoreGrid, request: FillRequest) -> tuple[int, int]:
    """The cell in which an alignment that is free to stop does best to."""
    fewest_tokens = 0 if request.mode == OUTWARD else request.token_count
    best_score = _IMPOSSIBLE
    best_cell = (request.token_count, request.rank_count)
    for i in range(fewest_tokens, request.token_count + 1):
        reward = _reward_for_stopping(tokens, request, i)
        for j in range(request.rank_count + 1):
            after_adding = grid.scores[i, j, _ADD] - _cost_of_ending_in_addition(request, j)
            score = max(grid.scores[i, j, _PAIR], after_adding) + reward
            if score > best_score:
                best_score = score
                best_cell = (i, j)
    return best_cell


@compiled
def _last_move(grid: _ScoreGrid, request: FillRequest, i: int, j: int) -> int:
    """The move into the cell where a free alignment stops. It has no need to skip there."""
    after_adding = np.float32(grid.scores[i, j, _ADD] - _cost_of_ending_in_addition(request, j))
    return _ADD if after_adding > grid.scores[i, j, _PAIR] else _PAIR


@compiled
def _cost_of_ending_in_addition(request: FillRequest, j: int) -> float:
    """To add words and leave columns unused is to open a second gap."""
    return _GAP_OPENING_COST if j < request.rank_count else 0.0


@compiled
def _reward_for_stopping(tokens: Tokens, request: FillRequest, token_count: int) -> float:
    boundary = _boundary(request.first_token, request.direction, token_count)
    is_between_passages = boundary == 0 or tokens.passage_ends[boundary - 1] == boundary
    if not is_between_passages:
        return 0.0
    if request.by_reference:
        return _REWARD_AT_END_OF_REFERENCE
    if token_count == request.token_count:
        return _REWARD_AT_LAST_PASSAGE_END
    return _REWARD_AT_PASSAGE_END
