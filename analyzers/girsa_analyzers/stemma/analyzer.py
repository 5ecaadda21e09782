"""The analyzer, which stores a tree of each work's witnesses with its picture and distances."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import Field

from girsa import Abstention, Artifact, Context, Need, Report, Selection, Work
from girsa.analysis.context import ready
from girsa.corpus.grounds import Naming
from girsa_analyzers.collate.analyzer import NothingToCollate
from girsa_analyzers.stemma.drawing import picture
from girsa_analyzers.stemma.evaluation import on_simulated_traditions
from girsa_analyzers.stemma.tree import NoTree, SimilarityTree, similarity_tree
from girsa_analyzers.variants.analyzer import Variants, WithClassifier
from girsa_analyzers.variants.classified_collation import read_collation

# A tree of up to so many takes a second or two.
_QUICK_WITNESSES = 20
_QUICK_REPLICATES = 100

_OVERLAP_IN_SIMULATIONS = 10
"""So little that no simulated witness is left out of its tree."""


class Stemma(WithClassifier):
    """An unrooted similarity tree of each work's witnesses, collated and classified if need be."""

    name = "stemma"
    version = "1"

    class Parameters(Variants.Parameters):
        overlap: int | None = Field(
            None, ge=1, description="The legible words that every two must share. Usually 100."
        )
        replicates: int = Field(100, ge=1, le=10_000, description="Bootstrap replicates.")

    def is_quick(self, unit: Work) -> bool:
        return (
            super().is_quick(unit)
            and len(unit.witnesses) <= _QUICK_WITNESSES
            and self.parameters.replicates <= _QUICK_REPLICATES
        )

    def needs(self) -> list[Need]:
        return [Need("variants", self.given(Variants.Parameters))]

    def analyze(self, batch: Sequence[Work]) -> Iterator[Artifact | Abstention]:
        parameters = self.parameters
        for work in batch:
            # The sigla are written into the tree, so it is void once a witness is renamed.
            for witness in work.witnesses:
                self.context.rests_on(Naming(witness.id), voids=True, unit=work)
            try:
                collation = read_collation(work, parameters, self.classifier, self.context)
                tree = similarity_tree(collation, parameters.overlap, parameters.replicates)
            except (NothingToCollate, NoTree) as reason:
                yield Abstention(work, str(reason))
            else:
                yield _artifact(work, tree)

    def evaluate(self, context: Context, selection: Selection, gold: Path | None) -> list[Report]:
        ready(self, context)
        return [on_simulated_traditions(context.witnesses(selection), self._tree_of_simulation)]

    def _tree_of_simulation(self, work: Work) -> SimilarityTree:
        collation = read_collation(work, self.parameters, self.classifier, context=None)
        overlap = self.parameters.overlap or _OVERLAP_IN_SIMULATIONS
        return similarity_tree(collation, overlap, self.parameters.replicates)


def _artifact(work: Work, tree: SimilarityTree) -> Artifact:
    content = {
        "newick": tree.newick,
        "witnesses": tree.sigla,
        "left_out": tree.left_out,
        "svg": picture(work.title, tree),
        "distances": tree.distances.round(5).tolist(),
        "shared_words": tree.shared_words.astype(int).tolist(),
    }
    return Artifact(work, f"{work.title}: {tree.newick}\n{tree.note}", content)
