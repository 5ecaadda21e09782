"""Compares the main language of each document with the one that its editor gave."""

from collections import Counter
from collections.abc import Sequence

from girsa.text.language import UNDETERMINED, main_language
from girsa.text.passage_languages import languages_of
from girsa_training.languages.texts import LabelledText

TESTED_FOLD = 0


def _language_of(text: LabelledText) -> str:
    """As an import would give it."""
    words = Counter[str]()
    for line, language in zip(text.lines, languages_of(text.lines), strict=True):
        words[language] += len(line.split())
    return main_language(words) if words else UNDETERMINED


def accuracy_rows(documents: Sequence[LabelledText]) -> list[tuple[str, int, float]]:
    """For each language and for all: how many documents there are, and the share that is right."""
    totals = Counter[str]()
    right = Counter[str]()
    for document in documents:
        groups = [document.language, "all"]
        totals.update(groups)
        if _language_of(document) == document.language:
            right.update(groups)
    return [(group, total, round(right[group] / total, 3)) for group, total in totals.most_common()]
