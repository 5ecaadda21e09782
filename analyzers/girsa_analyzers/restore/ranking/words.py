"""Ranks the corpus's and the encoder's candidates for one word, each in the scribe's spelling."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from girsa.text.word import LOST, surviving
from girsa_analyzers.restore.candidates.words import WordFinder
from girsa_analyzers.restore.damage.constraints import length_misfit, obeys
from girsa_analyzers.restore.damage.lacuna import LacunaInk
from girsa_analyzers.restore.evidence.indexing import ContextIndexer
from girsa_analyzers.restore.evidence.lookup import CorpusLookup
from girsa_analyzers.restore.model import Doubles, RestoreModel
from girsa_analyzers.restore.ranking.guesses import Guess, Guesses, WordEvidence, skeleton_of
from girsa_analyzers.restore.ranking.mixing import UNFITTED, mixed_probabilities, mixing_features
from girsa_analyzers.restore.ranking.opinions import EncoderOpinion, IndexedEncoder
from girsa_analyzers.restore.spelling import letter_model
from girsa_analyzers.restore.spelling.habits import ORDINARY_SCHOOL, ScribeHabits

_UNSURE = 0.05
"""Where this much probability is left for unlisted words, some are made from letters alone."""
_SHARE_OF_MADE_UP_WORDS = 0.5
"""How much of that probability the words that are made up may take."""
_MOST_MADE_UP_WORDS = 14
_FEWEST_LETTERS_TO_COMPLETE = 2

_WORD_LENGTHS = {2: 0.2, 3: 0.22, 4: 0.25, 5: 0.19, 6: 0.09, 7: 0.035, 8: 0.015}
"""About what share of Hebrew words has each length."""
_SHARE_OF_UNEXPECTED_SPELLING = 1e-3


class WordRanker:
    """In its arrays of probabilities, the last entry is always for any word that is not listed."""

    def __init__(
        self,
        indexer: ContextIndexer,
        model: RestoreModel,
        encoder: IndexedEncoder | None = None,
        mixing_weights: Doubles = UNFITTED,
    ) -> None:
        self.indexer = indexer
        self.lookup = indexer.lookup
        self.model = model
        self.encoder = encoder
        self._mixing_weights = mixing_weights
        self._finder = WordFinder(indexer)

    def guesses(self, lacunae: Sequence[LacunaInk], most: int) -> list[Guesses]:
        """For each lacuna, guesses that include its best `most`."""
        by_number = {
            number: self.rank(lacunae[number], evidence, most)
            for number, evidence in self.evidence(lacunae)
        }
        return [by_number[number] for number in range(len(lacunae))]

    def evidence(self, lacunae: Sequence[LacunaInk]) -> Iterator[tuple[int, WordEvidence]]:
        """The number of each lacuna with its evidence, in no fixed order."""
        if not self.encoder:
            yield from enumerate(map(self.corpus_evidence, lacunae))
            return
        for number, opinion in self.encoder.opinions(lacunae):
            if opinion:
                yield number, self._evidence_with_opinion(lacunae[number], opinion)
            else:
                yield number, self.corpus_evidence(lacunae[number])

    def corpus_evidence(self, lacuna: LacunaInk, also: Sequence[int] = ()) -> WordEvidence:
        """The evidence without the encoder. `also` are forms to consider in any case."""
        candidates = self._finder.find(lacuna, also)
        forms = self.lookup.index.forms
        words = [forms[form] for form in candidates.forms.tolist()]
        return WordEvidence(words, candidates, self.model.word_probabilities(candidates.features))

    def _evidence_with_opinion(self, lacuna: LacunaInk, opinion: EncoderOpinion) -> WordEvidence:
        lookup = self.lookup
        proposed = {word: lookup.form(word) for word in opinion.best}
        candidates = self._finder.find(lacuna, [form for form in proposed.values() if form])
        only_hidden = set()
        if lacuna.hidden:
            # What only the hidden text has is new to the corpus, as a real lacuna's word may be.
            forms = candidates.forms.tolist()
            only_hidden = {form for form in forms if not lookup.occurs_outside(form, lacuna.hidden)}
            candidates = candidates.only([form not in only_hidden for form in forms])
        known_words = [lookup.index.forms[form] for form in candidates.forms.tolist()]
        new_words = [word for word, form in proposed.items() if not form or form in only_hidden]

        from_corpus = self.model.word_probabilities(candidates.features)
        features = mixing_features(
            candidates,
            from_corpus,
            of_known=opinion.shares_of(lookup.index.arrays.form_skeletons[candidates.forms]),
            of_new=np.array([opinion.best[word] for word in new_words]),
        )
        return WordEvidence(known_words + new_words, candidates, from_corpus, opinion, features)

    def rank(self, lacuna: LacunaInk, evidence: WordEvidence, most: int) -> Guesses:
        """Turns one lacuna's evidence into guesses that include its best `most`."""
        words, chances = self._with_made_up_words(lacuna, evidence, self._chances(evidence))
        if lacuna.letters:
            chances = _given_length(lacuna, words, chances)
        # More are taken than are wanted, since several may be spellings of one word.
        best_rows = np.argsort(-chances[:-1], kind="stable")[: 2 * most + 4]
        habits = evidence.candidates.habits
        guesses: Guesses = {}
        for row, chance in zip(best_rows.tolist(), chances[best_rows].tolist(), strict=True):
            for text, share in as_written(words[row], habits, self.lookup, lacuna.ink).items():
                key = skeleton_of(text)
                if key not in guesses:
                    is_made_up = row >= len(evidence.words)
                    guesses[key] = Guess(evidence=evidence, row=None if is_made_up else row)
                guesses[key].add_spelling(text, chance * share)
        return guesses

    def _chances(self, evidence: WordEvidence) -> Doubles:
        chances = evidence.from_corpus
        if evidence.mixing_features is not None:
            chances = mixed_probabilities(self._mixing_weights, evidence.mixing_features)
        by_habit = evidence.candidates.by_habit
        if by_habit:
            suitability = [by_habit.get(word, 1) for word in evidence.words]
            chances = _reweighted(chances, [*suitability, 1])
        return chances

    def _with_made_up_words(
        self, lacuna: LacunaInk, evidence: WordEvidence, chances: Doubles
    ) -> tuple[list[str], Doubles]:
        """Gives a part of the probability of unlisted words to words that are made up."""
        unlisted = chances[-1]
        made_up = self._made_up_words(lacuna.ink, evidence, unlisted)
        if not made_up:
            return evidence.words, chances
        words = evidence.words + [word for word in made_up if word not in evidence.words]
        shares = np.array([made_up.get(word, 0) for word in words])
        gains = _SHARE_OF_MADE_UP_WORDS * unlisted * shares
        extended = np.append(gains, unlisted - gains.sum())
        extended[: len(evidence.words)] += chances[:-1]
        return words, extended

    def _made_up_words(self, ink: str, evidence: WordEvidence, unlisted: float) -> dict[str, float]:
        """Shares for relatives of the best parallel's word, and for words made by letters alone."""
        related = _shares_of_relatives(ink, evidence)
        has_enough_letters = len(surviving(ink)) >= _FEWEST_LETTERS_TO_COMPLETE
        if not (unlisted >= _UNSURE and has_enough_letters and self.lookup.index.witnesses):
            return related
        table = self.lookup.statistics.letters
        completed = letter_model.completions(table, ink, _MOST_MADE_UP_WORDS)
        if not related:
            return completed
        return {
            word: (related.get(word, 0) + completed.get(word, 0)) / 2
            for word in related | completed
        }


def _shares_of_relatives(ink: str, evidence: WordEvidence) -> dict[str, float]:
    """With no letter to go by, only the likeliest count, and only as far as a parallel is sure."""
    relatives = evidence.candidates.relatives
    sureness = 1.0
    if ink == LOST:
        relatives = dict(islice(relatives.items(), _MOST_MADE_UP_WORDS))
        sureness = float(evidence.from_corpus[:-1].max(initial=0))
    weights = {word: weight for word, weight in relatives.items() if obeys(word, ink)}
    total = sum(weights.values())
    return {word: sureness**2 * weight / total for word, weight in weights.items()}


def _given_length(lacuna: LacunaInk, words: Sequence[str], chances: Doubles) -> Doubles:
    """Weighs the words by how well they agree with the editor's estimate of the size."""

    def agreement(letters: int) -> float:
        return math.exp(-length_misfit(letters, lacuna))

    of_unlisted = sum(share * agreement(letters) for letters, share in _WORD_LENGTHS.items())
    return _reweighted(chances, [*(agreement(len(word)) for word in words), of_unlisted])


def _reweighted(chances: Doubles, factors: Sequence[float]) -> Doubles:
    weighted: Doubles = chances * np.array(factors)
    return weighted / float(weighted.sum())


def as_written(
    word: str, habits: ScribeHabits, lookup: CorpusLookup, ink: str = LOST
) -> dict[str, float]:
    """How this scribe may spell a word, as far as the ink allows. Each spelling has its share."""
    spelling = lookup.spelling(word)
    shares = {}
    if spelling.possible:
        # A word that was found with a habit suggests a text that has others.
        shares = habits.spell(spelling, 1.0 if spelling.followed else ORDINARY_SCHOOL)
        shares.setdefault(word, _SHARE_OF_UNEXPECTED_SPELLING)
    if len(ink) > 1:
        shares = {text: share for text, share in shares.items() if obeys(text, ink)}
        if not shares:
            return {lookup.respelled(word, ink) or word: 1.0}
    if not shares:
        return {word: 1.0}
    total = sum(shares.values())
    return {text: share / total for text, share in shares.items()}
