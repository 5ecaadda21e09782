"""Compares the language of most of each document's words with the one that its editor gave."""

from collections import Counter
from collections.abc import Sequence

from girsa.text.language import UNDETERMINED
from girsa.text.passage_languages import languages_of
from girsa_training.languages.texts import LabelledText

TESTED_FOLD = 0


def main_language(text: LabelledText) -> str:
    """As an import would give it."""
    words = Counter[str]()
    for line, language in zip(text.lines, languages_of(text.lines), strict=True):
        words[language] += len(line.split())
    return max(words, key=words.__getitem__, default=UNDETERMINED)


def accuracy_rows(documents: Sequence[LabelledText]) -> list[tuple[str, int, float]]:
    """For each language and for all: how many documents there are, and the share that is right."""
    totals = Counter[str]()
    right = Counter[str]()
    for document in documents:
        groups = [document.language, "all"]
        totals.update(groups)
        if main_language(document) == document.language:
            right.update(groups)
    return [(group, total, round(right[group] / total, 3)) for group, total in totals.most_common()]
