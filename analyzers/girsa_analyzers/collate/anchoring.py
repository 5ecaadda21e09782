"""Finds where in the table a stretch of a witness belongs, by its references and by its words."""

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled
from girsa_analyzers.collate.similarity import OPEN_EDGE, WHOLE, Forms
from girsa_analyzers.collate.state import Columns, Integers, Tokens

LONGEST_DETOUR = 250
"""A witness that adds or lacks more words than this at one place is taken to go on elsewhere."""

# An anchor is a row of four numbers.
TOKEN, RANK, WEIGHT, KIND = range(4)
BY_WORDS, BY_WORDS_AND_REFERENCE, BY_REFERENCE = range(3)
UNIT = 100

_MOST_OCCURRENCES, _MOST_PLACES, _MARGIN, _LONGEST_PASSAGE = 400, 10, 80, 3000
_LOOK_BACK = 60
_JUMP, _JUMP_AT_A_BREAK = 14 * UNIT, 5 * UNIT


@compiled
def _agrees(
    tokens: Tokens, forms: Forms, columns: Columns, start: int, end: int, seen: Integers
) -> bool:
    """Whether a passage has much the same words as the columns with its reference, or too few to tell."""
    first, last = columns.ref_ranges[tokens.refs[start]]
    theirs = ours = shared = 0
    for column in columns.order[first : min(last + 1, first + _LONGEST_PASSAGE)]:
        whole = False
        for form in columns.readings[column]:
            if form >= 0 and forms.kinds[form] == WHOLE:
                seen[forms.stems[form] % len(seen)] = start
                whole = True
        theirs += whole
    for form in tokens.forms[start:end]:
        if forms.kinds[form] == WHOLE:
            ours += 1
            shared += seen[forms.stems[form] % len(seen)] == start
    return min(ours, theirs) <= 1 or shared >= 0.4 * min(ours, theirs)


@compiled
def _places(
    tokens: Tokens, columns: Columns, token: int, row_start: int, home: int, found: Integers
) -> int:
    """Puts the ranks at which earlier rows have this word and the next into `found`. None if there are many.

    `home` is the passage's reference, if that is to be trusted.
    """
    start, count = tokens.pair_starts[token], 0
    if start < 0:
        return 0
    beyond = start + _MOST_OCCURRENCES
    if (
        beyond < len(tokens.by_pair)
        and tokens.pair_starts[tokens.by_pair[beyond]] == start
        and tokens.by_pair[beyond] < row_start
    ):
        return 0
    for other in tokens.by_pair[start:beyond]:
        if other >= row_start:
            break
        rank = columns.ranks[columns.of_token[other]]
        new = True
        if home >= 0:
            # A passage may run over into one that its witness lacks, but not into one that it has.
            ref, (low, high) = columns.refs[columns.order[rank]], columns.ref_ranges[home]
            spare = ref < 0 or not columns.claimed[ref]
            new = low <= rank <= high or (spare and low - _MARGIN <= rank <= high + _MARGIN)
        for at in range(count):
            new = new and found[at] != rank
        if new:
            if count == _MOST_PLACES:
                return 0
            found[count] = rank
            count += 1
    return count


@compiled
def find_anchors(
    tokens: Tokens,
    forms: Forms,
    columns: Columns,
    start: int,
    end: int,
    row_start: int,
    seen: Integers,
) -> Integers:
    anchors = np.empty(((end - start) * (_MOST_PLACES + 1), 4), np.int32)
    found, count = np.empty(_MOST_PLACES, np.int32), 0
    while start < end:
        stop, ref = tokens.passage_ends[start], tokens.refs[start]
        known = ref >= 0 and columns.ref_ranges[ref, 0] >= 0
        agrees = known and _agrees(tokens, forms, columns, start, stop, seen)
        before, at_home = count, False
        for token in range(start, stop):
            places = _places(tokens, columns, token, row_start, ref if agrees else -1, found)
            for rank in found[:places]:
                home = agrees and columns.ref_ranges[ref, 0] <= rank <= columns.ref_ranges[ref, 1]
                weight = int(
                    UNIT * (1.0 if home else 0.6 if agrees else 1.0) / (1 + 0.3 * np.log(places))
                )
                anchors[count, TOKEN], anchors[count, RANK], anchors[count, WEIGHT] = (
                    token,
                    rank,
                    weight,
                )
                anchors[count, KIND] = BY_WORDS_AND_REFERENCE if home else BY_WORDS
                count += 1
                at_home = at_home or home
        if known and not at_home:
            anchors[before + 1 : count + 1] = anchors[before:count].copy()
            anchors[before, TOKEN], anchors[before, RANK] = start, columns.ref_ranges[ref, 0]
            anchors[before, WEIGHT], anchors[before, KIND] = (
                3 * UNIT if agrees else 3 * UNIT // 2,
                BY_REFERENCE,
            )
            count += 1
        start = stop
    return anchors[:count]


@compiled
def chain(tokens: Tokens, anchors: Integers) -> tuple[Integers, NDArray[np.bool_]]:
    """The best path through the anchors, and at which of them it jumps to another part of the table."""
    count = len(anchors)
    scores, previous = np.zeros(count, np.int64), np.full(count, -1, np.int64)
    jumps = np.ones(count, np.bool_)
    best, settled, last_break = -1, 0, -1
    for at in range(count):
        token, rank = anchors[at, TOKEN], anchors[at, RANK]
        while anchors[settled, TOKEN] < token:
            if best < 0 or scores[settled] > scores[best]:
                best = settled
            settled += 1
        for passed in range(anchors[max(at - 1, 0), TOKEN] + 1, token + 1):
            if tokens.edges[passed] == OPEN_EDGE or tokens.passage_ends[passed - 1] == passed:
                last_break = passed
        score = 0
        if best >= 0:
            after_jump = scores[best] - (
                _JUMP_AT_A_BREAK if last_break > anchors[best, TOKEN] else _JUMP
            )
            if after_jump > 0:
                score, previous[at] = after_jump, best
        for earlier in range(settled - 1, max(settled - 1 - _LOOK_BACK, -1), -1):
            words, ranks = token - anchors[earlier, TOKEN], rank - anchors[earlier, RANK]
            if 0 < ranks <= LONGEST_DETOUR and words <= LONGEST_DETOUR and scores[earlier] >= score:
                cost = 0.45 * np.log2(1 + abs(words - ranks)) + 0.015 * (min(words, ranks) - 1)
                if scores[earlier] - int(UNIT * cost) > score:
                    score, previous[at], jumps[at] = (
                        scores[earlier] - int(UNIT * cost),
                        earlier,
                        False,
                    )
        scores[at] = score + anchors[at, WEIGHT]
    path = np.empty(count, np.int64)
    length, at = 0, int(scores.argmax()) if count else -1
    while at >= 0:
        path[length], at = at, previous[at]
        length += 1
    path = path[:length][::-1]
    return anchors[path], jumps[path]
