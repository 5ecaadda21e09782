"""The analyzer, and the choice of classifier that everything built on it shares."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import Field

from girsa import Context, Need, PairClass, Report, Selection, Work
from girsa_analyzers.collate.analyzer import Collate, CollationParameters
from girsa_analyzers.morphology.with_lexicon import WithLexicon
from girsa_analyzers.variants.classifier import Classifier
from girsa_analyzers.variants.model import MODEL_KIND, VariantModel
from girsa_analyzers.variants.synthetic import sample_of_words
lazy from girsa_analyzers.variants.evaluation import evaluate
lazy from girsa_analyzers.variants.paper import PaperForest

BUILT_IN = "builtin"
PAPER = "paper"
LATEST = "latest"


class ClassifierParameters(CollationParameters):
    model: str = Field(
        LATEST, description="latest (the one in use, or else builtin), builtin, paper, or a name."
    )


class WithClassifier(WithLexicon):
    """The base of analyzers and exports that classify pairs. It prepares their `classifier`."""

    unit = "work"

    def also_selected(self) -> list[str]:
        return [self.parameters.base] if self.parameters.base else []

    def given(self, kind: type[CollationParameters]) -> dict[str, Any]:
        """Those of its parameters that an analyzer takes which must run first."""
        parameters: dict[str, Any] = self.parameters.model_dump(include=set(kind.model_fields))
        # Left unsaid, it lets a collation of all pairs serve where only the base's are wanted.
        if parameters.get("pairs") == "base":
            del parameters["pairs"]
        return parameters

    def is_quick(self, unit: Work) -> bool:
        return self.parameters.model != PAPER and Collate(self.parameters).is_quick(unit)

    def resolve(self, context: Context) -> dict[str, Any]:
        return {"trained": self._trained_model_id(context)}

    def prepare(self, context: Context) -> None:
        super().prepare(context)
        self.context = context
        model_id = context.resolved["trained"]
        model = VariantModel.load(context.folder(model_id)) if model_id else VariantModel()
        if self.parameters.model == PAPER:
            forest = PaperForest(model.labelled, sample_of_words(context), self.lexicon)
            self.classifier = Classifier(model, self.lexicon, forest.lexical_chances)
        else:
            self.classifier = Classifier(model, self.lexicon)

    def _trained_model_id(self, context: Context) -> int | None:
        choice = self.parameters.model
        if choice == BUILT_IN:
            return None
        # The paper's forest learns from the labels of the model in use.
        name = None if choice in (LATEST, PAPER) else choice
        model = context.trained(MODEL_KIND, name)
        return model.id if model else None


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
            verdicts = self.classifier.classify(pairs)
            for (first, second), verdict in zip(pairs, verdicts, strict=True):
                category, subcategory, probability, reason = verdict
                yield PairClass(work, first, second, category, subcategory, probability, reason)

    def evaluate(self, context: Context, selection: Selection, gold: Path | None) -> list[Report]:
        model_id = self._trained_model_id(context)
        trained = VariantModel.load(context.folder(model_id)) if model_id else None
        return evaluate(context, gold, trained)
