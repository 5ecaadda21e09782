"""Measures how many true branches the tree recovers from simulated traditions."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from girsa import Report, Witness, Work
from girsa_analyzers.collate import simulation
from girsa_analyzers.collate.simulation import SimulatedText
from girsa_analyzers.stemma.tree import GOOD_SUPPORT, SimilarityTree, splits

_TRADITIONS = 5
_WITNESSES = 10
_INNER_BRANCHES = _WITNESSES - 3
"""An unrooted tree that forks in two at every node has so many."""


class _SurvivingText(NamedTuple):
    """How much text the witnesses of a simulated tradition have."""

    name: str
    passages: int | None = None
    """So many from the beginning, or with None all."""
    share_lost: float = 0.0


_CONDITIONS = (
    _SurvivingText("whole"),
    _SurvivingText("a third lost", share_lost=0.33),
    _SurvivingText("20 passages", passages=20),
)


class _JudgedBranch(NamedTuple):
    is_true: bool
    support: int


def on_simulated_traditions(
    witnesses: Sequence[Witness], tree_of: Callable[[Work], SimilarityTree]
) -> Report:
    """The traditions descend from the beginning of the longest of the witnesses."""
    model = simulation.excerpt(witnesses)
    random = Random(0)
    rows = []
    for condition in _CONDITIONS:
        text = _shortened(simulation.original(model), condition.passages)
        branches: list[_JudgedBranch] = []
        for _ in range(_TRADITIONS):
            branches += _judge_one_tree(model, text, condition.share_lost, tree_of, random)
        true = [branch for branch in branches if branch.is_true]
        word_count = sum(len(passage) for passage in text)
        recovered = f"{len(true)}/{_TRADITIONS * _INNER_BRANCHES}"
        reliable = f"{_count_well_supported(true)}/{_count_well_supported(branches)}"
        rows.append((condition.name, word_count, recovered, reliable))
    return Report(
        f"{_TRADITIONS} simulated traditions of {_WITNESSES} witnesses, "
        f"from {model.siglum}, uncontaminated",
        [
            "text",
            "words",
            "true branches found",
            f"true among those with support of {GOOD_SUPPORT}",
        ],
        rows,
    )


def _shortened(text: SimulatedText, passage_count: int | None) -> SimulatedText:
    """With the later passages emptied."""
    kept = text[:passage_count]
    return kept + [[] for _ in text[len(kept) :]]


def _judge_one_tree(
    model: Witness,
    text: SimulatedText,
    share_lost: float,
    tree_of: Callable[[Work], SimilarityTree],
    random: Random,
) -> Iterator[_JudgedBranch]:
    tradition = simulation.tradition(text, _WITNESSES, simulation.Scribe(), random)
    witnesses = [
        simulation.as_witness(model, siglum, simulation.torn(copy, share_lost, random))
        for siglum, copy in tradition.copies.items()
    ]
    tree = tree_of(Work(0, model.work, witnesses))
    for side, clade in splits(tree.tree).items():
        other_side = frozenset(tradition.copies) - side
        is_true = side in tradition.families or other_side in tradition.families
        yield _JudgedBranch(is_true, clade.confidence)


def _count_well_supported(branches: Sequence[_JudgedBranch]) -> int:
    return sum(branch.support >= GOOD_SUPPORT for branch in branches)
