"""The words of the database that an editor has given a lemma, which the lexicon learns from."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from girsa import Context, Selection, Texts
from girsa_analyzers.held_out import is_held_out

ANNOTATED_TEXTS = Texts(Selection(), "annotated")

_ANNOTATED_WORDS = """
    SELECT split_part(ref, ':', 1) AS chapter, letters AS word, lemma, morphology,
           count(*) AS occurrences
    FROM words
    WHERE lemma IS NOT NULL AND lemma <> '' AND state IN ('extant', 'uncertain')
    GROUP BY 1, 2, 3, 4
"""


class AnnotatedWord(NamedTuple):
    """A word of one chapter, with its lemma and morphology as its source gives them."""

    chapter: str
    word: str
    lemma: str
    morphology: str | None
    occurrences: int


class WordRecord(NamedTuple):
    """The same, counted over all chapters. A lexicon is stored as a list of these."""

    word: str
    lemma: str
    morphology: str
    occurrences: int


def annotated_words(context: Context) -> list[AnnotatedWord]:
    rows = context.sql(_ANNOTATED_WORDS, reads=[ANNOTATED_TEXTS])
    return [AnnotatedWord(**row) for row in rows]


def outside_held_out_chapters(words: Iterable[AnnotatedWord]) -> list[AnnotatedWord]:
    return [word for word in words if not is_held_out(word.chapter)]


def records(words: Iterable[AnnotatedWord]) -> list[WordRecord]:
    """Sorted, so that a lexicon does not depend on the order in which the rows came."""
    counts: Counter[tuple[str, str, str]] = Counter()
    for word in words:
        counts[word.word, word.lemma, word.morphology or ""] += word.occurrences
    return [WordRecord(*key, occurrences) for key, occurrences in sorted(counts.items())]
