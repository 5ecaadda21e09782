"""A neighbour-joining tree of witnesses, with bootstrap support."""

import io
from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from Bio import Phylo
from Bio.Phylo.TreeConstruction import DistanceMatrix, DistanceTreeConstructor
from numpy.typing import NDArray

from girsa import GirsaError
from girsa_analyzers.collate.table import WordTable
from girsa_analyzers.stemma.distances import overlapping, square, tally
from girsa_analyzers.variants.classifier import Classifier
from girsa_analyzers.variants.comparison import Decisions, compare

CAVEAT = "An unrooted similarity tree, for an editor to root. Numbers are bootstrap percentages."
_USUAL_OVERLAP, _LEAST_OVERLAP = 100, 10


class NoTree(GirsaError):
    pass


@dataclass
class SimilarityTree:
    tree: Any
    """A Bio.Phylo tree."""
    sigla: list[str]
    left_out: list[str]
    overlap: int
    distances: NDArray[np.float64]
    shared: NDArray[np.float64]

    @property
    def newick(self) -> str:
        text = io.StringIO()
        Phylo.write(self.tree, text, "newick", format_confidence="%d", format_branch_length="%.5f")
        return text.getvalue().strip()

    @property
    def note(self) -> str:
        caveat = CAVEAT + " Three witnesses show distances only: it takes four to group any." * (
            len(self.sigla) == 3
        )
        if not self.left_out:
            return caveat
        cause = f"sharing under {self.overlap} legible words with one of the others"
        return f"{caveat}\nLeft out, for {cause}: {', '.join(self.left_out)}."


def _joined(sigla: list[str], distances: NDArray[np.float64]) -> Any:
    lower = [row[: at + 1] for at, row in enumerate(distances.tolist())]
    tree = DistanceTreeConstructor().nj(DistanceMatrix(list(map(str, range(len(sigla)))), lower))
    for clade in tree.find_clades():
        clade.name = sigla[int(clade.name)] if clade.is_terminal() else None
        clade.branch_length = max(clade.branch_length or 0, 0)
    return tree


def splits(tree: Any) -> dict[frozenset[str], Any]:
    """Each inner branch that has a length, named by the witnesses on the side away from the first siglum."""
    everyone = frozenset(leaf.name for leaf in tree.get_terminals())
    found = {}
    for clade in tree.get_nonterminals():
        side = frozenset(leaf.name for leaf in clade.get_terminals())
        if 1 < len(side) < len(everyone) - 1 and clade.branch_length > 1e-12:
            found[everyone - side if min(everyone) in side else side] = clade
    return found


def grow(
    table: WordTable,
    classifier: Classifier,
    decided: Decisions,
    overlap: int | None,
    replicates: int,
) -> SimilarityTree:
    if len(table.rows) < 3:
        raise NoTree("a tree needs at least three witnesses")
    # A short work cannot meet the usual demand, so there half of the third longest witness is enough.
    third = sorted(len(row.forms) for row in table.rows)[-3]
    overlap = overlap or max(min(_USUAL_OVERLAP, third // 2), _LEAST_OVERLAP)
    rows = overlapping(table, overlap)
    if len(rows) < 3:
        raise NoTree(
            f"no three witnesses share {overlap} legible words with each other; the parameter overlap asks for fewer"
        )
    sigla = [row.row.siglum for row in rows]
    variants, shared = tally(
        table, compare(table, list(combinations(rows, 2)), classifier, decided)
    )
    distances = variants.sum(1) / np.maximum(shared.sum(1), 1)
    tree = _joined(sigla, square(distances, len(rows)))
    random, blocks = np.random.default_rng(0), np.flatnonzero(shared.any(0))
    support: Counter[frozenset[str]] = Counter()
    for _ in range(replicates):
        drawn = np.bincount(random.choice(blocks, len(blocks)), minlength=shared.shape[1])
        words = shared @ drawn
        resampled = np.where(words > 0, variants @ drawn / np.maximum(words, 1), distances)
        support.update(splits(_joined(sigla, square(resampled, len(rows)))).keys())
    branches = splits(tree)
    for clade in tree.get_nonterminals():
        if clade is not tree.root and not any(clade is branch for branch in branches.values()):
            tree.collapse(clade)  # a branch of no length shows only the order of the sigla
    for side, clade in branches.items():
        clade.confidence = round(100 * support[side] / replicates)
    tree.ladderize()
    left_out = sorted({row.row.siglum for row in table.rows} - set(sigla))
    return SimilarityTree(
        tree,
        sigla,
        left_out,
        overlap,
        square(distances, len(rows)),
        square(shared.sum(1), len(rows)),
    )
