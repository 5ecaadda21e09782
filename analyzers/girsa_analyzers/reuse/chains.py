"""Finds chains of word pairs that a text shares with the corpus, in one pass over the text.

A *hit* is two adjacent words of the text together with a place where the corpus has the same two
skeletons. Each new hit joins the chain that gives it the highest score, among those that end
shortly before it in both texts, or else begins a chain of its own. To find those chains quickly the
corpus is cut into *buckets* of 16 tokens, and the hits of each bucket are linked from the newest.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled, compiled_inner
from girsa.corpus.index.building import BREAK, UNREAD_FORM
from girsa.corpus.index.tokens import Arrays, Integers, phrase_range
from girsa_analyzers.reuse.query import Query

NO_HIT = -1

# Three words are too common to follow up if they occur more often than this, or if finding out
# would take looking through more pairs than this.
_MOST_TRIPLES = 150
_MOST_SCANNED = 4000
# What stands for their number of places, and for their number of works.
_TOO_COMMON = -1
_VERY_MANY_WORKS = 1 << 20

# A chain pays this much for any gap, and this much times the logarithm of the gap's size.
_GAP_COST = 2
_GAP_SIZE_COST = 1.5

_BUCKET_BITS = 4
_FIRST_CAPACITY = 4096


class Reach(NamedTuple):
    """How hard to look for chains."""

    pairs: int
    """A pair that occurs more often than this counts only together with the next word."""
    gap: int
    """How many words may stand between two hits of a chain."""
    score: float
    """The least score for which a chain is kept."""


class Hits(NamedTuple):
    """Each array has an entry for each hit, in the order of the text, and room for more."""

    words: Integers
    """The first of its two words."""
    tokens: Integers
    """The first of its two tokens."""
    previous: Integers
    """The hit before it in its chain, or NO_HIT."""
    older: Integers
    """The next hit to try in its bucket, or NO_HIT."""
    scores: NDArray[np.float32]
    """The score of its chain, up to and including it."""
    ends_chain: NDArray[np.bool_]
    """Whether no later hit has joined it."""


class Chains(NamedTuple):
    hits: Hits
    ends: Integers
    """The last hit of each chain."""
    works: Integers
    """For each word, how many works have the three words from it on. Very many if not counted."""


@compiled
def find_chains(corpus: Arrays, query: Query, reach: Reach, work_starts: Integers) -> Chains:
    hits = _empty_hits(_FIRST_CAPACITY)
    hit_count = 0
    newest_in_bucket = np.full(_bucket(len(corpus.skeletons)) + 1, NO_HIT, np.int32)
    works = np.zeros(len(query.skeletons), np.int32)
    buffer = np.empty(max(reach.pairs, _MOST_TRIPLES), np.int32)

    for word in range(len(query.skeletons) - 1):
        if not _begins_pair(query, word):
            continue
        place_count = _find_places(corpus, query, word, reach.pairs, buffer)
        if place_count == _TOO_COMMON:
            works[word] = _VERY_MANY_WORKS
            continue
        places = buffer[:place_count]
        works[word] = _count_works(corpus.skeletons, query, word, places, work_starts)
        if hit_count + place_count > len(hits.words):
            hits = _with_twice_the_room(hits)
        for token in places:
            if token == query.own_tokens[word]:
                continue
            hits.words[hit_count] = word
            hits.tokens[hit_count] = token
            _join_best_chain(corpus.skeletons, query, reach.gap, hits, newest_in_bucket, hit_count)
            _put_in_bucket(hits, newest_in_bucket, hit_count)
            hit_count += 1

    is_kept = hits.ends_chain[:hit_count] & (hits.scores[:hit_count] >= reach.score)
    return Chains(hits, np.flatnonzero(is_kept).astype(np.int32), works)


@compiled_inner
def _begins_pair(query: Query, word: int) -> bool:
    """Whether this word and the next are both known to the corpus, with no break between them."""
    if query.skeletons[word] == UNREAD_FORM or query.skeletons[word + 1] == UNREAD_FORM:
        return False
    return bool(query.stretches[word] == query.stretches[word + 1])


@compiled
def _find_places(corpus: Arrays, query: Query, word: int, most_pairs: int, places: Integers) -> int:
    """Fills `places` with the tokens at which the corpus has the pair at `word`, in their order.

    Returns how many they are, or _TOO_COMMON. Of a common pair, only those places count that have
    the third word too.
    """
    skeletons = query.skeletons
    start, end = phrase_range(corpus, skeletons[word], skeletons[word + 1])
    if end - start <= most_pairs:
        places[: end - start] = corpus.postings[start:end]
        return end - start
    if word + 2 >= len(skeletons) or skeletons[word + 2] == UNREAD_FORM:
        return 0

    # Look through the places of the rarer of the triple's two pairs, for the word that it lacks.
    # Offsets are from the triple's first word.
    pair_offset = 0
    lacking_offset = 2
    second_start, second_end = phrase_range(corpus, skeletons[word + 1], skeletons[word + 2])
    if second_end - second_start < end - start:
        start, end = second_start, second_end
        pair_offset = 1
        lacking_offset = 0
    if end - start > _MOST_SCANNED:
        return _TOO_COMMON

    count = 0
    for pair_token in corpus.postings[start:end]:
        token = pair_token - pair_offset
        if corpus.skeletons[token + lacking_offset] == skeletons[word + lacking_offset]:
            if count == _MOST_TRIPLES:
                return _TOO_COMMON
            places[count] = token
            count += 1
    return count


@compiled
def _count_works(
    corpus_skeletons: Integers, query: Query, word: int, places: Integers, work_starts: Integers
) -> int:
    """In how many works the pair at `word`, found at these places, has the same third word."""
    if word + 2 >= len(query.skeletons):
        return 0
    count = 0
    end_of_counted_work = 0
    for token in places:
        if token < end_of_counted_work:
            continue
        if corpus_skeletons[token + 2] == query.skeletons[word + 2]:
            end_of_counted_work = work_starts[np.searchsorted(work_starts, token, "right")]
            count += 1
    return count


@compiled_inner
def _join_best_chain(
    corpus_skeletons: Integers,
    query: Query,
    gap: int,
    hits: Hits,
    newest_in_bucket: Integers,
    hit: int,
) -> None:
    """Makes a new hit the end of the chain that scores best with it, which may be a new chain."""
    word = hits.words[hit]
    token = hits.tokens[hit]
    longest_step = gap + 2
    pair_weight = query.weights[word] + query.weights[word + 1]
    best_score = float(pair_weight)
    best_previous = NO_HIT

    for bucket in range(max(_bucket(token - longest_step), 0), _bucket(token) + 1):
        # Every recent hit is tried, since two short texts may share a bucket, each with a chain.
        earlier = newest_in_bucket[bucket]
        while earlier != NO_HIT and word - hits.words[earlier] <= longest_step:
            word_step = word - hits.words[earlier]
            token_step = token - hits.tokens[earlier]
            if (
                hits.ends_chain[earlier]
                and word_step > 0
                and 0 < token_step <= longest_step
                and query.stretches[word] == query.stretches[word - word_step]
            ):
                # Pairs that overlap have a word in common, which the chain has counted already.
                overlaps = word_step == 1 or token_step == 1
                gain = query.weights[word + 1] if overlaps else pair_weight
                score = hits.scores[earlier] + gain - _step_cost(word_step, token_step)
                if score > best_score and _is_unbroken(corpus_skeletons, token - token_step, token):
                    best_score = score
                    best_previous = earlier
            earlier = hits.older[earlier]

    if best_previous != NO_HIT:
        hits.ends_chain[best_previous] = False
    hits.previous[hit] = best_previous
    hits.scores[hit] = best_score
    hits.ends_chain[hit] = True


@compiled_inner
def _step_cost(word_step: int, token_step: int) -> float:
    """What a chain pays to go on by so many words and tokens. What one side adds counts double."""
    if word_step == 1 and token_step == 1:
        return 0.0
    size = word_step + 2 * abs(word_step - token_step)
    return float(_GAP_COST + _GAP_SIZE_COST * np.log1p(size))


@compiled_inner
def _is_unbroken(corpus_skeletons: Integers, start: int, end: int) -> bool:
    token = start
    while token < end and corpus_skeletons[token] != BREAK:
        token += 1
    return token >= end


@compiled_inner
def _bucket(token: int) -> int:
    return token >> _BUCKET_BITS


@compiled_inner
def _put_in_bucket(hits: Hits, newest_in_bucket: Integers, hit: int) -> None:
    """Makes a hit the newest of its bucket. Its link skips the hits that can be joined no more."""
    bucket = _bucket(hits.tokens[hit])
    older = newest_in_bucket[bucket]
    while older != NO_HIT and not hits.ends_chain[older]:
        older = hits.older[older]
    hits.older[hit] = older
    newest_in_bucket[bucket] = hit


@compiled
def _empty_hits(capacity: int) -> Hits:
    return Hits(
        words=np.empty(capacity, np.int32),
        tokens=np.empty(capacity, np.int32),
        previous=np.empty(capacity, np.int32),
        older=np.empty(capacity, np.int32),
        scores=np.empty(capacity, np.float32),
        ends_chain=np.empty(capacity, np.bool_),
    )


@compiled
def _with_twice_the_room(hits: Hits) -> Hits:
    room = _empty_hits(len(hits.words))
    return Hits(
        words=np.concatenate((hits.words, room.words)),
        tokens=np.concatenate((hits.tokens, room.tokens)),
        previous=np.concatenate((hits.previous, room.previous)),
        older=np.concatenate((hits.older, room.older)),
        scores=np.concatenate((hits.scores, room.scores)),
        ends_chain=np.concatenate((hits.ends_chain, room.ends_chain)),
    )
