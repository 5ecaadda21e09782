"""A question in the numbers of the corpus index, for compiled code."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.analysis.units import CONTEXT_WORDS
from girsa.corpus.index.tokens import CorpusIndex, Integers
from girsa.text.letter_codes import WIDTH, Codes, encode_ink
from girsa.text.word import GAP, is_damaged, surviving
from girsa_analyzers.restore.question import Question
from girsa_analyzers.restore.scribe import HABITS, Habits, Spelling, spelling_of
from girsa_analyzers.restore.statistics import cores_of, statistics_of
from girsa_analyzers.reuse.sources import BIBLE

REACH = 24
"""How many words on each side are aligned with parallels."""
MARGIN = REACH + 2

# What a slot of context holds, where not a skeleton.
DAMAGED, OPEN, UNSEEN = -1, -2, -3
# The columns of `Setting.words` and of `Setting.ranges`.
SKELETON, FORM, CORE = range(3)
HIDDEN, OWN_WORK, SCRIPTURE = range(3)
# Those of `Setting.profile`.
VAVS, YODS, NUNS, ACRONYMS, SCHOOL = range(5)

_RAREST_WORD, _SURVIVING_LETTER = 10.0, 1.8
_WITNESSES, _WORDS_OF_A_SCRIBE, _MOST_INKS = 16, 1500, 1 << 18
_TRAITS, _SCANNED = 8, 500


class Setting(NamedTuple):
    words: Integers
    """The context in reading order, with the lacuna at `at` and a margin of open slots at each end."""
    weights: NDArray[np.float32]
    """In nats: a word is worth its surprise."""
    inks: Codes
    at: int
    ranges: Integers
    same_place: Integers
    """The passages that have the lacuna's own reference."""
    profile: NDArray[np.float32]


class Surroundings:
    """Remembers what it has worked out about each ink, since the contexts of lacunae overlap."""

    def __init__(self, index: CorpusIndex) -> None:
        self.index, self.statistics = index, statistics_of(index)
        self.form, self.spelling = (
            lru_cache(1 << 17)(self._form),
            lru_cache(1 << 17)(self._spelling),
        )
        self._scribe = lru_cache(64)(self._traits_of_witness)
        self._rows: dict[str, int] = {}
        self._words, self._weights = (
            np.empty((_MOST_INKS, 3), np.int32),
            np.empty(_MOST_INKS, np.float32),
        )
        self._inks = np.empty((_MOST_INKS, WIDTH), np.uint8)
        self._traits = np.zeros((_MOST_INKS, _TRAITS + 2 * HABITS), np.float32)

    def _form(self, word: str) -> int:
        """0 if the corpus lacks this spelling."""
        corpus, skeleton = self.index.arrays, self.index.skeleton(word)
        forms = corpus.forms_by_skeleton[
            corpus.skeleton_form_starts[skeleton] : corpus.skeleton_form_starts[skeleton + 1]
        ].tolist()
        return next(
            (int(corpus.usual_forms[form]) for form in forms if self.index.forms[form] == word), 0
        )

    def count(self, word: str) -> int:
        return int(self.index.arrays.form_counts[self.form(word)])

    def is_outside(self, start: int, end: int, hidden: tuple[int, int]) -> bool:
        """Whether a sample of these postings has one that is not hidden."""
        tokens = self.index.arrays.postings[start:end][:: (end - start) // _SCANNED + 1]
        return bool(((tokens < hidden[0]) | (tokens >= hidden[1])).any())

    def has_elsewhere(self, form: int, hidden: tuple[int, int]) -> bool:
        """In any spelling."""
        skeleton, starts = self.index.arrays.form_skeletons[form], self.index.arrays.skeleton_starts
        return self.is_outside(starts[skeleton], starts[skeleton + 1], hidden)

    def _spelling(self, word: str) -> Spelling:
        return spelling_of(word, self.count)

    def _learn(self, ink: str) -> int:
        row, corpus = self._rows.setdefault(ink, len(self._rows)), self.index.arrays
        self._inks[row], self._traits[row] = encode_ink([ink])[0], 0
        if is_damaged(ink):
            self._words[row] = OPEN if ink == GAP else DAMAGED, 0, 0
            self._weights[row] = min(len(surviving(ink)) * _SURVIVING_LETTER, _RAREST_WORD)
            return row
        spelling, form = self.spelling(ink), self.form(ink)
        skeleton = self.index.skeleton(spelling.plain) or self.index.skeleton(ink)
        self._words[row] = skeleton or UNSEEN, form, cores_of(self._inks[row : row + 1])[0]
        # Counts are smoothed, or in a tiny corpus every word would look common.
        rarity = np.log(
            (len(corpus.tokens) + 5000)
            / max(corpus.skeleton_starts[skeleton + 1] - corpus.skeleton_starts[skeleton], 1)
        )
        self._weights[row] = min(rarity, _RAREST_WORD) * (skeleton > 0)
        self._traits[row, :_TRAITS] = (
            *self.statistics.fullness[form],
            ink[-2:] == "ין",
            ink[-2:] == "ים",
            '"' in ink,
            1,
        )
        self._traits[row, [_TRAITS + habit for habit in spelling.possible]] = 1
        self._traits[row, [_TRAITS + HABITS + habit for habit in spelling.followed]] = 1
        return row

    def _rows_of(self, inks: list[str]) -> NDArray[np.intp]:
        if len(self._rows) + len(inks) > _MOST_INKS:
            self._rows.clear()
        known = self._rows
        return np.array([known[ink] if ink in known else self._learn(ink) for ink in inks], np.intp)

    def _traits_of_witness(self, start: int, end: int) -> NDArray[np.float32]:
        """Counts for as much as one context, since a scroll may change hands."""
        tokens = self.index.arrays.tokens[start : end : (end - start) // _WORDS_OF_A_SCRIBE + 1]
        traits = self._traits[
            self._rows_of([self.index.forms[form] for form in tokens.tolist()])
        ].sum(0)
        return np.asarray(traits * min(CONTEXT_WORDS / max(traits[_TRAITS - 1], 1), 1), np.float32)

    def of(self, question: Question) -> tuple[Setting, Habits]:
        index, place, margin = self.index, question.place, [GAP] * MARGIN
        token = index.token_at(place) if place.passage_id else -1
        traits = (
            self._scribe(*index.range_of(place.work, place.witness))
            if token >= 0 and not question.hidden
            else 0
        )
        rows = self._rows_of(
            [*margin, *question.before[::-1], question.ink, *question.after, *margin]
        )
        traits = traits + self._traits[rows].sum(0)
        habits = Habits(traits[_TRAITS : _TRAITS + HABITS], traits[_TRAITS + HABITS :])
        vavs, yods, vav_spread, yod_spread, nuns, mems, acronyms, count = traits[:_TRAITS].tolist()
        profile = [
            vavs / (vav_spread + 2),
            yods / (yod_spread + 2),
            (nuns - mems) / (nuns + mems + 3),
        ]
        profile += [(acronyms + 0.1) ** 0.5 / (count + 20) ** 0.5 * 5, habits.school()]
        own = (
            (max(token - len(question.before), 0), token + len(question.after) + 1)
            if token >= 0
            else (0, 0)
        )
        setting = Setting(
            *(
                self._words[rows],
                self._weights[rows],
                self._inks[rows],
                MARGIN + len(question.before),
            ),
            np.array(
                [question.hidden or own, index.range_of(place.work), index.range_of(BIBLE)],
                np.int32,
            ),
            np.array(
                index.passages_of(place.work, place.ref)[:_WITNESSES] if place.ref else (), np.int32
            ),
            np.array(profile, np.float32),
        )
        return setting, habits
