"""Aligns the words between two anchors, or outward from one, with the table's columns."""

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled
from girsa_analyzers.collate.similarity import (
    CLOSED,
    LOST_WORD,
    OPEN_EDGE,
    WHOLE,
    Forms,
    similarity,
)
from girsa_analyzers.collate.state import Columns, Integers, Tokens

BETWEEN, OUTWARD, ANYWHERE = range(3)

# Two unrelated words cost less as a pair than as an omission and an addition.
_UNRELATED, _RANGE = -1.0, 3.0
_OPENING, _EACH_WORD, _NEAR_LOSS, _IN_A_GAP = 0.35, 0.45, 0.25, 0.02
_SAME_REFERENCE = 0.15
_PAIR, _SKIP, _ADD = range(3)


@compiled
def best_similarity(
    forms: Forms, columns: Columns, form: int, column: int, scratch: NDArray[np.float32]
) -> float:
    """With the column's most similar reading. Illegible readings count only where it has no other."""
    best, legible = 0.0, False
    for reading in columns.readings[column]:
        if reading < 0 or best == 1:
            break
        if forms.kinds[reading] != LOST_WORD:
            best, legible = max(best, similarity(forms, form, reading, scratch)), True
    return best if legible else similarity(forms, form, columns.readings[column, 0], scratch)


@compiled
def _reward_for_stopping(
    tokens: Tokens, token: int, step: int, is_last: bool, by_reference: bool
) -> float:
    """Outward from an anchor, it takes good reason to stop short of the passage's end."""
    boundary = token + (step > 0)
    if boundary == 0 or tokens.passage_ends[boundary - 1] == boundary:
        return 12.0 if by_reference else 4.0 if is_last else 1.0
    return 0.0


@compiled
def fill(
    tokens: Tokens,
    forms: Forms,
    columns: Columns,
    span: tuple[int, int, int, int],
    step: int,
    mode: int,
    by_reference: bool,
    placed: Integers,
    scratch: NDArray[np.float32],
) -> int:
    """Aligns `height` tokens with `width` ranks, going by `step` from the first of each in `span`.

    Sets `placed` to each token's rank, or leaves it for an added word. Returns how many tokens it took.
    """
    token, height, rank, width = span
    scores = np.full((height + 1, width + 1, 3), -1e9, np.float32)
    came = np.zeros((height + 1, width + 1, 3), np.int8)
    skipping, adding = np.zeros(width + 1, np.float32), np.zeros(width + 1, np.bool_)
    for j in range(width + 1):
        after = rank + step * j + (step < 0)
        adding[j] = 0 <= after < len(columns.order) and columns.open_before[columns.order[after]]
        if j:
            column = columns.order[rank + step * (j - 1)]
            skipping[j] = columns.filled[column] / (columns.filled[column] + columns.passed[column])
    scores[0, : width + 1 if mode == ANYWHERE else 1, _PAIR] = 0
    best, end = -1e9, (height, width)
    for i in range(height + 1):
        own = token + step * (i - 1)
        edge = tokens.edges[token + step * i + (step < 0)]
        form = tokens.forms[own] if i else 0
        for j in range(width + 1):
            if i and j:
                column = columns.order[rank + step * (j - 1)]
                gain = _UNRELATED + _RANGE * best_similarity(forms, columns, form, column, scratch)
                if by_reference:
                    gain += (
                        _SAME_REFERENCE
                        if columns.refs[column] == tokens.refs[own]
                        else -_SAME_REFERENCE
                    )
                _extend(scores, came, i, j, _PAIR, 0.0, -gain - 0.01 * skipping[j])
            if j:
                cost = (
                    _EACH_WORD if edge == CLOSED else _IN_A_GAP if edge == OPEN_EDGE else _NEAR_LOSS
                )
                _extend(
                    scores,
                    came,
                    i,
                    j,
                    _SKIP,
                    _OPENING * skipping[j] * (edge == CLOSED),
                    cost * skipping[j],
                )
            if i:
                if adding[j] or forms.kinds[form] != WHOLE:
                    _extend(
                        scores,
                        came,
                        i,
                        j,
                        _ADD,
                        _OPENING * adding[j],
                        _IN_A_GAP if adding[j] else _EACH_WORD,
                    )
                else:
                    _extend(scores, came, i, j, _ADD, _OPENING, _EACH_WORD)
        if mode == OUTWARD or (mode == ANYWHERE and i == height):
            reward = _reward_for_stopping(tokens, own, step, i == height, by_reference)
            for j in range(width + 1):
                score = (
                    max(scores[i, j, _PAIR], scores[i, j, _ADD] - (_OPENING if j < width else 0.0))
                    + reward
                )
                if score > best:
                    best, end = score, (i, j)
    i, j = end
    if mode != BETWEEN:
        scores[i, j, _ADD] -= _OPENING if j < width else 0.0
        scores[i, j, _SKIP] = -1e9
    move = int(scores[i, j].argmax())
    while i:
        before = came[i, j, move]
        if move == _PAIR:
            placed[token + step * (i - 1)] = rank + step * (j - 1)
        i, j, move = i - (move != _SKIP), j - (move != _ADD), int(before)
    return end[0]


@compiled
def _extend(
    scores: NDArray[np.float32],
    came: NDArray[np.int8],
    i: int,
    j: int,
    move: int,
    opening: float,
    cost: float,
) -> None:
    from_i, from_j = i - (move != _SKIP), j - (move != _ADD)
    best, choice = -2e9, 0
    for before in range(3):
        score = scores[from_i, from_j, before] - (opening if before != move else 0.0)
        if score > best:
            best, choice = score, before
    scores[i, j, move], came[i, j, move] = best - cost, choice
