"""The words of the database that an editor has given a lemma."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from girsa import Context, Selection, Texts
from girsa_analyzers.morphology.lexicon import Record

ANNOTATED = Texts(Selection(), "annotated")


class Annotated(NamedTuple):
    chapter: str
    word: str
    lemma: str
    morphology: str | None
    occurrences: int


def annotated_words(context: Context) -> list[Annotated]:
    rows = context.sql(
        """SELECT split_part(ref, ':', 1), letters, lemma, morphology, count(*) FROM words
           WHERE lemma IS NOT NULL AND lemma <> '' AND state IN ('extant', 'uncertain') GROUP BY 1, 2, 3, 4""",
        reads=[ANNOTATED],
    )
    return [Annotated(*row.values()) for row in rows]


def records(words: Iterable[Annotated]) -> list[Record]:
    counts: Counter[tuple[str, str, str]] = Counter()
    for _, word, lemma, morphology, occurrences in words:
        counts[word, lemma, morphology or ""] += occurrences
    return [(*key, count) for key, count in sorted(counts.items())]
