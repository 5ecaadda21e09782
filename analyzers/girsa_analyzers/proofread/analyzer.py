"""The analyzer. It masks each suspect word, and has `restore` weigh it against its look-alikes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Any

from pydantic import BaseModel, Field

from girsa import Analyzer, Context, GirsaError, Prediction, Report, Segment, Selection
from girsa.analysis.context import ready
from girsa.analysis.units import CONTEXT_WORDS
from girsa.corpus.index.tokens import phrase_range
from girsa.corpus.texts import Place
from girsa.text.language import HEBREW, apparent_language
from girsa.text.letters import ALPHABET, fold_finals
from girsa.text.spelling import LOOK_ALIKES, spelled_alike
from girsa.text.word import GAP, LOST
from girsa_analyzers.restore import ranking, unknown_words
from girsa_analyzers.restore.evidence import Citer, in_words
from girsa_analyzers.restore.question import Question
from girsa_analyzers.restore.relatives import with_final
from girsa_analyzers.restore.setting import Surroundings
from girsa_analyzers.restore.words import Evidence, Guess, WordModel

_ALIKE = {
    letter: [other for other in ALPHABET if letter + other in LOOK_ALIKES] for letter in ALPHABET
}
_NEW_WORD = 10.0
"""A word that the corpus lacks is likelier than its letters alone suggest, since it has a context to fit."""
_PLANTED, _TESTED_SEGMENTS = 0.02, 400


def look_alikes(word: str) -> list[str]:
    key = fold_finals(word)
    return [
        with_final(key[:at] + other + key[at + 1 :])
        for at, own in enumerate(key)
        for other in _ALIKE.get(own, ())
    ]


def _running(batch: Sequence[Segment]) -> tuple[list[str], list[tuple[Segment, Place, int]]]:
    """The ink with its losses and breaks, and where each word of a Hebrew segment is in it."""
    inks, spots = list[str](), []
    for segment in batch:
        hebrew = apparent_language([word.letters for word in segment.words]) == HEBREW
        inks += [] if segment.continues and inks else [GAP] * 2
        for word, place, last in zip(
            segment.words, segment.places, [None, *segment.places], strict=False
        ):
            skipped = (
                place.position - last.position - 1
                if last and last.passage_id == place.passage_id
                else 0
            )
            inks += [GAP] if skipped > 3 else [LOST] * skipped
            spots += [(segment, place, len(inks))] * hebrew
            inks.append(word.ink())
    return [*inks, GAP], spots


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

    def prepare(self, context: Context) -> None:
        self._settings = Surroundings(context.index)
        self._model, self._citer = WordModel(self._settings), Citer(context.index, None)
        self._rivals = lru_cache(1 << 16)(self._known_look_alikes)

    def _known_look_alikes(self, word: str) -> list[int]:
        others = (
            (other for other in look_alikes(word) if not spelled_alike(word, other))
            if word.isalpha()
            else ()
        )
        return list(dict.fromkeys(filter(None, map(self._settings.form, others))))

    def _is_attested(self, first: str, second: str, hidden: tuple[int, int]) -> bool:
        skeletons = self._settings.index.skeleton(first), self._settings.index.skeleton(second)
        return all(skeletons) and self._settings.is_outside(
            *phrase_range(self._settings.index.arrays, *skeletons), hidden
        )

    def analyze(self, batch: Sequence[Segment]) -> Iterator[Prediction]:
        inks, spots = _running(batch)
        for segment, place, at in spots:
            # A transcriber repeats mistakes, so the rest of the witness is no evidence.
            word, hidden = inks[at], self._settings.index.range_of(place.work, place.witness)
            if not (rivals := self._rivals(word)) or (
                self._is_attested(inks[at - 1], word, hidden)
                and self._is_attested(word, inks[at + 1], hidden)
            ):
                continue
            sides = (
                inks[max(at - CONTEXT_WORDS, 0) : at][::-1],
                inks[at + 1 : at + 1 + CONTEXT_WORDS],
            )
            form = self._settings.form(self._settings.spelling(word).plain)
            own = [form] if form and self._settings.has_elsewhere(form, hidden) else []
            before, after = (
                [LOST if ink == word and not own else ink for ink in side] for side in sides
            )
            question = Question(LOST, before, after, place, hidden=hidden)
            if doubt := self._doubt(question, word, rivals, own):
                details, cited = self._citer.details(doubt, question)
                details["written"] = word
                yield Prediction(
                    segment, doubt.text, doubt.probability, in_words(details), details, place, cited
                )

    def _doubt(
        self, question: Question, word: str, rivals: list[int], own: list[int]
    ) -> Guess | None:
        settings, plain = self._settings, self._settings.spelling(word).plain
        found = self._model.gather(question, [*rivals, *own])
        words, chances = (
            [settings.index.forms[form] for form in found.forms],
            ranking.probabilities("words", found.features),
        )
        written = (
            chances[-1]
            * math.exp(unknown_words.log_chance(settings.statistics.letters, word))
            * _NEW_WORD
        )
        written += sum(
            chances[row]
            for row, other in enumerate(words)
            if spelled_alike(other, plain) and (own or other != word)
        )
        rows = [row for row, form in enumerate(found.forms.tolist()) if form in rivals]
        if not rows:
            return None
        odds = chances[rows] * self.parameters.error_rate / len(look_alikes(word))
        best, chance = rows[odds.argmax()], float(odds.max() / (odds.sum() + written))
        evidence = Evidence(words, found, chances, None, None)
        return (
            Guess(chance, {words[best]: chance}, evidence, best)
            if chance >= self.parameters.least_probability
            else None
        )

    def evaluate(self, context: Context, selection: Selection, gold: Path | None) -> list[Report]:
        if selection.is_everything:
            raise GirsaError("name the witness to test on, with --witness")
        ready(self, context.hiding({each["id"] for each in context.selected(selection)}))
        random, planted, segments = Random(0), dict[Any, str](), []
        for segment in context.segments(selection, _TESTED_SEGMENTS):
            words = list(segment.words)
            for at, word in enumerate(words):
                if (
                    word.ink().isalpha()
                    and (others := look_alikes(word.ink()))
                    and random.random() < _PLANTED
                ):
                    planted[segment.places[at]] = fold_finals(word.ink())
                    words[at] = word._replace(signs=random.choice(others), marks=())
            segments.append(replace(segment, words=words))
        flagged = list(self.analyze(segments))
        found, mended = (
            sum(
                p.place in planted and (any_word or planted[p.place] == fold_finals(p.label))
                for p in flagged
            )
            for any_word in (True, False)
        )
        row = [sum(len(segment.words) for segment in segments), len(planted), len(flagged)]
        shares = [
            round(part / max(whole, 1), 3)
            for part, whole in ((found, len(flagged)), (found, len(planted)), (mended, found))
        ]
        title = "Look-alikes planted in 2% of the words. A flag on any other word counts as wrong, though it may be right"
        return [
            Report(
                title,
                ["words", "planted", "flagged", "precision", "recall", "rightly mended"],
                [[*row, *shares]],
            )
        ]
