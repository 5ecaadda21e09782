"""Doubts a word by masking it, and having restoration weigh it against its look-alikes."""

import math
from collections.abc import Sequence
from functools import lru_cache

from girsa.analysis.units import CONTEXT_WORDS
from girsa.corpus.index.tokens import phrase_range
from girsa.corpus.texts import Place
from girsa.text.letters import ALPHABET, fold_finals
from girsa.text.spelling import LOOK_ALIKES, spelled_alike
from girsa.text.word import LOST
from girsa_analyzers.restore.damage.lacuna import LacunaInk
from girsa_analyzers.restore.ranking.guesses import Guess, WordEvidence
from girsa_analyzers.restore.ranking.words import WordRanker
from girsa_analyzers.restore.spelling import letter_model
from girsa_analyzers.restore.spelling.relatives import with_final

_LOOK_ALIKE_LETTERS = {
    letter: [other for other in ALPHABET if letter + other in LOOK_ALIKES] for letter in ALPHABET
}
_NEW_WORD_BONUS = 10.0
"""A word that the corpus lacks is likelier than its letters suggest, since it fits a context."""


def look_alikes(word: str) -> list[str]:
    """Every word that misreading one letter would give."""
    letters = fold_finals(word)
    return [
        with_final(letters[:position] + other + letters[position + 1 :])
        for position, letter in enumerate(letters)
        for other in _LOOK_ALIKE_LETTERS.get(letter, ())
    ]


class Proofreader:
    def __init__(self, ranker: WordRanker, error_rate: float) -> None:
        """`error_rate` is the share of words that are expected to be misread."""
        self._ranker = ranker
        self._lookup = ranker.lookup
        self._error_rate = error_rate
        self._known_look_alikes = lru_cache(1 << 16)(self._find_known_look_alikes)

    def correction(self, inks: Sequence[str], position: int, place: Place) -> Guess | None:
        """The likeliest look-alike of one word of a text, with the chance that it is the true one.

        There is none if the corpus has no look-alike, or has the word beside both its neighbours.
        """
        lookup = self._lookup
        word = inks[position]
        rivals = self._known_look_alikes(word)
        if not rivals:
            return None
        # A transcriber repeats mistakes, so the rest of the witness is no evidence.
        hidden = lookup.index.range_of(place.work, place.witness)
        follows_previous = self._is_attested(inks[position - 1], word, hidden)
        if follows_previous and self._is_attested(word, inks[position + 1], hidden):
            return None

        before = [*reversed(inks[max(position - CONTEXT_WORDS, 0) : position])]
        after = [*inks[position + 1 : position + 1 + CONTEXT_WORDS]]
        form = lookup.form(lookup.spelling(word).plain)
        is_known = bool(form) and lookup.occurs_outside(form, hidden)
        if not is_known:
            before = [LOST if ink == word else ink for ink in before]
            after = [LOST if ink == word else ink for ink in after]
        lacuna = LacunaInk(LOST, before, after, place, hidden=hidden)
        evidence = self._ranker.corpus_evidence(lacuna, [*rivals, form] if is_known else rivals)
        return self._best_rival(word, is_known, rivals, evidence)

    def _best_rival(
        self, word: str, is_known: bool, rivals: list[int], evidence: WordEvidence
    ) -> Guess | None:
        """By Bayes's rule: the scribe wrote either the word, or a rival that was then misread."""
        forms = evidence.candidates.forms.tolist()
        rows = [row for row, form in enumerate(forms) if form in rivals]
        if not rows:
            return None
        misread = evidence.from_corpus[rows] * self._error_rate / len(look_alikes(word))
        as_written = self._chance_as_written(word, is_known, evidence)
        best = rows[misread.argmax()]
        chance = float(misread.max() / (misread.sum() + as_written))
        return Guess(chance, {evidence.words[best]: chance}, evidence, best)

    def _chance_as_written(self, word: str, is_known: bool, evidence: WordEvidence) -> float:
        """The word's probability as a word that is new, and as any spelling of a candidate."""
        by_letters = math.exp(letter_model.log_chance(self._lookup.statistics.letters, word))
        as_new_word = evidence.from_corpus[-1] * by_letters * _NEW_WORD_BONUS
        plain = self._lookup.spelling(word).plain
        as_candidate = sum(
            evidence.from_corpus[row]
            for row, candidate in enumerate(evidence.words)
            if spelled_alike(candidate, plain) and (is_known or candidate != word)
        )
        return float(as_new_word + as_candidate)

    def _find_known_look_alikes(self, word: str) -> list[int]:
        """Their forms. Another spelling of the same word is not a misreading."""
        if not word.isalpha():
            return []
        others = [other for other in look_alikes(word) if not spelled_alike(word, other)]
        forms = dict.fromkeys(self._lookup.form(other) for other in others)
        return [form for form in forms if form]

    def _is_attested(self, first: str, second: str, hidden: tuple[int, int]) -> bool:
        """Whether the corpus has these two words in a row, outside the hidden text."""
        index = self._lookup.index
        first_skeleton = index.skeleton(first)
        second_skeleton = index.skeleton(second)
        if not (first_skeleton and second_skeleton):
            return False
        start, end = phrase_range(index.arrays, first_skeleton, second_skeleton)
        return self._lookup.any_outside(start, end, hidden)
