"""The corpus as a language model: places that share a little of the context vote for their word.

Nothing is counted in advance. Each kind of vote samples the index, and a vote weighs more the
more its region of the corpus resembles the text.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled, compiled_inner
from girsa.corpus.index.tokens import Arrays, Integers, phrase_range
from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.restore.evidence.context import IndexedContext, TokenRange, is_evidence
from girsa_analyzers.restore.evidence.parallels import occurrences
from girsa_analyzers.restore.evidence.statistics import STEPS_IN_A_NAT, Statistics, region_bits

VOTE_KINDS = (
    "word_before",
    "word_after",
    "pair_before",
    "pair_after",
    "both_neighbours",
    "second_before",
    "second_after",
    "far_pair_before",
    "far_pair_after",
    "rare_words",
    "genre",
)
"""Each is named for what the voting places share with the context."""
KIND_COUNT = len(VOTE_KINDS)
WORD_BEFORE = VOTE_KINDS.index("word_before")
WORD_AFTER = VOTE_KINDS.index("word_after")
PAIR_BEFORE = VOTE_KINDS.index("pair_before")
PAIR_AFTER = VOTE_KINDS.index("pair_after")
BOTH_NEIGHBOURS = VOTE_KINDS.index("both_neighbours")
SECOND_BEFORE = VOTE_KINDS.index("second_before")
SECOND_AFTER = VOTE_KINDS.index("second_after")
FAR_PAIR_BEFORE = VOTE_KINDS.index("far_pair_before")
FAR_PAIR_AFTER = VOTE_KINDS.index("far_pair_after")
RARE_WORDS = VOTE_KINDS.index("rare_words")
GENRE = VOTE_KINDS.index("genre")

PLAIN, WEIGHTED = range(2)
"""The two tallies that are kept of every kind of vote."""


class _SharedWords(NamedTuple):
    """A kind of vote for which a place must share one or two words with the context."""

    kind: int
    first: int
    """The word's offset from the lacuna."""
    second: int
    """That of the second word, or 0 if there is none."""
    samples: int
    """About how many places are looked at."""


_SHARED_WORDS = (
    _SharedWords(WORD_BEFORE, first=-1, second=0, samples=700),
    _SharedWords(WORD_AFTER, first=1, second=0, samples=700),
    _SharedWords(PAIR_BEFORE, first=-2, second=-1, samples=400),
    _SharedWords(PAIR_AFTER, first=1, second=2, samples=400),
    _SharedWords(BOTH_NEIGHBOURS, first=-1, second=1, samples=5000),
    _SharedWords(SECOND_BEFORE, first=-2, second=0, samples=250),
    _SharedWords(SECOND_AFTER, first=2, second=0, samples=250),
    _SharedWords(FAR_PAIR_BEFORE, first=-3, second=-2, samples=150),
    _SharedWords(FAR_PAIR_AFTER, first=2, second=3, samples=150),
)

_BUCKETS = 1 << 15
_MOST_ROWS = _BUCKETS // 4
_HASH_FACTOR = 40503

_NEAREST_REGIONS = 16
_GENRE_REGIONS = 8
_GENRE_SAMPLES = 8
"""A region votes with this many evenly spaced samples, each of this many running words."""

_RARE_WORD = 3000
"""A word that occurs less often says something about the words around it."""
_RARE_WORD_REACH = 7
_RARE_WORD_SAMPLES = 28
_RARE_WORD_SHIFT = 5


class Votes(NamedTuple):
    """A table with a row for each skeleton that has a vote. Row 0 stands for all the others."""

    buckets: Integers
    """A hash table of the rows, by skeleton."""
    skeletons: Integers
    counts: Floats
    """For each row and kind, the PLAIN and the WEIGHTED votes."""
    totals: Floats
    """The same for all the rows together."""
    row_count: Integers
    """One number, held in an array so that it can be changed."""
    affinity: Floats
    """How much each region of the corpus resembles the text, with a mean of 1."""
    nearest_regions: NDArray[np.intp]


@compiled
def cast_votes(corpus: Arrays, statistics: Statistics, context: IndexedContext) -> Votes:
    bits = region_bits(len(corpus.skeletons))
    affinity = _affinity(statistics, context, bits)
    votes = Votes(
        buckets=np.zeros(_BUCKETS, np.int32),
        skeletons=np.empty(_MOST_ROWS, np.int32),
        counts=np.empty((_MOST_ROWS, KIND_COUNT, 2), np.float32),
        totals=np.zeros((KIND_COUNT, 2), np.float32),
        row_count=np.ones(1, np.int32),
        affinity=affinity,
        nearest_regions=np.argsort(-affinity)[:_NEAREST_REGIONS],
    )
    votes.counts[0] = 0
    for shared in _SHARED_WORDS:
        _vote_by_shared_words(corpus, context, votes, shared, bits)
    _vote_by_genre(corpus, context, votes, bits)
    _vote_by_rare_words(corpus, context, votes, bits)
    return votes


@compiled
def _affinity(statistics: Statistics, context: IndexedContext, bits: int) -> Floats:
    """Scores each region by how much it favours the context's words, and the nearer ones most."""
    scores = np.zeros(statistics.regions.shape[1], np.float32)
    for slot, skeleton in enumerate(context.skeletons):
        if 0 < skeleton < len(statistics.regions):
            weight = np.float32(1 / (25 + abs(slot - context.lacuna)))
            favour = statistics.regions[skeleton]
            for region in range(len(scores)):
                scores[region] += weight * favour[region]
    hidden = context.hidden
    half_a_region = 1 << (bits - 1)
    if hidden.end - hidden.start > half_a_region:
        scores[hidden.start >> bits : (hidden.end >> bits) + 1] = scores.min()
    deviations = (scores - scores.mean()) / (scores.std() + 0.05)
    weights = np.exp(np.minimum(deviations, 4) * 1.6)
    affinity: Floats = (weights / weights.mean()).astype(np.float32)
    return affinity


@compiled_inner
def _bucket_of(votes: Votes, skeleton: int) -> int:
    """The bucket that has the skeleton's row, or the empty one that would have it."""
    bucket = (skeleton * _HASH_FACTOR) & (_BUCKETS - 1)
    while votes.buckets[bucket] and votes.skeletons[votes.buckets[bucket]] != skeleton:
        bucket = (bucket + 1) & (_BUCKETS - 1)
    return bucket


@compiled_inner
def row_of(votes: Votes, skeleton: int) -> int:
    return int(votes.buckets[_bucket_of(votes, skeleton)])


@compiled_inner
def _vote(
    skeletons: Integers, hidden: TokenRange, votes: Votes, kind: int, token: int, weight: float
) -> None:
    """Votes for the word at this token of the corpus, if it is evidence."""
    if not is_evidence(skeletons, hidden, token):
        return
    bucket = _bucket_of(votes, skeletons[token])
    row = votes.buckets[bucket]
    if not row and votes.row_count[0] < _MOST_ROWS:
        row = votes.row_count[0]
        votes.row_count[0] += 1
        votes.buckets[bucket] = row
        votes.skeletons[row] = skeletons[token]
        votes.counts[row] = 0
    if row:
        votes.counts[row, kind, PLAIN] += 1
        votes.counts[row, kind, WEIGHTED] += weight
    votes.totals[kind, PLAIN] += 1
    votes.totals[kind, WEIGHTED] += weight


@compiled_inner
def _vote_by_shared_words(
    corpus: Arrays, context: IndexedContext, votes: Votes, shared: _SharedWords, bits: int
) -> None:
    offset = shared.first
    other_offset = shared.second
    skeleton = context.skeletons[context.lacuna + offset]
    other = context.skeletons[context.lacuna + other_offset]
    if skeleton <= 0 or (other_offset and other <= 0):
        return
    # The index lists pairs of adjacent words. For two that are apart, the rarer one is looked up.
    are_apart = offset < 0 < other_offset
    if are_apart and occurrences(corpus, other) < occurrences(corpus, skeleton):
        offset, other_offset = other_offset, offset
        skeleton, other = other, skeleton
    if other_offset and not are_apart:
        start, end = phrase_range(corpus, skeleton, other)
    else:
        start = corpus.skeleton_starts[skeleton]
        end = corpus.skeleton_starts[skeleton + 1]

    for posting in range(start, end, (end - start) // shared.samples + 1):
        token = corpus.postings[posting] - offset
        if are_apart:
            there = token + other_offset
            if not 0 <= there < len(corpus.skeletons) or corpus.skeletons[there] != other:
                continue
        weight = votes.affinity[corpus.postings[posting] >> bits]
        _vote(corpus.skeletons, context.hidden, votes, shared.kind, token, weight)


@compiled_inner
def _vote_by_genre(corpus: Arrays, context: IndexedContext, votes: Votes, bits: int) -> None:
    """The regions that are most like the text vote for a sample of their words."""
    size = 1 << bits
    for region in votes.nearest_regions[:_GENRE_REGIONS]:
        for start in range(region * size, (region + 1) * size, size // _GENRE_SAMPLES):
            for token in range(start, start + _GENRE_SAMPLES):
                _vote(corpus.skeletons, context.hidden, votes, GENRE, token, 1.0)


@compiled_inner
def _vote_by_rare_words(corpus: Arrays, context: IndexedContext, votes: Votes, bits: int) -> None:
    """Each rare word near the lacuna votes for the words at about that distance from it."""
    for offset in range(-_RARE_WORD_REACH, _RARE_WORD_REACH + 1):
        skeleton = context.skeletons[context.lacuna + offset]
        if skeleton <= 0:
            continue
        count = occurrences(corpus, skeleton)
        if count >= _RARE_WORD:
            continue
        start = corpus.skeleton_starts[skeleton]
        for posting in range(start, start + count, count // _RARE_WORD_SAMPLES + 1):
            rare_token = corpus.postings[posting]
            weight = votes.affinity[rare_token >> bits] ** 0.5 / (2 + abs(offset))
            weight /= min(count + 3, _RARE_WORD_SAMPLES)
            for shift in range(-_RARE_WORD_SHIFT, _RARE_WORD_SHIFT + 1):
                token = rare_token - offset + shift
                if token != rare_token:
                    _vote(corpus.skeletons, context.hidden, votes, RARE_WORDS, token, weight)


@compiled_inner
def frequency(corpus: Arrays, skeleton: int) -> float:
    """The skeleton's share of the corpus."""
    if skeleton <= 0:
        return 0.0
    return occurrences(corpus, skeleton) / len(corpus.skeletons)


@compiled_inner
def topicality(statistics: Statistics, votes: Votes, skeleton: int) -> float:
    """In nats, how much likelier the skeleton is in the regions that are most like the text."""
    if skeleton >= len(statistics.regions):
        return 0.0
    total = 1e-9
    weights = 1e-9
    for region in votes.nearest_regions:
        ratio = np.exp(statistics.regions[skeleton, region] / STEPS_IN_A_NAT)
        total += votes.affinity[region] * ratio
        weights += votes.affinity[region]
    return float(np.log(total / weights))


@compiled_inner
def vote_share(votes: Votes, row: int, kind: int) -> float:
    """The row's share of the weighted votes of one kind."""
    return float(votes.counts[row, kind, WEIGHTED] / (votes.totals[kind, WEIGHTED] + 1e-9))


@compiled_inner
def language_score(corpus: Arrays, votes: Votes, row: int, skeleton: int) -> float:
    """All the votes for a skeleton as one rough log probability, to choose candidates by."""
    by_left = 0.0
    by_right = 0.0
    by_others = 0.0
    for kind in range(KIND_COUNT):
        count = votes.counts[row, kind, PLAIN]
        if not count:
            continue
        # A share that rests on few votes is discounted.
        share = vote_share(votes, row, kind) * (count / (count + 1))
        if kind in (WORD_BEFORE, PAIR_BEFORE):
            by_left += share
        elif kind in (WORD_AFTER, PAIR_AFTER):
            by_right += share
        elif kind == BOTH_NEIGHBOURS:
            by_others += share * 2
        else:
            by_others += share * 0.15
    chance = frequency(corpus, skeleton) + 1e-6
    by_any = by_left + by_right + by_others + 0.1 * chance
    by_both_sides = by_left * by_right / chance**0.8
    return float(np.log(by_any + by_both_sides))


@compiled_inner
def pair_count(corpus: Arrays, hidden: TokenRange, first: int, second: int) -> int:
    """How often one skeleton follows another outside the hidden text."""
    if first <= 0 or second <= 0:
        return 0
    start, end = phrase_range(corpus, first, second)
    if not hidden.end:
        return end - start
    tokens = corpus.postings[start:end]
    hidden_start = np.searchsorted(tokens, np.int32(hidden.start))
    hidden_end = np.searchsorted(tokens, np.int32(hidden.end))
    return int(end - start - (hidden_end - hidden_start))
