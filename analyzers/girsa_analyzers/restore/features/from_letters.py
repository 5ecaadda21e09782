"""The features that come from a candidate's letters: its shape, and how it suits the scribe.

"The rival" is the word that the best parallel has. Where the scribe did not write that word, the
right one often resembles it.
"""

from typing import NamedTuple

import numpy as np

from girsa.compiled import compiled, compiled_inner
from girsa.corpus.index.tokens import Arrays, Integers
from girsa.text.letter_codes import ABBREVIATION, WIDTH, Codes, code
from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.networks.features import FeatureRow, FeatureRows
from girsa_analyzers.restore.evidence.context import REACH, IndexedContext, is_intact
from girsa_analyzers.restore.evidence.parallels import Parallels, best_token
from girsa_analyzers.restore.evidence.scribe import ScribeProfile
from girsa_analyzers.restore.evidence.statistics import VAVS, YODS, Statistics
from girsa_analyzers.reuse.matching import within as within_edits

_VAV = code("ו")
_YOD = code("י")
_MEM = code("מ")
_NUN = code("נ")

_COMPARED_WORDS = 3 * REACH
_GREATEST_DRIFT = 4
"""How far a word may be from its expected place in the rival's text."""
_KINSHIP_SCALE = 50


class Kin(NamedTuple):
    """Forms that are related to the rival."""

    forms: Integers
    weights: Floats
    """As `spelling.relatives` gives them."""


class _RivalText(NamedTuple):
    """How the context compares with the text around the rival."""

    fuller: Floats
    """How many more VAVS and YODS the scribe writes, in the words that both texts have."""
    overlap: float
    """The share of the context's words that both have."""


@compiled
def measure(
    rows: FeatureRows,
    forms: Integers,
    corpus: Arrays,
    statistics: Statistics,
    context: IndexedContext,
    parallels: Parallels,
    sources: Integers,
    kin: Kin,
) -> None:
    """`sources` has, for each candidate, the form that its own best parallel has."""
    rival_token = best_token(parallels)
    rival = corpus.tokens[rival_token]
    rival_text = _compare_texts(corpus, statistics, context, rival_token)
    edit_row = np.empty(WIDTH + 1, np.int32)
    for number, form in enumerate(forms):
        row = rows[number]
        letters = corpus.form_codes[form]
        row.length = _length(letters)
        row.starts_with_vav = letters[0] == _VAV
        row.has_core_of_rival = statistics.cores[form] == statistics.cores[rival]
        row.kinship = _kinship(form, corpus.form_skeletons, kin)
        if corpus.form_letters[form] >> ABBREVIATION & 1:
            row.abbreviation_fit = context.scribe.acronyms + 0.5
        _compare_with_rival(row, letters, corpus.form_codes[rival], edit_row)
        _compare_with_neighbours(row, letters, context)
        _measure_plural(row, letters, context.scribe)
        _measure_fullness(row, form, sources[number], statistics, context.scribe, rival_text)

    lacuna = rows[-1]
    lacuna.scribe_school = context.scribe.school
    lacuna.fullness_difference = np.abs(rival_text.fuller).sum()
    lacuna.overlap_with_rival = rival_text.overlap


@compiled_inner
def _length(letters: Codes) -> int:
    length = 0
    while letters[length]:
        length += 1
    return length


@compiled_inner
def _shared_start(first: Codes, second: Codes) -> int:
    shared = 0
    while first[shared] and first[shared] == second[shared]:
        shared += 1
    return shared


@compiled_inner
def _shared_end(first: Codes, second: Codes) -> int:
    first_last = _length(first) - 1
    second_last = _length(second) - 1
    shared = 0
    while (
        shared <= min(first_last, second_last)
        and first[first_last - shared] == second[second_last - shared]
    ):
        shared += 1
    return shared


@compiled_inner
def _compare_with_rival(row: FeatureRow, letters: Codes, rival: Codes, edit_row: Integers) -> None:
    length = _length(letters)
    row.one_edit_from_rival = within_edits(letters, rival, 1, edit_row)
    row.start_shared_with_rival = _shared_start(letters, rival) / length
    row.end_shared_with_rival = _shared_end(letters, rival) / length


@compiled_inner
def _compare_with_neighbours(row: FeatureRow, letters: Codes, context: IndexedContext) -> None:
    """Neighbouring words often share a prefix, and agree in their endings."""
    before = context.inks[context.lacuna - 1]
    after = context.inks[context.lacuna + 1]
    row.starts_like_word_before = _shared_start(letters, before) > 0
    row.ends_like_word_before = min(_shared_end(letters, before), 2)
    row.starts_like_word_after = _shared_start(letters, after) > 0
    row.ends_like_word_after = min(_shared_end(letters, after), 2)


@compiled_inner
def _kinship(form: int, form_skeletons: Integers, kin: Kin) -> float:
    weight = np.float32(0)
    for number, relative in enumerate(kin.forms):
        if form_skeletons[relative] == form_skeletons[form]:
            weight = max(weight, kin.weights[number])
    return float(np.log1p(_KINSHIP_SCALE * weight))


@compiled_inner
def _measure_plural(row: FeatureRow, letters: Codes, scribe: ScribeProfile) -> None:
    length = _length(letters)
    if length > 2 and letters[length - 2] == _YOD:
        if letters[length - 1] == _NUN:
            row.plural_ending = 1
        elif letters[length - 1] == _MEM:
            row.plural_ending = -1
        row.plural_ending_fit = row.plural_ending * scribe.nun_plurals


@compiled_inner
def _measure_fullness(
    row: FeatureRow,
    form: int,
    source: int,
    statistics: Statistics,
    scribe: ScribeProfile,
    rival_text: _RivalText,
) -> None:
    fullness = statistics.fullness
    row.vav_fit = fullness[form, VAVS] * scribe.vavs
    row.vavs_beyond_parallel = fullness[form, VAVS] - fullness[source, VAVS]
    row.vavs_beyond_parallel_fit = row.vavs_beyond_parallel * rival_text.fuller[VAVS]
    row.yod_fit = fullness[form, YODS] * scribe.yods
    row.yods_beyond_parallel = fullness[form, YODS] - fullness[source, YODS]
    row.yods_beyond_parallel_fit = row.yods_beyond_parallel * rival_text.fuller[YODS]


@compiled
def _compare_texts(
    corpus: Arrays, statistics: Statistics, context: IndexedContext, rival_token: int
) -> _RivalText:
    # The divisors start at 1, which draws a short context towards 0.
    extra_letters = np.zeros(2, np.float32)
    variances = np.ones(2, np.float32)
    shared_words = 0
    words = 1
    start = max(context.lacuna - _COMPARED_WORDS, 0)
    end = min(context.lacuna + _COMPARED_WORDS, len(context.skeletons))
    for slot in range(start, end):
        if is_intact(context.skeletons[slot]):
            words += 1
        form = context.forms[slot]
        if not form:
            continue
        expected_token = rival_token + slot - context.lacuna
        their_form = _same_word_near(corpus, expected_token, form, context.skeletons[slot])
        if their_form < 0:
            continue
        shared_words += 1
        for letter in (VAVS, YODS):
            theirs = statistics.fullness[their_form, letter]
            extra_letters[letter] += statistics.fullness[form, letter] - theirs
            variances[letter] += statistics.fullness_variance[form, letter]
    return _RivalText(fuller=extra_letters / variances, overlap=shared_words / words)


@compiled_inner
def _same_word_near(corpus: Arrays, token: int, form: int, plain_skeleton: int) -> int:
    """The form in which the corpus has this word near the token, or -1."""
    start = max(token - _GREATEST_DRIFT, 0)
    end = min(token + _GREATEST_DRIFT + 1, len(corpus.skeletons))
    for near in range(start, end):
        if corpus.skeletons[near] in (corpus.form_skeletons[form], plain_skeleton):
            return int(corpus.tokens[near])
    return -1
