"""Looks up single words in the corpus: their forms, their spellings, and where they occur."""

from functools import lru_cache
from itertools import product

from girsa.corpus.index.tokens import CorpusIndex
from girsa_analyzers.restore.damage.constraints import obeys
from girsa_analyzers.restore.evidence.statistics import statistics_of
from girsa_analyzers.restore.spelling.habits import Spelling, habitual_spellings, spelling_of

_REMEMBERED_WORDS = 1 << 17
_SAMPLED_POSTINGS = 500


class CorpusLookup:
    """The index, with the statistics derived from it. It remembers the words that it is asked."""

    def __init__(self, index: CorpusIndex) -> None:
        self.index = index
        self.statistics = statistics_of(index)
        self.form = lru_cache(_REMEMBERED_WORDS)(self._form)
        """The number of a word's form, or 0 if the corpus lacks this spelling."""
        self.spelling = lru_cache(_REMEMBERED_WORDS)(self._spelling)
        """How a word stands to scribes' habits."""

    def _form(self, word: str) -> int:
        corpus = self.index.arrays
        skeleton = self.index.skeleton(word)
        start = corpus.skeleton_form_starts[skeleton]
        end = corpus.skeleton_form_starts[skeleton + 1]
        for form in corpus.forms_by_skeleton[start:end].tolist():
            if self.index.forms[form] == word:
                return int(corpus.usual_forms[form])
        return 0

    def _spelling(self, word: str) -> Spelling:
        return spelling_of(word, self._count)

    def _count(self, word: str) -> int:
        return int(self.index.arrays.form_counts[self.form(word)])

    def any_outside(self, start: int, end: int, hidden: tuple[int, int]) -> bool:
        """Whether a sample of this range of postings has a token that is not hidden."""
        stride = (end - start) // _SAMPLED_POSTINGS + 1
        tokens = self.index.arrays.postings[start:end:stride]
        hidden_start, hidden_end = hidden
        return bool(((tokens < hidden_start) | (tokens >= hidden_end)).any())

    def occurs_outside(self, form: int, hidden: tuple[int, int]) -> bool:
        """Whether the text that is not hidden has this word, in any spelling."""
        skeleton = self.index.arrays.form_skeletons[form]
        starts = self.index.arrays.skeleton_starts
        return self.any_outside(starts[skeleton], starts[skeleton + 1], hidden)

    def respelled(self, text: str, ink: str) -> str | None:
        """The text, with its first and last words spelled by a habit if the ink demands it.

        The answer is None if no such spelling obeys the ink.
        """
        if obeys(text, ink):
            return text
        words = text.split()
        choices = [
            habitual_spellings(self.spelling(word).plain)
            if position in (0, len(words) - 1)
            else [word]
            for position, word in enumerate(words)
        ]
        for spellings in product(*choices):
            respelled = " ".join(spellings)
            if obeys(respelled, ink):
                return respelled
        return None
