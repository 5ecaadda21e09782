"""The corpus as a language model: votes for a word from the places that share a little of its context.

Nothing is counted in advance. Each kind of vote samples the index, and a vote counts for more the more its region
of the corpus resembles the text.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled, compiled_inner
from girsa.corpus.index.building import BREAK
from girsa.corpus.index.tokens import Arrays, Integers, phrase_range
from girsa_analyzers.restore.parallels import within
from girsa_analyzers.restore.setting import HIDDEN, SKELETON, Setting
from girsa_analyzers.restore.statistics import STEPS, Statistics, region_bits

# Each kind of vote has the offsets from the lacuna of the one or two words that a place must share.
_SHARED = np.array([(-1, 0), (1, 0), (-2, -1), (1, 2), (-1, 1), (-2, 0), (2, 0), (-3, -2), (2, 3)])
NEARBY, GENRE = len(_SHARED), len(_SHARED) + 1
KINDS = GENRE + 1
_SAMPLES = np.array([700, 700, 400, 400, 5000, 250, 250, 150, 150])
_SLOTS, _NEAREST_REGIONS, _RARE, _TRIGGERS, _TRIGGER_REACH = 1 << 15, 16, 3000, 14, 5


class Votes(NamedTuple):
    slots: Integers
    """A hash table of rows. Row 0 is for every skeleton that has no vote."""
    skeletons: Integers
    counts: NDArray[np.float32]
    """For each row and kind, the plain votes and the weighted ones."""
    totals: NDArray[np.float32]
    size: Integers
    affinity: NDArray[np.float32]
    """The weight of each region, with a mean of 1."""
    nearest: NDArray[np.intp]


@compiled_inner
def row_of(votes: Votes, skeleton: int, add: bool) -> int:
    slot = (skeleton * 40503) & (_SLOTS - 1)
    while votes.slots[slot] and votes.skeletons[votes.slots[slot]] != skeleton:
        slot = (slot + 1) & (_SLOTS - 1)
    if add and not votes.slots[slot] and votes.size[0] < len(votes.skeletons):
        votes.slots[slot], votes.skeletons[votes.size[0]] = votes.size[0], skeleton
        votes.counts[votes.size[0]] = 0
        votes.size[0] += 1
    return int(votes.slots[slot])


@compiled_inner
def _vote(
    corpus: Arrays, setting: Setting, votes: Votes, kind: int, token: int, weight: float
) -> None:
    if (
        0 <= token < len(corpus.skeletons)
        and corpus.skeletons[token] > BREAK
        and not within(setting, HIDDEN, token)
    ):
        row = row_of(votes, corpus.skeletons[token], True)
        if row:
            votes.counts[row, kind, 0] += 1
            votes.counts[row, kind, 1] += weight
        votes.totals[kind, 0] += 1
        votes.totals[kind, 1] += weight


@compiled
def _affinity(statistics: Statistics, setting: Setting, bits: int) -> NDArray[np.float32]:
    scores = np.zeros(statistics.regions.shape[1], np.float32)
    for slot in range(len(setting.words)):
        skeleton = setting.words[slot, SKELETON]
        if 0 < skeleton < len(statistics.regions):
            weight, row = (
                np.float32(1 / (25 + abs(slot - setting.at))),
                statistics.regions[skeleton],
            )
            for region in range(len(scores)):
                scores[region] += weight * row[region]
    low, high = setting.ranges[HIDDEN]
    if high - low > 1 << (bits - 1):
        scores[low >> bits : (high >> bits) + 1] = scores.min()
    weights = np.exp(np.minimum((scores - scores.mean()) / (scores.std() + 0.05), 4) * 1.6)
    return (weights / weights.mean()).astype(np.float32)  # type: ignore[no-any-return]


@compiled
def cast_votes(corpus: Arrays, statistics: Statistics, setting: Setting) -> Votes:
    bits, starts, near = (
        region_bits(len(corpus.skeletons)),
        corpus.skeleton_starts,
        setting.words[:, SKELETON],
    )
    affinity = _affinity(statistics, setting, bits)
    votes = Votes(
        np.zeros(_SLOTS, np.int32),
        np.empty(_SLOTS // 4, np.int32),
        np.empty((_SLOTS // 4, KINDS, 2), np.float32),
        np.zeros((KINDS, 2), np.float32),
        np.ones(1, np.int32),
        affinity,
        np.argsort(-affinity)[:_NEAREST_REGIONS],
    )
    votes.counts[0] = 0
    for kind in range(len(_SHARED)):
        offset, other = _SHARED[kind]
        skeleton, second = near[setting.at + offset], near[setting.at + other]
        if skeleton <= 0 or (other and second <= 0):
            continue
        apart = offset * other < 0
        if apart and starts[second + 1] - starts[second] < starts[skeleton + 1] - starts[skeleton]:
            offset, other, skeleton, second = other, offset, second, skeleton
        start, end = (
            phrase_range(corpus, skeleton, second)
            if other and not apart
            else (starts[skeleton], starts[skeleton + 1])
        )
        for posting in range(start, end, (end - start) // _SAMPLES[kind] + 1):
            token = corpus.postings[posting] - offset
            if not apart or (
                0 <= token + other < len(corpus.skeletons)
                and corpus.skeletons[token + other] == second
            ):
                _vote(
                    corpus, setting, votes, kind, token, affinity[corpus.postings[posting] >> bits]
                )
    for region in votes.nearest[:8]:
        for step in range(64):
            _vote(
                corpus,
                setting,
                votes,
                GENRE,
                (region << bits) + (step >> 3 << (bits - 3)) + (step & 7),
                1.0,
            )
    for slot in range(setting.at - _TRIGGER_REACH - 2, setting.at + _TRIGGER_REACH + 3):
        skeleton = max(near[slot], 0)
        count = starts[skeleton + 1] - starts[skeleton]
        if skeleton and count < _RARE:
            for posting in range(
                starts[skeleton], starts[skeleton + 1], count // (2 * _TRIGGERS) + 1
            ):
                token = corpus.postings[posting]
                weight = (
                    affinity[token >> bits] ** 0.5
                    / (2 + abs(slot - setting.at))
                    / min(count + 3, 2 * _TRIGGERS)
                )
                for shift in range(-_TRIGGER_REACH, _TRIGGER_REACH + 1):
                    if setting.at - slot + shift:
                        _vote(
                            corpus,
                            setting,
                            votes,
                            NEARBY,
                            token + setting.at - slot + shift,
                            weight,
                        )
    return votes


@compiled_inner
def frequency(corpus: Arrays, skeleton: int) -> float:
    return (
        float(corpus.skeleton_starts[skeleton + 1] - corpus.skeleton_starts[skeleton])
        / len(corpus.skeletons)
        if skeleton > 0
        else 0.0
    )


@compiled_inner
def topicality(statistics: Statistics, votes: Votes, skeleton: int) -> float:
    """How much likelier the skeleton is in the regions most like the text."""
    total = weights = 1e-9
    for region in votes.nearest if skeleton < len(statistics.regions) else votes.nearest[:0]:
        total += votes.affinity[region] * np.exp(statistics.regions[skeleton, region] / STEPS)
        weights += votes.affinity[region]
    return float(np.log(total / weights))


@compiled_inner
def rough_score(corpus: Arrays, votes: Votes, row: int, skeleton: int) -> float:
    """The votes as one number, good enough to choose candidates by."""
    chance = frequency(corpus, skeleton) + 1e-6
    left = right = both = 0.0
    for kind in range(KINDS):
        if votes.counts[row, kind, 0]:
            share = votes.counts[row, kind, 1] / (votes.totals[kind, 1] + 1e-9)
            share *= votes.counts[row, kind, 0] / (votes.counts[row, kind, 0] + 1)
            if kind in (0, 2):
                left += share
            elif kind in (1, 3):
                right += share
            else:
                both += share * (2 if kind == 4 else 0.15)
    return float(np.log((left + right + both + 0.1 * chance) + left * right / chance**0.8))


@compiled_inner
def pair_count(corpus: Arrays, setting: Setting, first: int, second: int) -> int:
    """How often one skeleton follows another outside the hidden text."""
    if first <= 0 or second <= 0:
        return 0
    start, end = phrase_range(corpus, first, second)
    tokens, (low, high) = (
        corpus.postings[start:end],
        (setting.ranges[HIDDEN, 0], setting.ranges[HIDDEN, 1]),
    )
    return int(
        end - start - (np.searchsorted(tokens, high) - np.searchsorted(tokens, low) if high else 0)
    )
