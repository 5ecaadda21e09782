"""The features that come from the text around the lacuna."""

import numpy as np

from girsa.compiled import compiled, compiled_inner
from girsa.corpus.index.tokens import Arrays, Integers
from girsa.text.letter_codes import FOREIGN
from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.networks.features import FeatureRow, FeatureRows
from girsa_analyzers.restore.evidence.context import LEFT, MARGIN, REACH, RIGHT, IndexedContext
from girsa_analyzers.restore.evidence.statistics import Statistics

_HALF_AS_NEAR = 8
"""The distance at which an occurrence counts for a half."""


@compiled
def measure(
    rows: FeatureRows,
    forms: Integers,
    corpus: Arrays,
    statistics: Statistics,
    context: IndexedContext,
    echoes: Floats,
) -> None:
    for number, form in enumerate(forms):
        skeleton = corpus.form_skeletons[form]
        _measure_candidate(rows[number], form, skeleton, statistics.cores[form], context, echoes)
    _measure_lacuna(rows[-1], context)


@compiled_inner
def _measure_candidate(
    row: FeatureRow, form: int, skeleton: int, core: int, context: IndexedContext, echoes: Floats
) -> None:
    same_spelling = 0
    other_spelling = 0
    for slot in range(MARGIN, len(echoes) - MARGIN):
        distance = abs(slot - context.lacuna)
        if context.skeletons[slot] == skeleton:
            if context.forms[slot] == form:
                same_spelling += 1
            else:
                other_spelling += 1
            row.echo = max(row.echo, echoes[slot])
            row.echo_sum += echoes[slot] ** 2 / 20
            row.nearness += _nearness(distance)
            if distance == 1:
                row.repeats_neighbour = 1
            elif distance == 2:
                row.repeats_second_neighbour = 1
        elif context.cores[slot] == core:
            row.core_echo = max(row.core_echo, echoes[slot])
            row.core_nearness += _nearness(distance)

    row.context_count = np.log1p(np.float32(same_spelling + other_spelling))
    row.same_spelling_in_context = np.log1p(same_spelling)
    row.other_spelling_in_context = np.log1p(other_spelling)
    row.echo = np.log1p(row.echo)
    row.echo_sum = np.log1p(row.echo_sum)
    row.nearness = np.log1p(row.nearness)
    row.core_echo = np.log1p(row.core_echo)
    row.core_nearness = np.log1p(row.core_nearness)


@compiled_inner
def _nearness(distance: int) -> float:
    return _HALF_AS_NEAR / (_HALF_AS_NEAR + distance)


@compiled
def _measure_lacuna(row: FeatureRow, context: IndexedContext) -> None:
    ink = context.inks[context.lacuna]
    row.surviving_letters = np.count_nonzero((ink > 0) & (ink <= FOREIGN))
    row.distance_before = np.log(_distance_to_telling_word(context, LEFT))
    row.distance_after = np.log(_distance_to_telling_word(context, RIGHT))
    row.weight_before = context.weights[context.lacuna - 1]
    row.weight_after = context.weights[context.lacuna + 1]
    row.telling_words = np.log1p(np.count_nonzero(context.weights))


@compiled_inner
def _distance_to_telling_word(context: IndexedContext, step: int) -> int:
    distance = 1
    while distance < REACH and context.weights[context.lacuna + step * distance] == 0:
        distance += 1
    return distance
