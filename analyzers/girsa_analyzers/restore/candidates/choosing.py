"""Chooses the forms of the corpus that are worth ranking for one lacuna.

Each source of evidence adds its best few forms that obey the ink, up to a quota.
"""

from typing import NamedTuple

import numpy as np

from girsa.compiled import compiled, compiled_inner
from girsa.corpus.index.building import BREAK
from girsa.corpus.index.tokens import Arrays, Integers
from girsa.text.letter_codes import ABBREVIATION, FOREIGN, Codes, fits, fitting
from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.restore.evidence.context import IndexedContext
from girsa_analyzers.restore.evidence.language_model import Votes, language_score
from girsa_analyzers.restore.evidence.parallels import Parallels, by_preference

_MOST_FORMS = 256
_FROM_PARALLELS = 28
_FROM_CONTEXT = 22
_FROM_LANGUAGE = 45
_FROM_VOCABULARY = 30

# The likeliest words come in several spellings, and the others in one.
_TOP_WORDS_OF_PARALLELS = 2
_SPELLINGS_OF_TOP_PARALLELS = 4
_TOP_FORMS_OF_LANGUAGE = 15
_SPELLINGS_OF_TOP_LANGUAGE = 2
_MOST_SPELLINGS_TRIED = 30


class _Shortlist(NamedTuple):
    """The forms that are chosen so far."""

    ink: Codes
    """What they must obey."""
    forms: Integers
    size: Integers
    """One number, held in an array so that it can be changed."""


@compiled
def choose_forms(
    corpus: Arrays,
    context: IndexedContext,
    parallels: Parallels,
    votes: Votes,
    echoes: Floats,
    excused: Integers,
    proposed: Integers,
) -> Integers:
    """The `excused` forms are taken as they are, and the `proposed` ones if they obey the ink."""
    ink = context.inks[context.lacuna]
    shortlist = _Shortlist(ink, np.empty(_MOST_FORMS, np.int32), np.zeros(1, np.int32))
    shortlist.forms[: len(excused)] = excused
    shortlist.size[0] = len(excused)
    for form in proposed:
        _add_form(shortlist, corpus, form)

    seen = _add_from_parallels(shortlist, corpus, parallels)
    _add_from_context(shortlist, corpus, context, echoes, seen)
    has_filled_quota = _add_from_language(shortlist, corpus, votes, seen)
    has_letters = (ink[ink > 0] <= ABBREVIATION).any()
    if has_letters or not has_filled_quota:
        for form in fitting(ink, corpus.form_codes, corpus.form_letters, _FROM_VOCABULARY):
            _add_form(shortlist, corpus, form)
    return shortlist.forms[: _size(shortlist)]


@compiled
def _add_from_parallels(shortlist: _Shortlist, corpus: Arrays, parallels: Parallels) -> set[int]:
    """Returns the skeletons whose spellings have been tried."""
    limit = _size(shortlist) + _FROM_PARALLELS
    seen = set()
    for number in by_preference(parallels):
        if _size(shortlist) >= limit:
            break
        token = parallels.tokens[number]
        _add_form(shortlist, corpus, corpus.tokens[token])
        skeleton = corpus.skeletons[token]
        if skeleton not in seen:
            seen.add(skeleton)
            is_top = len(seen) <= _TOP_WORDS_OF_PARALLELS
            _add_spellings(
                shortlist, corpus, skeleton, _SPELLINGS_OF_TOP_PARALLELS if is_top else 1
            )
    return seen


@compiled
def _add_from_context(
    shortlist: _Shortlist, corpus: Arrays, context: IndexedContext, echoes: Floats, seen: set[int]
) -> None:
    """Prefers words that echo the lacuna's surroundings, are rare, and are near."""
    limit = _size(shortlist) + _FROM_CONTEXT
    distances = np.abs(np.arange(len(echoes)) - context.lacuna)
    promise = echoes + context.weights * 0.4 - 1.5 * np.log(distances + 4.0)
    for slot in np.argsort(-promise):
        if _size(shortlist) >= limit:
            break
        skeleton = context.skeletons[slot]
        if skeleton <= 0:
            continue
        _add_form(shortlist, corpus, context.forms[slot])
        if skeleton not in seen:
            seen.add(skeleton)
            _add_spellings(shortlist, corpus, skeleton, 1)


@compiled
def _add_from_language(shortlist: _Shortlist, corpus: Arrays, votes: Votes, seen: set[int]) -> bool:
    """Returns whether the quota was filled."""
    start = _size(shortlist)
    skeletons = votes.skeletons[1 : votes.row_count[0]]
    scores = np.empty(len(skeletons), np.float32)
    for row, skeleton in enumerate(skeletons, 1):
        scores[row - 1] = language_score(corpus, votes, row, skeleton)
    for number in np.argsort(-scores):
        added = _size(shortlist) - start
        if added >= _FROM_LANGUAGE:
            break
        if skeletons[number] not in seen:
            spellings = _SPELLINGS_OF_TOP_LANGUAGE if added < _TOP_FORMS_OF_LANGUAGE else 1
            _add_spellings(shortlist, corpus, skeletons[number], spellings)
    return _size(shortlist) - start >= _FROM_LANGUAGE


@compiled_inner
def _size(shortlist: _Shortlist) -> int:
    return int(shortlist.size[0])


@compiled_inner
def _add_spellings(shortlist: _Shortlist, corpus: Arrays, skeleton: int, wanted: int) -> None:
    """Adds the commonest spellings of a word that obey the ink."""
    start = corpus.skeleton_form_starts[skeleton]
    end = min(corpus.skeleton_form_starts[skeleton + 1], start + _MOST_SPELLINGS_TRIED)
    for form in corpus.forms_by_skeleton[start:end]:
        if _is_candidate(corpus, shortlist.ink, form):
            _add_form(shortlist, corpus, form)
            wanted -= 1
            if not wanted:
                break


@compiled_inner
def _add_form(shortlist: _Shortlist, corpus: Arrays, form: int) -> None:
    """Adds a form if it is new, obeys the ink and has room."""
    size = _size(shortlist)
    usual_form = corpus.usual_forms[form]
    for chosen in shortlist.forms[:size]:
        if chosen == usual_form:
            return
    if size < _MOST_FORMS and _is_candidate(corpus, shortlist.ink, form):
        shortlist.forms[size] = usual_form
        shortlist.size[0] += 1


@compiled_inner
def _is_candidate(corpus: Arrays, ink: Codes, form: int) -> bool:
    """A Hebrew form that obeys the ink. A truncated one counts only if the ink shows its geresh."""
    letters = corpus.form_codes[form]
    if form <= BREAK or corpus.form_letters[form] >> FOREIGN & 1 or not fits(ink, letters):
        return False
    is_truncated = False
    ink_has_geresh = False
    for position in range(len(letters) - 1):
        is_truncated |= letters[position] == ABBREVIATION and not letters[position + 1]
        ink_has_geresh |= ink[position] == ABBREVIATION
    return ink_has_geresh or not is_truncated
