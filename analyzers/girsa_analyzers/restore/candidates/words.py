"""The words that could fill a lacuna, each with its features."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from girsa.corpus.index.tokens import Integers
from girsa.text.word import surviving
from girsa_analyzers.networks.features import FeatureRows
from girsa_analyzers.restore.candidates.choosing import choose_forms
from girsa_analyzers.restore.damage.constraints import obeys
from girsa_analyzers.restore.damage.lacuna import LacunaInk
from girsa_analyzers.restore.evidence.echoes import find_echoes
from girsa_analyzers.restore.evidence.indexing import ContextIndexer
from girsa_analyzers.restore.evidence.language_model import cast_votes
from girsa_analyzers.restore.evidence.parallels import (
    BOTH_SIDES,
    Parallels,
    best_token,
    find_parallels,
)
from girsa_analyzers.restore.features.from_letters import Kin
from girsa_analyzers.restore.features.measuring import measure_words
from girsa_analyzers.restore.spelling.habits import ScribeHabits
from girsa_analyzers.restore.spelling.relatives import relatives

_STRONG_PARALLEL = 14.0
"""In nats. The relatives of a weaker parallel's word are not worth considering."""
_MOST_RELATIVES = 16
_RESPELLED_PARALLELS = 6
_UNEXPECTED_HABIT = 0.1
"""What is left of a word's probability if it needs a habit that this scribe never shows."""


class WordCandidates(NamedTuple):
    forms: Integers
    features: FeatureRows
    """A row for each form, and a last one for any other word."""
    parallels: Parallels
    habits: ScribeHabits
    relatives: dict[str, float]
    """Those of a strong parallel's word, whether the corpus has them or not."""
    by_habit: dict[str, float]
    """Words that obey the ink only if spelled by a habit, and how well that suits the scribe."""

    def only(self, kept: Sequence[bool]) -> WordCandidates:
        """Keeps the forms that are marked."""
        mask = np.array([*kept, True])
        return self._replace(forms=self.forms[mask[:-1]], features=self.features[mask])


class WordFinder:
    """Gathers the evidence for a lacuna, chooses candidates by it, and measures them."""

    def __init__(self, indexer: ContextIndexer) -> None:
        self._indexer = indexer
        self._lookup = indexer.lookup
        self._known_relatives = lru_cache(1 << 14)(self._find_known_relatives)

    def find(self, lacuna: LacunaInk, also: Sequence[int] = ()) -> WordCandidates:
        """`also` are forms to consider in any case, if they obey the ink."""
        lookup = self._lookup
        corpus = lookup.index.arrays
        context, habits = self._indexer.context_of(lacuna)
        parallels = find_parallels(corpus, context, BOTH_SIDES)
        votes = cast_votes(corpus, lookup.statistics, context)
        echoes = find_echoes(context)

        rival = self._word_of_strong_parallel(parallels)
        proposed = dict.fromkeys(also, 0.0)
        if rival:
            proposed |= self._known_relatives(rival)
        kin = Kin(np.array([*proposed], np.int32), np.array([*proposed.values()], np.float32))
        by_habit = self._obeying_by_habit(lacuna.ink, parallels, habits)
        excused = np.array([lookup.form(word) for word in by_habit], np.int32)

        forms = choose_forms(corpus, context, parallels, votes, echoes, excused, kin.forms)
        return WordCandidates(
            forms=forms,
            features=measure_words(forms, lookup, context, parallels, votes, echoes, kin),
            parallels=parallels,
            habits=habits,
            relatives=relatives(rival) if rival else {},
            by_habit=by_habit,
        )

    def _word_of_strong_parallel(self, parallels: Parallels) -> str | None:
        """The best parallel's word, without scribes' habits, if that parallel is strong."""
        if parallels.scores.max(initial=0) < _STRONG_PARALLEL:
            return None
        index = self._lookup.index
        word = index.forms[index.arrays.tokens[best_token(parallels)]]
        return self._lookup.spelling(word).plain

    def _find_known_relatives(self, word: str) -> dict[int, float]:
        """The forms of the word's likeliest relatives that the corpus has, with their weights."""
        known = []
        for relative, weight in relatives(word).items():
            form = self._lookup.form(relative)
            if form:
                known.append((form, weight))
        # Two relatives may have one form. Going backwards leaves it with the higher weight.
        return dict(reversed(known[:_MOST_RELATIVES]))

    def _obeying_by_habit(
        self, ink: str, parallels: Parallels, habits: ScribeHabits
    ) -> dict[str, float]:
        """See `WordCandidates.by_habit`. Only the words of the best parallels are tried."""
        if not surviving(ink):
            return {}
        lookup = self._lookup
        best = np.argsort(-parallels.scores, kind="stable")[:_RESPELLED_PARALLELS]
        forms = lookup.index.arrays.tokens[parallels.tokens[best]].tolist()
        suitability = {}
        for form in dict.fromkeys(forms):
            word = lookup.index.forms[form]
            if lookup.respelled(word, ink) in (None, word):
                continue
            spellings = habits.spell(lookup.spelling(word))
            share = sum(share for text, share in spellings.items() if obeys(text, ink))
            suitability[word] = min(_UNEXPECTED_HABIT + 2 * share, 1.0)
        return suitability
