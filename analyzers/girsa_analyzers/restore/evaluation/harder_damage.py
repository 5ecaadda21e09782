"""Tests on parts of words, on several words, and on real lacunae against their editor."""

from collections.abc import Callable, Sequence
from random import Random

from girsa import Lacuna, Prediction, Report, Witness
from girsa.analysis.units import in_context, lacuna_at
from girsa.text.word import GAP, LOST, is_damaged
from girsa_analyzers.restore.damage.lacuna import ink_of
from girsa_analyzers.restore.damage.masking import MaskableWords, Trial, partly_lost
from girsa_analyzers.restore.evaluation.figures import (
    FIGURE_COLUMNS,
    RankedReading,
    TrialOutcome,
    figures_by_group,
    matches_a_place,
)
from girsa_analyzers.restore.evidence.context import LEFT, RIGHT
from girsa_analyzers.restore.evidence.indexing import ContextIndexer
from girsa_analyzers.restore.evidence.parallels import find_parallels
from girsa_analyzers.restore.restorer import Restorer

_PARALLEL_ON_ONE_SIDE = 25.0
"""In nats."""
_ERROR_OF_AN_ESTIMATE = 0.15
"""The standard deviation of an editor's estimate of a gap, as a share of its size."""

_NUMBER_GIVEN = "2-5 words, their number given"
"""This task is scored by the joint reading, of which there is only one."""


def report_on_harder_damage(restorer: Restorer, text: MaskableWords, count: int) -> Report:
    rows = []
    for task, trials in _tasks(text, count, Random(2)).items():
        is_joint = task == _NUMBER_GIVEN
        for group, figures in figures_by_group(_outcomes(restorer, trials, is_joint)):
            shown = figures._replace(top_3=None, top_10=None) if is_joint else figures
            rows.append([task, group, *shown])
    title = "Harder damage. Of several words, all must be right"
    return Report(title, ["damage", "words", *FIGURE_COLUMNS], rows)


def _tasks(text: MaskableWords, count: int, random: Random) -> dict[str, list[Trial]]:
    def trials(
        sizes: Sequence[int], damage: Callable[[list[str]], list[str]], estimated: bool = False
    ) -> list[Trial]:
        """`damage` takes the inks of intact words, and gives those that replace them."""
        made = []
        for number, intact in enumerate(text.sample(count, random, sizes)):
            inks = damage(intact.inks)
            extent = _estimate(intact.inks, random) if estimated else None
            made.append(intact.masked(inks, extent, id=number))
        return made

    up_to_five = [1, 2, 3, 4, 5]
    return {
        "part of a word": trials([1], lambda inks: [partly_lost(inks[0], random)]),
        _NUMBER_GIVEN: trials([2, 3, 4, 5], lambda inks: [LOST for _ in inks]),
        "1-5 words, in a gap of unknown length": trials(up_to_five, _one_gap),
        "1-5 words, their letters estimated": trials(up_to_five, _one_gap, estimated=True),
        "across a word boundary": trials([2], _torn),
        "real lacunae, against the editor": _real_lacunae(text.witness, count, random),
    }


def _one_gap(inks: list[str]) -> list[str]:
    return [GAP]


def _torn(inks: list[str]) -> list[str]:
    """Keeps the outer halves of two words."""
    first, second = inks
    start = first[: len(first) // 2]
    end = second[-(len(second) // 2) :]
    return [start + GAP + end]


def _estimate(inks: list[str], random: Random) -> int:
    letters = len(" ".join(inks))
    return max(round(letters * random.gauss(1, _ERROR_OF_AN_ESTIMATE)), 1)


def _real_lacunae(witness: Witness, count: int, random: Random) -> list[Trial]:
    """Damaged words that the editor restores in full."""
    restored = []
    for passage, stretch, offset in in_context(witness.passages):
        for index, word in enumerate(passage.words):
            if word.proposal and not is_damaged(word.proposal) and is_damaged(word.ink()):
                restored.append((passage.place(index + 1), stretch, offset + index, word.proposal))
    chosen = random.sample(restored, min(count, len(restored)))
    return [
        Trial(lacuna_at(number, place, stretch, index, witness.language), answer)
        for number, (place, stretch, index, answer) in enumerate(chosen)
    ]


def _outcomes(restorer: Restorer, trials: Sequence[Trial], is_joint: bool) -> list[TrialOutcome]:
    proposals: dict[int, list[RankedReading]] = {trial.lacuna.id: [] for trial in trials}
    for result in restorer.restore([trial.lacuna for trial in trials]):
        if not isinstance(result, Prediction):
            continue
        if not is_joint:
            proposals[result.unit.id].append(RankedReading(result.label, result.score))
        elif "together" in result.details:
            proposals[result.unit.id].append(RankedReading(**result.details["together"]))
    indexer = restorer.ranker.indexer
    return [
        TrialOutcome(answer, proposals[lacuna.id], _has_parallel(indexer, lacuna))
        for lacuna, answer in trials
    ]


def _has_parallel(indexer: ContextIndexer, lacuna: Lacuna) -> bool:
    """Each side is sought on its own, since the size of the damage may be unknown."""
    context, _ = indexer.context_of(ink_of(lacuna))
    corpus = indexer.lookup.index.arrays
    return any(
        matches_a_place(find_parallels(corpus, context, side), _PARALLEL_ON_ONE_SIDE)
        for side in (LEFT, RIGHT)
    )
