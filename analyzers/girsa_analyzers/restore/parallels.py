"""Finds the places in the corpus whose surroundings are most like a lacuna's."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled
from girsa.corpus.index import Arrays, CorpusIndex, Integers, phrase_range
from girsa.corpus.index_builder import BREAK, UNREAD_FORM
from girsa.text.letter_codes import Codes, encode_ink, fits
from girsa.text.word import GAP, is_damaged, surviving

REACH = 24
"""How many words on each side are compared."""

# What a slot of context holds, where not a stem.
DAMAGED, OPEN, UNSEEN = -1, -2, -3

# Scores are in nats: a shared word is worth its surprise, and less the further it is from the lacuna.
_RAREST_WORD, _SURVIVING_LETTER = 10.0, 1.8
_MISMATCH, _SKIP, _GIVE_UP = 2.0, 4.0, 9.0
_FADE, _FADE_OVER_LOSS = 0.88, 0.985
_LONGEST_GAP, _LONGEST_PASSAGE = 20, 400
_RARE = 60
_SEEDS, _SEEDS_A_PHRASE, _ALIGNED, _NEIGHBOUR_SCAN = 2000, 300, 160, 4000


class Side(NamedTuple):
    """The context on one side, nearest word first."""

    stems: Integers
    weights: NDArray[np.float32]
    inks: Codes


class Parallels(NamedTuple):
    tokens: Integers
    left: NDArray[np.float32]
    right: NDArray[np.float32]
    same_place: NDArray[np.bool_]


def side(index: CorpusIndex, inks: list[str]) -> Side:
    inks = inks[:REACH]
    stems = np.array(
        [OPEN if ink == GAP else DAMAGED if is_damaged(ink) else index.stem(ink) or UNSEEN for ink in inks], np.int32
    )
    starts, known = index.arrays.stem_starts, np.maximum(stems, 0)
    # Counts are smoothed, or in a tiny corpus every word would look common.
    rarity = np.log((len(index.arrays.tokens) + 5000) / np.maximum(starts[known + 1] - starts[known], 1))
    letters = [
        len(surviving(ink)) * _SURVIVING_LETTER if stem == DAMAGED else 0 for ink, stem in zip(inks, stems, strict=True)
    ]
    weights = np.minimum(np.where(stems > 0, rarity, letters), _RAREST_WORD)
    return Side(stems, weights.astype(np.float32), encode_ink(inks))


@compiled
def _similarity(corpus: Arrays, context: Side, token: int, step: int, rows: NDArray[np.float32]) -> float:
    """The score of the best alignment of the context with the corpus, outward from `token`."""
    stems, width = corpus.stems, rows.shape[1] - 1
    for j in range(1, width + 1):
        if stems[token + step * j] == BREAK:
            width = j - 1
            break
    old, new = rows[0], rows[1]
    low, high = 0, min(2, width)
    for j in range(high + 1):
        old[j] = -_SKIP * j
    best, fade = 0.0, 1.0
    for slot in range(len(context.stems)):
        stem, weight = context.stems[slot], context.weights[slot] * fade
        end = min(high + (_LONGEST_GAP if stem == OPEN else 2), width)
        skip, top = _SKIP * fade, -1e9
        for j in range(low, end + 1):
            stay = old[j] if j <= high else -1e9
            if stem == OPEN:
                score = max(stay, new[j - 1] - 0.1) if j > low else stay
            else:
                score = stay - skip
                if j > low:
                    score = max(score, new[j - 1] - skip)
                if low < j <= high + 1:
                    at = token + step * j
                    if stems[at] == UNREAD_FORM or (stem == DAMAGED and weight == 0):
                        gain = 0.0
                    elif stem == DAMAGED:
                        fit = fits(context.inks[slot], corpus.form_codes[corpus.tokens[at]])
                        gain = weight if fit else -_MISMATCH * fade / 2
                    else:
                        gain = weight if stems[at] == stem else -_MISMATCH * fade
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
        fade *= _FADE if weight > 0 or stem in (UNSEEN, OPEN) else _FADE_OVER_LOSS
    return best


@compiled
def _layout(left: Side, right: Side) -> tuple[Integers, NDArray[np.float32]]:
    """The stems and weights at known distances from the lacuna, which is at index REACH."""
    stems, weights = np.full(2 * REACH + 2, DAMAGED, np.int32), np.zeros(2 * REACH + 2, np.float32)
    for context, step in ((left, -1), (right, 1)):
        fade = 1.0
        for slot in range(len(context.stems)):
            if context.stems[slot] == OPEN:
                break
            if context.stems[slot] > 0:
                stems[REACH + step * (slot + 1)] = context.stems[slot]
                weights[REACH + step * (slot + 1)] = context.weights[slot] * fade
                fade *= _FADE
    return stems, weights


@compiled
def _between_neighbours(corpus: Arrays, before: int, after: int, seeds: Integers) -> int:
    """Puts places that have both these neighbours into `seeds`, and returns how many."""
    starts = corpus.stem_starts
    rarer, other, step = before, after, 1
    if starts[after + 1] - starts[after] < starts[before + 1] - starts[before]:
        rarer, other, step = after, before, -1
    postings = corpus.postings[starts[rarer] : starts[rarer + 1]]
    count = 0
    for token in postings[:: len(postings) // _NEIGHBOUR_SCAN + 1]:
        if corpus.stems[token + step] != BREAK and corpus.stems[token + 2 * step] == other and count < _SEEDS_A_PHRASE:
            seeds[count] = token + step
            count += 1
    return count


@compiled
def _seeds(corpus: Arrays, stems: Integers) -> Integers:
    """Places that share the lacuna's neighbours, or else a pair of words or a rare word, rarest first."""
    starts, ends = np.zeros((len(stems), 2), np.int64), np.zeros((len(stems), 2), np.int64)
    for at in range(2 * REACH + 1):
        if stems[at] > 0:
            start, end = corpus.stem_starts[stems[at]], corpus.stem_starts[stems[at] + 1]
            if abs(at - REACH) == 1 or end - start <= _RARE or max(stems[at - 1], stems[at + 1]) <= 0:
                starts[at, 0], ends[at, 0] = start, end
            if stems[at + 1] > 0:
                starts[at, 1], ends[at, 1] = phrase_range(corpus, stems[at], stems[at + 1])
    turns = ends - starts
    turns[REACH - 2, 1] = turns[REACH - 1, 0] = turns[REACH + 1, 0] = turns[REACH + 1, 1] = 0
    seeds = np.empty(_SEEDS + _SEEDS_A_PHRASE, np.int32)
    count = 0
    if min(stems[REACH - 1], stems[REACH + 1]) > 0:
        count = _between_neighbours(corpus, stems[REACH - 1], stems[REACH + 1], seeds)
    for turn in np.argsort(turns.ravel()):
        if count < _SEEDS:
            postings = corpus.postings[starts.ravel()[turn] : ends.ravel()[turn]]
            for token in postings[:: len(postings) // _SEEDS_A_PHRASE + 1]:
                seeds[count] = token + REACH - turn // 2
                count += 1
    return np.unique(seeds[:count])


@compiled
def find_parallels(corpus: Arrays, ink: Codes, left: Side, right: Side, same_place: Integers) -> Parallels:
    """`same_place` lists the passages that have the lacuna's own reference, all of whose words are tried."""
    stems, weights = _layout(left, right)
    telling = np.argsort(-weights)[: min(12, np.count_nonzero(weights))]
    seeds, size = _seeds(corpus, stems), len(corpus.stems)
    rough = np.zeros(len(seeds), np.float32)
    for at, token in enumerate(seeds):
        for slot in telling:
            if 0 <= token + slot - REACH < size and corpus.stems[token + slot - REACH] == stems[slot]:
                rough[at] += weights[slot]
        if 0 <= token < size and fits(ink, corpus.form_codes[corpus.tokens[token]]):
            rough[at] += 3
    chosen = {}
    for rank, at in enumerate(np.argsort(-rough, kind="mergesort")[:_ALIGNED]):
        slack = 2 if rank < 12 else 0  # a word added or dropped on the way shifts the place
        for token in range(seeds[at] - slack, seeds[at] + slack + 1):
            chosen[token] = False
    for passage in same_place:
        start = corpus.passage_starts[passage]
        for token in range(start, min(corpus.passage_starts[passage + 1], start + _LONGEST_PASSAGE)):
            chosen[token] = True
    tokens = np.array([token for token in chosen if 0 <= token < size and corpus.stems[token] > BREAK], np.int32)
    rows = np.empty((2, 2 * REACH + _LONGEST_GAP), np.float32)
    lefts, rights = np.zeros(len(tokens), np.float32), np.zeros(len(tokens), np.float32)
    here = np.zeros(len(tokens), np.bool_)
    for at in range(len(tokens)):
        lefts[at] = _similarity(corpus, left, tokens[at], -1, rows)
        rights[at] = _similarity(corpus, right, tokens[at], 1, rows)
        here[at] = chosen[tokens[at]]
    return Parallels(tokens, lefts, rights, here)
