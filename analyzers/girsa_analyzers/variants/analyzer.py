"""The analyzer, and the choice of classifier that everything built on it shares."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import Field

from girsa import Context, Need, PairClass, Report, Selection, Work
from girsa_analyzers.collate.analyzer import Collate, CollationParameters
from girsa_analyzers.held_out import is_held_out
from girsa_analyzers.morphology.analyzer import WithLexicon
from girsa_analyzers.variants.classifier import Classifier, Model

BUILT_IN, PAPER, LATEST = "builtin", "paper", "latest"
_SAMPLE_OF_WORDS = "SELECT ref, letters FROM words WHERE state = 'extant' AND passage_id IN ({}) ORDER BY 1, 2"


class ClassifierParameters(CollationParameters):
    model: str = Field(LATEST, description="latest (the one in use, or else builtin), builtin, paper, or a name.")


def sample_of_words(context: Context) -> list[str]:
    """About as many running words as the paper made its synthetic pairs from, outside the held-out chapters."""
    passages = "SELECT passage_id FROM passages ORDER BY hashint4(passage_id) LIMIT 3000"
    return [row["letters"] for row in context.sql(_SAMPLE_OF_WORDS.format(passages)) if not is_held_out(row["ref"])]


class WithClassifier(WithLexicon):
    unit = "work"

    def also_selected(self) -> list[str]:
        return [self.parameters.base] if self.parameters.base else []

    def given(self, *kinds: type[CollationParameters]) -> dict[str, Any]:
        """Those parameters that the user set, to pass on to what must run first."""
        names = {name for kind in kinds for name in kind.model_fields}
        return dict(self.parameters.model_dump(exclude_unset=True, include=names))

    def resolve(self, context: Context) -> dict[str, Any]:
        name = self.parameters.model
        trained = None if name == BUILT_IN else context.trained("variants", None if name in (LATEST, PAPER) else name)
        return {"trained": trained and trained.id}

    def prepare(self, context: Context) -> None:
        super().prepare(context)
        self.context = context
        trained = context.resolved["trained"]
        model, chances = Model.load(context.folder(trained)) if trained else Model(), None
        if self.parameters.model == PAPER:
            from girsa_analyzers.variants.paper import PaperForest

            chances = PaperForest(model.labelled, sample_of_words(context), self.lexicon).lexical_chances
        self.classifier = Classifier(model, self.lexicon, chances)


class Variants(WithClassifier):
    """Classifies every pair of differing words, after collating if need be."""

    name = "variants"
    version = "1"

    class Parameters(ClassifierParameters, Collate.Parameters):
        pass

    def needs(self) -> list[Need]:
        return [Need("collate", self.given(Collate.Parameters))]

    def analyze(self, batch: Sequence[Work]) -> Iterator[PairClass]:
        for work in batch:
            rows = self.context.sql(
                "SELECT DISTINCT word_a, word_b FROM word_pairs WHERE work = %s AND alignment = 'different'",
                [work.name],
            )
            pairs = [(row["word_a"], row["word_b"]) for row in rows]
            for (first, second), verdict in zip(pairs, self.classifier.classify(pairs), strict=True):
                yield PairClass(work, first, second, *verdict)

    def evaluate(self, context: Context, selection: Selection, gold: Path | None) -> list[Report]:
        from girsa_analyzers.variants.evaluation import evaluate

        trained = self.resolve(context)["trained"]
        return evaluate(
            context, gold, Model.load(context.folder(trained)) if trained else None, sample_of_words(context)
        )
