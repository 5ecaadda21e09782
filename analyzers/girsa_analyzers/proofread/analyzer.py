"""The analyzer `proofread`: joins its segments into running text, and doubts each word of it."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, Field

from girsa import Abstention, Analyzer, Context, GirsaError, Prediction, Report, Segment, Selection
from girsa.analysis.context import ready
from girsa.corpus.texts import Place
from girsa.text.language import HEBREW, evidence_language
from girsa.text.word import GAP, LOST
from girsa_analyzers.proofread.doubts import Proofreader
from girsa_analyzers.proofread.evaluation import TESTED_SEGMENTS, report_on_planted_errors
from girsa_analyzers.restore.evidence.indexing import ContextIndexer
from girsa_analyzers.restore.evidence.lookup import CorpusLookup
from girsa_analyzers.restore.model import (
    LATEST,
    MODEL_CHOICES,
    check_not_fitted_on,
    choose_model,
    chosen_model,
)
from girsa_analyzers.restore.ranking.citing import Citer, in_words
from girsa_analyzers.restore.ranking.words import WordRanker

_MOST_COUNTED_LOSSES = 3
"""More damaged words in a row are taken as a gap of unknown length."""
_BREAK_IN_THE_TEXT = [GAP, GAP]
"""An alignment can cross one gap, but it stops at two."""


class _WordToCheck(NamedTuple):
    segment: Segment
    place: Place
    position: int
    """Its index in the running text."""


class Proofread(Analyzer):
    """Intact words for which a look-alike, such as ד for ר, is far likelier."""

    name = "proofread"
    version = "1"
    unit = "segment"
    chunk_size = 200
    reads_neighbours = True

    class Parameters(BaseModel):
        error_rate: float = Field(
            0.02, gt=0, lt=0.5, description="The share of words that you expect to be misread."
        )
        least_probability: float = Field(
            0.7, ge=0.5, le=1, description="The weakest doubt to list."
        )
        model: str = Field(LATEST, min_length=1, description=MODEL_CHOICES)

    def resolve(self, context: Context) -> dict[str, Any]:
        return choose_model(self.parameters.model, context)

    def prepare(self, context: Context) -> None:
        ranker = WordRanker(ContextIndexer(CorpusLookup(context.index)), chosen_model(context))
        self._proofreader = Proofreader(ranker, self.parameters.error_rate)
        self._citer = Citer(context.index)

    def analyze(self, batch: Sequence[Segment]) -> Iterator[Prediction | Abstention]:
        for segment in batch:
            if not _is_hebrew(segment):
                yield Abstention(segment, "only Hebrew and Aramaic are proofread")
        inks, words = _running_text(batch)
        for segment, place, position in words:
            guess = self._proofreader.correction(inks, position, place)
            if guess and guess.probability >= self.parameters.least_probability:
                details, quoted = self._citer.details(guess, place.work)
                details["written"] = inks[position]
                evidence = in_words(details)
                yield Prediction(
                    segment, guess.text, guess.probability, evidence, details, place, cites=quoted
                )

    def evaluate(self, context: Context, selection: Selection, gold: Path | None) -> list[Report]:
        if selection.is_everything:
            raise GirsaError("name the witness to test on, with --witness")
        tested = context.selected(selection)
        check_not_fitted_on(tested, self.parameters.model, context)
        ready(self, context.hiding({witness["id"] for witness in tested}))
        segments = context.segments(selection, TESTED_SEGMENTS)
        return [report_on_planted_errors(segments, self.analyze)]


def _is_hebrew(segment: Segment) -> bool:
    return evidence_language(segment.language) == HEBREW


def _running_text(batch: Sequence[Segment]) -> tuple[list[str], list[_WordToCheck]]:
    """The ink with its losses and breaks, and where each word of a Hebrew segment is in it."""
    inks: list[str] = []
    words = []
    for segment in batch:
        is_hebrew = _is_hebrew(segment)
        if not (inks and segment.continues):
            inks += _BREAK_IN_THE_TEXT
        previous = None
        for word, place in zip(segment.words, segment.places, strict=True):
            if previous:
                inks += _losses_between(previous, place)
            if is_hebrew:
                words.append(_WordToCheck(segment, place, len(inks)))
            inks.append(word.ink())
            previous = place
    return [*inks, GAP], words


def _losses_between(previous: Place, place: Place) -> list[str]:
    """A segment leaves out damaged words. Their positions show how many there were."""
    if previous.passage_id != place.passage_id:
        return []
    skipped = place.position - previous.position - 1
    return [GAP] if skipped > _MOST_COUNTED_LOSSES else [LOST] * skipped
