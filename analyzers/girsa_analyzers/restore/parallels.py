"""Finds the places in the corpus whose surroundings are most like a lacuna's."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled, compiled_inner
from girsa.corpus.index.building import BREAK, UNREAD_FORM
from girsa.corpus.index.tokens import Arrays, Integers, phrase_range
from girsa.text.letter_codes import fits
from girsa_analyzers.restore.setting import DAMAGED, HIDDEN, OPEN, REACH, SKELETON, UNSEEN, Setting

# Scores are in nats: a shared word is worth its surprise, and less the further it is from the lacuna.
_MISMATCH, _SKIP, _GIVE_UP = 2.0, 4.0, 9.0
_FADE, _FADE_OVER_LOSS = 0.88, 0.985
_LONGEST_GAP, _LONGEST_PASSAGE = 20, 400
_RARE = 60
_SEEDS, _SEEDS_A_PHRASE, _ALIGNED, _NEIGHBOUR_SCAN = 2000, 300, 160, 4000


class Parallels(NamedTuple):
    tokens: Integers
    left: NDArray[np.float32]
    right: NDArray[np.float32]
    same_place: NDArray[np.bool_]


@compiled_inner
def within(setting: Setting, which: int, token: int) -> bool:
    return bool(setting.ranges[which, 0] <= token < setting.ranges[which, 1])


@compiled
def alignment_rows() -> NDArray[np.float32]:
    return np.empty((2, 2 * REACH + _LONGEST_GAP), np.float32)


@compiled_inner
def similarity(
    corpus: Arrays, setting: Setting, token: int, step: int, rows: NDArray[np.float32]
) -> float:
    """The score of the best alignment of one side of the context with the corpus, outward from `token`."""
    skeletons, width = corpus.skeletons, rows.shape[1] - 1
    for j in range(1, width + 1):
        if skeletons[token + step * j] == BREAK:
            width = j - 1
            break
    old, new = rows[0], rows[1]
    low, high = 0, min(2, width)
    for j in range(high + 1):
        old[j] = -_SKIP * j
    best, fade = 0.0, 1.0
    for slot in range(setting.at + step, setting.at + step * (REACH + 1), step):
        skeleton, weight = setting.words[slot, SKELETON], setting.weights[slot] * fade
        if skeleton == OPEN and setting.words[slot + step, SKELETON] == OPEN:
            break
        end = min(high + (_LONGEST_GAP if skeleton == OPEN else 2), width)
        skip, top = _SKIP * fade, -1e9
        for j in range(low, end + 1):
            stay = old[j] if j <= high else -1e9
            if skeleton == OPEN:
                score = max(stay, new[j - 1] - 0.1) if j > low else stay
            else:
                score = stay - skip
                if j > low:
                    score = max(score, new[j - 1] - skip)
                if low < j <= high + 1:
                    at = token + step * j
                    if skeletons[at] == UNREAD_FORM or (skeleton == DAMAGED and weight == 0):
                        gain = 0.0
                    elif skeleton == DAMAGED:
                        fit = fits(setting.inks[slot], corpus.form_codes[corpus.tokens[at]])
                        gain = weight if fit else -_MISMATCH * fade / 2
                    else:
                        gain = weight if skeletons[at] == skeleton else -_MISMATCH * fade
                    score = max(score, old[j - 1] + gain)
            new[j] = score
            top = max(top, score)
        best = max(best, top)
        if top < best - _GIVE_UP * fade:
            break
        while new[low] < top - _GIVE_UP:
            low += 1
        high = end
        while new[high] < top - _GIVE_UP:
            high -= 1
        old, new = new, old
        fade *= _FADE if weight > 0 or skeleton in (UNSEEN, OPEN) else _FADE_OVER_LOSS
    return best


@compiled
def _layout(setting: Setting, sides: tuple[int, int]) -> tuple[Integers, NDArray[np.float32]]:
    """The skeletons and weights at known distances from the lacuna, which is at index REACH."""
    skeletons, weights = (
        np.full(2 * REACH + 2, DAMAGED, np.int32),
        np.zeros(2 * REACH + 2, np.float32),
    )
    for step in sides:
        fade = 1.0
        for distance in range(1, REACH + 1):
            skeleton = setting.words[setting.at + step * distance, SKELETON]
            if skeleton == OPEN:
                break
            if skeleton > 0:
                skeletons[REACH + step * distance] = skeleton
                weights[REACH + step * distance] = (
                    setting.weights[setting.at + step * distance] * fade
                )
                fade *= _FADE
    return skeletons, weights


@compiled
def _between_neighbours(corpus: Arrays, before: int, after: int, seeds: Integers) -> int:
    """Puts places that have both these neighbours into `seeds`, and returns how many."""
    starts = corpus.skeleton_starts
    rarer, other, step = before, after, 1
    if starts[after + 1] - starts[after] < starts[before + 1] - starts[before]:
        rarer, other, step = after, before, -1
    postings = corpus.postings[starts[rarer] : starts[rarer + 1]]
    count = 0
    for token in postings[:: len(postings) // _NEIGHBOUR_SCAN + 1]:
        if (
            corpus.skeletons[token + step] != BREAK
            and corpus.skeletons[token + 2 * step] == other
            and count < _SEEDS_A_PHRASE
        ):
            seeds[count] = token + step
            count += 1
    return count


@compiled
def _seeds(corpus: Arrays, skeletons: Integers) -> Integers:
    """Places that share the lacuna's neighbours, or else a pair of words or a rare word, rarest first."""
    starts, ends = np.zeros((len(skeletons), 2), np.int64), np.zeros((len(skeletons), 2), np.int64)
    for at in range(2 * REACH + 1):
        if skeletons[at] > 0:
            start, end = (
                corpus.skeleton_starts[skeletons[at]],
                corpus.skeleton_starts[skeletons[at] + 1],
            )
            if (
                abs(at - REACH) == 1
                or end - start <= _RARE
                or max(skeletons[at - 1], skeletons[at + 1]) <= 0
            ):
                starts[at, 0], ends[at, 0] = start, end
            if skeletons[at + 1] > 0:
                starts[at, 1], ends[at, 1] = phrase_range(corpus, skeletons[at], skeletons[at + 1])
    turns = ends - starts
    turns[REACH - 2, 1] = turns[REACH - 1, 0] = turns[REACH + 1, 0] = turns[REACH + 1, 1] = 0
    seeds = np.empty(_SEEDS + _SEEDS_A_PHRASE, np.int32)
    count = 0
    if min(skeletons[REACH - 1], skeletons[REACH + 1]) > 0:
        count = _between_neighbours(corpus, skeletons[REACH - 1], skeletons[REACH + 1], seeds)
    for turn in np.argsort(turns.ravel()):
        if count < _SEEDS:
            postings = corpus.postings[starts.ravel()[turn] : ends.ravel()[turn]]
            for token in postings[:: len(postings) // _SEEDS_A_PHRASE + 1]:
                seeds[count] = token + REACH - turn // 2
                count += 1
    return np.unique(seeds[:count])


@compiled
def find_parallels(corpus: Arrays, setting: Setting, sides: tuple[int, int]) -> Parallels:
    """`sides` is (-1, 1), or one of the two twice to seek by that side alone."""
    skeletons, weights = _layout(setting, sides)
    ink = setting.inks[setting.at]
    telling = np.argsort(-weights)[: min(12, np.count_nonzero(weights))]
    seeds, size = _seeds(corpus, skeletons), len(corpus.skeletons)
    rough = np.zeros(len(seeds), np.float32)
    for at, token in enumerate(seeds):
        for slot in telling:
            if (
                0 <= token + slot - REACH < size
                and corpus.skeletons[token + slot - REACH] == skeletons[slot]
            ):
                rough[at] += weights[slot]
        if 0 <= token < size and fits(ink, corpus.form_codes[corpus.tokens[token]]):
            rough[at] += 3
        if within(setting, HIDDEN, token):
            rough[at] = -1
    chosen = {}
    for rank, at in enumerate(np.argsort(-rough, kind="mergesort")[:_ALIGNED]):
        slack = 2 if rank < 12 else 0  # a word added or dropped on the way shifts the place
        for token in range(seeds[at] - slack, seeds[at] + slack + 1):
            chosen[token] = False
    for passage in setting.same_place:
        start = corpus.passage_starts[passage]
        for token in range(
            start, min(corpus.passage_starts[passage + 1], start + _LONGEST_PASSAGE)
        ):
            chosen[token] = True
    tokens = np.array(
        [
            t
            for t in chosen
            if 0 <= t < size and corpus.skeletons[t] > BREAK and not within(setting, HIDDEN, t)
        ],
        np.int32,
    )
    rows = alignment_rows()
    lefts, rights = np.zeros(len(tokens), np.float32), np.zeros(len(tokens), np.float32)
    here = np.zeros(len(tokens), np.bool_)
    for at in range(len(tokens)):
        lefts[at] = similarity(corpus, setting, tokens[at], -1, rows) if sides[0] < 0 else 0
        rights[at] = similarity(corpus, setting, tokens[at], 1, rows) if sides[1] > 0 else 0
        here[at] = chosen[tokens[at]]
    return Parallels(tokens, lefts, rights, here)
