"""Two rows of a table as classified pairs, which the stemma and the exports are made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from girsa import Context, Work
from girsa_analyzers.collate.pairing import DIFFERENT, NAMES, Pairs, pair_rows, reading
from girsa_analyzers.collate.table import Aligned, WordTable
from girsa_analyzers.variants.classifier import Classifier

ORTHOGRAPHICAL = "orthographical"

Decisions = Mapping[tuple[int, int, str, str], tuple[int, str]]
"""The number and category of each review, by its word's passage, position and reading, and the other reading."""


@dataclass
class Comparison:
    first: Aligned
    second: Aligned
    pairs: Pairs
    categories: list[str]
    subcategories: list[str | None]


def decisions(context: Context, work: Work) -> Decisions:
    return {
        (row["passage_id"], row["position"], row["quoted"], row["counterpart"]): (
            row["review_id"],
            row["value"],
        )
        for row in context.reviews("variants", work)
    }


def compare(
    table: WordTable,
    couples: Sequence[tuple[Aligned, Aligned]],
    classifier: Classifier,
    decided: Decisions,
) -> list[Comparison]:
    names = np.array([name.replace("damaged", "unclassifiable") for name in NAMES], object)
    comparisons, differing = [], []
    for first, second in couples:
        pairs = pair_rows(table, first, second)
        comparisons.append(
            Comparison(first, second, pairs, names[pairs.kinds].tolist(), [None] * len(pairs.kinds))
        )
        places = np.flatnonzero(pairs.kinds == DIFFERENT).tolist()
        differing.append(
            {
                at: (reading(first, pairs.first, at), reading(second, pairs.second, at))
                for at in places
            }
        )
    distinct = list({words: None for own in differing for words in own.values()})
    verdicts = dict(zip(distinct, classifier.classify(distinct), strict=True))
    for comparison, own in zip(comparisons, differing, strict=True):
        for at, (one, two) in own.items():
            category, subcategory, _, _ = verdicts[one, two]
            if decided:
                ours = comparison.first.row.place(comparison.pairs.first.tokens[at])
                theirs = comparison.second.row.place(comparison.pairs.second.tokens[at])
                keys = (
                    (ours.passage_id, ours.position, one, two),
                    (theirs.passage_id, theirs.position, two, one),
                )
                _, reviewed = max(decided.get(key, (0, category)) for key in keys)
                category, subcategory = reviewed, subcategory if reviewed == category else None
            comparison.categories[at], comparison.subcategories[at] = category, subcategory
    return comparisons
