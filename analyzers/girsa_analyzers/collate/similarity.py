"""How alike two words are, from 0 to 1, to someone who knows how scribes write."""

from girsa.compiled import compiled
from girsa.text.letter_codes import ABBREVIATION, Codes, fits
from girsa_analyzers.collate.alphabets import FIRST_OTHER_CODE
from girsa_analyzers.collate.edit_distance import Scratch, closeness, word_length
from girsa_analyzers.collate.forms import ABBREVIATION_BIT, PARTIAL, UNREADABLE, WHOLE, Forms

ALIKE = 0.55
"""The similarity from which two words are taken to be related."""

# Whole words.
_SAME_READING = 1.0
_SAME_SKELETON = 0.95
_BEST_OF_DIFFERENT_WORDS = 0.93

# An abbreviation and a word.
_KNOWN_MEANING = 0.92
_CUT_SHORT = 0.88  # אומ' and אומר
_BEGINS_UP_TO_SIGN = 0.75  # הקב"ה and הקבלה
_BEGINS_ACRONYM = 0.6  # הקב"ה and הקדוש

# A damaged word and another.
_NOTHING_LEGIBLE = 0.4
_FITS = 0.5
_FOR_EACH_FITTING_LETTER = 0.13
_BEST_FIT = 0.95
_BEST_MISFIT = 0.8
_LEAST_WITH_DAMAGED = 0.35
_LEAST_WITH_WHOLE = 0.1


@compiled
def similarity(forms: Forms, first: int, second: int, scratch: Scratch) -> float:
    """Of two forms. A word with nothing legible is a little like any other."""
    # From here on, the first is the more damaged.
    if forms.legibility[first] < forms.legibility[second]:
        first, second = second, first
    if forms.legibility[first] == UNREADABLE:
        return _NOTHING_LEGIBLE
    if forms.legibility[first] == PARTIAL:
        other_is_whole = forms.legibility[second] == WHOLE
        return _of_partial_word(forms.codes[first], forms.codes[second], other_is_whole, scratch)
    if forms.keys[first] == forms.keys[second]:
        return _SAME_READING
    if forms.skeletons[first] == forms.skeletons[second]:
        return _SAME_SKELETON
    score = 0.0
    if forms.sign_sets[first] & forms.sign_sets[second]:
        score = _BEST_OF_DIFFERENT_WORDS * closeness(
            forms.codes[first], forms.codes[second], scratch
        )
    if forms.sign_sets[first] & ABBREVIATION_BIT:
        score = max(score, _of_abbreviation(forms, first, second))
    if forms.sign_sets[second] & ABBREVIATION_BIT:
        score = max(score, _of_abbreviation(forms, second, first))
    return score


@compiled
def _of_partial_word(partial: Codes, other: Codes, other_is_whole: bool, scratch: Scratch) -> float:
    if other_is_whole and fits(partial, other):
        letter_count = 0
        for sign in partial:
            if 0 < sign < ABBREVIATION or sign >= FIRST_OTHER_CODE:
                letter_count += 1
        return min(_FITS + _FOR_EACH_FITTING_LETTER * letter_count, _BEST_FIT)
    least = _LEAST_WITH_WHOLE if other_is_whole else _LEAST_WITH_DAMAGED
    return max(_BEST_MISFIT * closeness(partial, other, scratch), least)


@compiled
def _of_abbreviation(forms: Forms, short: int, full: int) -> float:
    """How well the form `short` abbreviates `full`, or a phrase that begins with it."""
    for meaning in forms.meanings[short]:
        if meaning == forms.skeletons[full]:
            return _KNOWN_MEANING
    abbreviation = forms.codes[short]
    word = forms.codes[full]
    shared = 0
    while word[shared] and abbreviation[shared] == word[shared]:
        shared += 1
    if shared == 0:
        return 0.0
    if abbreviation[shared] == ABBREVIATION:
        ends_there = abbreviation[shared + 1] == 0
        return _CUT_SHORT if ends_there else _BEGINS_UP_TO_SIGN
    is_acronym = abbreviation[word_length(abbreviation) - 1] != ABBREVIATION
    return _BEGINS_ACRONYM if is_acronym else 0.0
