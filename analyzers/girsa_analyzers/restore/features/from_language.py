"""The features that come from the corpus as a language model."""

import numpy as np

from girsa.compiled import compiled, compiled_inner
from girsa.corpus.index.tokens import Arrays, Integers
from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.networks.features import FeatureRow, FeatureRows
from girsa_analyzers.restore.evidence import language_model as kinds
from girsa_analyzers.restore.evidence.context import IndexedContext, is_intact
from girsa_analyzers.restore.evidence.language_model import (
    KIND_COUNT,
    PLAIN,
    Votes,
    frequency,
    language_score,
    pair_count,
    row_of,
    topicality,
    vote_share,
)
from girsa_analyzers.restore.evidence.statistics import Statistics
from girsa_analyzers.restore.features.words import TALLIES

_COUNT = TALLIES.index("count")
_SHARE = TALLIES.index("share")
_SHARE_SCALE = 300
"""Makes the share of a typical word large enough to show after log(1 + x)."""

_NEAR_PAIRS = 6
_FAR_PAIRS = 30


@compiled
def measure(
    rows: FeatureRows,
    forms: Integers,
    corpus: Arrays,
    statistics: Statistics,
    context: IndexedContext,
    votes: Votes,
) -> None:
    previous = context.skeletons[context.lacuna - 1]
    following = context.skeletons[context.lacuna + 1]
    for number, form in enumerate(forms):
        row = rows[number]
        skeleton = corpus.form_skeletons[form]
        row.frequency = np.log(frequency(corpus, skeleton))
        form_frequency = np.log(corpus.form_counts[form] / len(corpus.skeletons))
        row.spelling_frequency = form_frequency - row.frequency
        row.topicality = topicality(statistics, votes, skeleton)
        row.count_after_previous = np.log1p(pair_count(corpus, context.hidden, previous, skeleton))
        row.count_before_next = np.log1p(pair_count(corpus, context.hidden, skeleton, following))
        vote_row = row_of(votes, skeleton)
        row.language_score = language_score(corpus, votes, vote_row, skeleton)
        _measure_votes(row, votes, vote_row)
    _measure_lacuna(rows[-1], corpus, context, votes)


@compiled_inner
def _measure_votes(row: FeatureRow, votes: Votes, vote_row: int) -> None:
    _tally(row.votes_word_before, votes, vote_row, kinds.WORD_BEFORE)
    _tally(row.votes_word_after, votes, vote_row, kinds.WORD_AFTER)
    _tally(row.votes_pair_before, votes, vote_row, kinds.PAIR_BEFORE)
    _tally(row.votes_pair_after, votes, vote_row, kinds.PAIR_AFTER)
    _tally(row.votes_both_neighbours, votes, vote_row, kinds.BOTH_NEIGHBOURS)
    _tally(row.votes_second_before, votes, vote_row, kinds.SECOND_BEFORE)
    _tally(row.votes_second_after, votes, vote_row, kinds.SECOND_AFTER)
    _tally(row.votes_far_pair_before, votes, vote_row, kinds.FAR_PAIR_BEFORE)
    _tally(row.votes_far_pair_after, votes, vote_row, kinds.FAR_PAIR_AFTER)
    _tally(row.votes_rare_words, votes, vote_row, kinds.RARE_WORDS)
    _tally(row.votes_genre, votes, vote_row, kinds.GENRE)


@compiled_inner
def _tally(feature: Floats, votes: Votes, vote_row: int, kind: int) -> None:
    count = votes.counts[vote_row, kind, PLAIN]
    if count:
        feature[_COUNT] = np.log1p(count)
        feature[_SHARE] = np.log1p(vote_share(votes, vote_row, kind) * _SHARE_SCALE)


@compiled_inner
def _measure_lacuna(row: FeatureRow, corpus: Arrays, context: IndexedContext, votes: Votes) -> None:
    row.corpus_size = np.log(len(corpus.tokens))
    row.known_pairs_near, row.pair_frequency_near = _familiarity(corpus, context, near=True)
    row.known_pairs_far, row.pair_frequency_far = _familiarity(corpus, context, near=False)
    for kind in range(KIND_COUNT):
        row.votes_cast[kind] = np.log1p(votes.totals[kind, PLAIN])


@compiled_inner
def _familiarity(corpus: Arrays, context: IndexedContext, near: bool) -> tuple[float, float]:
    """How well the corpus would predict the context itself, near the lacuna or further off.

    Returns the share of its pairs of words that the corpus has, and their mean log count.
    """
    pairs = 1  # An imagined unknown pair draws a short context towards 0.
    known = 0
    log_counts = np.float32(0)
    start = max(context.lacuna - _FAR_PAIRS, 0)
    end = min(context.lacuna + _FAR_PAIRS, len(context.skeletons) - 1)
    for slot in range(start, end):
        first = context.skeletons[slot]
        second = context.skeletons[slot + 1]
        is_near = abs(slot - context.lacuna) <= _NEAR_PAIRS
        if is_near == near and is_intact(first) and is_intact(second):
            count = pair_count(corpus, context.hidden, first, second)
            pairs += 1
            if count:
                known += 1
                log_counts = np.float32(log_counts + np.log1p(count) / 5)
    return known / pairs, float(log_counts / pairs)
