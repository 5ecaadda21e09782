"""The figures that an evaluation gives for a set of lacunae whose readings are known."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from girsa.text.letters import fold_finals
from girsa_analyzers.restore.evidence.parallels import Parallels
from girsa_analyzers.restore.ranking.guesses import phrase_skeleton

FIGURE_COLUMNS = ["cases", "top 1", "top 3", "top 10", "exact spelling", "calibration error"]
_CALIBRATION_BINS = 10


class RankedReading(NamedTuple):
    text: str
    probability: float | None = None
    """Some sources of evidence only rank."""


class TrialOutcome(NamedTuple):
    """What became of one lacuna."""

    answer: str
    proposals: Sequence[RankedReading]
    """The best comes first."""
    has_parallel: bool

    def is_right_within(self, rank: int) -> bool:
        """Medial vav and yod are ignored."""
        answer = phrase_skeleton(self.answer)
        return any(phrase_skeleton(proposal.text) == answer for proposal in self.proposals[:rank])

    def is_exactly_right(self) -> bool:
        if not self.proposals:
            return False
        return fold_finals(self.proposals[0].text) == fold_finals(self.answer)


class RestorationFigures(NamedTuple):
    """A value for each of `FIGURE_COLUMNS`. The shares are percentages."""

    cases: int
    top_1: float
    top_3: float | None
    top_10: float | None
    exact_spelling: float
    calibration_error: float | None


def matches_a_place(parallels: Parallels, least_score: float) -> bool:
    """Whether another witness has the lacuna's reference, or some place has this score."""
    return bool(parallels.same_reference.any() or parallels.scores.max(initial=0) >= least_score)


def figures_by_group(outcomes: Sequence[TrialOutcome]) -> Iterator[tuple[str, RestorationFigures]]:
    """The figures for all the lacunae, for those with a parallel, and for those without."""
    groups = {
        "all": outcomes,
        "with a parallel": [outcome for outcome in outcomes if outcome.has_parallel],
        "without": [outcome for outcome in outcomes if not outcome.has_parallel],
    }
    for name, group in groups.items():
        if group:
            yield name, _figures(group)


def _figures(outcomes: Sequence[TrialOutcome]) -> RestorationFigures:
    return RestorationFigures(
        cases=len(outcomes),
        top_1=percentage([outcome.is_right_within(1) for outcome in outcomes]),
        top_3=percentage([outcome.is_right_within(3) for outcome in outcomes]),
        top_10=percentage([outcome.is_right_within(10) for outcome in outcomes]),
        exact_spelling=percentage([outcome.is_exactly_right() for outcome in outcomes]),
        calibration_error=_calibration_error(outcomes),
    )


def percentage(hits: Sequence[bool]) -> float:
    return round(100 * float(np.mean(hits)), 1)


def _calibration_error(outcomes: Sequence[TrialOutcome]) -> float | None:
    """The mean gap between the first proposal's probability and its accuracy, in bins."""
    scored = [
        outcome
        for outcome in outcomes
        if outcome.proposals and outcome.proposals[0].probability is not None
    ]
    if not scored:
        return None
    probabilities = np.array([outcome.proposals[0].probability for outcome in scored])
    hits = np.array([outcome.is_right_within(1) for outcome in scored])
    bins = (probabilities * _CALIBRATION_BINS).astype(int).clip(max=_CALIBRATION_BINS - 1)
    gaps = np.bincount(bins, weights=probabilities - hits)
    return round(float(np.abs(gaps).sum() / len(scored)), 3)
