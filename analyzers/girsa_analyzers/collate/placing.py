"""Gives each token of a stretch a column of the table, where it has one."""

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled
from girsa_analyzers.collate import anchoring
from girsa_analyzers.collate.anchoring import BY_REFERENCE, BY_WORDS, KIND, RANK, TOKEN
from girsa_analyzers.collate.filling import ANYWHERE, BETWEEN, OUTWARD, best_similarity, fill
from girsa_analyzers.collate.similarity import ALIKE, LOST_WORD, Forms
from girsa_analyzers.collate.state import Columns, Integers, Tokens

ADRIFT = -1
"""In place of a block's number, for a token that could not be placed."""

_REACH, _SMALL, _LONGEST_UNCUT = 60, 400, 30
_FEWEST_ALIKE, _SHARE_ALIKE = 12, 0.35


@compiled
def _outward(
    tokens: Tokens,
    forms: Forms,
    columns: Columns,
    anchor: Integers,
    limit: int,
    placed: Integers,
    scratch: NDArray[np.float32],
) -> int:
    """Aligns from an anchor towards the token `limit`, and returns the boundary that it got to."""
    token, rank, by_reference = int(anchor[TOKEN]), int(anchor[RANK]), anchor[KIND] != BY_WORDS
    most = anchoring.LONGEST_DETOUR if by_reference else _REACH
    if limit > token:
        height = min(limit - token, most, max(tokens.passage_ends[token] - token, _REACH))
        width = min(len(columns.order) - rank, 2 * height + 20)
        return token + fill(
            tokens,
            forms,
            columns,
            (token, height, rank, width),
            1,
            OUTWARD,
            by_reference,
            placed,
            scratch,
        )
    height = min(token - limit, most)
    if height == 0:
        return token
    span = (token - 1, height, rank - 1, min(rank, 2 * height + 20))
    return token - fill(tokens, forms, columns, span, -1, OUTWARD, by_reference, placed, scratch)


@compiled
def _between(
    tokens: Tokens,
    forms: Forms,
    columns: Columns,
    anchors: Integers,
    placed: Integers,
    scratch: NDArray[np.float32],
) -> None:
    """An anchor is trusted where the one before leads straight to it; the others only guided the chain."""
    cut = 0
    for at in range(1, len(anchors)):
        token, rank = int(anchors[cut, TOKEN]), int(anchors[cut, RANK])
        height, width = int(anchors[at, TOKEN]) - token, int(anchors[at, RANK]) - rank
        in_a_run = (
            anchors[at, TOKEN] - anchors[at - 1, TOKEN] == 1
            and anchors[at, RANK] - anchors[at - 1, RANK] <= 2
        )
        if (
            in_a_run
            or height > _LONGEST_UNCUT
            or anchors[at, KIND] == BY_REFERENCE
            or at == len(anchors) - 1
        ):
            if height == 1 and width == 1:
                placed[token] = rank
            else:
                by_reference = anchors[cut, KIND] != BY_WORDS and anchors[at, KIND] != BY_WORDS
                fill(
                    tokens,
                    forms,
                    columns,
                    (token, height, rank, width),
                    1,
                    BETWEEN,
                    by_reference,
                    placed,
                    scratch,
                )
            cut = at


@compiled
def _convinces(
    tokens: Tokens,
    forms: Forms,
    columns: Columns,
    span: tuple[int, int],
    needed: float,
    placed: Integers,
    scratch: NDArray[np.float32],
) -> bool:
    """Whether enough legible words are like their columns for this to be the same text."""
    compared = alike = 0
    for token in range(span[0], span[1]):
        if placed[token] >= 0 and forms.kinds[tokens.forms[token]] != LOST_WORD:
            column = columns.order[placed[token]]
            if (
                forms.kinds[columns.readings[column, 0]] != LOST_WORD
                or columns.readings[column, 1] >= 0
            ):
                compared += 1
                alike += (
                    best_similarity(forms, columns, tokens.forms[token], column, scratch) >= ALIKE
                )
    return alike >= needed and (alike >= _SHARE_ALIKE * compared or (needed == 0 and compared < 3))


@compiled
def place_stretch(
    tokens: Tokens,
    forms: Forms,
    columns: Columns,
    stretch: tuple[int, int, int],
    placed: Integers,
    blocks: Integers,
    seen: Integers,
    scratch: NDArray[np.float32],
) -> None:
    """Sets `placed` to ranks, and `blocks` to the first token of each piece that runs on in one place."""
    start, end, row_start = stretch
    anchors, jumps = anchoring.chain(
        tokens, anchoring.find_anchors(tokens, forms, columns, start, end, row_start, seen)
    )
    legible = int(np.count_nonzero(forms.kinds[tokens.forms[start:end]] != LOST_WORD))
    bounds, reached = np.append(np.flatnonzero(jumps), len(anchors)), start
    for number in range(len(bounds) - 1):
        own = anchors[bounds[number] : bounds[number + 1]]
        limit = (
            end if bounds[number + 1] == len(anchors) else int(anchors[bounds[number + 1], TOKEN])
        )
        first = _outward(tokens, forms, columns, own[0], reached, placed, scratch)
        _between(tokens, forms, columns, own, placed, scratch)
        last = _outward(tokens, forms, columns, own[-1], limit, placed, scratch)
        needed = 0.0 if own[:, KIND].max() != BY_WORDS else min(_FEWEST_ALIKE, 0.4 * legible)
        if reached > start or limit < end:
            needed = min(needed, 5.0)
        if _convinces(tokens, forms, columns, (first, last), needed, placed, scratch):
            blocks[first:last] = first
            reached = last
        else:
            placed[first:last] = -1
    if reached == start and max(end - start, len(columns.order)) <= _SMALL and len(columns.order):
        span = (start, end - start, 0, len(columns.order))
        fill(tokens, forms, columns, span, 1, ANYWHERE, False, placed, scratch)
        needed = max(0.4 * min(legible, len(columns.order)), 1.0)
        if _convinces(tokens, forms, columns, (start, end), needed, placed, scratch):
            blocks[start:end] = start
        else:
            placed[start:end] = -1
