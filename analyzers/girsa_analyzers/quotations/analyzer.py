"""The analyzer. It sees words alone: neither punctuation nor an edition's printed references."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from girsa import Abstention, Analyzer, Context, GirsaError, Prediction, Report, Segment, Selection
from girsa.analysis.context import ready
from girsa.analysis.models import Model
from girsa_analyzers.quotations.evaluation import evaluate_on_citations, evaluate_on_markup
from girsa_analyzers.quotations.matching import (
    DEFAULT_LEAST_SCORE,
    NO_BIBLE,
    Quotation,
    QuotationMatcher,
)
from girsa_analyzers.quotations.network import NETWORK_KIND, SHIPPED_FITTED_ON, network_layers
from girsa_analyzers.quotations.tagging import TAGGER_KIND, combined, tag
from girsa_analyzers.reuse.query import RunningText
from girsa_analyzers.reuse.sources import BIBLE, bible_index
lazy from girsa_analyzers.encoder.inference import Encoder
lazy from girsa_analyzers.encoder.loading import WORD_LABELS


class Quotations(Analyzer):
    """Which words quote which verse of the Bible."""

    name = "quotations"
    version = "2"
    unit = "segment"
    gpu = True
    reads_neighbours = True

    class Parameters(BaseModel):
        bible: str | None = Field(
            None, description="The witness of the Hebrew Bible. By default, the longest."
        )
        least_score: float = Field(
            DEFAULT_LEAST_SCORE, ge=0, le=1, description="Lower finds more, with more mistakes."
        )
        model: str | None = Field(
            None, description="A trained tagger, or none. By default, the one in use."
        )
        network: str | None = Field(
            None, description="A refitted network, or builtin. By default, the one in use."
        )

    def resolve(self, context: Context) -> dict[str, Any]:
        tagger = self._chosen_tagger(context)
        network = self._chosen_network(context)
        return {
            "trained": tagger.id if tagger else None,
            "network": network.id if network else None,
        }

    def prepare(self, context: Context) -> None:
        bible = bible_index(context, self.parameters.bible)
        layers = network_layers(context, context.resolved.get("network"))
        self.matcher = QuotationMatcher(bible, layers, self.parameters.least_score)
        tagger_id = context.resolved["trained"]
        self._tagger = _load_tagger(context.folder(tagger_id)) if tagger_id else None
        if bible is None and self._tagger is None and not context.renewing:
            raise GirsaError(NO_BIBLE)

    def analyze(self, batch: Sequence[Segment]) -> Iterator[Prediction | Abstention]:
        segments = []
        for segment in batch:
            if segment.place.work == BIBLE:
                yield Abstention(segment, "it is the Bible itself; `reuse` finds its parallels")
            else:
                segments.append(segment)
        if not segments:
            return
        text = RunningText(segments)
        quotations = self.matcher.matches(text)
        if self._tagger:
            quotations = combined(text, quotations, tag(self._tagger, text))
        for quotation in quotations:
            yield _prediction(text, quotation)

    def evaluate(self, context: Context, selection: Selection, gold: Path | None) -> list[Report]:
        ready(self, context)
        if gold:
            network = self._chosen_network(context)
            works = network.details["works"] if network else SHIPPED_FITTED_ON
            return [
                evaluate_on_citations(context, selection, gold, self.matcher, self._tagger, works)
            ]
        tagger = self._chosen_tagger(context)
        works = tagger.details["works"] if tagger else ()
        return [evaluate_on_markup(context, selection, self.matcher, self._tagger, works)]

    def _chosen_tagger(self, context: Context) -> Model | None:
        if self.parameters.model == "none":
            return None
        return context.trained(TAGGER_KIND, self.parameters.model)

    def _chosen_network(self, context: Context) -> Model | None:
        if self.parameters.network == "builtin":
            return None
        return context.trained(NETWORK_KIND, self.parameters.network)


def _load_tagger(folder: Path) -> Encoder:
    return Encoder.load(folder, WORD_LABELS)


def _prediction(text: RunningText, quotation: Quotation) -> Prediction:
    """It belongs to the segment in which it begins, and so must cite its words in later ones."""
    segment_number = text.owners[quotation.first]
    segment_end = text.starts[segment_number + 1]
    places_in_later_segments = text.places[segment_end : quotation.last + 1]
    last_place = text.places[quotation.last]
    return Prediction(
        text.segments[segment_number],
        label=quotation.verse,
        score=quotation.score,
        evidence=quotation.verse_text,
        details={
            "text": " ".join(text.inks[quotation.first : quotation.last + 1]),
            "last_ref": last_place.ref,
            "last_passage": last_place.passage_id,
            "last_position": last_place.position,
        },
        place=text.places[quotation.first],
        cites=[*quotation.verse_places, *places_in_later_segments],
    )
