"""The features that come from parallels: other witnesses, quoted verses and like passages."""

from typing import NamedTuple

import numpy as np

from girsa.compiled import compiled, compiled_inner
from girsa.corpus.index.tokens import Arrays, Integers
from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.networks.features import FeatureRow, FeatureRows
from girsa_analyzers.restore.evidence.context import IndexedContext, within
from girsa_analyzers.restore.evidence.parallels import Parallels, best_token
from girsa_analyzers.restore.evidence.statistics import region_bits

LEAST_VOTE = 1e-7
"""Added to a share of the votes, so that it has a logarithm."""
_TINY = 1e-9
_COMPLETENESS_REACH = 8


class _Ballots(NamedTuple):
    """Each parallel votes for its own word. Its vote falls off with its distance from the best."""

    skeletons: Integers
    forms: Integers
    votes: Floats
    affinity_votes: Floats
    """These fall off more slowly, and weigh more in regions that are like the text."""
    all_votes: float
    all_affinity_votes: float
    best_score: np.float32


@compiled
def measure(
    rows: FeatureRows,
    forms: Integers,
    corpus: Arrays,
    context: IndexedContext,
    parallels: Parallels,
    affinity: Floats,
) -> Integers:
    """Returns, for each candidate, the form that its best parallel has, or else its own."""
    ballots = _ballots(corpus, parallels, affinity)
    sources = np.empty(len(forms), np.int32)
    for number, form in enumerate(forms):
        sources[number] = _measure_candidate(
            rows[number], form, corpus, context, parallels, ballots
        )
    _measure_lacuna(rows[-1], context, parallels, ballots)
    return sources


@compiled
def _ballots(corpus: Arrays, parallels: Parallels, affinity: Floats) -> _Ballots:
    count = len(parallels.tokens)
    best_score = parallels.scores.max() if count else np.float32(0)
    bits = region_bits(len(corpus.skeletons))
    votes = np.empty(count, np.float32)
    affinity_votes = np.empty(count, np.float32)
    all_votes = 0.0
    all_affinity_votes = 0.0
    for number, token in enumerate(parallels.tokens):
        deficit = best_score - parallels.scores[number]
        votes[number] = np.exp(-deficit / 2)
        affinity_votes[number] = np.exp(-deficit / 3) * affinity[token >> bits] ** 0.7
        all_votes += votes[number]
        all_affinity_votes += affinity_votes[number]
    return _Ballots(
        skeletons=corpus.skeletons[parallels.tokens],
        forms=corpus.usual_forms[corpus.tokens[parallels.tokens]],
        votes=votes,
        affinity_votes=affinity_votes,
        all_votes=all_votes,
        all_affinity_votes=all_affinity_votes,
        best_score=best_score,
    )


@compiled_inner
def _measure_candidate(
    row: FeatureRow,
    form: int,
    corpus: Arrays,
    context: IndexedContext,
    parallels: Parallels,
    ballots: _Ballots,
) -> int:
    """Returns the form that the candidate's best parallel has, or else its own."""
    skeleton = corpus.form_skeletons[form]
    count = 0
    best = -1
    word_score = 0.0
    spelling_score = 0.0
    same_reference_score = 0.0
    votes = 0.0
    spelling_votes = 0.0
    affinity_votes = 0.0
    for number in range(len(parallels.tokens)):
        if ballots.skeletons[number] != skeleton:
            continue
        score = parallels.scores[number]
        count += 1
        votes += ballots.votes[number]
        affinity_votes += ballots.affinity_votes[number]
        if score > word_score:
            word_score = score
            best = number
        if ballots.forms[number] == form:
            spelling_score = max(spelling_score, score)
            spelling_votes += ballots.votes[number]
        if parallels.same_reference[number]:
            row.in_same_reference = 1
            same_reference_score = max(same_reference_score, score)
        _credit_source(row, context, parallels.tokens[number], score)

    row.parallel_score = np.log1p(word_score)
    row.parallel_count = np.log1p(count)
    row.parallel_deficit = np.log1p(ballots.best_score - word_score)
    row.parallel_vote = np.log(votes / (ballots.all_votes + _TINY) + LEAST_VOTE)
    row.affinity_vote = np.log(affinity_votes / (ballots.all_affinity_votes + _TINY) + LEAST_VOTE)
    row.spelling_deficit = np.log1p(word_score - spelling_score)
    row.spelling_vote = (spelling_votes + _TINY) / (votes + 2 * _TINY)
    row.spelling_has_parallel = spelling_score > 0
    if row.in_same_reference:
        row.same_reference_deficit = np.log1p(ballots.best_score - same_reference_score)
    if best < 0:
        return form

    token = parallels.tokens[best]
    slot = context.lacuna
    row.weaker_side = np.log1p(np.float64(min(parallels.left[best], parallels.right[best])))
    row.parallel_has_word_before = corpus.skeletons[token - 1] == context.skeletons[slot - 1]
    row.parallel_has_word_after = corpus.skeletons[token + 1] == context.skeletons[slot + 1]
    return int(ballots.forms[best])


@compiled_inner
def _credit_source(row: FeatureRow, context: IndexedContext, token: int, score: float) -> None:
    """Keeps the best score in each kind of source."""
    if within(context.own_work, token):
        row.witness_score = max(row.witness_score, np.log1p(score))
    elif within(context.scripture, token):
        row.verse_score = max(row.verse_score, np.log1p(score))
    else:
        row.other_work_score = max(row.other_work_score, np.log1p(score))


@compiled
def _measure_lacuna(
    row: FeatureRow, context: IndexedContext, parallels: Parallels, ballots: _Ballots
) -> None:
    start = context.lacuna - _COMPLETENESS_REACH
    end = context.lacuna + _COMPLETENESS_REACH + 1
    row.best_score = np.log1p(ballots.best_score)
    row.best_completeness = row.best_score - np.log1p(context.weights[start:end].sum())
    row.parallel_vote_total = np.log(ballots.votes.sum() + 1)
    if len(parallels.tokens):
        best_left = parallels.left.max()
        best_right = parallels.right.max()
        row.best_weaker_side = np.log1p(min(best_left, best_right))
        row.sides_disagree = np.log1p(best_left + best_right - ballots.best_score)
        row.best_is_same_reference = parallels.same_reference[parallels.scores.argmax()]
        row.best_is_verse = within(context.scripture, best_token(parallels))
