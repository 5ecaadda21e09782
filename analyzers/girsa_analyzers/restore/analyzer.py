"""The analyzer: decides what each lacuna asks, and has it answered as a word, a phrase or part of a run."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

from girsa import Abstention, Analyzer, Context, Lacuna, Prediction, Report, Selection
from girsa.text.language import HEBREW, apparent_language, language_code
from girsa.text.letters import FINALS
from girsa.text.word import GAP, ILLEGIBLE, LOST, is_damaged, surviving
from girsa_analyzers.encoder.locating import (
    CHOICES,
    DEFAULT,
    EncoderName,
    files_of,
    folder_of,
    pin,
    witnesses_of,
)
from girsa_analyzers.restore import runs
from girsa_analyzers.restore.evidence import Citer, in_words
from girsa_analyzers.restore.fitting import WORDS, fit_encoder
from girsa_analyzers.restore.gaps import phrase_guesses, with_single_words
from girsa_analyzers.restore.question import SHORT_GAP, Question, as_one_word, ask
from girsa_analyzers.restore.setting import REACH, Surroundings
from girsa_analyzers.restore.weighing import Adviser
from girsa_analyzers.restore.words import Guesses, WordModel, best_first

GOOD = 0.2
"""Below this, the first candidate comes with "no good candidate"."""
_LANGUAGE_WINDOW, _ROOM_FOR_TWO, _AT_ONCE = 15, 5, 250
_AFTER_FINAL = re.compile(f"[{FINALS}][{LOST}{ILLEGIBLE}]")
_surviving = lru_cache(1 << 16)(surviving)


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
        languages: str = Field(HEBREW, description="The languages to restore, such as he,arc.")

    class Evaluation(BaseModel):
        hide: Literal["witness", "manuscripts", "work"] = Field(
            "witness",
            description="Besides the witness, hide its work's other manuscripts, or all of its work.",
        )
        words: int = Field(1000, ge=10, description="How many words to mask.")

    _adviser: Adviser | None = None

    def outside_files(self) -> list[Path]:
        return files_of(self.parameters.encoder)

    def resolve(self, context: Context) -> dict[str, Any]:
        return {"encoder": pin(self.parameters.encoder, context)}

    def fitted_on(self, context: Context) -> str:
        """The weights last until the number of words in the corpus passes a power of two."""
        pinned = context.resolved["encoder"]
        return (
            f"{pinned['revision']} {len(context.index.arrays.tokens).bit_length()}"
            if pinned
            else ""
        )

    @property
    def has_encoder(self) -> bool:
        return self._adviser is not None

    def _load(self, context: Context) -> None:
        self.settings = Surroundings(context.index)
        if (pinned := context.resolved["encoder"]) and not self._adviser:
            from girsa_analyzers.encoder.inference import Encoder

            self._adviser = Adviser(Encoder.load(folder_of(pinned, context)), self.settings)

    def fit(self, context: Context) -> dict[str, bytes]:
        if not (pinned := context.resolved["encoder"]):
            return {}
        context.notice(
            f"Weighing {pinned['name']} against this corpus, on up to {WORDS:,} masked words. This is done once."
        )
        self._load(context)
        weights = fit_encoder(
            WordModel(self.settings, self._adviser), witnesses_of(pinned, context, "held_out")
        )
        return {"weights.json": json.dumps(weights).encode()}

    def prepare(self, context: Context) -> None:
        if not context.index.witnesses:
            context.notice("The database has no Hebrew texts to draw on; import some first.")
        self._load(context)
        self._languages = {language_code(name) for name in self.parameters.languages.split(",")}
        pinned = context.resolved["encoder"]
        self.model = WordModel(
            self.settings,
            self._adviser,
            json.loads(context.model["weights.json"]) if pinned else (),
        )
        self._citer, self._most = (
            Citer(context.index, pinned and pinned["name"]),
            max(self.parameters.candidates, 10),
        )

    def analyze(self, batch: Sequence[Lacuna]) -> Iterator[Prediction | Abstention]:
        for start in range(0, len(batch), _AT_ONCE):
            asked = []
            for lacuna in batch[start : start + _AT_ONCE]:
                if reason := self._unanswerable(lacuna, question := ask(lacuna)):
                    yield Abstention(lacuna, reason)
                else:
                    asked.append((lacuna, question))
            for (lacuna, question), answer in zip(
                asked, self._answers([q for _, q in asked]), strict=True
            ):
                yield from self._results(lacuna, question, *answer)

    def _unanswerable(self, lacuna: Lacuna, question: Question) -> str | None:
        ink, before, after = question[:3]
        language, near = (
            lacuna.language,
            [ink, *before[:_LANGUAGE_WINDOW], *after[:_LANGUAGE_WINDOW]],
        )
        if language == HEBREW:
            language = apparent_language([*filter(None, map(_surviving, near))])
        if language not in self._languages:
            return f"the text is {'not ' * (language != HEBREW)}Hebrew, and `languages` does not list {language}"
        if ink == GAP and not question.letters and not (_has_ink(before) and _has_ink(after)):
            return "a gap of unknown length, without text on both sides ([?] asks for one word)"
        if not (surviving(ink) or _has_ink(before) or _has_ink(after)):
            return "no letter survives in it or near it"
        return None

    def _answers(
        self, questions: Sequence[Question]
    ) -> Iterator[tuple[Guesses, tuple[float, str] | None]]:
        """For each, its guesses and the likeliest reading of it together with its neighbours."""
        members, decodings = (
            [runs.run_of(question) for question in questions],
            dict[runs.Run, runs.Decoding](),
        )
        for question, member in zip(questions, members, strict=True):
            if member:
                decodings.setdefault(member[0], runs.Decoding(member[0], question, member[1]))
        runs.decode(self.model, list(decodings.values()), self._most)
        single = [
            as_one_word(question)
            for question, member in zip(questions, members, strict=True)
            if not member
        ]
        words = iter(self.model.guesses(single, self._most))
        for question, member in zip(questions, members, strict=True):
            if member:
                decoding = decodings[member[0]]
                yield (
                    decoding.guesses[member[1]],
                    next(((p, " ".join(inks)) for p, inks in decoding.readings), None),
                )
            elif (
                question.letters >= _ROOM_FOR_TWO
                or question.ink == GAP
                or GAP in question.ink[1:-1]
            ):
                short = question.letters <= SHORT_GAP if question.letters else question.ink != GAP
                one_word = 0.7 if short else 0.0 if question.letters else 0.15
                yield (
                    with_single_words(
                        phrase_guesses(self.model, question, self._most), next(words), one_word
                    ),
                    None,
                )
            else:
                yield next(words), self._across(question) if GAP in question.ink else None

    def _across(self, question: Question) -> tuple[float, str] | None:
        """The reading of a whole hole, of which this word is an edge."""
        left, right = (
            list(takewhile(is_damaged, side)) for side in (question.before, question.after)
        )
        before, after = question.before[len(left) :], question.after[len(right) :]
        if not (before and after) or len(left) + len(right) > runs.LONGEST:
            return None
        whole = Question(
            " ".join([*left[::-1], question.ink, *right]), before, after, question.place
        )
        best = best_first(phrase_guesses(self.model, whole, 1))
        return (best[0].probability, best[0].text) if best and " " in best[0].text else None

    def _results(
        self,
        lacuna: Lacuna,
        question: Question,
        guesses: Guesses,
        together: tuple[float, str] | None,
    ) -> Iterator[Prediction | Abstention]:
        ranked = [
            guess
            for guess in best_first(guesses)[: self.parameters.candidates]
            if guess.probability > 0
        ]
        for guess in ranked:
            details, cited = self._citer.details(guess, question)
            if together and guess is ranked[0]:
                details["together"] = {"text": together[1], "probability": round(together[0], 3)}
            yield Prediction(
                lacuna, guess.text, guess.probability, in_words(details), details, cites=cited
            )
        if not ranked:
            yield Abstention(
                lacuna, "nothing that the corpus has fits the surviving letters and the size"
            )
        elif _AFTER_FINAL.search(question.ink):
            yield Abstention(
                lacuna,
                "no good candidate: a letter follows a final one, which is read as its medial form",
            )
        elif ranked[0].probability < GOOD:
            yield Abstention(lacuna, f"no good candidate: none reaches a probability of {GOOD}")

    def evaluate(self, context: Context, selection: Selection, gold: Path | None) -> list[Report]:
        from girsa_analyzers.restore.evaluation import evaluate

        return evaluate(self, context, selection)


def _has_ink(side: Sequence[str]) -> bool:
    return any(map(_surviving, side[:REACH]))
