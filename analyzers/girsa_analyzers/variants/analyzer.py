"""The analyzer, and the choice of classifier that everything built on it shares."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import Field

from girsa import Context, Need, PairClass, Report, Selection, Texts, Work
from girsa_analyzers.collate.analyzer import Collate, CollationParameters
from girsa_analyzers.held_out import is_held_out
from girsa_analyzers.morphology.analyzer import WithLexicon
from girsa_analyzers.variants.classifier import Classifier, VariantModel

BUILT_IN, PAPER, LATEST = "builtin", "paper", "latest"
_SAMPLE_OF_WORDS = (
    "SELECT ref, letters FROM words WHERE state = 'extant' AND passage_id IN ({}) ORDER BY 1, 2"
)


class ClassifierParameters(CollationParameters):
    model: str = Field(
        LATEST, description="latest (the one in use, or else builtin), builtin, paper, or a name."
    )


def sample_of_words(context: Context) -> list[str]:
    """About as many running words as the paper made its synthetic pairs from, outside the held-out chapters."""
    passages = (
        "SELECT passage_id FROM passages ORDER BY hashtext(ink), work, witness, sequence LIMIT 3000"
    )
    rows = context.sql(_SAMPLE_OF_WORDS.format(passages), reads=[Texts(Selection())])
    return [row["letters"] for row in rows if not is_held_out(row["ref"])]


class WithClassifier(WithLexicon):
    unit = "work"

    def also_selected(self) -> list[str]:
        return [self.parameters.base] if self.parameters.base else []

    def given(self, kind: type[CollationParameters]) -> dict[str, Any]:
        """Its parameters for what must run first. Pairs of all witnesses will do where those of the base are asked."""
        parameters = dict(self.parameters.model_dump(include=set(kind.model_fields)))
        if parameters.get("pairs") == "base":
            del parameters["pairs"]
        return parameters

    def is_quick(self, unit: Work) -> bool:
        return self.parameters.model != PAPER and Collate(self.parameters).is_quick(unit)

    def resolve(self, context: Context) -> dict[str, Any]:
        name = self.parameters.model
        trained = (
            None
            if name == BUILT_IN
            else context.trained("variants", None if name in (LATEST, PAPER) else name)
        )
        return {"trained": trained and trained.id}

    def prepare(self, context: Context) -> None:
        super().prepare(context)
        self.context = context
        trained = context.resolved["trained"]
        model, chances = (
            VariantModel.load(context.folder(trained)) if trained else VariantModel(),
            None,
        )
        if self.parameters.model == PAPER:
            from girsa_analyzers.variants.paper import PaperForest

            chances = PaperForest(
                model.labelled, sample_of_words(context), self.lexicon
            ).lexical_chances
        self.classifier = Classifier(model, self.lexicon, chances)


class Variants(WithClassifier):
    """Classifies every pair of differing words, after collating if need be."""

    name = "variants"
    version = "1"
    question = ("base",)

    class Parameters(ClassifierParameters, Collate.Parameters):
        pass

    def needs(self) -> list[Need]:
        return [Need("collate", self.given(Collate.Parameters))]

    def analyze(self, batch: Sequence[Work]) -> Iterator[PairClass]:
        for work in batch:
            pairs = self.context.differing_pairs(work)
            for (first, second), verdict in zip(
                pairs, self.classifier.classify(pairs), strict=True
            ):
                yield PairClass(work, first, second, *verdict)

    def evaluate(self, context: Context, selection: Selection, gold: Path | None) -> list[Report]:
        from girsa_analyzers.variants.evaluation import evaluate

        trained = self.resolve(context)["trained"]
        return evaluate(
            context,
            gold,
            VariantModel.load(context.folder(trained)) if trained else None,
            sample_of_words(context),
        )
