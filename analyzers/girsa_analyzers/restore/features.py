"""What each kind of evidence says for each candidate, as the numbers that the ranking network reads."""

import numpy as np

from girsa.compiled import compiled, compiled_inner
from girsa.corpus.index.tokens import Arrays, Integers
from girsa.text.letter_codes import ABBREVIATION, FOREIGN, WIDTH, Codes, code
from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.restore.language import (
    KINDS,
    Votes,
    frequency,
    pair_count,
    rough_score,
    row_of,
    topicality,
)
from girsa_analyzers.restore.parallels import Parallels, within
from girsa_analyzers.restore.setting import (
    ACRONYMS,
    CORE,
    FORM,
    MARGIN,
    NUNS,
    OWN_WORK,
    REACH,
    SCRIPTURE,
    SKELETON,
    UNSEEN,
    VAVS,
    YODS,
    Setting,
)  # fmt: skip
from girsa_analyzers.restore.statistics import Statistics, region_bits
from girsa_analyzers.reuse.matching import within as within_edits

# Where each group of columns begins, and the columns that are read elsewhere.
FREQUENCY, _PARALLELS, _CONTEXT, _SHAPE, _SPELLING, _LANGUAGE = 0, 3, 19, 27, 38, 48
BEST_SCORE, VOTE_SHARE, IN_WITNESS, IN_VERSE, IN_PARALLEL = (
    _PARALLELS + column for column in (0, 1, 2, 3, 4)
)
OWN_SPELLING = _PARALLELS + 9
IN_CONTEXT, ECHO, BY_LANGUAGE, AFTER_LEFT, BEFORE_RIGHT = (
    _CONTEXT,
    _CONTEXT + 1,
    _LANGUAGE,
    _LANGUAGE + 1,
    _LANGUAGE + 2,
)
KINSHIP = _LANGUAGE + 3 + 2 * KINDS
OTHER = KINSHIP + 1
FEATURES = OTHER + 27 + KINDS

_ECHO_REACH = 5
_VAV, _YOD, _MEM, _NUN = code("ו"), code("י"), code("מ"), code("נ")


@compiled
def echoes(setting: Setting) -> Floats:
    """For each word of the context, how much its own surroundings repeat the lacuna's."""
    skeletons, scores = setting.words[:, SKELETON], np.zeros(len(setting.words), np.float32)
    for slot in range(MARGIN, len(skeletons) - MARGIN):
        for step in (-1, 1):
            fade = 1.0
            for distance in range(1, _ECHO_REACH + 1):
                own = setting.at + step * distance
                same = skeletons[own] > 0 and skeletons[own] == skeletons[slot + step * distance]
                scores[slot] += same * fade * setting.weights[own]
                fade *= 0.85 if same else 0.45
    scores[setting.at] = 0
    return scores


@compiled_inner
def _length(codes: Codes) -> int:
    size = 0
    while codes[size]:
        size += 1
    return size


@compiled_inner
def _shared_ends(first: Codes, second: Codes) -> tuple[int, int]:
    """How many letters two words share at their start, and at their end."""
    one, two, start, end = _length(first), _length(second), 0, 0
    while start < min(one, two) and first[start] == second[start]:
        start += 1
    while end < min(one, two) and first[one - 1 - end] == second[two - 1 - end]:
        end += 1
    return start, end


@compiled_inner
def _from_parallels(
    corpus: Arrays,
    setting: Setting,
    parallels: Parallels,
    places: Integers,
    weights: Floats,
    form: int,
    row: Floats,
) -> int:
    """Returns the form of the skeleton's best parallel. `places` has each one's skeleton and form, and `weights` its votes."""
    top = own = here = sides = share = own_share = near_share = best = total = near_total = 0.0
    count = source = 0
    for at in range(len(parallels.tokens)):
        score, token = parallels.left[at] + parallels.right[at], parallels.tokens[at]
        best, total, near_total = (
            max(best, score),
            total + weights[0, at],
            near_total + weights[1, at],
        )
        if places[0, at] == corpus.form_skeletons[form]:
            count, share, near_share = (
                count + 1,
                share + weights[0, at],
                near_share + weights[1, at],
            )
            if score > top:
                top, sides, source = (
                    score,
                    min(parallels.left[at], parallels.right[at]),
                    places[1, at],
                )
                row[10] = corpus.skeletons[token - 1] == setting.words[setting.at - 1, SKELETON]
                row[11] = corpus.skeletons[token + 1] == setting.words[setting.at + 1, SKELETON]
            if parallels.same_place[at]:
                here = max(here, score + 1)
            kind = (
                2
                if within(setting, OWN_WORK, token)
                else 3
                if within(setting, SCRIPTURE, token)
                else 4
            )
            row[kind] = max(row[kind], np.log1p(score))
            if places[1, at] == form:
                own, own_share = max(own, score), own_share + weights[0, at]
    row[0], row[1] = np.log1p(top), np.log(share / (total + 1e-9) + 1e-7)
    row[5], row[6], row[7], row[8] = (
        np.log1p(sides),
        np.log1p(count),
        np.log1p(best - top),
        np.log1p(top - own),
    )
    row[9], row[12] = (
        (own_share + 1e-9) / (share + 2e-9),
        np.log(near_share / (near_total + 1e-9) + 1e-7),
    )
    row[13], row[14], row[15] = here > 0, np.log1p(best + 1 - here) if here else 0.0, own > 0
    return source


@compiled_inner
def _from_context(
    setting: Setting, echo: Floats, skeleton: int, form: int, core: int, row: Floats
) -> tuple[int, int]:
    """Returns how often the context has this spelling, and how often another."""
    count = same = 0
    for slot in range(MARGIN, len(echo) - MARGIN):
        distance = abs(slot - setting.at)
        if setting.words[slot, SKELETON] == skeleton:
            count, same = count + 1, same + (setting.words[slot, FORM] == form)
            row[1], row[2] = max(row[1], echo[slot]), row[2] + 8 / (8 + distance)
            row[3] += echo[slot] ** 2 / 20
            if distance <= 2:
                row[3 + distance] = 1
        elif setting.words[slot, CORE] == core:
            row[6], row[7] = row[6] + 8 / (8 + distance), max(row[7], echo[slot])
    row[0] = count
    for column in (0, 1, 2, 3, 6, 7):
        row[column] = np.log1p(row[column])
    return same, count - same


@compiled
def _fuller_than(corpus: Arrays, statistics: Statistics, setting: Setting, token: int) -> Floats:
    """How many more vavs and yods the scribe writes than a parallel does, in the words that both have.

    And then the share of the context's words that the parallel has at all.
    """
    more, spread = np.zeros(3, np.float32), np.ones(3, np.float32)
    for slot in range(
        max(setting.at - 3 * REACH, 0), min(setting.at + 3 * REACH, len(setting.words))
    ):
        form, there = setting.words[slot, FORM], token + slot - setting.at
        spread[2] += setting.words[slot, SKELETON] > 0 or setting.words[slot, SKELETON] == UNSEEN
        for near in range(max(there - 4, 0), min(there + 5, len(corpus.skeletons)) * (form > 0)):
            if corpus.skeletons[near] in (
                corpus.form_skeletons[form],
                setting.words[slot, SKELETON],
            ):
                more[2] += 1
                for letter in range(2):
                    more[letter] += (
                        statistics.fullness[form, letter]
                        - statistics.fullness[corpus.tokens[near], letter]
                    )
                    spread[letter] += statistics.fullness[form, 2 + letter]
                break
    return more / spread


@compiled
def _familiarity(corpus: Arrays, setting: Setting) -> Floats:
    """How well the corpus would predict the text itself: its known pairs and their counts, near and further off."""
    sums, pairs = np.zeros(4, np.float32), np.ones(4, np.float32)
    for slot in range(max(setting.at - 30, 0), min(setting.at + 30, len(setting.words) - 1)):
        first, second = setting.words[slot, SKELETON], setting.words[slot + 1, SKELETON]
        if (first > 0 or first == UNSEEN) and (second > 0 or second == UNSEEN):
            count, column = (
                pair_count(corpus, setting, first, second),
                2 * (abs(slot - setting.at) > 6),
            )
            sums[column] += count > 0
            sums[column + 1] += np.log1p(count) / 5
            pairs[column : column + 2] += 1
    return sums / pairs


@compiled
def features(
    corpus: Arrays,
    statistics: Statistics,
    setting: Setting,
    parallels: Parallels,
    votes: Votes,
    echo: Floats,
    forms: Integers,
) -> Floats:
    rows, edits = np.zeros((len(forms) + 1, FEATURES), np.float32), np.empty(WIDTH + 1, np.int32)
    totals, at, bits = (
        parallels.left + parallels.right,
        setting.at,
        region_bits(len(corpus.skeletons)),
    )
    first = totals.argmax() if len(totals) else -1
    best, best_token = (
        (totals[first], int(parallels.tokens[first])) if len(totals) else (np.float32(0), 0)
    )
    places, weights = np.empty((2, len(totals)), np.int32), np.empty((2, len(totals)), np.float32)
    for place, token in enumerate(parallels.tokens):
        places[0, place], places[1, place] = (
            corpus.skeletons[token],
            corpus.usual_forms[corpus.tokens[token]],
        )
        weights[0, place] = np.exp((totals[place] - best) / 2)
        weights[1, place] = (
            np.exp((totals[place] - best) / 3) * votes.affinity[token >> bits] ** 0.7
        )
    before, after, theirs = (
        setting.words[at - 1, SKELETON],
        setting.words[at + 1, SKELETON],
        corpus.tokens[best_token],
    )
    fuller = _fuller_than(corpus, statistics, setting, best_token)
    for number, form in enumerate(forms):
        row, skeleton, codes = rows[number], corpus.form_skeletons[form], corpus.form_codes[form]
        row[FREQUENCY] = np.log(frequency(corpus, skeleton))
        row[1] = np.log(corpus.form_counts[form] / len(corpus.skeletons)) - row[FREQUENCY]
        row[2] = topicality(statistics, votes, skeleton)
        source = _from_parallels(
            corpus, setting, parallels, places, weights, form, row[_PARALLELS:]
        )
        same, others = _from_context(
            setting, echo, skeleton, form, statistics.cores[form], row[_CONTEXT:]
        )

        shape, size = row[_SHAPE:], _length(codes)
        shape[0], shape[1] = size, statistics.cores[form] == statistics.cores[theirs]
        shape[2] = within_edits(codes, corpus.form_codes[theirs], 1, edits)
        start, end = _shared_ends(codes, corpus.form_codes[theirs])
        shape[3], shape[4], shape[5] = start / size, end / size, codes[0] == _VAV
        for side in range(2):
            start, end = _shared_ends(codes, setting.inks[at - 1 + 2 * side])
            shape[6 + 2 * side], shape[7 + 2 * side] = min(start, 1), min(end, 2)
        shape[10] = (corpus.form_letters[form] >> ABBREVIATION & 1) * (
            setting.profile[ACRONYMS] + 0.5
        )

        spelling = row[_SPELLING:]
        spelling[0], spelling[1] = np.log1p(same), np.log1p(others)
        for letter in (VAVS, YODS):
            beyond = statistics.fullness[form, letter] - statistics.fullness[source or form, letter]
            spelling[2 + 3 * letter] = statistics.fullness[form, letter] * setting.profile[letter]
            spelling[3 + 3 * letter], spelling[4 + 3 * letter] = beyond, beyond * fuller[letter]
        if size > 2 and codes[size - 2] == _YOD:
            spelling[8] = (codes[size - 1] == _NUN) * 1.0 - (codes[size - 1] == _MEM)
            spelling[9] = spelling[8] * setting.profile[NUNS]

        own = row_of(votes, skeleton, False)
        row[BY_LANGUAGE] = rough_score(corpus, votes, own, skeleton)
        row[AFTER_LEFT] = np.log1p(pair_count(corpus, setting, before, skeleton))
        row[BEFORE_RIGHT] = np.log1p(pair_count(corpus, setting, skeleton, after))
        for kind in range(KINDS):
            share = votes.counts[own, kind, 1] / (votes.totals[kind, 1] + 1e-9)
            row[_LANGUAGE + 3 + 2 * kind] = np.log1p(votes.counts[own, kind, 0])
            row[_LANGUAGE + 4 + 2 * kind] = np.log1p(share * 300)

    shared, ink = rows[-1, OTHER:], setting.inks[at]
    shared[1], shared[2] = np.log1p(best), np.log(weights[0].sum() + 1)
    if len(totals):
        shared[3], shared[4] = (
            np.log1p(min(parallels.left.max(), parallels.right.max())),
            parallels.same_place[first],
        )
        shared[5] = np.log1p(parallels.left.max() + parallels.right.max() - best)
        shared[6] = within(setting, SCRIPTURE, best_token)
    for number, column in enumerate((VOTE_SHARE, BEST_SCORE, FREQUENCY, ECHO, BY_LANGUAGE)):
        shared[7 + number] = rows[:-1, column].max() if len(forms) else 0
    shared[12], shared[13] = (
        np.count_nonzero((ink > 0) & (ink <= FOREIGN)),
        np.log(len(corpus.tokens)),
    )
    shared[14] = np.log1p(best) - np.log1p(setting.weights[at - 8 : at + 9].sum())
    for side in range(2):
        step, distance = 2 * side - 1, 1
        while distance < REACH and setting.weights[at + step * distance] == 0:
            distance += 1
        shared[15 + side], shared[17 + side] = (
            np.log(distance),
            setting.weights[at + step] * (distance == 1),
        )
    shared[19], shared[20] = setting.profile[-1], np.abs(fuller[:2]).sum()
    shared[21] = np.log1p(np.count_nonzero(setting.weights))
    shared[22], shared[23:27] = fuller[2], _familiarity(corpus, setting)
    shared[27:] = np.log1p(votes.totals[:, 0])
    for number in range(len(forms)):
        rows[number, OTHER:] = shared
    shared[0] = 1
    return rows
