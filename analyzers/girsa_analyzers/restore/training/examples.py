"""Makes examples to fit on: masks intact words, and measures the candidates that are found."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa import Lacuna
from girsa.corpus.index.tokens import CorpusIndex
from girsa.text.letters import fold_finals, skeleton
from girsa.text.word import GAP, LOST
from girsa_analyzers.restore.candidates.phrases import find_phrases
from girsa_analyzers.restore.candidates.words import WordFinder
from girsa_analyzers.restore.damage.lacuna import NOWHERE, LacunaInk, as_one_word, ink_of
from girsa_analyzers.restore.damage.masking import IntactWords, MaskableWords, partly_lost, worn
from girsa_analyzers.restore.evidence.indexing import ContextIndexer
from girsa_analyzers.restore.evidence.lookup import CorpusLookup
from girsa_analyzers.restore.features.phrases import PHRASE_FEATURES
from girsa_analyzers.restore.features.words import WORD_FEATURES

# The damage varies, so that the networks meet whatever users will ask.
_WORDS_PARTLY_LOST = 0.25
_WORDS_IN_WORN_CONTEXT = 0.3
_GAPS_WITH_LETTERS = 0.35
_GAPS_WITH_ESTIMATE = 0.4
_GAPS_IN_WORN_CONTEXT = 0.2
_WORDS_IN_A_GAP = (1, 1, 2, 2, 2, 3, 3, 4, 5, 6, 8, 12)
_SHARE_WITH_REFERENCE = 0.5
_TYPED_CONTEXT_SIZES = (4, 8, 15, 30, 60, 150)


class RankingExample(NamedTuple):
    """One masked word or phrase. Its arrays have a row for each candidate and one for any other."""

    features: NDArray[np.floating[Any]]
    is_right: NDArray[np.bool_]
    """Whether the row has the masked reading, in any spelling."""
    is_exact: NDArray[np.bool_]
    """Whether it has the very spelling. If no row has, this is the same as `is_right`."""


@dataclass
class RankingExamples:
    """Examples for each of the two networks."""

    words: list[RankingExample] = field(default_factory=list)
    phrases: list[RankingExample] = field(default_factory=list)

    def extend(self, others: RankingExamples) -> None:
        self.words += others.words
        self.phrases += others.phrases


class ExampleMaker:
    """Makes examples against one index, which must not have the text that is masked."""

    def __init__(self, index: CorpusIndex, random: Random) -> None:
        self._lookup = CorpusLookup(index)
        self.indexer = ContextIndexer(self._lookup)
        self._finder = WordFinder(self.indexer)
        self._random = random

    def words(self, text: MaskableWords, count: int) -> list[RankingExample]:
        return [self.word(intact) for intact in text.sample(count, self._random)]

    def phrases(self, text: MaskableWords, count: int) -> list[RankingExample]:
        sample = text.sample(count, self._random, _WORDS_IN_A_GAP)
        return [self._phrase(intact) for intact in sample]

    def word(self, intact: IntactWords, hidden: tuple[int, int] | None = None) -> RankingExample:
        """If the index does have the text, `hidden` must cover it. The word is then wholly lost."""
        random = self._random
        (answer,) = intact.inks
        is_partly_lost = random.random() < _WORDS_PARTLY_LOST and not hidden
        ink = partly_lost(answer, random) if is_partly_lost else LOST
        lacuna = self._perhaps_worn(intact.masked([ink]).lacuna, _WORDS_IN_WORN_CONTEXT)
        asked = self._perhaps_typed(as_one_word(lacuna))._replace(hidden=hidden)
        candidates = self._finder.find(asked)

        # Scribes' habits are applied after the ranking, so they are left out of the comparison.
        answer = self._plain(answer)
        words = [self._plain(self._lookup.index.forms[form]) for form in candidates.forms]
        is_right = [skeleton(word) == skeleton(answer) for word in words]
        is_exact = [fold_finals(word) == fold_finals(answer) for word in words]
        return RankingExample(
            # Half precision halves the memory, which a large fit needs gigabytes of.
            features=WORD_FEATURES.matrix(candidates.features).astype(np.float16),
            is_right=_with_other(is_right),
            is_exact=_with_other(is_exact if any(is_exact) else is_right),
        )

    def _phrase(self, intact: IntactWords) -> RankingExample:
        lacuna = self._perhaps_worn(self._as_gap(intact), _GAPS_IN_WORN_CONTEXT)
        candidates = find_phrases(self.indexer, self._perhaps_typed(lacuna))
        answer = self._skeletons(intact.inks)
        matches = []
        for best_span, *_ in candidates.phrases:
            phrase = self._lookup.index.text(best_span.first, best_span.last + 1)
            matches.append(self._skeletons(phrase.split()) == answer)
        is_right = _with_other(matches)
        return RankingExample(PHRASE_FEATURES.matrix(candidates.features), is_right, is_right)

    def _as_gap(self, intact: IntactWords) -> Lacuna:
        """Some gaps keep a letter or two at each end, and some get an estimate of their size."""
        random = self._random
        text = " ".join(intact.inks)
        keeps_letters = random.random() < _GAPS_WITH_LETTERS
        kept_first = self._few_letters_of(intact.inks[0])
        kept_last = self._few_letters_of(intact.inks[-1])
        if not keeps_letters:
            kept_first = kept_last = 0
        lost = len(text) - kept_first - kept_last
        estimate = max(round(lost * random.gauss(1, 0.13) + random.gauss(0, 0.5)), 1)
        extent = estimate if random.random() < _GAPS_WITH_ESTIMATE else None
        ink = text[:kept_first] + GAP + text[len(text) - kept_last :]
        return intact.masked([ink], extent).lacuna

    def _few_letters_of(self, word: str) -> int:
        """Up to two, and no more than half of the word."""
        return self._random.randint(0, min(2, len(word) // 2))

    def _perhaps_worn(self, lacuna: Lacuna, share: float) -> LacunaInk:
        if self._random.random() < share:
            lacuna = worn(lacuna, self._random)
        return ink_of(lacuna)

    def _perhaps_typed(self, lacuna: LacunaInk) -> LacunaInk:
        """Text that a user types has no reference, and less context."""
        if self._random.random() < _SHARE_WITH_REFERENCE:
            return lacuna
        size = self._random.choice(_TYPED_CONTEXT_SIZES)
        return lacuna._replace(
            before=lacuna.before[:size], after=lacuna.after[:size], place=NOWHERE
        )

    def _plain(self, word: str) -> str:
        return self._lookup.spelling(word).plain

    def _skeletons(self, words: Sequence[str]) -> list[int]:
        return [self._lookup.index.skeleton(self._plain(word)) for word in words]


def _with_other(is_right: list[bool]) -> NDArray[np.bool_]:
    """The last row, for anything that is not a candidate, is right if no candidate is."""
    return np.array([*is_right, not any(is_right)])
