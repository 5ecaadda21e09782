"""Finds the places in the corpus whose surroundings are most like a lacuna's.

Seeds are places that share a little of the context. They are scored roughly, without allowing
for words added or dropped, and the best of them are then aligned in full.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled, compiled_inner
from girsa.corpus.index.building import BREAK
from girsa.corpus.index.tokens import Arrays, Integers, phrase_range
from girsa.text.letter_codes import fits
from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.restore.evidence.alignment import FADE, align_side, alignment_rows
from girsa_analyzers.restore.evidence.context import (
    DAMAGED,
    LEFT,
    OPEN,
    REACH,
    RIGHT,
    IndexedContext,
    is_evidence,
    within,
)

BOTH_SIDES = 0

_RARE_WORD = 60
"""A word that occurs no more often is a seed on its own."""
_MOST_SEEDS = 2000
_MOST_SEEDS_OF_A_PHRASE = 300
_SCANNED_FOR_NEIGHBOURS = 4000
_WORD, _PAIR = range(2)
"""The two kinds of seed that begin at a word of the context."""

_TELLING_WORDS = 12
"""How many words of the context the rough score compares."""
_WORTH_OF_FITTING_THE_INK = 3
_ALIGNED_SEEDS = 160
_SHIFTED_SEEDS = 12
"""The best seeds are tried a little to each side too, as a word added or dropped shifts them."""
_GREATEST_SHIFT = 2
_LONGEST_PASSAGE = 400


class Parallels(NamedTuple):
    """Words of the corpus that may stand where the lacuna does. Each field has one entry a word."""

    tokens: Integers
    left: Floats
    """In nats, how well the text before it agrees with the context."""
    right: Floats
    scores: Floats
    """The sum of the two sides."""
    same_reference: NDArray[np.bool_]
    """Whether it is in a passage that has the lacuna's own reference."""


class _Window(NamedTuple):
    """The intact words at known distances from the lacuna, which is at index REACH."""

    skeletons: Integers
    weights: Floats


@compiled
def find_parallels(corpus: Arrays, context: IndexedContext, side: int) -> Parallels:
    """`side` is BOTH_SIDES, or LEFT or RIGHT to seek by that side of the context alone."""
    tokens, same_reference = _places_to_align(corpus, context, _window(context, side))
    rows = alignment_rows()
    left = np.zeros(len(tokens), np.float32)
    right = np.zeros(len(tokens), np.float32)
    for number, token in enumerate(tokens):
        if side != RIGHT:
            left[number] = align_side(corpus, context, token, LEFT, rows)
        if side != LEFT:
            right[number] = align_side(corpus, context, token, RIGHT, rows)
    return Parallels(tokens, left, right, left + right, same_reference)


@compiled
def best_token(parallels: Parallels) -> int:
    """The token of the best parallel, or 0 if there is none."""
    if len(parallels.tokens) == 0:
        return 0
    return int(parallels.tokens[parallels.scores.argmax()])


@compiled
def by_preference(parallels: Parallels) -> NDArray[np.intp]:
    """The order of the parallels, best first. Having the same reference is worth one nat."""
    return np.argsort(-(parallels.scores + parallels.same_reference), kind="mergesort")


@compiled
def _window(context: IndexedContext, side: int) -> _Window:
    # There is a spare slot at the end, so that every word has a next one.
    skeletons = np.full(2 * REACH + 2, DAMAGED, np.int32)
    weights = np.zeros(2 * REACH + 2, np.float32)
    for step in (LEFT, RIGHT):
        if side == -step:
            continue
        fade = 1.0
        for offset in range(step, step * (REACH + 1), step):
            skeleton = context.skeletons[context.lacuna + offset]
            if skeleton == OPEN:
                break
            if skeleton > 0:
                skeletons[REACH + offset] = skeleton
                weights[REACH + offset] = context.weights[context.lacuna + offset] * fade
                fade *= FADE
    return _Window(skeletons, weights)


@compiled
def _places_to_align(
    corpus: Arrays, context: IndexedContext, window: _Window
) -> tuple[Integers, NDArray[np.bool_]]:
    """The tokens of the best seeds and of the lacuna's own reference, and which are the latter."""
    seeds = _seeds(corpus, window.skeletons)
    rough_scores = _rough_scores(corpus, context, window, seeds)
    has_same_reference = {}
    for rank, number in enumerate(np.argsort(-rough_scores, kind="mergesort")[:_ALIGNED_SEEDS]):
        shift = _GREATEST_SHIFT if rank < _SHIFTED_SEEDS else 0
        for token in range(seeds[number] - shift, seeds[number] + shift + 1):
            has_same_reference[token] = False
    for passage in context.same_reference:
        start = corpus.passage_starts[passage]
        end = min(corpus.passage_starts[passage + 1], start + _LONGEST_PASSAGE)
        for token in range(start, end):
            has_same_reference[token] = True

    tokens = np.empty(len(has_same_reference), np.int32)
    same_reference = np.empty(len(has_same_reference), np.bool_)
    count = 0
    for token, is_same in has_same_reference.items():
        if is_evidence(corpus.skeletons, context.hidden, token):
            tokens[count] = token
            same_reference[count] = is_same
            count += 1
    return tokens[:count], same_reference[:count]


@compiled
def _rough_scores(
    corpus: Arrays, context: IndexedContext, window: _Window, seeds: Integers
) -> Floats:
    """For each seed, the weight of the telling words that it has at just the same distance."""
    telling = np.argsort(-window.weights)[: min(_TELLING_WORDS, np.count_nonzero(window.weights))]
    ink = context.inks[context.lacuna]
    size = len(corpus.skeletons)
    scores = np.zeros(len(seeds), np.float32)
    for number, token in enumerate(seeds):
        for slot in telling:
            other = token + slot - REACH
            if 0 <= other < size and corpus.skeletons[other] == window.skeletons[slot]:
                scores[number] += window.weights[slot]
        if 0 <= token < size and fits(ink, corpus.form_codes[corpus.tokens[token]]):
            scores[number] += _WORTH_OF_FITTING_THE_INK
        if within(context.hidden, token):
            scores[number] = -1
    return scores


@compiled
def _seeds(corpus: Arrays, skeletons: Integers) -> Integers:
    """Places that share the lacuna's neighbours, or a pair of words or a rare word of the window.

    The words and pairs that touch the lacuna are taken first, and then the others from the rarest.
    """
    seeds = np.empty(_MOST_SEEDS + _MOST_SEEDS_OF_A_PHRASE, np.int32)
    count = 0
    if skeletons[REACH - 1] > 0 and skeletons[REACH + 1] > 0:
        count = _seed_between(corpus, skeletons[REACH - 1], skeletons[REACH + 1], seeds)

    starts, ends = _postings_of_phrases(corpus, skeletons)
    priorities = ends - starts
    priorities[REACH - 2, _PAIR] = 0
    priorities[REACH - 1, _WORD] = 0
    priorities[REACH + 1, _WORD] = 0
    priorities[REACH + 1, _PAIR] = 0
    for phrase in np.argsort(priorities.ravel()):
        if count >= _MOST_SEEDS:
            break
        slot, kind = divmod(phrase, 2)
        postings = corpus.postings[starts[slot, kind] : ends[slot, kind]]
        stride = len(postings) // _MOST_SEEDS_OF_A_PHRASE + 1
        for token in postings[::stride]:
            seeds[count] = token + REACH - slot
            count += 1
    return np.unique(seeds[:count])


@compiled
def _postings_of_phrases(
    corpus: Arrays, skeletons: Integers
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each slot, where the postings of its word and of its pair start, and where they end.

    The range is empty if the word or pair is no seed.
    """
    starts = np.zeros((len(skeletons), 2), np.int64)
    ends = np.zeros((len(skeletons), 2), np.int64)
    for slot in range(2 * REACH + 1):
        skeleton = skeletons[slot]
        if skeleton <= 0:
            continue
        start = corpus.skeleton_starts[skeleton]
        end = corpus.skeleton_starts[skeleton + 1]
        touches_lacuna = abs(slot - REACH) == 1
        is_in_no_pair = skeletons[slot - 1] <= 0 and skeletons[slot + 1] <= 0
        if touches_lacuna or is_in_no_pair or end - start <= _RARE_WORD:
            starts[slot, _WORD] = start
            ends[slot, _WORD] = end
        if skeletons[slot + 1] > 0:
            pair_start, pair_end = phrase_range(corpus, skeleton, skeletons[slot + 1])
            starts[slot, _PAIR] = pair_start
            ends[slot, _PAIR] = pair_end
    return starts, ends


@compiled_inner
def occurrences(corpus: Arrays, skeleton: int) -> int:
    return int(corpus.skeleton_starts[skeleton + 1] - corpus.skeleton_starts[skeleton])


@compiled
def _seed_between(corpus: Arrays, before: int, after: int, seeds: Integers) -> int:
    """Puts places that have both these neighbours into `seeds`, and returns how many."""
    if occurrences(corpus, after) < occurrences(corpus, before):
        rarer, other = after, before
        step = LEFT
    else:
        rarer, other = before, after
        step = RIGHT
    postings = corpus.postings[corpus.skeleton_starts[rarer] : corpus.skeleton_starts[rarer + 1]]
    stride = len(postings) // _SCANNED_FOR_NEIGHBOURS + 1
    count = 0
    for token in postings[::stride]:
        if corpus.skeletons[token + step] != BREAK and corpus.skeletons[token + 2 * step] == other:
            seeds[count] = token + step
            count += 1
            if count == _MOST_SEEDS_OF_A_PHRASE:
                break
    return count
