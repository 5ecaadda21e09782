"""Finds words that two rows both have, near each other but in another order.

A *place* is one of the columns in which either row has a word, numbered in order.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled
from girsa_analyzers.collate.edit_distance import Scratch
from girsa_analyzers.collate.forms import WHOLE, Forms
from girsa_analyzers.collate.similarity import similarity
from girsa_analyzers.collate.workspace import NONE, Flags, Integers

# The similarity that a word must have with a word elsewhere, to be paired with that one.
_TO_LEAVE_NO_PARTNER = 0.62
_TO_LEAVE_A_PARTNER = 0.78
_BETTER_THAN_PARTNER_BY = 0.2
_NEVER = 2.0

# How many places words may have moved.
_FARTHEST = 60
_ONE_WORD = 9
_ONE_DOUBTFUL_WORD = 3
_FOR_EACH_FURTHER_WORD = 10

_LONGEST_PHRASE = 60
_WIDEST_STEP_IN_PHRASE = 2
_SHORT_WORD = 2
"""Words of up to so many letters are so common that two of them may be near by chance."""
_COST_OF_EACH_PLACE = 0.01


class FacingRows(NamedTuple):
    """Two rows side by side. Each array has an entry for each place."""

    first_forms: Integers
    """NONE where the row has no word."""
    second_forms: Integers
    is_movable: Flags
    """Whether the words here may be paired with others instead."""
    is_attested: Flags
    """Whether both rows have this part of the text."""
    passages: Integers
    """A number for the passage of the first row."""


class _LooseWords(NamedTuple):
    """The places of the words that could be paired elsewhere."""

    first_places: NDArray[np.intp]
    second_places: NDArray[np.intp]
    thresholds: NDArray[np.float32]
    """For every place, the similarity that it takes to draw a word away from it."""


class _MovedPhrase(NamedTuple):
    """Loose words that follow each other in both rows. The starts are indices among those words."""

    first_start: int
    second_start: int
    length: int
    cost: float
    """Lower for a phrase that is longer, more alike and nearer."""


@compiled
def find_transpositions(forms: Forms, rows: FacingRows, scratch: Scratch) -> Integers:
    """For each place, the place where the second row has the first row's word, or NONE."""
    loose = _loose_words(forms, rows, scratch)
    phrases = _moved_phrases(forms, rows, loose, scratch)
    costs = np.array([phrase.cost for phrase in phrases])
    partners = np.full(len(rows.is_movable), NONE, np.int32)
    is_taken = np.zeros(len(rows.is_movable), np.bool_)
    for number in np.argsort(costs, kind="mergesort"):
        phrase = phrases[number]
        first_places = loose.first_places[phrase.first_start :]
        second_places = loose.second_places[phrase.second_start :]
        is_free = True
        for word in range(phrase.length):
            if partners[first_places[word]] != NONE or is_taken[second_places[word]]:
                is_free = False
        if is_free:
            for word in range(phrase.length):
                partners[first_places[word]] = second_places[word]
                is_taken[second_places[word]] = True
    return partners


@compiled
def _loose_words(forms: Forms, rows: FacingRows, scratch: Scratch) -> _LooseWords:
    place_count = len(rows.is_movable)
    thresholds = np.full(place_count, _NEVER, np.float32)
    first_is_loose = np.zeros(place_count, np.bool_)
    second_is_loose = np.zeros(place_count, np.bool_)
    for place in np.flatnonzero(rows.is_movable):
        first = rows.first_forms[place]
        second = rows.second_forms[place]
        first_is_whole = first != NONE and forms.legibility[first] == WHOLE
        second_is_whole = second != NONE and forms.legibility[second] == WHOLE
        if first == NONE or second == NONE:
            thresholds[place] = _TO_LEAVE_NO_PARTNER
        elif first_is_whole and second_is_whole:
            with_partner = similarity(forms, first, second, scratch)
            thresholds[place] = max(with_partner + _BETTER_THAN_PARTNER_BY, _TO_LEAVE_A_PARTNER)
        if thresholds[place] <= 1:
            first_is_loose[place] = first_is_whole
            second_is_loose[place] = second_is_whole
    return _LooseWords(np.flatnonzero(first_is_loose), np.flatnonzero(second_is_loose), thresholds)


@compiled
def _moved_phrases(
    forms: Forms, rows: FacingRows, loose: _LooseWords, scratch: Scratch
) -> list[_MovedPhrase]:
    """Every phrase that may have moved. The longer it is, the further it may have gone."""
    phrases = []
    for second_start, second_place in enumerate(loose.second_places):
        nearest = np.searchsorted(loose.first_places, second_place - _FARTHEST)
        beyond = np.searchsorted(loose.first_places, second_place + _FARTHEST)
        for first_start in range(nearest, beyond):
            first_place = loose.first_places[first_start]
            distance = abs(first_place - second_place)
            is_attested = rows.is_attested[first_place] or rows.is_attested[second_place]
            if not is_attested and distance > _ONE_DOUBTFUL_WORD:
                continue
            length, total_similarity = _match_phrase(
                forms, rows, loose, first_start, second_start, scratch
            )
            if length == 0:
                continue
            allowed = _allowed_for_one_word(forms, rows, first_place, second_place)
            if distance <= allowed + _FOR_EACH_FURTHER_WORD * (length - 1):
                cost = _COST_OF_EACH_PLACE * distance - total_similarity
                phrases.append(_MovedPhrase(first_start, second_start, length, cost))
    return phrases


@compiled
def _match_phrase(
    forms: Forms,
    rows: FacingRows,
    loose: _LooseWords,
    first_start: int,
    second_start: int,
    scratch: Scratch,
) -> tuple[int, float]:
    """How many loose words are alike from these two on, and the sum of their similarities."""
    first_places = loose.first_places
    second_places = loose.second_places
    most = min(len(first_places) - first_start, len(second_places) - second_start, _LONGEST_PHRASE)
    length = 0
    total_similarity = 0.0
    while length < most:
        first_place = first_places[first_start + length]
        second_place = second_places[second_start + length]
        if first_place == second_place:
            break
        if length > 0:
            first_step = first_place - first_places[first_start + length - 1]
            second_step = second_place - second_places[second_start + length - 1]
            if max(first_step, second_step) > _WIDEST_STEP_IN_PHRASE:
                break
        first = rows.first_forms[first_place]
        second = rows.second_forms[second_place]
        score = similarity(forms, first, second, scratch)
        if score < max(loose.thresholds[first_place], loose.thresholds[second_place]):
            break
        length += 1
        total_similarity += score
    return length, total_similarity


@compiled
def _allowed_for_one_word(
    forms: Forms, rows: FacingRows, first_place: int, second_place: int
) -> int:
    """How far the word may have moved alone: not far if it is short, or leaves its passage."""
    first_is_short = forms.codes[rows.first_forms[first_place], _SHORT_WORD] == 0
    second_is_short = forms.codes[rows.second_forms[second_place], _SHORT_WORD] == 0
    leaves_passage = rows.passages[first_place] != rows.passages[second_place]
    if first_is_short or second_is_short or leaves_passage:
        return _ONE_DOUBTFUL_WORD
    return _ONE_WORD
