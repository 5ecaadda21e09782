"""The analyzer: decides what can be restored, and ranks the corpus's and the encoder's words together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from girsa import Abstention, Analyzer, Context, Lacuna, Prediction
from girsa.text import letter_codes
from girsa.text.language import HEBREW, apparent_language, language_code
from girsa.text.letters import fold_finals
from girsa.text.word import is_damaged, surviving
from girsa_analyzers.encoder.locating import CHOICES, DEFAULT, EncoderName, folder_of, pin
from girsa_analyzers.restore import ranking
from girsa_analyzers.restore.candidates import Candidates, gather
from girsa_analyzers.restore.evidence import WEAKEST_PARALLEL, Citations, in_words
from girsa_analyzers.restore.question import Question, ask

_LANGUAGE_WINDOW = 15
_ENCODER_WINDOW = 6
_UNLISTED_WORDS = 1e-3
"""The encoder's probability is renormalised over the words that fit, plus this for words it lacks."""


@dataclass
class _Answer:
    lacuna: Lacuna
    question: Question
    candidates: Candidates
    from_corpus: NDArray[np.float64]
    from_encoder: dict[str, float] = field(default_factory=dict)


class Restore(Analyzer):
    """Ranked candidates for each lost, partly lost or restored word."""

    name = "restore"
    version = "1"
    unit = "lacuna"
    gpu = True

    class Parameters(BaseModel):
        encoder: EncoderName = Field(DEFAULT, description=CHOICES)
        candidates: int = Field(10, ge=1, le=50, description="How many to give for each lacuna.")
        languages: str = Field(HEBREW, description="The languages to restore, such as he,arc.")

    def resolve(self, context: Context) -> dict[str, Any]:
        return {"encoder": pin(self.parameters.encoder, context)}

    def prepare(self, context: Context) -> None:
        self._index = context.index
        if not self._index.witnesses:
            context.notice("The database has no Hebrew texts to draw on; add some with `girsa import`.")
        self._languages = {language_code(name) for name in self.parameters.languages.split(",")}
        self._encoder = None
        if pinned := context.resolved["encoder"]:
            from girsa_analyzers.encoder.inference import Encoder

            self._encoder = Encoder.load(folder_of(pinned, context))
            self._codes = letter_codes.encode(self._encoder.words)
            self._letters = letter_codes.letter_sets(self._codes)

    def analyze(self, batch: Sequence[Lacuna]) -> Iterator[Prediction | Abstention]:
        answers = []
        for lacuna in batch:
            question = ask(lacuna)
            if (language := _language(lacuna, question)) not in self._languages:
                yield Abstention(lacuna, f"the text is not Hebrew (its language is {language})")
                continue
            candidates = gather(self._index, question)
            if reason := _unanswerable(question, candidates, self._encoder is not None):
                yield Abstention(lacuna, reason)
            else:
                answers.append(_Answer(lacuna, question, candidates, ranking.probabilities(candidates.features)[:-1]))
        self._consult_encoder([answer for answer in answers if _has_context(answer.question)])
        for answer in answers:
            yield from (ranked := self._ranked(answer))
            if not ranked:
                yield Abstention(answer.lacuna, "no known word fits the surviving letters")

    def _consult_encoder(self, answers: list[_Answer]) -> None:
        if (encoder := self._encoder) is None or not encoder.words:
            return
        windows = [encoder.window(answer.question.before, answer.question.after) for answer in answers]
        for at, chances in encoder.probabilities(windows):
            ink = letter_codes.encode_ink([answers[at].question.ink])[0]
            fit = letter_codes.fitting(ink, self._codes, self._letters, len(self._codes))
            shares = chances[fit] / (chances[fit].sum() + _UNLISTED_WORDS)
            best = np.argsort(-shares)[:200]
            answers[at].from_encoder = {encoder.words[fit[n]]: float(shares[n]) for n in best}

    def _ranked(self, answer: _Answer) -> list[Prediction]:
        """The corpus counts for as much as it is sure of its first choice, and the encoder for the rest."""
        index, forms = self._index, answer.candidates.forms.tolist()
        trust = float(answer.from_corpus.max(initial=0)) ** 0.5 if answer.from_encoder else 1.0
        known = {index.forms[form]: form for form in forms}
        mixed = dict(zip(known, (answer.from_corpus * trust).tolist(), strict=True))
        spelled = {fold_finals(word): word for word in known} if answer.from_encoder else {}
        from_encoder: dict[str, float] = {}
        for word, share in answer.from_encoder.items():
            word = spelled.setdefault(fold_finals(word), word)
            from_encoder[word] = from_encoder.get(word, 0) + share
            mixed[word] = mixed.get(word, 0) + (1 - trust) * share
        citations = Citations(index, answer.candidates.parallels)
        predictions = []
        for word in sorted(mixed, key=mixed.__getitem__, reverse=True)[: self.parameters.candidates]:
            details: dict[str, Any] = {}
            if (form := known.get(word)) is not None:
                details["parallels"] = citations.for_form(form)
                details["occurrences"] = int(index.arrays.form_counts[form])
            if word in from_encoder:
                details["encoder"] = {"name": self.parameters.encoder, "probability": from_encoder[word]}
            predictions.append(Prediction(answer.lacuna, word, mixed[word], in_words(details), details))
        return predictions


def _language(lacuna: Lacuna, question: Question) -> str:
    if lacuna.language != HEBREW:
        return lacuna.language
    near = [question.ink, *question.before[:_LANGUAGE_WINDOW], *question.after[:_LANGUAGE_WINDOW]]
    return apparent_language([letters for ink in near if (letters := surviving(ink))])


def _has_context(question: Question) -> bool:
    return any(not is_damaged(ink) for ink in question.before[:_ENCODER_WINDOW] + question.after[:_ENCODER_WINDOW])


def _unanswerable(question: Question, candidates: Candidates, has_encoder: bool) -> str | None:
    _, left, right, _ = candidates.parallels
    if not question.one_word:
        both_sides = (np.minimum(left, right) >= 2 * WEAKEST_PARALLEL) & (
            left + right >= left.max(initial=0) + right.max(initial=0) - 3
        )
        if not both_sides.any():
            return "a gap of unknown length, which no parallel fills with one word ([?] asks for one word)"
    has_parallel = (left + right).max(initial=0) >= WEAKEST_PARALLEL
    if not (has_parallel or surviving(question.ink) or (has_encoder and _has_context(question))):
        return "no letter survives, and no passage of the corpus has a similar context"
    return None
