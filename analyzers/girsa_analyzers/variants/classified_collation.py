"""The one reader of collations, from which the stemma and every export are made.

It gives a work's table, the pairs of its rows and their categories, with the standing reviews
applied. These are what the view `word_pairs` shows for the same selection and parameters.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from girsa import Context, Work
from girsa_analyzers.collate.analyzer import AlignedWork, CollationParameters, collate
from girsa_analyzers.collate.pairing import pair_rows
from girsa_analyzers.collate.pairs import DAMAGED, DIFFERENT, KIND_NAMES, Pairs, Side
from girsa_analyzers.collate.table import AlignedRow
from girsa_analyzers.variants.classifier import Classifier, Verdict

ORTHOGRAPHICAL = "orthographical"
UNCLASSIFIABLE = "unclassifiable"

_CATEGORY_OF_KIND = np.array(KIND_NAMES, object)
"""Only pairs of differing words need a classifier. The others' category follows from their kind."""
_CATEGORY_OF_KIND[DAMAGED] = UNCLASSIFIABLE


@dataclass
class Comparison:
    """The pairs of two rows, each with its category and subcategory."""

    pairs: Pairs
    categories: list[str]
    subcategories: list[str | None]

    @property
    def first(self) -> AlignedRow:
        return self.pairs.first.aligned

    @property
    def second(self) -> AlignedRow:
        return self.pairs.second.aligned

    def labels(self) -> list[str]:
        """Each pair's category, except that a difference of spelling is called ORTHOGRAPHICAL."""
        return [
            ORTHOGRAPHICAL if subcategory == ORTHOGRAPHICAL else category
            for category, subcategory in zip(self.categories, self.subcategories, strict=True)
        ]


class _ReviewedDifference(NamedTuple):
    """What a category review is about: one word, against any witness with the other reading."""

    passage_id: int
    position: int
    reading: str
    other_reading: str


class ClassifiedCollation:
    """A work's table, any two rows of which can be compared."""

    def __init__(
        self,
        aligned: AlignedWork,
        classifier: Classifier,
        category_reviews: Iterable[Mapping[str, Any]],
    ) -> None:
        self.table = aligned.table
        self.base = aligned.base
        self.others = aligned.others
        self._classifier = classifier
        self._reviews = {_subject_of(review): review for review in category_reviews}

    def against_base(self) -> list[Comparison]:
        """The base compared with each other row, in the order of their sigla."""
        return self.compare([(self.base, other) for other in self.others])

    def compare(self, couples: Iterable[tuple[AlignedRow, AlignedRow]]) -> list[Comparison]:
        """A comparison for each two rows. Two readings are classified once, however often met."""
        all_pairs = [pair_rows(self.table, first, second) for first, second in couples]
        all_differences = [_differences(pairs) for pairs in all_pairs]
        verdicts = self._classify(all_differences)
        comparisons = []
        for pairs, differences in zip(all_pairs, all_differences, strict=True):
            categories: list[str] = _CATEGORY_OF_KIND[pairs.kinds].tolist()
            subcategories: list[str | None] = [None] * len(pairs)
            for pair, readings in differences.items():
                verdict = verdicts[readings]
                categories[pair] = self._reviewed_category(pairs, pair) or verdict.category
                # The classifier's subcategory means nothing under another category.
                if categories[pair] == verdict.category:
                    subcategories[pair] = verdict.subcategory
            comparisons.append(Comparison(pairs, categories, subcategories))
        return comparisons

    def _classify(
        self, all_differences: Sequence[Mapping[int, tuple[str, str]]]
    ) -> dict[tuple[str, str], Verdict]:
        distinct: dict[tuple[str, str], None] = {}
        for differences in all_differences:
            distinct |= dict.fromkeys(differences.values())
        return dict(zip(distinct, self._classifier.classify(list(distinct)), strict=True))

    def _reviewed_category(self, pairs: Pairs, pair: int) -> str | None:
        """The category that a standing review of either word gives the pair, if there is one.

        Each word may have one, if they were made against other witnesses with these readings.
        Neither then supersedes the other, and this pair takes the later, as in `word_pairs`.
        """
        if not self._reviews:
            return None
        subjects = (
            _as_subject(pairs.first, pairs.second, pair),
            _as_subject(pairs.second, pairs.first, pair),
        )
        reviews = [self._reviews[subject] for subject in subjects if subject in self._reviews]
        if not reviews:
            return None
        return str(max(reviews, key=lambda review: review["review_id"])["value"])


def read_collation(
    work: Work, parameters: CollationParameters, classifier: Classifier, context: Context | None
) -> ClassifiedCollation:
    """Collates the work as it now stands. A simulated work has no reviews, and needs no context."""
    aligned = collate(work, parameters, context)
    category_reviews = context.reviews("variants", work) if context else []
    return ClassifiedCollation(aligned, classifier, category_reviews)


def _differences(pairs: Pairs) -> dict[int, tuple[str, str]]:
    """The two readings of each pair of differing words."""
    return {
        pair: (pairs.first.reading(pair), pairs.second.reading(pair))
        for pair in np.flatnonzero(pairs.kinds == DIFFERENT).tolist()
    }


def _subject_of(review: Mapping[str, Any]) -> _ReviewedDifference:
    return _ReviewedDifference(
        passage_id=review["passage_id"],
        position=review["position"],
        reading=review["quoted"],
        other_reading=review["counterpart"],
    )


def _as_subject(side: Side, other_side: Side, pair: int) -> _ReviewedDifference:
    place = side.aligned.row.place(side.tokens[pair])
    return _ReviewedDifference(
        passage_id=place.passage_id,
        position=place.position,
        reading=side.reading(pair),
        other_reading=other_side.reading(pair),
    )
