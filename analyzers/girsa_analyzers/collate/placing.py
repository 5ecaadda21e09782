"""Gives each token of a row a column of the table, where it has one.

The chain of a stretch's anchors is cut into blocks where it jumps. Each block is filled in between
its anchors and outward from its ends, and is kept if enough of its words are like their columns.
"""

from itertools import pairwise

import numpy as np

from girsa.compiled import compiled
from girsa_analyzers.collate.anchoring import BY_REFERENCE, BY_WORDS, Anchor, Anchors, find_anchors
from girsa_analyzers.collate.chaining import LONGEST_DETOUR, best_chain
from girsa_analyzers.collate.filling import (
    ANYWHERE,
    BACKWARD,
    BETWEEN,
    FORWARD,
    OUTWARD,
    FillRequest,
    best_similarity,
    fill,
)
from girsa_analyzers.collate.forms import UNREADABLE
from girsa_analyzers.collate.similarity import ALIKE
from girsa_analyzers.collate.workspace import NONE, Workspace

_REACH = 60
"""How many tokens are tried outward from an anchor that no reference vouches for."""
_LONGEST_FILL = 30
"""After so many tokens an anchor is trusted in any case, which keeps the grids small."""
_SMALL_TEXT = 400
"""A stretch and a table of up to so many words are compared in full, if no anchor holds."""

# How many words must be like their columns for a block to be kept.
_ENOUGH_ALIKE = 12
_ENOUGH_ALIKE_AMONG_OTHER_BLOCKS = 5
_ENOUGH_OF_LEGIBLE = 0.4  # as a share, for a stretch that is too short to have so many
_LEAST_SHARE_ALIKE = 0.35  # of the words that could be compared
_FEWEST_TO_JUDGE = 3  # with fewer words to compare, the reference is believed


def place_row(workspace: Workspace, start: int, end: int) -> None:
    """Sets `workspace.placed` and `workspace.blocks` for the tokens from `start` up to `end`."""
    tokens = workspace.tokens
    workspace.row_has_ref[:] = False
    workspace.row_has_ref[tokens.refs[start:end]] = True
    stretch_bounds = start + np.flatnonzero(tokens.begins_stretch[start : end + 1])
    for stretch_start, stretch_end in pairwise(stretch_bounds.tolist()):
        _place_stretch(workspace, stretch_start, stretch_end, start)


@compiled
def _place_stretch(workspace: Workspace, start: int, end: int, row_start: int) -> None:
    chain = best_chain(workspace.tokens, find_anchors(workspace, start, end, row_start))
    anchor_count = len(chain.anchors)
    legible_count = _count_legible(workspace, start, end)
    placed_up_to = start
    first = 0
    while first < anchor_count:
        following = first + 1
        while following < anchor_count and not chain.jumps[following]:
            following += 1
        anchors = chain.anchors[first:following]
        limit = chain.anchors[following].token if following < anchor_count else end

        block_start = _fill_backward(workspace, anchors[0], placed_up_to)
        _fill_between(workspace, anchors)
        block_end = _fill_forward(workspace, anchors[-1], limit)

        among_other_blocks = placed_up_to > start or limit < end
        needed = _alike_words_needed(anchors, legible_count, among_other_blocks)
        if _keep_if_convincing(workspace, block_start, block_end, needed):
            placed_up_to = block_end
        first = following
    if placed_up_to == start:
        _place_without_anchors(workspace, start, end, legible_count)


@compiled
def _count_legible(workspace: Workspace, start: int, end: int) -> int:
    count = 0
    for form in workspace.tokens.forms[start:end]:
        if workspace.forms.legibility[form] != UNREADABLE:
            count += 1
    return count


@compiled
def _reach(anchor: Anchor) -> int:
    return _REACH if anchor.kind == BY_WORDS else LONGEST_DETOUR


@compiled
def _ranks_to_try(token_count: int) -> int:
    """Enough for a row that lacks more than half of what the table has."""
    return 2 * token_count + 20


@compiled
def _fill_forward(workspace: Workspace, anchor: Anchor, limit: int) -> int:
    """Aligns from the anchor on, up to the token `limit`. Returns the first that it leaves."""
    rest_of_passage = workspace.tokens.passage_ends[anchor.token] - anchor.token
    token_count = min(limit - anchor.token, _reach(anchor), max(rest_of_passage, _REACH))
    request = FillRequest(
        first_token=anchor.token,
        token_count=token_count,
        first_rank=anchor.rank,
        rank_count=min(len(workspace.table.order) - anchor.rank, _ranks_to_try(token_count)),
        direction=FORWARD,
        mode=OUTWARD,
        by_reference=anchor.kind != BY_WORDS,
    )
    return request.first_token + fill(workspace, request)


@compiled
def _fill_backward(workspace: Workspace, anchor: Anchor, limit: int) -> int:
    """Aligns back from the anchor, as far as the token `limit`. Returns the earliest it took."""
    anchor_token: int = anchor.token
    token_count = min(anchor_token - limit, _reach(anchor))
    if token_count == 0:
        return anchor_token
    request = FillRequest(
        first_token=anchor_token - 1,
        token_count=token_count,
        first_rank=anchor.rank - 1,
        rank_count=min(anchor.rank, _ranks_to_try(token_count)),
        direction=BACKWARD,
        mode=OUTWARD,
        by_reference=anchor.kind != BY_WORDS,
    )
    return anchor_token - fill(workspace, request)


@compiled
def _fill_between(workspace: Workspace, anchors: Anchors) -> None:
    """Aligns from the first anchor up to the last, in pieces that end at the trusted anchors.

    An anchor is trusted where the one before leads straight to it. The others only guided the
    chain, and the words around them may be aligned better.
    """
    trusted = anchors[0]
    for number in range(1, len(anchors)):
        anchor = anchors[number]
        previous = anchors[number - 1]
        token_count = anchor.token - trusted.token
        rank_count = anchor.rank - trusted.rank
        follows_straight = anchor.token - previous.token == 1 and anchor.rank - previous.rank <= 2
        is_last = number == len(anchors) - 1
        is_due = is_last or token_count > _LONGEST_FILL
        if not (follows_straight or anchor.kind == BY_REFERENCE or is_due):
            continue
        if token_count == 1 and rank_count == 1:
            workspace.placed[trusted.token] = trusted.rank
        else:
            request = FillRequest(
                first_token=trusted.token,
                token_count=token_count,
                first_rank=trusted.rank,
                rank_count=rank_count,
                direction=FORWARD,
                mode=BETWEEN,
                by_reference=trusted.kind != BY_WORDS and anchor.kind != BY_WORDS,
            )
            fill(workspace, request)
        trusted = anchor


@compiled
def _place_without_anchors(workspace: Workspace, start: int, end: int, legible_count: int) -> None:
    """Short texts may be the same although they share no bigram."""
    width = len(workspace.table.order)
    if width == 0 or max(end - start, width) > _SMALL_TEXT:
        return
    request = FillRequest(
        first_token=start,
        token_count=end - start,
        first_rank=0,
        rank_count=width,
        direction=FORWARD,
        mode=ANYWHERE,
        by_reference=False,
    )
    fill(workspace, request)
    needed = max(_ENOUGH_OF_LEGIBLE * min(legible_count, width), 1.0)
    _keep_if_convincing(workspace, start, end, needed)


@compiled
def _alike_words_needed(anchors: Anchors, legible_count: int, among_other_blocks: bool) -> float:
    """A block needs none if a reference vouches for it."""
    for anchor in anchors:
        if anchor.kind != BY_WORDS:
            return 0.0
    enough = _ENOUGH_ALIKE_AMONG_OTHER_BLOCKS if among_other_blocks else _ENOUGH_ALIKE
    return min(enough, _ENOUGH_OF_LEGIBLE * legible_count)


@compiled
def _keep_if_convincing(workspace: Workspace, start: int, end: int, needed: float) -> bool:
    """Makes the tokens a block if they are the same text as their columns. Else unplaces them."""
    compared, alike = _count_alike(workspace, start, end)
    if needed == 0 and compared < _FEWEST_TO_JUDGE:
        is_convincing = True
    else:
        is_convincing = alike >= needed and alike >= _LEAST_SHARE_ALIKE * compared
    if is_convincing:
        workspace.blocks[start:end] = start
    else:
        workspace.placed[start:end] = NONE
    return is_convincing


@compiled
def _count_alike(workspace: Workspace, start: int, end: int) -> tuple[int, int]:
    """How many of the tokens can be compared with their columns, and how many are like them."""
    forms = workspace.forms
    readings = workspace.table.readings
    compared = 0
    alike = 0
    for token in range(start, end):
        rank = workspace.placed[token]
        form = workspace.tokens.forms[token]
        if rank == NONE or forms.legibility[form] == UNREADABLE:
            continue
        column = workspace.table.order[rank]
        has_one_reading = readings[column, 1] == NONE
        if has_one_reading and forms.legibility[readings[column, 0]] == UNREADABLE:
            continue
        compared += 1
        if best_similarity(forms, readings, column, form, workspace.scratch) >= ALIKE:
            alike += 1
    return compared, alike
