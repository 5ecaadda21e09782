"""The words that could fill a lacuna: from parallels, from the text around it, and from the language model."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from girsa.compiled import compiled, compiled_inner
from girsa.corpus.index.building import BREAK
from girsa.corpus.index.tokens import Arrays, Integers
from girsa.text.letter_codes import ABBREVIATION, FOREIGN, Codes, fits, fitting
from girsa.text.word import surviving
from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.restore.features import KINSHIP, echoes, features
from girsa_analyzers.restore.ink import obeys, respelled
from girsa_analyzers.restore.language import Votes, cast_votes, rough_score
from girsa_analyzers.restore.parallels import Parallels, find_parallels
from girsa_analyzers.restore.question import Question
from girsa_analyzers.restore.relatives import relatives
from girsa_analyzers.restore.scribe import Habits
from girsa_analyzers.restore.setting import FORM, SKELETON, Setting, Surroundings
from girsa_analyzers.restore.statistics import Statistics

_FROM_PARALLELS, _FROM_CONTEXT, _FROM_LANGUAGE, _FROM_VOCABULARY = 28, 22, 45, 30
_SPELLINGS, _RELATIVES, _STRONG = 4, 16, 14.0
_RESPELLED, _UNEXPECTED_HABIT = 6, 0.1


class Candidates(NamedTuple):
    forms: Integers
    features: Floats
    """A row for each form, and a last one for "some other word"."""
    parallels: Parallels
    habits: Habits
    relatives: dict[str, float]
    """Of the best parallel's word, whether the corpus has them or not."""
    by_habit: dict[str, float]
    """The forms that obey the ink only in a habitual spelling, each with how well that suits this scribe."""


class Gatherer:
    def __init__(self, settings: Surroundings) -> None:
        self.settings = settings
        self._related = lru_cache(1 << 14)(self._related_forms)

    def _related_forms(self, word: str) -> dict[int, float]:
        forms = ((self.settings.form(other), weight) for other, weight in relatives(word).items())
        return dict([(form, weight) for form, weight in forms if form][:_RELATIVES][::-1])

    def __call__(self, question: Question, also: list[int] | None = None) -> Candidates:
        """`also` are forms to consider in any case, if they fit."""
        index, (setting, habits) = self.settings.index, self.settings.of(question)
        parallels, word = find_parallels(index.arrays, setting, (-1, 1)), ""
        if (totals := parallels.left + parallels.right).max(initial=0) >= _STRONG:
            theirs = index.forms[index.arrays.tokens[parallels.tokens[totals.argmax()]]]
            word = self.settings.spelling(theirs).plain
        given = dict.fromkeys(also or (), 0.0) | (self._related(word) if word else {})
        arrays = np.array([*given], np.int32), np.array([*given.values()], np.float32)
        by_habit = (
            self._by_habit(question.ink, parallels, habits) if surviving(question.ink) else {}
        )
        excused = np.array([*map(self.settings.form, by_habit)], np.int32)
        forms, rows = _gather(
            index.arrays, self.settings.statistics, setting, parallels, excused, *arrays
        )
        return Candidates(forms, rows, parallels, habits, relatives(word) if word else {}, by_habit)

    def _by_habit(self, ink: str, parallels: Parallels, habits: Habits) -> dict[str, float]:
        index, found = self.settings.index, {}
        best = parallels.tokens[
            np.argsort(-(parallels.left + parallels.right), kind="stable")[:_RESPELLED]
        ]
        for word in map(index.forms.__getitem__, dict.fromkeys(index.arrays.tokens[best].tolist())):
            if respelled(self.settings, word, ink) not in (None, word):
                spellings = habits.spell(self.settings.spelling(word), 0.02)
                share = sum(share for text, share in spellings.items() if obeys(text, ink))
                found[word] = min(_UNEXPECTED_HABIT + 2 * share, 1.0)
        return found


@compiled_inner
def _is_candidate(corpus: Arrays, ink: Codes, form: int) -> bool:
    """A Hebrew form that fits. A truncated one counts only if the ink shows its geresh."""
    codes = corpus.form_codes[form]
    if form <= BREAK or corpus.form_letters[form] >> FOREIGN & 1 or not fits(ink, codes):
        return False
    truncated = marked = False
    for at in range(len(codes) - 1):
        truncated |= codes[at] == ABBREVIATION and not codes[at + 1]
        marked |= ink[at] == ABBREVIATION
    return marked or not truncated


@compiled_inner
def _take(corpus: Arrays, ink: Codes, form: int, chosen: Integers, size: int) -> int:
    """Adds a form to the first `size` of `chosen`, and returns their new number."""
    for at in range(size):
        if chosen[at] == corpus.usual_forms[form]:
            return size
    if size == len(chosen) or not _is_candidate(corpus, ink, form):
        return size
    chosen[size] = corpus.usual_forms[form]
    return size + 1


@compiled_inner
def _take_skeleton(
    corpus: Arrays, ink: Codes, skeleton: int, spellings: int, chosen: Integers, size: int
) -> int:
    """Adds the commonest spellings that fit."""
    start = corpus.skeleton_form_starts[skeleton]
    for at in range(start, min(corpus.skeleton_form_starts[skeleton + 1], start + 30)):
        if spellings and _is_candidate(corpus, ink, corpus.forms_by_skeleton[at]):
            size, spellings = (
                _take(corpus, ink, corpus.forms_by_skeleton[at], chosen, size),
                spellings - 1,
            )
    return size


@compiled
def _choose(
    corpus: Arrays,
    setting: Setting,
    parallels: Parallels,
    votes: Votes,
    echo: Floats,
    excused: Integers,
    given: Integers,
) -> Integers:
    ink, chosen, size = setting.inks[setting.at], np.empty(256, np.int32), len(excused)
    chosen[:size] = excused
    for form in given:
        size = _take(corpus, ink, form, chosen, size)
    most, seen = size + _FROM_PARALLELS, {0}
    for at in np.argsort(
        -(parallels.left + parallels.right + parallels.same_place), kind="mergesort"
    ):
        if size < most:
            size = _take(corpus, ink, corpus.tokens[parallels.tokens[at]], chosen, size)
            skeleton = corpus.skeletons[parallels.tokens[at]]
            if skeleton not in seen:
                seen.add(skeleton)
                size = _take_skeleton(
                    corpus, ink, skeleton, _SPELLINGS if len(seen) < 4 else 1, chosen, size
                )
    most = size + _FROM_CONTEXT
    distances = np.abs(np.arange(len(echo)) - setting.at)
    for slot in np.argsort(-(echo + setting.weights * 0.4 - 1.5 * np.log(distances + 4.0))):
        skeleton = setting.words[slot, SKELETON]
        if size < most and skeleton > 0:
            size = _take(corpus, ink, setting.words[slot, FORM], chosen, size)
            if skeleton not in seen:
                seen.add(skeleton)
                size = _take_skeleton(corpus, ink, skeleton, 1, chosen, size)
    most, scores = size + _FROM_LANGUAGE, np.empty(votes.size[0] - 1, np.float32)
    for row in range(1, votes.size[0]):
        scores[row - 1] = -rough_score(corpus, votes, row, votes.skeletons[row])
    for row in np.argsort(scores) + 1:
        if size < most and votes.skeletons[row] not in seen:
            size = _take_skeleton(
                corpus, ink, votes.skeletons[row], 2 if size < most - 30 else 1, chosen, size
            )
    if size < most or (ink[ink > 0] <= ABBREVIATION).any():
        for form in fitting(ink, corpus.form_codes, corpus.form_letters, _FROM_VOCABULARY):
            size = _take(corpus, ink, form, chosen, size)
    return chosen[:size]


@compiled
def _gather(
    corpus: Arrays,
    statistics: Statistics,
    setting: Setting,
    parallels: Parallels,
    excused: Integers,
    given: Integers,
    kinship: Floats,
) -> tuple[Integers, Floats]:
    """The `excused` forms need not fit the ink. `kinship` is how near each given form is to the best parallel's."""
    votes, echo = cast_votes(corpus, statistics, setting), echoes(setting)
    forms = _choose(corpus, setting, parallels, votes, echo, excused, given)
    rows = features(corpus, statistics, setting, parallels, votes, echo, forms)
    for row in range(len(forms)):
        for at in range(len(given)):
            if corpus.form_skeletons[given[at]] == corpus.form_skeletons[forms[row]]:
                rows[row, KINSHIP] = max(rows[row, KINSHIP], np.log1p(50 * kinship[at]))
    return forms, rows
