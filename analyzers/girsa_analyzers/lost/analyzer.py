"""The `lost` analyzer: the style paper's six steps, on the results of `style` and `reuse`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from girsa import Analyzer, Context, GirsaError, Need, Prediction, Report, Selection, Witness
from girsa_analyzers.lost.candidates import LostCandidate, ScoredSegment, lost_candidates
from girsa_analyzers.lost.scored_witness import scored_witness
from girsa_analyzers.style.analyzer import refuse_model
from girsa_analyzers.style.phrases import SEPARATOR
lazy from girsa_analyzers.lost.evaluation import evaluate

_MOST_REASONS = 8
_BY_NEIGHBOURS = "the style of the text around it"


class Lost(Analyzer):
    """Passages in the style of a class that have no parallel in the sources searched."""

    name = "lost"
    version = "1"
    unit = "witness"
    question = ("style_class",)

    class Parameters(BaseModel):
        style_class: str = Field("tanhuma", description="The class whose lost works are sought.")
        sources: str | None = Field(
            None, description="Collections of known sources, such as a,b. By default, all."
        )
        model: str | None = Field(None, description="The style model, as for style.")
        least_probability: float = Field(
            0.8, ge=0, le=1, description="The weakest candidate to list."
        )

    def needs(self) -> list[Need]:
        return [
            Need("style", {"model": self.parameters.model}, aside=True),
            Need("reuse", {"sources": self.parameters.sources, "outside": True}, aside=True),
        ]

    def prepare(self, context: Context) -> None:
        self._context = context

    def analyze(self, batch: Sequence[Witness]) -> Iterator[Prediction]:
        style_class = self.parameters.style_class
        least_probability = self.parameters.least_probability
        for witness in batch:
            segments, sources = scored_witness(self._context, witness)
            _check_model_has(style_class, segments)
            for candidate in lost_candidates(segments, style_class, least_probability):
                yield Prediction(
                    witness,
                    label=style_class,
                    score=candidate.probability,
                    evidence=_reasons(candidate, style_class),
                    details=_details(candidate, sources),
                    place=candidate.segments[0].place,
                )

    def evaluate(self, context: Context, selection: Selection, gold: Path | None) -> list[Report]:
        refuse_model(self.parameters.model)
        return evaluate(context, selection, self.parameters.style_class, self.parameters.sources)


def _check_model_has(style_class: str, segments: Sequence[ScoredSegment]) -> None:
    classes = {name for segment in segments for name in segment.probabilities}
    if classes and style_class not in classes:
        raise GirsaError(
            f"the style model has no class {style_class!r}; it has {', '.join(sorted(classes))}"
        )


def _reasons(candidate: LostCandidate, style_class: str) -> str:
    """The phrases that most often speak for the class."""
    counts: Counter[str] = Counter()
    for segment in candidate.segments:
        # A segment's phrases are for its own likeliest class, which may be another.
        if segment.probabilities[style_class] == max(segment.probabilities.values()):
            counts.update(segment.phrases)
    if not counts:
        return _BY_NEIGHBOURS
    return SEPARATOR.join(phrase for phrase, _ in counts.most_common(_MOST_REASONS))


def _details(candidate: LostCandidate, sources: list[str]) -> dict[str, Any]:
    segments = candidate.segments
    text = " ".join(segment.text for segment in segments)
    own_words = sum(segment.own_words for segment in segments)
    in_parallels = sum(segment.in_parallels for segment in segments)
    best_sourced = max(segments, key=lambda segment: segment.trigram_share)
    return {
        "text": text,
        "words": len(text.split()),
        "reuse_share": in_parallels / own_words,
        "nearest": best_sourced.nearest,
        "sources": sources,
    }
