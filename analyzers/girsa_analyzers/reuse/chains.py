"""Finds runs of word pairs that a text shares with the corpus, in one pass over the text."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled, compiled_inner
from girsa.corpus.index.building import BREAK
from girsa.corpus.index.tokens import Arrays, Integers, phrase_range
from girsa_analyzers.reuse.query import Query

# A hit is a shared pair of words: where it is in the text and in the corpus, the hit before it in its chain, and the
# one before it in its bucket, which is a stretch of 16 tokens of the corpus.
WORD, TOKEN, PREVIOUS, OLDER = range(4)

_MOST_SCANNED, _MOST_TRIPLES = 4000, 150
_BUCKET = 4


class Reach(NamedTuple):
    pairs: int
    """A pair that occurs more often than this counts only together with the next word."""
    gap: int
    """How many words may stand between two hits of a chain."""
    score: float
    """The least that a chain is worth keeping."""


class Chains(NamedTuple):
    hits: Integers
    ends: Integers
    """The last hit of each chain."""
    works: Integers
    """For each word, in how many works the three words from it on occur. Very many if they were not counted."""


@compiled
def _occurrences(
    corpus: Arrays, query: Query, word: int, reach: Reach, found: Integers
) -> tuple[int, bool]:
    """Puts the places of the pair at `word` into `found`. Also says whether they were too many."""
    skeletons = query.skeletons
    start, end = phrase_range(corpus, skeletons[word], skeletons[word + 1])
    if end - start <= reach.pairs:
        found[: end - start] = corpus.postings[start:end]
        return end - start, False
    if word + 2 >= len(skeletons) or skeletons[word + 2] == 0:
        return 0, False
    shift, third = 0, word + 2
    other_start, other_end = phrase_range(corpus, skeletons[word + 1], skeletons[word + 2])
    if other_end - other_start < end - start:
        start, end, shift, third = other_start, other_end, 1, word
    if end - start > _MOST_SCANNED:
        return 0, True
    count = 0
    for token in corpus.postings[start:end]:
        if corpus.skeletons[token - shift + third - word] == skeletons[third]:
            if count == _MOST_TRIPLES:
                return 0, True
            found[count] = token - shift
            count += 1
    return count, False


@compiled
def _count_works(
    corpus: Arrays, query: Query, word: int, tokens: Integers, work_starts: Integers
) -> int:
    count, work_end = 0, 0
    if word + 2 < len(query.skeletons):
        for token in tokens:
            if token >= work_end and corpus.skeletons[token + 2] == query.skeletons[word + 2]:
                work_end = work_starts[np.searchsorted(work_starts, token, "right")]
                count += 1
    return count


@compiled_inner
def _unbroken(corpus: Arrays, first: int, last: int) -> bool:
    while first < last and corpus.skeletons[first] != BREAK:
        first += 1
    return first >= last


@compiled
def _grown(array: NDArray[np.generic]) -> NDArray[np.generic]:
    return np.concatenate((array, np.empty_like(array)))


@compiled
def find_chains(corpus: Arrays, query: Query, reach: Reach, work_starts: Integers) -> Chains:
    hits, scores = np.empty((4096, 4), np.int32), np.empty(4096, np.float32)
    open_ends = np.empty(4096, np.bool_)
    latest = np.full((len(corpus.skeletons) >> _BUCKET) + 1, -1, np.int32)
    found, works = (
        np.empty(max(reach.pairs, _MOST_TRIPLES), np.int32),
        np.zeros(len(query.skeletons), np.int32),
    )
    count = 0
    for word in range(len(query.skeletons) - 1):
        if (
            min(query.skeletons[word], query.skeletons[word + 1]) == 0
            or query.stretches[word] != query.stretches[word + 1]
        ):
            continue
        places, too_many = _occurrences(corpus, query, word, reach, found)
        works[word] = (
            1 << 20 if too_many else _count_works(corpus, query, word, found[:places], work_starts)
        )
        if count + places > len(hits):
            hits, scores, open_ends = _grown(hits), _grown(scores), _grown(open_ends)  # type: ignore[assignment]
        pair = query.weights[word] + query.weights[word + 1]
        for token in found[:places]:
            if token == query.own_tokens[word]:
                continue
            best, previous = float(pair), -1
            for bucket in range(max((token - reach.gap - 2) >> _BUCKET, 0), (token >> _BUCKET) + 1):
                earlier = latest[bucket]
                # Two short texts may share a bucket, each with a chain under way.
                while earlier >= 0 and word - hits[earlier, WORD] <= reach.gap + 2:
                    words, tokens = word - hits[earlier, WORD], token - hits[earlier, TOKEN]
                    near = open_ends[earlier] and min(words, tokens) > 0 and tokens <= reach.gap + 2
                    if near and query.stretches[word] == query.stretches[word - words]:
                        gain = query.weights[word + 1] if min(words, tokens) == 1 else pair
                        cost = (
                            0.0
                            if words == tokens == 1
                            else 2 + 1.5 * np.log1p(words + 2 * abs(words - tokens))
                        )
                        if scores[earlier] + gain - cost > best and _unbroken(
                            corpus, token - tokens, token
                        ):
                            best, previous = scores[earlier] + gain - cost, earlier
                    earlier = hits[earlier, OLDER]
            if previous >= 0:
                open_ends[previous] = False
            older = latest[token >> _BUCKET]
            while older >= 0 and not open_ends[older]:
                older = hits[older, OLDER]
            hits[count, WORD], hits[count, TOKEN] = word, token
            hits[count, PREVIOUS], hits[count, OLDER] = previous, older
            scores[count], open_ends[count] = best, True
            latest[token >> _BUCKET] = count
            count += 1
    ends = np.flatnonzero(open_ends[:count] & (scores[:count] >= reach.score)).astype(np.int32)
    return Chains(hits[:count], ends, works)
