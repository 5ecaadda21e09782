"""The analyzer `restore`: chooses and loads the models, and hands its lacunae to a `Restorer`."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from girsa import (
    Abstention,
    Analyzer,
    Context,
    GirsaError,
    Lacuna,
    Prediction,
    Report,
    Selection,
    Witness,
)
from girsa.analysis.context import ready
from girsa.analysis.units import by_evidence_language
from girsa.text.language import (
    HEBREW,
    evidence_language,
    language_code,
    language_name,
)
from girsa.text.passage_languages import is_in_hebrew_letters
from girsa_analyzers.encoder.locating import (
    CHOICES,
    DEFAULT,
    NONE,
    EncoderName,
    files_of,
    folder_of,
    pin,
    witnesses_of,
)
from girsa_analyzers.restore.evaluation.testing import Hiding, evaluate, witnesses_to_hide
from girsa_analyzers.restore.evidence.indexing import ContextIndexer
from girsa_analyzers.restore.evidence.lookup import CorpusLookup
from girsa_analyzers.restore.model import (
    LATEST,
    MODEL_CHOICES,
    check_not_fitted_on,
    choose_model,
    chosen_model,
)
from girsa_analyzers.restore.ranking.citing import Citer
from girsa_analyzers.restore.ranking.mixing import UNFITTED
from girsa_analyzers.restore.ranking.opinions import IndexedEncoder
from girsa_analyzers.restore.ranking.words import WordRanker
from girsa_analyzers.restore.restorer import Restorer
from girsa_analyzers.restore.training.encoder_weights import MASKED_WORDS, weigh_encoder
lazy from girsa_analyzers.encoder.inference import Encoder

_MIXING_FILE = "weights.json"
_NEAR_WORDS = 3
"""So many words on each side of a lacuna show what script it is in."""


class Restore(Analyzer):
    """Ranked candidates for each lost, partly lost or restored word, and for each gap."""

    name = "restore"
    version = "2"
    unit = "lacuna"
    gpu = True
    reads_neighbours = True

    class Parameters(BaseModel):
        encoder: EncoderName = Field(DEFAULT, description=CHOICES)
        candidates: int = Field(10, ge=1, le=50, description="How many to give for each lacuna.")
        languages: str | None = Field(
            None, description="The languages to restore, such as he,arc. By default, all."
        )
        model: str = Field(LATEST, min_length=1, description=MODEL_CHOICES)

    class Evaluation(BaseModel):
        hide: Hiding = Field(
            "witness",
            description=(
                "Besides the witness, hide its work's other manuscripts, or all of its work."
            ),
        )
        words: int = Field(1000, ge=10, description="How many words to mask.")

    _encoder: IndexedEncoder | None = None

    def outside_files(self) -> list[Path]:
        return files_of(self.parameters.encoder)

    def resolve(self, context: Context) -> dict[str, Any]:
        model = choose_model(self.parameters.model, context)
        return {"encoder": pin(self.parameters.encoder, context), **model}

    def fitted_on(self, context: Context) -> str:
        """The encoder's weight lasts until the size of the corpus passes a power of two."""
        encoder = context.resolved["encoder"]
        if not encoder:
            return ""
        basis = f"{encoder['revision']} {len(context.index.arrays.tokens).bit_length()}"
        model_id = context.resolved["trained"]
        return f"{basis} against model {model_id}" if model_id else basis

    def fit(self, context: Context) -> dict[str, bytes]:
        """Weighs the encoder, if there is one, against the corpus."""
        encoder = context.resolved["encoder"]
        if not encoder:
            return {}
        context.notice(
            f"Weighing {encoder['name']} against this corpus, on up to {MASKED_WORDS:,} masked "
            "words. This is done once."
        )
        held_out = witnesses_of(encoder, context, "held_out")
        weights = weigh_encoder(self._ranker(context), held_out)
        return {_MIXING_FILE: json.dumps(weights).encode()}

    def prepare(self, context: Context) -> None:
        self._context = context
        names = self.parameters.languages
        self._languages = set(map(language_code, names.split(","))) if names else None
        if not context.languages:
            context.notice("The database has no texts to draw on; import some first.")
        encoder = context.resolved["encoder"]
        mixing_weights = json.loads(context.model[_MIXING_FILE]) if encoder else None
        ranker = self._ranker(context, mixing_weights)
        citer = Citer(context.index, encoder["name"] if encoder else None)
        self._restorers = {HEBREW: Restorer(ranker, citer, self.parameters.candidates)}

    def _restorer_for(self, language: str) -> Restorer:
        """Only Hebrew and Aramaic have the encoder, which is weighed against them alone."""
        language = evidence_language(language)
        if language not in self._restorers:
            index = self._context.index_in(language)
            ranker = WordRanker(ContextIndexer(CorpusLookup(index)), chosen_model(self._context))
            self._restorers[language] = Restorer(ranker, Citer(index), self.parameters.candidates)
        return self._restorers[language]

    def _ranker(self, context: Context, mixing_weights: list[float] | None = None) -> WordRanker:
        pinned = context.resolved["encoder"]
        if pinned and not self._encoder:
            self._encoder = IndexedEncoder(Encoder.load(folder_of(pinned, context)), context.index)
        return WordRanker(
            ContextIndexer(CorpusLookup(context.index)),
            chosen_model(context),
            self._encoder,
            np.array(mixing_weights) if mixing_weights else UNFITTED,
        )

    def analyze(self, batch: Sequence[Lacuna]) -> Iterator[Prediction | Abstention]:
        restorable = []
        for lacuna in batch:
            if reason := self._objection(lacuna):
                yield Abstention(lacuna, reason)
            else:
                restorable.append(lacuna)
        for language, lacunae in by_evidence_language(restorable).items():
            yield from self._restorer_for(language).restore(lacunae)

    def _objection(self, lacuna: Lacuna) -> str | None:
        language = lacuna.language
        if self._languages and language not in self._languages:
            return f"the text is {language_name(language)}, which `languages` does not list"
        near = [*lacuna.before[-_NEAR_WORDS:], lacuna.word, *lacuna.after[:_NEAR_WORDS]]
        letters = " ".join(word.letters for word in near)
        if not is_in_hebrew_letters(letters):
            return "only text in Hebrew letters is restored"
        return None

    def evaluate(self, context: Context, selection: Selection, gold: Path | None) -> list[Report]:
        hidden = witnesses_to_hide(context, selection, self.evaluation.hide)
        check_not_fitted_on(context.selected(selection), self.parameters.model, context)
        encoder = pin(self.parameters.encoder, context)
        if not encoder:
            # If the default could not be downloaded, this keeps it from being tried again.
            self.parameters.encoder = NONE
        trained_on = witnesses_of(encoder, context, "witnesses") if encoder else []
        for witness in hidden:
            if [witness["work"], witness["witness"]] in trained_on:
                raise GirsaError(
                    f"the encoder was trained on {witness['witness']}; "
                    "use --set encoder=none, or one that held it out"
                )
        ready(self, context.hiding({witness["id"] for witness in hidden}))
        tested = context.witnesses(selection)
        return evaluate(self._restorer_for(_main_language(tested)), tested, self.evaluation.words)


def _main_language(witnesses: Sequence[Witness]) -> str:
    if not witnesses:
        return HEBREW
    longest = max(witnesses, key=lambda witness: len(witness.passages))
    return longest.language
