"""MsBERT's test: whole words are masked, and each source of evidence is tried alone."""

from collections import defaultdict
from random import Random

import numpy as np

from girsa import Report
from girsa.text.word import LOST
from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.restore.damage.lacuna import LacunaInk, as_one_word, ink_of
from girsa_analyzers.restore.damage.masking import MaskableWords
from girsa_analyzers.restore.evaluation.figures import (
    FIGURE_COLUMNS,
    RankedReading,
    TrialOutcome,
    figures_by_group,
    matches_a_place,
)
from girsa_analyzers.restore.ranking.guesses import WordEvidence, best_first, skeleton_of
from girsa_analyzers.restore.ranking.words import WordRanker

_PARALLEL = 32.0
"""A place that matches the context by this many nats, or about six words, is a parallel."""

_FEATURE_OF_SOURCE = {
    "other witnesses": "witness_score",
    "quoted verses": "verse_score",
    "parallels in other works": "other_work_score",
    "the text around it": "echo",
}
_LEAST_LOG_VOTE = -16
"""A word with a smaller share of the parallels' vote has next to none."""


def report_on_whole_words(ranker: WordRanker, text: MaskableWords, count: int) -> Report:
    trials = [intact.masked([LOST]) for intact in text.sample(count, Random(1))]
    lacunae = [as_one_word(ink_of(trial.lacuna)) for trial in trials]
    outcomes: dict[str, list[TrialOutcome]] = defaultdict(list)
    for number, evidence in ranker.evidence(lacunae):
        has_parallel = matches_a_place(evidence.candidates.parallels, _PARALLEL)
        for source, proposals in _proposals_by_source(ranker, lacunae[number], evidence).items():
            outcomes[source].append(TrialOutcome(trials[number].answer, proposals, has_parallel))

    rows = [
        [source, group, *figures]
        for source, of_source in outcomes.items()
        if any(outcome.proposals for outcome in of_source)
        for group, figures in figures_by_group(of_source)
    ]
    with_parallel = np.mean([outcome.has_parallel for outcome in outcomes["together"]])
    title = (
        "Whole words, medial vav and yod ignored. "
        f"The corpus has a parallel for {with_parallel:.0%} of them"
    )
    return Report(title, ["evidence", "words", *FIGURE_COLUMNS], rows)


def _proposals_by_source(
    ranker: WordRanker, lacuna: LacunaInk, evidence: WordEvidence
) -> dict[str, list[RankedReading]]:
    def ranked(weighed: WordEvidence) -> list[RankedReading]:
        guesses = best_first(ranker.rank(lacuna, weighed, most=10))
        return [RankedReading(guess.text, guess.probability) for guess in guesses]

    proposals = {"together": ranked(evidence)}
    if ranker.encoder:
        proposals["the corpus, without the encoder"] = ranked(evidence.without_encoder())

    words = evidence.words
    features = evidence.candidates.features[:-1]
    # The spellings of a word have the same score. This breaks the tie.
    spelling_bonus = 1 + 1e-3 * features["spelling_vote"]
    for source, feature in _FEATURE_OF_SOURCE.items():
        proposals[source] = _by_score(words, features[feature] * spelling_bonus)
    proposals["the language model"] = _by_score(words, np.exp(features["language_score"]))
    votes = features["parallel_vote"] - _LEAST_LOG_VOTE
    proposals["baseline: a vote of similar contexts"] = _by_score(words, votes)
    if ranker.encoder:
        best = evidence.opinion.best if evidence.opinion else {}
        proposals["the encoder"] = [RankedReading(word) for word in best]
    return proposals


def _by_score(words: list[str], scores: Floats) -> list[RankedReading]:
    """The words that have a positive score, best first, each in its best spelling."""
    by_skeleton: dict[str, RankedReading] = {}
    for row in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > 0)].tolist():
        by_skeleton.setdefault(skeleton_of(words[row]), RankedReading(words[row]))
    return list(by_skeleton.values())
