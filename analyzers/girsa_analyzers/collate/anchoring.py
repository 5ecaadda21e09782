"""Finds anchors: the places in the table where tokens of a stretch may belong.

A token may belong where an earlier row has the same bigram. A passage may belong where the table
has its reference, and the reference is trusted if the words there are much the same.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled
from girsa_analyzers.collate.forms import WHOLE
from girsa_analyzers.collate.workspace import NONE, Flags, GrowingTable, Integers, Tokens, Workspace

Anchor = Any
"""A record that says that `token` may belong at `rank`, with its `weight` and its `kind`."""
Anchors = NDArray[Any]
_ANCHOR = np.dtype(
    (np.record, [("token", "i8"), ("rank", "i8"), ("weight", "i8"), ("kind", "i8")]),
)

# The kinds of anchor.
BY_WORDS = 0
BY_WORDS_AND_REFERENCE = 1
BY_REFERENCE = 2

FULL_WEIGHT = 100
"""Of a bigram that the table has once. Weights are whole numbers, so that their sums are exact."""
_AGAINST_REFERENCE = 0.6
"""The share of that weight for a bigram that lies outside its passage's trusted reference."""
_AMBIGUITY_DISCOUNT = 0.3
"""How fast the weight falls with the logarithm of the number of places that have the bigram."""
_TRUSTED_REFERENCE_WEIGHT = 300
_DOUBTED_REFERENCE_WEIGHT = 150

# A bigram that is commoner than this says nothing about where a token belongs.
_MOST_OCCURRENCES = 400
_MOST_PLACES = 10

_OVERRUN = 80
"""How many columns a passage may reach beyond those that have its reference."""
_MOST_COLUMNS_COMPARED = 3000
_SHARE_TO_TRUST = 0.4
"""The share of its words that a passage must have in common with its reference's columns."""


@compiled
def find_anchors(workspace: Workspace, start: int, end: int, row_start: int) -> Anchors:
    """The anchors of the tokens from `start` up to `end`, in the order of the tokens."""
    anchors = np.empty((end - start) * (_MOST_PLACES + 1), _ANCHOR)
    ranks = np.empty(_MOST_PLACES, np.int32)
    count = 0
    passage_start = start
    while passage_start < end:
        count += _anchor_passage(workspace, passage_start, row_start, anchors[count:], ranks)
        passage_start = workspace.tokens.passage_ends[passage_start]
    return anchors[:count]


@compiled
def _anchor_passage(
    workspace: Workspace, start: int, row_start: int, anchors: Anchors, ranks: Integers
) -> int:
    """Writes the anchors of the passage that begins at `start`, and returns how many they are."""
    tokens = workspace.tokens
    table = workspace.table
    end = tokens.passage_ends[start]
    ref = tokens.refs[start]
    first_rank = NONE if ref == NONE else table.first_rank_of_ref[ref]
    last_rank = NONE if ref == NONE else table.last_rank_of_ref[ref]
    ref_is_known = first_rank != NONE
    ref_is_trusted = ref_is_known and _words_bear_out_ref(workspace, start)
    trusted_ref = ref if ref_is_trusted else NONE

    count = 0
    has_anchor_within_ref = False
    for token in range(start, end):
        place_count = _ranks_of_bigram(
            tokens, table, workspace.row_has_ref, token, row_start, trusted_ref, ranks
        )
        for place in range(place_count):
            rank = ranks[place]
            kind = BY_WORDS
            weight = float(FULL_WEIGHT)
            if ref_is_trusted and first_rank <= rank <= last_rank:
                kind = BY_WORDS_AND_REFERENCE
                has_anchor_within_ref = True
            elif ref_is_trusted:
                weight *= _AGAINST_REFERENCE
            weight /= 1 + _AMBIGUITY_DISCOUNT * np.log(place_count)
            _set_anchor(anchors[count], token, rank, int(weight), kind)
            count += 1

    if ref_is_known and not has_anchor_within_ref:
        # The anchor of the reference is for the first token, so the others make room for it.
        for number in range(count, 0, -1):
            anchors[number] = anchors[number - 1]
        ref_weight = _TRUSTED_REFERENCE_WEIGHT if ref_is_trusted else _DOUBTED_REFERENCE_WEIGHT
        _set_anchor(anchors[0], start, first_rank, ref_weight, BY_REFERENCE)
        count += 1
    return count


@compiled
def _set_anchor(anchor: Anchor, token: int, rank: int, weight: int, kind: int) -> None:
    anchor.token = token
    anchor.rank = rank
    anchor.weight = weight
    anchor.kind = kind


@compiled
def _words_bear_out_ref(workspace: Workspace, start: int) -> bool:
    """Whether a passage has much the same words as its reference's columns, or too few to tell."""
    tokens = workspace.tokens
    forms = workspace.forms
    table = workspace.table
    slots = workspace.skeleton_slots
    ref = tokens.refs[start]
    first_rank = table.first_rank_of_ref[ref]
    end_rank = min(table.last_rank_of_ref[ref] + 1, first_rank + _MOST_COLUMNS_COMPARED)

    whole_columns = 0
    for column in table.order[first_rank:end_rank]:
        has_whole_word = False
        for form in table.readings[column]:
            if form != NONE and forms.legibility[form] == WHOLE:
                slots[forms.skeletons[form] % len(slots)] = start
                has_whole_word = True
        if has_whole_word:
            whole_columns += 1

    whole_tokens = 0
    shared = 0
    for form in tokens.forms[start : tokens.passage_ends[start]]:
        if forms.legibility[form] == WHOLE:
            whole_tokens += 1
            if slots[forms.skeletons[form] % len(slots)] == start:
                shared += 1

    comparable = min(whole_tokens, whole_columns)
    return comparable <= 1 or shared >= _SHARE_TO_TRUST * comparable


@compiled
def _ranks_of_bigram(
    tokens: Tokens,
    table: GrowingTable,
    row_has_ref: Flags,
    token: int,
    row_start: int,
    trusted_ref: int,
    ranks: Integers,
) -> int:
    """Writes the distinct ranks at which earlier rows have the token's bigram into `ranks`.

    Returns how many they are, or 0 if they are too many. `trusted_ref` is the reference of the
    token's passage, or NONE. Ranks that are far from it are left out.
    """
    start = tokens.bigram_starts[token]
    if start == NONE:
        return 0
    end = start + _MOST_OCCURRENCES
    if end < len(tokens.by_bigram):
        one_too_many = tokens.by_bigram[end]
        if tokens.bigram_starts[one_too_many] == start and one_too_many < row_start:
            return 0
    count = 0
    # The token itself is among those with its bigram, so the loop ends before any other bigram.
    for occurrence in tokens.by_bigram[start:end]:
        if occurrence >= row_start:
            break
        column = table.column_of_token[occurrence]
        rank = table.ranks[column]
        if trusted_ref != NONE:
            # A passage may run over into one that its witness lacks, but not into one that it has.
            ref_there = table.refs[column]
            margin = 0 if ref_there != NONE and row_has_ref[ref_there] else _OVERRUN
            lowest = table.first_rank_of_ref[trusted_ref] - margin
            highest = table.last_rank_of_ref[trusted_ref] + margin
            if not lowest <= rank <= highest:
                continue
        if _is_among_first(ranks, count, rank):
            continue
        if count == _MOST_PLACES:
            return 0
        ranks[count] = rank
        count += 1
    return count


@compiled
def _is_among_first(ranks: Integers, count: int, rank: int) -> bool:
    place = 0
    while place < count and ranks[place] != rank:
        place += 1
    return place < count
