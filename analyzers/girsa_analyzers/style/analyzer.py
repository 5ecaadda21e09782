"""The `style` analyzer: it finds or fits a model, and gives each segment's classes and reasons."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from girsa import (
    Abstention,
    Analyzer,
    Context,
    GirsaError,
    Prediction,
    Report,
    Segment,
    Selection,
    Texts,
)
from girsa.text.language import HEBREW, evidence_language
from girsa_analyzers.encoder.heads import head_in, mixed
from girsa_analyzers.style.features import lexicon_for
from girsa_analyzers.style.levelled_texts import LevelledTexts
from girsa_analyzers.style.model import StyleModel
from girsa_analyzers.style.phrases import telling_phrases
from girsa_analyzers.style.preparation import labelled_blocks, levelled_text
lazy from girsa_analyzers.style.evaluation import evaluate

FEWEST_WORDS = 8
UNLIKE = ""
"""The label of a segment that is unlike every class."""
_WHY_UNLIKE = "unlike every class: few of its word pairs occur in any"


def refuse_model(name: str | None) -> None:
    """For an evaluation, which cannot know whether a stored model has seen the test text."""
    if name:
        raise GirsaError(
            "an evaluation trains models of its own, which never see the test text; "
            "leave out `model`"
        )


class Style(Analyzer):
    """How like each style class every segment is, and why."""

    name = "style"
    version = "1"
    unit = "segment"
    chunk_size = 3000

    class Parameters(BaseModel):
        model: str | None = Field(
            None, description="By default the one in use, or else one from all labelled text."
        )

    def resolve(self, context: Context) -> dict[str, Any]:
        trained = context.trained(self.name, self.parameters.model)
        return {"trained": trained.id if trained else None}

    def fitted_on(self, context: Context) -> str:
        if context.resolved["trained"]:
            return "trained"
        return context.fingerprint(Texts(Selection(), "labelled"))

    def fit(self, context: Context) -> dict[str, bytes]:
        """Only if the user has trained no model."""
        if context.resolved["trained"]:
            return {}
        return StyleModel.train(labelled_blocks(context)).to_files()

    def prepare(self, context: Context) -> None:
        trained_id = context.resolved["trained"]
        if trained_id:
            self.model = StyleModel.from_files(context.files(trained_id))
            self._head = head_in(context.folder(trained_id))
        else:
            self.model = StyleModel.from_files(context.model)
            self._head = None
        self._lexicon = lexicon_for(self.model.kind, context)
        self._notice = context.notice

    def analyze(self, batch: Sequence[Segment]) -> Iterator[Prediction | Abstention]:
        self._warn_of_training_text(batch)
        written = [segment.text.split() for segment in batch]
        texts = LevelledTexts.of(written)
        probabilities = self._probabilities(texts, written)
        is_unlike = self.model.is_unlike(texts)
        likeliest = probabilities.argmax(axis=1)
        if self.model.kind == "morphology":
            # It has weights for tags, and none for phrases.
            phrases = [""] * len(batch)
        else:
            phrases = telling_phrases(self.model, texts, written, likeliest)

        for number, segment in enumerate(batch):
            if evidence_language(segment.language) != HEBREW:
                yield Abstention(segment, "only Hebrew and Aramaic are judged")
            elif len(written[number]) < FEWEST_WORDS:
                yield Abstention(segment, f"fewer than {FEWEST_WORDS} words are too few to judge")
            elif is_unlike[number]:
                yield Prediction(segment, UNLIKE, score=0, evidence=_WHY_UNLIKE)
            else:
                for label, name in enumerate(self.model.classes):
                    evidence = phrases[number] if label == likeliest[number] else ""
                    yield Prediction(segment, name, probabilities.item(number, label), evidence)

    def _warn_of_training_text(self, batch: Sequence[Segment]) -> None:
        works = {segment.place.work for segment in batch}
        for work in sorted(works.intersection(self.model.works)):
            self._notice(f"The model was trained on {work}, so its scores there say nothing new.")

    def _probabilities(
        self, texts: LevelledTexts, written: Sequence[Sequence[str]]
    ) -> NDArray[np.float64]:
        probabilities = self.model.probabilities(texts, self._lexicon)
        if self._head is None:
            return probabilities
        head_logits = self._head.encoder.label_texts([levelled_text(words) for words in written])
        return mixed(self._head.weights, probabilities, head_logits)

    def evaluate(self, context: Context, selection: Selection, gold: Path | None) -> list[Report]:
        refuse_model(self.parameters.model)
        return evaluate(context, selection)
