"""Turns chains into matched words.

Besides the words of its hits, a span gets those between and beside them that are spelled alike or
nearly so. While a chain is worked on, `partners` has the token that each word is matched with.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled, compiled_inner
from girsa.corpus.index.building import BREAK
from girsa.corpus.index.tokens import Arrays, Integers
from girsa.text.letter_codes import ABBREVIATION, WIDTH, Codes
from girsa_analyzers.reuse.chains import NO_HIT, Chains
from girsa_analyzers.reuse.query import Query

# The likeness of two words, which is the share of its weight that a matched word is worth.
_SAME_SKELETON = 1.0
_NEAR_SPELLING = 0.6
_SAME_INITIAL = 0.3

# Short words are too easily one edit apart, so a near spelling takes so many letters.
_FEWEST_IN_SHORTER = 3
_FEWEST_IN_LONGER = 4
_FEWEST_FOR_TWO_EDITS = 6

# What a span loses for each word within it that has no partner, and for each jump in the corpus.
_MISS_COST = 1.0
# Beyond its hits, a span looks so far ahead, and a match must be worth this for each word skipped.
_WORDS_AHEAD = 3
_TOKENS_AHEAD = 4
_SKIP_COST = 3.0
# Between two hits so many tokens are tried, since each needs a bit of one integer.
_MOST_BETWEEN = 60

_NO_PARTNER = -1
_FORWARDS = 1
_BACKWARDS = -1


class Matches(NamedTuple):
    """The matched words of all spans, span by span, and within one in the order of the text."""

    words: Integers
    tokens: Integers
    worth: NDArray[np.float32]
    """What each adds to its span's score."""
    starts: Integers
    """Span `n` has the entries from `starts[n]` up to `starts[n + 1]`."""


@compiled
def match_words(corpus: Arrays, query: Query, chains: Chains) -> Matches:
    """A span for each chain.

    A word is worth its surprise, and less if it is only nearly alike or follows unmatched words.
    """
    words: list[int] = []
    tokens: list[int] = []
    worth: list[float] = []
    starts = np.zeros(len(chains.ends) + 1, np.int32)
    partners = np.full(len(query.skeletons), _NO_PARTNER, np.int32)
    row = distance_row()

    for span in range(len(chains.ends)):
        first, last = _match_chain(corpus, query, chains, span, partners, row)
        last = _match_outwards(corpus, query, last, _FORWARDS, partners, row)
        first = _match_outwards(corpus, query, first, _BACKWARDS, partners, row)
        previous = first - 1
        for word in range(first, last + 1):
            token = partners[word]
            if token == _NO_PARTNER:
                continue
            misses = word - previous - 1
            if word > first and token != partners[previous] + 1:
                misses += 1
            likeness = _likeness(corpus, query, word, token, row)
            words.append(word)
            tokens.append(token)
            worth.append(likeness * query.weights[word] - _MISS_COST * misses)
            previous = word
        starts[span + 1] = len(words)
        partners[first : last + 1] = _NO_PARTNER

    return Matches(
        words=np.array(words, np.int32),
        tokens=np.array(tokens, np.int32),
        worth=np.array(worth, np.float32),
        starts=starts,
    )


@compiled_inner
def _match_chain(
    corpus: Arrays, query: Query, chains: Chains, chain: int, partners: Integers, row: Integers
) -> tuple[int, int]:
    """Matches a chain's hits, from the last, and the words between. Returns its first and last."""
    hits = chains.hits
    hit = chains.ends[chain]
    last = hits.words[hit] + 1
    first = last
    while hit != NO_HIT:
        word = hits.words[hit]
        partners[word] = hits.tokens[hit]
        partners[word + 1] = hits.tokens[hit] + 1
        if word + 2 < first:
            _match_between(corpus, query, word + 1, first, partners, row)
        first = word
        hit = hits.previous[hit]
    return first, last


@compiled_inner
def _match_between(
    corpus: Arrays, query: Query, before: int, after: int, partners: Integers, row: Integers
) -> None:
    """Gives each word between two matched ones the free token most like it, in whatever order."""
    start = partners[before] + 1
    end = min(partners[after], start + _MOST_BETWEEN)
    taken_bits = 0
    for word in range(before + 1, after):
        best_likeness = 0.0
        for token in range(start, end):
            if taken_bits & (1 << (token - start)):
                continue
            likeness = _likeness(corpus, query, word, token, row)
            if likeness > best_likeness:
                best_likeness = likeness
                partners[word] = token
        if best_likeness > 0:
            taken_bits |= 1 << (partners[word] - start)


@compiled_inner
def _match_outwards(
    corpus: Arrays, query: Query, edge: int, direction: int, partners: Integers, row: Integers
) -> int:
    """Matches on from the word at a span's edge for as long as it pays. Returns the new edge."""
    word = edge + direction
    while (
        0 <= word < len(query.skeletons)
        and query.stretches[word] == query.stretches[edge]
        and abs(word - edge) <= _WORDS_AHEAD
    ):
        skipped_words = abs(word - edge) - 1
        for skipped_tokens in range(_TOKENS_AHEAD):
            token = partners[edge] + direction * (skipped_tokens + 1)
            if corpus.skeletons[token] == BREAK:
                break
            gain = _likeness(corpus, query, word, token, row) * query.weights[word]
            if gain > _SKIP_COST * (skipped_words + skipped_tokens):
                partners[word] = token
                edge = word
                break
        word += direction
    return edge


@compiled_inner
def _likeness(corpus: Arrays, query: Query, word: int, token: int, row: Integers) -> float:
    """From 0 to 1, how surely a word of the text and a token of the corpus are the same word."""
    if query.skeletons[word] == corpus.skeletons[token] and query.skeletons[word] > BREAK:
        return _SAME_SKELETON
    ours = query.codes[query.forms[word]]
    theirs = corpus.form_codes[corpus.tokens[token]]

    # One of them may be the other cut short, as ליהוש' is ליהושע.
    shared = 0
    while ours[shared] and ours[shared] == theirs[shared]:
        shared += 1
    if shared > 0 and ABBREVIATION in (ours[shared], theirs[shared]):
        return _NEAR_SPELLING if shared > 1 else _SAME_INITIAL

    if not (_has_letters(ours, _FEWEST_IN_SHORTER) and _has_letters(theirs, _FEWEST_IN_SHORTER)):
        return 0.0
    if not (_has_letters(ours, _FEWEST_IN_LONGER) or _has_letters(theirs, _FEWEST_IN_LONGER)):
        return 0.0
    edits = 1
    if _has_letters(ours, _FEWEST_FOR_TWO_EDITS) and _has_letters(theirs, _FEWEST_FOR_TWO_EDITS):
        edits = 2
    return _NEAR_SPELLING if within(ours, theirs, edits, row) else 0.0


@compiled_inner
def _has_letters(codes: Codes, count: int) -> bool:
    """Whether a word has at least so many letters. Its row is filled up with zeros."""
    return bool(codes[count - 1] != 0)


@compiled_inner
def _length(codes: Codes) -> int:
    length = 0
    while codes[length]:
        length += 1
    return length


@compiled
def distance_row() -> Integers:
    """Room for `within` to work in, made once so that inner loops need not make any array."""
    return np.empty(WIDTH + 1, np.int32)


@compiled_inner
def within(first: Codes, second: Codes, limit: int, row: Integers) -> bool:
    """Whether the Levenshtein distance of two words is at most `limit`.

    After `i` letters of the first word, `row[j]` is their distance from `j` letters of the second.
    """
    first_length = _length(first)
    second_length = _length(second)
    if abs(first_length - second_length) > limit:
        return False
    for j in range(second_length + 1):
        row[j] = j
    for i in range(first_length):
        diagonal = row[0]
        row[0] = i + 1
        least_in_row = i + 1
        for j in range(second_length):
            by_replacing = diagonal if first[i] == second[j] else diagonal + 1
            by_inserting = row[j] + 1
            by_deleting = row[j + 1] + 1
            distance = min(by_replacing, by_inserting, by_deleting)
            diagonal = row[j + 1]
            row[j + 1] = distance
            least_in_row = min(least_in_row, distance)
        if least_in_row > limit:
            return False
    return bool(row[second_length] <= limit)
