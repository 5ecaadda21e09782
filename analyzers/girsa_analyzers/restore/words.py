"""One word: the corpus's candidates and the encoder's in one ranking, each in the scribe's spelling."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from girsa.text.letters import skeleton
from girsa.text.word import LOST, surviving
from girsa_analyzers.restore import ranking, unknown_words
from girsa_analyzers.restore.candidates import Candidates, Gatherer
from girsa_analyzers.restore.ink import obeys, respelled
from girsa_analyzers.restore.phrases import Span, misfit
from girsa_analyzers.restore.question import Question
from girsa_analyzers.restore.scribe import Habits
from girsa_analyzers.restore.setting import Surroundings
from girsa_analyzers.restore.weighing import (
    UNFITTED,
    Adviser,
    Doubles,
    Opinion,
    joint_features,
    weighed,
)

_UNSURE, _OF_THE_REST = 0.05, 0.5
"""Where this much is left for other words, some are made from letters alone. New words get this share of it."""
_RELATIVES = 14
_WORD_LENGTHS = {2: 0.2, 3: 0.22, 4: 0.25, 5: 0.19, 6: 0.09, 7: 0.035, 8: 0.015}

loosely = lru_cache(1 << 16)(skeleton)


class Evidence(NamedTuple):
    words: list[str]
    """The forms of `found`, and then the encoder's words that the corpus lacks."""
    found: Candidates
    from_corpus: Doubles
    opinion: Opinion | None
    joint: Doubles | None


@dataclass(slots=True)
class Guess:
    """A word or phrase, with all of its spellings that differ in medial vav and yod alone."""

    probability: float = 0.0
    spellings: dict[str, float] = field(default_factory=dict)
    evidence: Evidence | None = None
    row: int | None = None
    """Its place in the evidence's words. A word that was made up has none."""
    spans: Sequence[Span] = ()

    @property
    def text(self) -> str:
        return max(self.spellings, key=self.spellings.__getitem__)


Guesses = dict[str, Guess]
"""By loose spelling."""


def best_first(guesses: Guesses) -> list[Guess]:
    return sorted(guesses.values(), key=lambda guess: -guess.probability)


def merge(into: Guesses, guesses: Guesses, weight: float) -> None:
    """A guess keeps the evidence of the first that has it."""
    for key, guess in guesses.items():
        own = into.setdefault(key, Guess(0, {}, guess.evidence, guess.row, guess.spans))
        own.probability += weight * guess.probability
        for text, share in guess.spellings.items():
            own.spellings[text] = own.spellings.get(text, 0) + weight * share


class WordModel:
    def __init__(
        self,
        settings: Surroundings,
        adviser: Adviser | None = None,
        weights: Sequence[float] = UNFITTED,
    ) -> None:
        self.settings, self.gather, self._adviser, self._weights = (
            settings,
            Gatherer(settings),
            adviser,
            weights,
        )

    def evidence(self, questions: Sequence[Question]) -> Iterator[tuple[int, Evidence]]:
        """In no fixed order."""
        index = self.settings.index
        for at, opinion in (
            self._adviser.opinions(questions)
            if self._adviser
            else enumerate([None] * len(questions))
        ):
            proposed = {
                word: self.settings.form(word) for word in (opinion.best if opinion else ())
            }
            found = self.gather(questions[at], [form for form in proposed.values() if form])
            if opinion and (hidden := questions[at].hidden):
                # What only the hidden text has is new to the corpus, as the word in a real lacuna may be.
                kept = np.array(
                    [self.settings.has_elsewhere(form, hidden) for form in found.forms.tolist()],
                    np.bool_,
                )
                unknown = set(found.forms[~kept].tolist())
                proposed = {word: form * (form not in unknown) for word, form in proposed.items()}
                found = found._replace(
                    forms=found.forms[kept], features=found.features[np.append(kept, True)]
                )
            words, joint = [*map(index.forms.__getitem__, found.forms.tolist())], None
            from_corpus = ranking.probabilities("words", found.features)
            if opinion:
                words += (new := [word for word, form in proposed.items() if not form])
                known = opinion.of(index.arrays.form_skeletons[found.forms])
                joint = joint_features(
                    found, from_corpus, known, np.array([opinion.best[word] for word in new])
                )
            yield at, Evidence(words, found, from_corpus, opinion, joint)

    def guesses(self, questions: Sequence[Question], most: int) -> list[Guesses]:
        found = {
            at: self.rank(questions[at], evidence, most)
            for at, evidence in self.evidence(questions)
        }
        return [found[at] for at in range(len(questions))]

    def rank(self, question: Question, evidence: Evidence, most: int) -> Guesses:
        chances = (
            evidence.from_corpus
            if evidence.joint is None
            else weighed(self._weights, evidence.joint)
        )
        words = evidence.words
        if by_habit := evidence.found.by_habit:
            chances = chances * [*(by_habit.get(word, 1) for word in words), 1]
            chances /= chances.sum()
        if made := self._made_up(question, evidence, chances[-1]):
            words = [*words, *(word for word in made if word not in words)]
            shares = _OF_THE_REST * chances[-1] * np.array([made.get(word, 0) for word in words])
            chances = np.append(
                np.append(chances[:-1], np.zeros(len(words) + 1 - len(chances))) + shares,
                chances[-1] - shares.sum(),
            )
        if question.letters:
            other = sum(
                share * math.exp(-misfit(size, question)) for size, share in _WORD_LENGTHS.items()
            )
            chances = chances * [*(math.exp(-misfit(len(word), question)) for word in words), other]
            chances /= chances.sum()
        guesses: Guesses = {}
        order = np.argsort(-chances[:-1], kind="stable")[: 2 * most + 4]
        for row, chance in zip(order.tolist(), chances[order].tolist(), strict=True):
            for text, share in self.as_written(
                words[row], evidence.found.habits, question.ink
            ).items():
                if (guess := guesses.get(key := loosely(text))) is None:
                    guess = guesses[key] = Guess(
                        0, {}, evidence, row if row < len(evidence.words) else None
                    )
                guess.probability += chance * share
                guess.spellings[text] = guess.spellings.get(text, 0) + chance * share
        return guesses

    def as_written(self, word: str, habits: Habits, ink: str | None = None) -> dict[str, float]:
        """How this scribe may spell a word, as far as the ink allows."""
        if not (spelling := self.settings.spelling(word)).possible:
            return {(ink and len(ink) > 1 and respelled(self.settings, word, ink)) or word: 1.0}
        shares = habits.spell(spelling, 1.0 if spelling.followed else 0.02)
        shares[word] = shares.get(word, 1e-3)
        if ink and len(ink) > 1:
            shares = {text: share for text, share in shares.items() if obeys(text, ink)}
            shares = shares or {respelled(self.settings, word, ink) or word: 1.0}
        total = sum(shares.values())
        return {text: share / total for text, share in shares.items()}

    def _made_up(self, question: Question, evidence: Evidence, rest: float) -> dict[str, float]:
        """Shares of the `rest` for relatives of the best parallel's word, and for words made by letters alone."""
        near = {
            w: weight
            for w, weight in islice(
                evidence.found.relatives.items(), _RELATIVES if question.ink == LOST else None
            )
            if obeys(w, question.ink)
        }
        sureness = float(evidence.from_corpus[:-1].max(initial=0)) if question.ink == LOST else 1.0
        made = {word: sureness**2 * weight / sum(near.values()) for word, weight in near.items()}
        if rest >= _UNSURE and len(surviving(question.ink)) >= 2 and self.settings.index.witnesses:
            by_letters = unknown_words.completions(
                self.settings.statistics.letters, question.ink, _RELATIVES
            )
            made = {
                word: (made.get(word, 0) + by_letters.get(word, 0)) / (1 + bool(made))
                for word in made | by_letters
            }
        return made
