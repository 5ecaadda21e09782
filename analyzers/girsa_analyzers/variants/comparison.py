"""Two rows of a table as classified pairs, which the stemma and the exports are made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from girsa import Context
from girsa_analyzers.collate.pairing import DIFFERENT, NAMES, Pairs, pair_rows, reading
from girsa_analyzers.collate.table import Aligned, Table
from girsa_analyzers.variants.classifier import Classifier

ORTHOGRAPHICAL = "orthographical"

Decisions = Mapping[tuple[int, str, str], tuple[int, str]]
"""The number and category of each review, by the second row's passage and the two readings."""


@dataclass
class Comparison:
    first: Aligned
    second: Aligned
    pairs: Pairs
    categories: list[str]
    subcategories: list[str | None]


def decisions(context: Context, work: str) -> Decisions:
    query = """SELECT passage_id, counterpart, quoted, review_id, value FROM reviews
               WHERE topic = 'variants' AND work = %s ORDER BY review_id"""
    return {(a, b, c): (id, value) for a, b, c, id, value in (row.values() for row in context.sql(query, [work]))}


def compare(
    table: Table, couples: Sequence[tuple[Aligned, Aligned]], classifier: Classifier, decided: Decisions
) -> list[Comparison]:
    names = np.array([name.replace("damaged", "unclassifiable") for name in NAMES], object)
    comparisons, differing = [], []
    for first, second in couples:
        pairs = pair_rows(table, first, second)
        comparisons.append(Comparison(first, second, pairs, names[pairs.kinds].tolist(), [None] * len(pairs.kinds)))
        places = np.flatnonzero(pairs.kinds == DIFFERENT).tolist()
        differing.append({at: (reading(first, pairs.first, at), reading(second, pairs.second, at)) for at in places})
    distinct = list({words: None for own in differing for words in own.values()})
    verdicts = dict(zip(distinct, classifier.classify(distinct), strict=True))
    for comparison, own in zip(comparisons, differing, strict=True):
        for at, (one, two) in own.items():
            category, subcategory, _, _ = verdicts[one, two]
            if decided:
                ours = comparison.first.row.passages[comparison.pairs.first.tokens[at]].id
                theirs = comparison.second.row.passages[comparison.pairs.second.tokens[at]].id
                reviewed = max(decided.get(key, (0, category)) for key in ((theirs, one, two), (ours, two, one)))[1]
                category, subcategory = reviewed, subcategory if reviewed == category else None
            comparison.categories[at], comparison.subcategories[at] = category, subcategory
    return comparisons
