"""Finds words that two rows both have, near each other but in another order."""

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled
from girsa.text.letter_codes import WIDTH
from girsa_analyzers.collate.similarity import WHOLE, Forms, similarity
from girsa_analyzers.collate.state import Integers

_SAME_WORD, _TO_BREAK_A_PAIR, _BETTER_BY = 0.62, 0.78, 0.2
_FARTHEST, _NEAR_SHORT, _NEAR, _FOR_EACH_WORD = 60, 3, 9, 10


@compiled
def _loose_ends(
    forms: Forms,
    first: Integers,
    second: Integers,
    free: NDArray[np.bool_],
    scratch: NDArray[np.float32],
) -> NDArray[np.float32]:
    """The similarity that a word must beat to leave its place; above 1 where it may not."""
    bars = np.full(len(free), 2, np.float32)
    for at in np.flatnonzero(free):
        if first[at] < 0 or second[at] < 0:
            bars[at] = _SAME_WORD
        elif forms.kinds[first[at]] == WHOLE and forms.kinds[second[at]] == WHOLE:
            bars[at] = max(
                similarity(forms, first[at], second[at], scratch) + _BETTER_BY, _TO_BREAK_A_PAIR
            )
    return bars


@compiled
def find_transpositions(
    forms: Forms,
    first: Integers,
    second: Integers,
    free: NDArray[np.bool_],
    attested: NDArray[np.bool_],
    passages: Integers,
) -> Integers:
    """For each place, the place whose word in `second` is this place's word in `first`, or -1.

    The longer the run of words that moved together, the further it may have gone.
    """
    size, scratch = len(free), np.empty((2, WIDTH + 1), np.float32)
    bars = _loose_ends(forms, first, second, free, scratch)
    ours = np.flatnonzero((bars <= 1) & (first >= 0) & (forms.kinds[first] == WHOLE))
    theirs = np.flatnonzero((bars <= 1) & (second >= 0) & (forms.kinds[second] == WHOLE))
    runs = [(0.0, 0, 0, 0)][:0]
    for j in range(len(theirs)):
        for i in range(
            np.searchsorted(ours, theirs[j] - _FARTHEST),
            np.searchsorted(ours, theirs[j] + _FARTHEST),
        ):
            distance, length, total = abs(ours[i] - theirs[j]), 0, 0.0
            if distance == 0 or not (
                attested[ours[i]] or attested[theirs[j]] or distance <= _NEAR_SHORT
            ):
                continue
            while i + length < len(ours) and j + length < len(theirs) and length < _FARTHEST:
                here, there = ours[i + length], theirs[j + length]
                if here == there or (
                    length
                    and (here - ours[i + length - 1] > 2 or there - theirs[j + length - 1] > 2)
                ):
                    break
                score = similarity(forms, first[here], second[there], scratch)
                if score < max(bars[here], bars[there]):
                    break
                length, total = length + 1, total + score
            short = forms.codes[first[ours[i]], 2] == 0 or forms.codes[second[theirs[j]], 2] == 0
            doubtful = short or passages[ours[i]] != passages[theirs[j]]
            if length and distance <= (_NEAR_SHORT if doubtful else _NEAR) + _FOR_EACH_WORD * (
                length - 1
            ):
                runs.append((0.01 * distance - total, i, j, length))
    partners, taken = np.full(size, -1, np.int32), np.zeros(size, np.bool_)
    for number in np.argsort(np.array([run[0] for run in runs]), kind="mergesort"):
        _, start, other, count = runs[number]
        here_all, there_all = ours[start : start + count], theirs[other : other + count]
        if (partners[here_all] < 0).all() and not taken[there_all].any():
            partners[here_all], taken[there_all] = there_all, True
    return partners
