"""The features of a candidate phrase: every number that the network for phrases reads.

A phrase is judged by its spans, the places where the corpus has it in any spelling. As with
words, scores and counts are given as log(1 + x).
"""

import math
from collections.abc import Sequence

import numpy as np

from girsa.corpus.index.tokens import CorpusIndex
from girsa.text.word import surviving
from girsa_analyzers.networks.features import Feature, FeatureRows, FeatureSet
from girsa_analyzers.restore.damage.constraints import length_misfit
from girsa_analyzers.restore.damage.lacuna import LacunaInk
from girsa_analyzers.restore.evidence.context import IndexedContext
from girsa_analyzers.restore.evidence.spans import Span, SpanColumns
from girsa_analyzers.restore.features.words import REFIT

PHRASE_FEATURES = FeatureSet(
    # Of the candidate.
    Feature("score", "The score of the phrase's best span."),
    Feature("weaker_side", "The score of the worse side of that span."),
    Feature("span_count", "How many spans have the phrase."),
    Feature("extra_words", "How many words it has beyond the first."),
    Feature("deficit", "How far its score is behind the best of any span."),
    Feature("left_deficit", "The same for the side before it alone."),
    Feature("right_deficit", "The same for the side after it alone."),
    Feature("vote", "The log of the phrase's share of a vote of the spans, by score."),
    Feature("in_same_reference", "Whether a passage with the gap's reference has the phrase."),
    Feature("shared_neighbours", "How many of the gap's two neighbours its best span has."),
    Feature("length_misfit", "How badly its length agrees with the editor's estimate."),
    Feature("repeats_neighbour", "Whether it begins or ends with the gap's neighbour there."),
    Feature("is_other_phrase", "1 in the last row, which stands for every phrase not listed."),
    # Of the gap. These are the same in every row.
    Feature("best_score", "The best score of any span."),
    Feature("best_weaker_side", "The lesser of the best score on the left and on the right."),
    Feature("sides_disagree", "How much better the two sides match apart than in any one span."),
    Feature("surviving_letters", "How many letters survive at the edges of the gap."),
    Feature("has_estimate", "Whether the editor estimates the gap's size."),
    Feature("corpus_size", "The log of the number of words in the corpus."),
    Feature("top_weaker_side", "The highest weaker_side of any candidate."),
    refit=REFIT,
)

_LEAST_LOG_VOTE = -16


def measure_phrases(
    phrases: Sequence[Sequence[Span]],
    all_spans: SpanColumns,
    index: CorpusIndex,
    lacuna: LacunaInk,
    context: IndexedContext,
) -> FeatureRows:
    """A row for each phrase, which is given as its spans from the best, and one for any other."""
    best_score = float((all_spans.left + all_spans.right).max(initial=0))
    best_left = float(all_spans.left.max(initial=0))
    best_right = float(all_spans.right.max(initial=0))
    votes = [_votes(spans, best_score) for spans in phrases]
    all_votes = sum(votes)
    previous = context.skeletons.item(context.lacuna - 1)
    following = context.skeletons.item(context.lacuna + 1)
    skeleton_at = index.arrays.skeletons.item

    rows = PHRASE_FEATURES.blank(len(phrases) + 1)
    for row, spans, vote in zip(rows[:-1], phrases, votes, strict=True):
        span = spans[0]
        row["score"] = _log_scale(span.score)
        row["weaker_side"] = _log_scale(min(span.left, span.right))
        row["span_count"] = _log_scale(len(spans))
        row["extra_words"] = _log_scale(span.last - span.first)
        row["deficit"] = _log_scale(best_score - span.left - span.right)
        row["left_deficit"] = _log_scale(best_left - span.left)
        row["right_deficit"] = _log_scale(best_right - span.right)
        row["vote"] = max(math.log(vote / all_votes), _LEAST_LOG_VOTE)
        row["in_same_reference"] = any(other.same_reference for other in spans)
        has_previous = skeleton_at(span.first - 1) == previous
        has_following = skeleton_at(span.last + 1) == following
        row["shared_neighbours"] = sum([has_previous, has_following])
        letters = len(index.text(span.first, span.last + 1))
        row["length_misfit"] = _log_scale(length_misfit(letters, lacuna))
        repeats_previous = skeleton_at(span.first) == previous
        repeats_following = skeleton_at(span.last) == following
        row["repeats_neighbour"] = repeats_previous or repeats_following
    rows[-1]["is_other_phrase"] = 1

    rows["best_score"] = _log_scale(best_score)
    rows["best_weaker_side"] = _log_scale(min(best_left, best_right))
    rows["sides_disagree"] = _log_scale(best_left + best_right - best_score)
    rows["surviving_letters"] = _log_scale(len(surviving(lacuna.ink)))
    rows["has_estimate"] = lacuna.letters > 0
    rows["corpus_size"] = math.log(len(index.arrays.skeletons))
    rows["top_weaker_side"] = np.max(rows["weaker_side"])
    return rows


def _votes(spans: Sequence[Span], best_score: float) -> float:
    """A span's vote falls off with its distance from the best. The sum is never quite 0."""
    return sum(math.exp((span.score - best_score) / 2) for span in spans) + 1e-30


def _log_scale(value: float) -> float:
    """Rounding can make a deficit slightly negative, which counts as 0."""
    return math.log1p(max(value, 0))
