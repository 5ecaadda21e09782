"""The variant paper's best recipe, as the baseline: a random forest, and four rules that add to its votes."""

from collections import Counter
from collections.abc import Sequence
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
from girsa_analyzers.variants.classifier import LEXICAL, MORPHOLOGICAL, Couple, Labelled
from girsa_analyzers.variants.synthetic import Synthesis

# The paper's annotated pairs by category, which set the synthetic ones where there are no labels.
_PAPERS_COUNTS = {
    "unclassifiable": 659,
    LEXICAL: 476,
    MORPHOLOGICAL: 430,
    "plus_minus": 430,
    "inversion": 28,
}
# The paper found its rules' weights by trial and does not give them. This one is a guess.
_RULE_WEIGHT = 0.1
_NEARBY = 4


def _rules(pairs: Sequence[Couple]) -> list[dict[str, bool]]:
    found = []
    for at, (first, second) in enumerate(pairs):
        bracketed, distance = (
            bool(set("[]") & set(first + second)),
            Levenshtein.distance(first, second),
        )
        found.append(
            {
                "inversion": distance >= 2
                and (second, first) in pairs[max(at - _NEARBY, 0) : at + _NEARBY + 1],
                "plus_minus": not first or not second,
                "unclassifiable": bracketed,
                MORPHOLOGICAL: bool(first and second) and not bracketed and distance < 2,
            }
        )
    return found


class PaperForest:
    def __init__(
        self, labelled: Sequence[Labelled], words: Sequence[str], lexicon: Lexicon
    ) -> None:
        """Trained on the labelled pairs and as many synthetic ones of each category: the paper's first set."""
        self._lexicon = lexicon
        labelled = [row for row in labelled if row.category != "same"]
        counts = Counter(row.category for row in labelled)
        synthesis = Synthesis(words, lexicon, labelled)
        wanted = {
            category: counts[category] or papers for category, papers in _PAPERS_COUNTS.items()
        }
        rows = [
            *labelled,
            *(
                row
                for category, count in wanted.items()
                for row in synthesis.pairs(category, count)
            ),
        ]
        pairs = [(fold_finals(row.first), fold_finals(row.second)) for row in rows]
        self._bigrams = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 2), lowercase=False)
        self._bigrams.fit([word for pair in pairs for word in pair])
        self._others = DictVectorizer().fit(self._described(pairs))
        self._forest = RandomForestClassifier(300, random_state=0, n_jobs=-1)
        self._forest.fit(self._features(pairs), [row.category for row in rows])

    def _described(self, pairs: Sequence[Couple]) -> list[dict[str, Any]]:
        def pos(word: str) -> str:
            ranked = self._lexicon.analyses(word).ranked if self._lexicon and word.isalpha() else []
            return ranked[0][0].tags.pos if ranked else ""

        return [
            {"distance": Levenshtein.distance(a, b), "first": pos(a), "second": pos(b)}
            for a, b in pairs
        ]

    def _features(self, pairs: Sequence[Couple]) -> Any:
        bigrams = [self._bigrams.transform([pair[side] for pair in pairs]) for side in range(2)]
        return sparse.hstack(
            [*bigrams, self._others.transform(self._described(pairs))], format="csr"
        )

    def votes(self, pairs: Sequence[Couple]) -> dict[str, NDArray[np.float64]]:
        pairs = [(fold_finals(first), fold_finals(second)) for first, second in pairs]
        shares, rules = self._forest.predict_proba(self._features(pairs)).T, _rules(pairs)
        return {
            category: share
            + _RULE_WEIGHT * np.array([fired.get(category, False) for fired in rules])
            for category, share in zip(self._forest.classes_, shares, strict=True)
        }

    def lexical_chances(self, pairs: Sequence[Couple]) -> NDArray[np.float64]:
        """Against morphological alone: the other categories are known from the collation."""
        votes = self.votes(pairs)
        return (votes[LEXICAL] + 1e-9) / (votes[LEXICAL] + votes[MORPHOLOGICAL] + 2e-9)
