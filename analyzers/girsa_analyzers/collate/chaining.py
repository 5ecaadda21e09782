"""Chooses among a stretch's anchors the chain that has most weight for what its steps cost.

From one anchor to the next, a chain either runs on in the table, or jumps to any part of it. That
is how a fragment is placed within a book, and how passages in another order are found.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled
from girsa_analyzers.collate.anchoring import FULL_WEIGHT, Anchors
from girsa_analyzers.collate.forms import OPEN_EDGE
from girsa_analyzers.collate.workspace import NONE, Flags, Tokens

LONGEST_DETOUR = 250
"""A witness that adds or lacks more words than this at one place is taken to go on elsewhere."""

_LOOK_BACK = 60
"""From how many of the anchors before it an anchor may run on."""
_JUMP_COST = 14 * FULL_WEIGHT
_JUMP_COST_AT_A_BREAK = 5 * FULL_WEIGHT
"""At a gap or between passages, where a witness is likelier to go on elsewhere."""

# The cost of running on, as shares of FULL_WEIGHT.
_FOR_EACH_DOUBLING_OF_DRIFT = 0.45
_FOR_EACH_WORD_PASSED = 0.015


class AnchorChain(NamedTuple):
    anchors: Anchors
    jumps: Flags
    """For each anchor, whether the chain begins there or jumps to it."""


class _BestChains(NamedTuple):
    """For each anchor, the best chain that ends in it."""

    scores: NDArray[np.int64]
    previous: NDArray[np.int64]
    """The anchor before it in that chain, or NONE."""
    jumps: Flags


@compiled
def best_chain(tokens: Tokens, anchors: Anchors) -> AnchorChain:
    """The anchors are in the order of their tokens. The chain has at most one for each token."""
    chains = _score_chains(tokens, anchors)
    path = np.empty(len(anchors), np.int64)
    first = len(path)
    number = int(chains.scores.argmax()) if len(anchors) else NONE
    while number != NONE:
        first -= 1
        path[first] = number
        number = chains.previous[number]
    path = path[first:]
    return AnchorChain(anchors[path], chains.jumps[path])


@compiled
def _score_chains(tokens: Tokens, anchors: Anchors) -> _BestChains:
    scores = np.zeros(len(anchors), np.int64)
    previous = np.full(len(anchors), NONE, np.int64)
    jumps = np.ones(len(anchors), np.bool_)
    earlier_count = 0  # how many anchors are of earlier tokens than the current one
    best_earlier = NONE  # the one of them with the highest score
    last_break = NONE  # the latest token that follows a gap or begins a passage

    for number in range(len(anchors)):
        anchor = anchors[number]
        while anchors[earlier_count].token < anchor.token:
            if best_earlier == NONE or scores[earlier_count] > scores[best_earlier]:
                best_earlier = earlier_count
            earlier_count += 1
        for token in range(anchors[max(number - 1, 0)].token + 1, anchor.token + 1):
            if tokens.edges[token] == OPEN_EDGE or tokens.passage_ends[token - 1] == token:
                last_break = token

        # The chain may begin here, or jump here from the best so far, or run on to here.
        score = 0
        if best_earlier != NONE:
            crosses_break = last_break > anchors[best_earlier].token
            jump_cost = _JUMP_COST_AT_A_BREAK if crosses_break else _JUMP_COST
            if scores[best_earlier] > jump_cost:
                score = scores[best_earlier] - jump_cost
                previous[number] = best_earlier
        for earlier in range(earlier_count - 1, max(earlier_count - _LOOK_BACK, 0) - 1, -1):
            token_step = anchor.token - anchors[earlier].token
            rank_step = anchor.rank - anchors[earlier].rank
            can_run_on = 0 < rank_step <= LONGEST_DETOUR and token_step <= LONGEST_DETOUR
            if can_run_on and scores[earlier] > score:
                running_on = scores[earlier] - _cost_of_running_on(token_step, rank_step)
                if running_on > score:
                    score = running_on
                    previous[number] = earlier
                    jumps[number] = False
        scores[number] = score + anchor.weight
    return _BestChains(scores, previous, jumps)


@compiled
def _cost_of_running_on(token_step: int, rank_step: int) -> int:
    drift = abs(token_step - rank_step)
    words_passed = min(token_step, rank_step) - 1
    share = _FOR_EACH_DOUBLING_OF_DRIFT * np.log2(1 + drift) + _FOR_EACH_WORD_PASSED * words_passed
    return int(FULL_WEIGHT * share)
