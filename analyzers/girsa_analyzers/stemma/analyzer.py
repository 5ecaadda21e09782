"""The analyzer, and its check on simulated traditions."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from pydantic import Field

from girsa import Abstention, Artifact, Context, Need, Report, Selection, Work
from girsa.analysis.context import ready
from girsa.corpus.grounds import Naming
from girsa_analyzers.collate import simulation
from girsa_analyzers.collate.analyzer import NothingToCollate, collate
from girsa_analyzers.collate.evaluation import excerpt
from girsa_analyzers.collate.table import WordTable
from girsa_analyzers.stemma.drawing import picture
from girsa_analyzers.stemma.tree import NoTree, SimilarityTree, grow, splits
from girsa_analyzers.variants.analyzer import Variants, WithClassifier
from girsa_analyzers.variants.comparison import decisions

_TRADITIONS, _LEAVES = 5, 10
_QUICK_LEAVES = 20


class Stemma(WithClassifier):
    """An unrooted similarity tree of each work's witnesses, after collating and classifying if need be."""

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
            and len(unit.witnesses) <= _QUICK_LEAVES
            and self.parameters.replicates <= 100
        )

    def needs(self) -> list[Need]:
        return [Need("variants", self.given(Variants.Parameters))]

    def tree(self, work: Work, table: WordTable) -> SimilarityTree:
        decided = decisions(self.context, work)
        return grow(
            table, self.classifier, decided, self.parameters.overlap, self.parameters.replicates
        )

    def analyze(self, batch: Sequence[Work]) -> Iterator[Artifact | Abstention]:
        for work in batch:
            for witness in work.witnesses:
                self.context.rests_on(Naming(witness.id), voids=True, unit=work)
            try:
                found = self.tree(work, collate(work, self.parameters, self.context)[0])
            except (NothingToCollate, NoTree) as reason:
                yield Abstention(work, str(reason))
                continue
            content = {"newick": found.newick, "witnesses": found.sigla, "left_out": found.left_out}
            content["svg"] = picture(work.title, found)
            matrices = {
                "distances": found.distances.round(5).tolist(),
                "shared_words": found.shared.astype(int).tolist(),
            }
            yield Artifact(work, f"{work.title}: {found.newick}\n{found.note}", content | matrices)

    def evaluate(self, context: Context, selection: Selection, gold: Path | None) -> list[Report]:
        ready(self, context)
        model, random = excerpt(context.witnesses(selection)), Random(0)
        rows = []
        for condition, passages, lost in (
            ("whole", None, 0.0),
            ("a third lost", None, 0.33),
            ("20 passages", 20, 0.0),
        ):
            text = [
                words if at < (passages or at + 1) else []
                for at, words in enumerate(simulation.original(model))
            ]
            true = found = sure = sure_and_true = 0
            for _ in range(_TRADITIONS):
                copies, families = simulation.tradition(text, _LEAVES, simulation.Scribe(), random)
                witnesses = [
                    simulation.as_witness(model, name, simulation.torn(own, lost, random))
                    for name, own in copies.items()
                ]
                table = collate(Work(0, model.work, witnesses), self.parameters)[0]
                tree = grow(
                    table,
                    self.classifier,
                    {},
                    self.parameters.overlap or 10,
                    self.parameters.replicates,
                )
                for side, clade in splits(tree.tree).items():
                    right = side in families or frozenset(copies) - side in families
                    found += right
                    sure, sure_and_true = (
                        sure + (clade.confidence >= 70),
                        sure_and_true + (right and clade.confidence >= 70),
                    )
                true += _LEAVES - 3
            rows.append(
                (condition, sum(map(len, text)), f"{found}/{true}", f"{sure_and_true}/{sure}")
            )
        title = f"{_TRADITIONS} simulated traditions of {_LEAVES} witnesses, from {model.siglum}, uncontaminated"
        return [
            Report(
                title,
                ["text", "words", "true branches found", "true among those with support of 70"],
                rows,
            )
        ]
