"""A neighbour-joining tree of witnesses, with bootstrap support."""

import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from Bio import Phylo
from Bio.Phylo.TreeConstruction import DistanceMatrix, DistanceTreeConstructor
from numpy.typing import NDArray

from girsa import GirsaError
from girsa_analyzers.stemma.distances import Tallies, as_matrix, bootstrap_distances, tally
from girsa_analyzers.stemma.overlap import default_overlap, overlapping_rows
from girsa_analyzers.variants.classified_collation import ClassifiedCollation

CAVEAT = "An unrooted similarity tree, for an editor to root. Numbers are bootstrap percentages."
GOOD_SUPPORT = 70
"""The bootstrap percentage from which a branch is customarily believed."""

_FEWEST_WITNESSES = 3
_NO_LENGTH = 1e-12  # anything shorter is an error of rounding

# Biopython has no types for these.
PhyloTree = Any
Clade = Any


class NoTree(GirsaError):
    """Fewer than three witnesses have enough text in common."""


@dataclass
class SimilarityTree:
    tree: PhyloTree
    sigla: list[str]
    """The witnesses in the tree, in the order of the two matrices."""
    left_out: list[str]
    overlap: int
    """How many legible words every two witnesses had to share."""
    distances: NDArray[np.float64]
    shared_words: NDArray[np.float64]

    @property
    def newick(self) -> str:
        text = io.StringIO()
        Phylo.write(self.tree, text, "newick", format_confidence="%d", format_branch_length="%.5f")
        return text.getvalue().strip()

    @property
    def note(self) -> str:
        """What a reader of the tree must be told."""
        note = CAVEAT
        if len(self.sigla) == _FEWEST_WITNESSES:
            note += " Three witnesses show distances only: it takes four to group any."
        if self.left_out:
            note += (
                f"\nLeft out, for sharing under {self.overlap} legible words "
                f"with one of the others: {', '.join(self.left_out)}."
            )
        return note


def similarity_tree(
    collation: ClassifiedCollation, overlap: int | None, replicates: int
) -> SimilarityTree:
    """The tree of those witnesses, every two of which share `overlap` legible words."""
    table = collation.table
    if len(table.rows) < _FEWEST_WITNESSES:
        raise NoTree("a tree needs at least three witnesses")
    overlap = overlap or default_overlap(table)
    rows = overlapping_rows(table, overlap)
    if len(rows) < _FEWEST_WITNESSES:
        raise NoTree(
            f"no three witnesses share {overlap} legible words with each other; "
            "the parameter overlap asks for fewer"
        )
    sigla = [row.siglum for row in rows]
    tallies = tally(collation.compare(combinations(rows, 2)), table.width)
    distances = as_matrix(tallies.distances(), len(sigla))

    tree = _join_neighbours(sigla, distances)
    branches = splits(tree)
    _collapse_all_but(tree, list(branches.values()))
    support = _bootstrap_support(sigla, tallies, replicates)
    for side, clade in branches.items():
        clade.confidence = round(100 * support[side] / replicates)
    tree.ladderize()
    return SimilarityTree(
        tree=tree,
        sigla=sigla,
        left_out=sorted(row.siglum for row in table.rows if row not in rows),
        overlap=overlap,
        distances=distances,
        shared_words=as_matrix(tallies.shared_words.sum(axis=1), len(sigla)),
    )


def splits(tree: PhyloTree) -> dict[frozenset[str], Clade]:
    """Each inner branch that has a length, by the sigla on its side away from the first siglum."""
    all_sigla = _sigla_under(tree)
    branches = {}
    for clade in tree.get_nonterminals():
        side = _sigla_under(clade)
        other_side = all_sigla - side
        if len(side) > 1 and len(other_side) > 1 and clade.branch_length > _NO_LENGTH:
            branches[other_side if min(all_sigla) in side else side] = clade
    return branches


def _sigla_under(clade: Clade) -> frozenset[str]:
    return frozenset(leaf.name for leaf in clade.get_terminals())


def _join_neighbours(sigla: Sequence[str], distances: NDArray[np.float64]) -> PhyloTree:
    lower_triangle = [row[: number + 1] for number, row in enumerate(distances.tolist())]
    # Leaves go by numbers, since a siglum could be a name that Biopython gives an inner node.
    names = [str(number) for number in range(len(sigla))]
    tree = DistanceTreeConstructor().nj(DistanceMatrix(names, lower_triangle))
    for clade in tree.find_clades():
        clade.name = sigla[int(clade.name)] if clade.is_terminal() else None
        clade.branch_length = max(clade.branch_length or 0, 0)
    return tree


def _collapse_all_but(tree: PhyloTree, kept: Sequence[Clade]) -> None:
    """Removes the other inner branches. One of no length shows only the order of the sigla."""
    for clade in tree.get_nonterminals():
        if clade is not tree.root and clade not in kept:
            tree.collapse(clade)


def _bootstrap_support(
    sigla: Sequence[str], tallies: Tallies, replicates: int
) -> Counter[frozenset[str]]:
    """How many of the replicates have each branch."""
    support: Counter[frozenset[str]] = Counter()
    for distances in bootstrap_distances(tallies, replicates):
        replicate = _join_neighbours(sigla, as_matrix(distances, len(sigla)))
        support.update(splits(replicate).keys())
    return support
