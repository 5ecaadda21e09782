"""The analyzer."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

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
from girsa_analyzers.encoder.heads import head_in, mixed
from girsa_analyzers.morphology.annotated import annotated_words, records
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.style.features import Stream
from girsa_analyzers.style.model import Kind, StyleModel
from girsa_analyzers.style.phrases import telling_phrases
from girsa_analyzers.style.preparation import labelled_blocks, levelled_text

FEWEST_WORDS = 8
UNLIKE = ""


def lexicon_for(kind: Kind, context: Context) -> Lexicon | None:
    return Lexicon(records(annotated_words(context))) if kind == "morphology" else None


def refuse_model(name: str | None) -> None:
    if name:
        raise GirsaError(
            "an evaluation trains models of its own, which never see the test text; leave out `model`"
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
        return {"trained": trained and trained.id}

    def fitted_on(self, context: Context) -> str:
        return (
            "trained"
            if context.resolved["trained"]
            else context.fingerprint(Texts(Selection(), "labelled"))
        )

    def fit(self, context: Context) -> dict[str, bytes]:
        return (
            {}
            if context.resolved["trained"]
            else StyleModel.train(labelled_blocks(context)).to_files()
        )

    def prepare(self, context: Context) -> None:
        trained = context.resolved["trained"]
        self.model = StyleModel.from_files(context.files(trained) if trained else context.model)
        self._head = head_in(context.folder(trained)) if trained else None
        self._lexicon, self._notice = lexicon_for(self.model.kind, context), context.notice

    def analyze(self, batch: Sequence[Segment]) -> Iterator[Prediction | Abstention]:
        for work in sorted({segment.place.work for segment in batch} & set(self.model.works)):
            self._notice(f"The model was trained on {work}, so its scores there say nothing new.")
        texts = [segment.text.split() for segment in batch]
        stream = Stream.of(texts)
        chances, unlike = (
            self.model.probabilities(stream, self._lexicon),
            self.model.is_unlike(stream),
        )
        if head := self._head:
            chances = mixed(
                head.weights, chances, head.encoder.label_texts([*map(levelled_text, texts)])
            )
        best = chances.argmax(1)
        phrases = (
            [""] * len(batch) if self._lexicon else telling_phrases(self.model, stream, texts, best)
        )
        for at, segment in enumerate(batch):
            if len(texts[at]) < FEWEST_WORDS:
                yield Abstention(segment, f"fewer than {FEWEST_WORDS} words are too few to judge")
            elif unlike[at]:
                yield Prediction(
                    segment, UNLIKE, 0, "unlike every class: few of its word pairs occur in any"
                )
            else:
                for label, (name, chance) in enumerate(
                    zip(self.model.classes, chances[at].tolist(), strict=True)
                ):
                    yield Prediction(
                        segment, name, chance, phrases[at] if label == best[at] else ""
                    )

    def evaluate(self, context: Context, selection: Selection, gold: Path | None) -> list[Report]:
        from girsa_analyzers.style.evaluation import evaluate

        refuse_model(self.parameters.model)
        return evaluate(context, selection)
