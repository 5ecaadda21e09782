"""Turns chains into matched words, adding those between and beside them that are spelled nearly alike."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled, compiled_inner
from girsa.corpus.index.building import BREAK
from girsa.corpus.index.tokens import Arrays, Integers
from girsa.text.letter_codes import ABBREVIATION, WIDTH, Codes
from girsa_analyzers.reuse.chains import PREVIOUS, TOKEN, WORD, Chains
from girsa_analyzers.reuse.query import Query

_NEAR_SPELLING, _EACH_MISS, _MOST_MISSES = 0.6, 1.0, 3


class Matches(NamedTuple):
    """Span `n` has the matched words from `starts[n]` up to `starts[n + 1]`, in the order of the text."""

    words: Integers
    tokens: Integers
    worth: NDArray[np.float32]
    starts: Integers


@compiled_inner
def within(first: Codes, second: Codes, limit: int, row: Integers) -> bool:
    """Whether the Levenshtein distance of two words is at most `limit`."""
    one = two = 0
    while first[one]:
        one += 1
    while second[two]:
        two += 1
    if abs(one - two) > limit:
        return False
    for j in range(two + 1):
        row[j] = j
    for i in range(one):
        diagonal, row[0] = row[0], i + 1
        least = i + 1
        for j in range(two):
            best = min(diagonal + (first[i] != second[j]), row[j] + 1, row[j + 1] + 1)
            diagonal, row[j + 1], least = row[j + 1], best, min(least, best)
        if least > limit:
            return False
    return bool(row[two] <= limit)


@compiled_inner
def _likeness(corpus: Arrays, query: Query, word: int, token: int, row: Integers) -> float:
    if query.skeletons[word] == corpus.skeletons[token] and query.skeletons[word] > BREAK:
        return 1.0
    ours, theirs = query.codes[query.forms[word]], corpus.form_codes[corpus.tokens[token]]
    shared = 0
    while ours[shared] and ours[shared] == theirs[shared]:
        shared += 1
    if shared and ABBREVIATION in (ours[shared], theirs[shared]):
        return _NEAR_SPELLING if shared > 1 else _NEAR_SPELLING / 2
    if (
        ours[2]
        and theirs[2]
        and (ours[3] or theirs[3])
        and within(ours, theirs, 2 if ours[5] and theirs[5] else 1, row)
    ):
        return _NEAR_SPELLING
    return 0.0


@compiled_inner
def _outward(
    corpus: Arrays,
    query: Query,
    word: int,
    token: int,
    step: int,
    partners: Integers,
    row: Integers,
) -> int:
    """Matches on from a matched word while it pays, and returns the last word taken."""
    end = word
    while True:
        word += step
        if (
            not 0 <= word < len(query.skeletons)
            or query.stretches[word] != query.stretches[end]
            or abs(word - end) > _MOST_MISSES
        ):
            return end
        for ahead in range(1, _MOST_MISSES + 2):
            if corpus.skeletons[token + step * ahead] == BREAK:
                break
            owed = 3.0 * (abs(word - end) + ahead - 2)
            if (
                _likeness(corpus, query, word, token + step * ahead, row) * query.weights[word]
                > owed
            ):
                token, end = token + step * ahead, word
                partners[word] = token
                break


@compiled_inner
def _between(
    corpus: Arrays, query: Query, first: int, last: int, partners: Integers, row: Integers
) -> None:
    """Matches the words between two matched ones, in any order."""
    low, high, taken = partners[first] + 1, partners[last], 0
    for word in range(first + 1, last):
        best = 0.0
        for token in range(low, min(high, low + 60)):
            likeness = (
                0.0 if taken >> (token - low) & 1 else _likeness(corpus, query, word, token, row)
            )
            if likeness > best:
                best, partners[word] = likeness, token
        if best > 0:
            taken |= 1 << (partners[word] - low)


@compiled
def match_words(corpus: Arrays, query: Query, chains: Chains) -> Matches:
    """A word is worth its surprise, less where it is only nearly alike or follows unmatched words."""
    words, tokens, worth = [0][:0], [0][:0], [0.0][:0]
    starts = np.zeros(len(chains.ends) + 1, np.int32)
    partners, row = np.full(len(query.skeletons), -1, np.int32), np.empty(WIDTH + 1, np.int32)
    for number in range(len(chains.ends)):
        hit = chains.ends[number]
        first = last = int(chains.hits[hit, WORD]) + 1
        while hit >= 0:
            word, token = int(chains.hits[hit, WORD]), int(chains.hits[hit, TOKEN])
            partners[word], partners[word + 1] = token, token + 1
            if first > word + 2:
                _between(corpus, query, word + 1, first, partners, row)
            first, hit = word, chains.hits[hit, PREVIOUS]
        last = _outward(corpus, query, last, int(partners[last]), 1, partners, row)
        first = _outward(corpus, query, first, int(partners[first]), -1, partners, row)
        before = first - 1
        for word in range(first, last + 1):
            if partners[word] >= 0:
                missed = (
                    word - before - 1 + (word > first and partners[word] != partners[before] + 1)
                )
                words.append(word)
                tokens.append(int(partners[word]))
                worth.append(
                    _likeness(corpus, query, word, partners[word], row) * query.weights[word]
                    - _EACH_MISS * missed
                )
                before = word
        partners[first : last + 1] = -1
        starts[number + 1] = len(words)
    return Matches(
        np.array(words, np.int32), np.array(tokens, np.int32), np.array(worth, np.float32), starts
    )


@compiled
def trigram_share(corpus: Arrays, query: Query, first: int, end: int, low: int, high: int) -> float:
    """The style paper's score: the share of word trigrams found among these tokens, each word within two edits."""
    row, runs = np.empty(WIDTH + 1, np.int32), np.zeros(high - low + 1, np.int32)
    found = 0
    for word in range(first, end):
        ours, longest = query.codes[query.forms[word]], 0
        for at in range(high - low, 0, -1):
            token = low + at - 1
            near = (
                corpus.skeletons[token] > BREAK
                and token != query.own_tokens[word]
                and (
                    corpus.skeletons[token] == query.skeletons[word]
                    or within(ours, corpus.form_codes[corpus.tokens[token]], 2, row)
                )
            )
            runs[at] = runs[at - 1] + 1 if near else 0
            longest = max(longest, runs[at])
        found += longest >= 3
    return found / max(end - first - 2, 1)
