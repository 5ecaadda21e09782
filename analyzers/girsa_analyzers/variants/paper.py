"""The variant paper's best recipe, as the baseline: a random forest, and rules that add votes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer

from girsa.text.letters import fold_finals
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.variants.pairs import (
    INVERSION,
    LEXICAL,
    MORPHOLOGICAL,
    PLUS_MINUS,
    SAME,
    UNCLASSIFIABLE,
    LabelledPair,
    ReadingPair,
)
from girsa_analyzers.variants.synthetic import Synthesis

# The paper's annotated pairs by category, which set the synthetic ones where there are no labels.
_PAPERS_COUNTS = {
    UNCLASSIFIABLE: 659,
    LEXICAL: 476,
    MORPHOLOGICAL: 430,
    PLUS_MINUS: 430,
    INVERSION: 28,
}
_TREES = 300
# The paper found its rules' weights by trial and does not give them. This one is a guess.
_RULE_WEIGHT = 0.1
_REACH_OF_AN_INVERSION = 4
_LEAST_VOTE = 1e-9


class PaperForest:
    """Learns from labelled pairs and as many synthetic ones, which is the paper's first set."""

    def __init__(
        self, labelled: Sequence[LabelledPair], words: Sequence[str], lexicon: Lexicon
    ) -> None:
        self._lexicon = lexicon
        examples = _with_synthetic_pairs(labelled, words, lexicon)
        pairs = _with_folded_finals(example.readings for example in examples)
        self._bigrams = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 2), lowercase=False)
        self._bigrams.fit([word for pair in pairs for word in pair])
        self._other_features = DictVectorizer().fit(self._distances_and_tags(pairs))
        self._forest = RandomForestClassifier(_TREES, random_state=0, n_jobs=-1)
        self._forest.fit(self._features(pairs), [example.category for example in examples])

    def lexical_chances(self, pairs: Sequence[ReadingPair]) -> NDArray[np.float64]:
        """Against morphological alone, since the collation has settled the other categories."""
        votes = self.votes(pairs)
        for_either = votes[LEXICAL] + votes[MORPHOLOGICAL]
        return (votes[LEXICAL] + _LEAST_VOTE) / (for_either + 2 * _LEAST_VOTE)

    def votes(self, pairs: Sequence[ReadingPair]) -> dict[str, NDArray[np.float64]]:
        """For each category, the share of the trees that give it to each pair, plus its rule."""
        pairs = _with_folded_finals(pairs)
        shares = self._forest.predict_proba(self._features(pairs))
        ruled = [_categories_by_rule(pairs, number) for number in range(len(pairs))]
        votes = {}
        for column, category in enumerate(self._forest.classes_):
            by_rule = [_RULE_WEIGHT if category in categories else 0 for categories in ruled]
            votes[category] = shares[:, column] + by_rule
        return votes

    def _features(self, pairs: Sequence[ReadingPair]) -> Any:
        blocks = [
            self._bigrams.transform([first for first, _ in pairs]),
            self._bigrams.transform([second for _, second in pairs]),
            self._other_features.transform(self._distances_and_tags(pairs)),
        ]
        return sparse.hstack(blocks, format="csr")

    def _distances_and_tags(self, pairs: Sequence[ReadingPair]) -> list[dict[str, Any]]:
        return [
            {
                "distance": Levenshtein.distance(first, second),
                "first": self._part_of_speech(first),
                "second": self._part_of_speech(second),
            }
            for first, second in pairs
        ]

    def _part_of_speech(self, word: str) -> str:
        if self._lexicon and word.isalpha():
            return self._lexicon.analyses(word).pos
        return ""


def _with_synthetic_pairs(
    labelled: Sequence[LabelledPair], words: Sequence[str], lexicon: Lexicon
) -> list[LabelledPair]:
    examples = [pair for pair in labelled if pair.category != SAME]
    counts = Counter(pair.category for pair in examples)
    synthesis = Synthesis(words, lexicon, examples)
    for category, papers_count in _PAPERS_COUNTS.items():
        examples += synthesis.pairs(category, counts[category] or papers_count)
    return examples


def _with_folded_finals(pairs: Iterable[ReadingPair]) -> list[ReadingPair]:
    return [(fold_finals(first), fold_finals(second)) for first, second in pairs]


def _categories_by_rule(pairs: Sequence[ReadingPair], number: int) -> set[str]:
    """What the paper's four rules say of one pair. An inversion shows in the pairs near it."""
    first, second = pairs[number]
    nearby = pairs[max(number - _REACH_OF_AN_INVERSION, 0) : number + _REACH_OF_AN_INVERSION + 1]
    is_close = Levenshtein.distance(first, second) < 2
    has_brackets = any(bracket in first + second for bracket in "[]")

    categories = set()
    if not is_close and (second, first) in nearby:
        categories.add(INVERSION)
    if has_brackets:
        categories.add(UNCLASSIFIABLE)
    if not first or not second:
        categories.add(PLUS_MINUS)
    elif is_close and not has_brackets:
        categories.add(MORPHOLOGICAL)
    return categories
