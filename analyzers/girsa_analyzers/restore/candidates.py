"""The words that could fill a lacuna, each with what the corpus says for it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled
from girsa.corpus.index import Arrays, CorpusIndex, Integers, phrase_range
from girsa.text.letter_codes import FOREIGN, Codes, encode_ink, fits, fitting
from girsa_analyzers.restore.parallels import Parallels, Side, find_parallels, side
from girsa_analyzers.restore.question import Question

FEATURES = 28
_FROM_PARALLELS, _SPELLINGS, _FROM_VOCABULARY, _WITNESSES = 40, 4, 30, 16
_ABSENT = -20.0


class Candidates(NamedTuple):
    forms: Integers
    features: NDArray[np.float32]
    """A row for each form, and a last one for "some other word"."""
    parallels: Parallels


def gather(index: CorpusIndex, question: Question) -> Candidates:
    ink = encode_ink([question.ink])[0]
    left, right = side(index, question.before), side(index, question.after)
    same_place = np.array(index.passages_of(question.work, question.ref)[:_WITNESSES])
    parallels = find_parallels(index.arrays, ink, left, right, same_place)
    forms = _forms(index.arrays, ink, parallels)
    return Candidates(forms, _features(index.arrays, ink, left, right, parallels, forms), parallels)


@compiled
def _forms(corpus: Arrays, ink: Codes, parallels: Parallels) -> Integers:
    """The words of the best parallels, their other spellings, and the commonest words, as far as they fit."""
    chosen = {}
    for at in np.argsort(-(parallels.left + parallels.right + parallels.same_place), kind="mergesort"):
        stem = corpus.stems[parallels.tokens[at]]
        start = corpus.stem_form_starts[stem]
        spellings = corpus.forms_by_stem[start : min(corpus.stem_form_starts[stem + 1], start + 30)]
        taken = 0
        for form in np.append(corpus.tokens[parallels.tokens[at]], spellings):
            if fits(ink, corpus.form_codes[form]) and not corpus.form_letters[form] >> FOREIGN & 1:
                chosen[corpus.usual_forms[form]] = True
                taken += 1
                if taken > (_SPELLINGS if len(chosen) < _FROM_PARALLELS // 3 else 0):
                    break
        if len(chosen) >= _FROM_PARALLELS:
            break
    for form in fitting(ink, corpus.form_codes, corpus.form_letters, _FROM_VOCABULARY):
        chosen[corpus.usual_forms[form]] = True
    return np.array(list(chosen), np.int32)


@compiled
def _count(corpus: Arrays, stem: int) -> float:
    return float(corpus.stem_starts[stem + 1] - corpus.stem_starts[stem]) if stem > 0 else 0.0


@compiled
def _pairs(corpus: Arrays, first: int, second: int) -> float:
    if first <= 0 or second <= 0:
        return 0.0
    start, end = phrase_range(corpus, first, second)
    return float(end - start)


@compiled
def _distance_to_ink(context: Side) -> float:
    for slot in range(len(context.weights)):
        if context.weights[slot] > 0:
            return float(slot)
    return 30.0


@compiled
def _features(
    corpus: Arrays, ink: Codes, left: Side, right: Side, parallels: Parallels, forms: Integers
) -> NDArray[np.float32]:
    rows = np.zeros((len(forms) + 1, FEATURES), np.float32)
    totals = parallels.left + parallels.right
    stems, written = corpus.stems[parallels.tokens], corpus.usual_forms[corpus.tokens[parallels.tokens]]
    best = totals.max() if len(totals) else 0.0
    votes = np.exp((totals - best) / 2)
    before = left.stems[0] if len(left.stems) else 0
    after = right.stems[0] if len(right.stems) else 0
    for at, form in enumerate(forms):
        stem, row = corpus.form_stems[form], rows[at]
        top = own = here = sides = share = own_share = 0.0
        count = 0
        for place in range(len(totals)):
            if stems[place] == stem:
                count += 1
                share += votes[place]
                if totals[place] > top:
                    top, sides = totals[place], min(parallels.left[place], parallels.right[place])
                if parallels.same_place[place]:
                    here = max(here, totals[place] + 1)
                if written[place] == form:
                    own = max(own, totals[place])
                    own_share += votes[place]
        row[0] = np.log(corpus.form_counts[form] / len(corpus.tokens))
        row[1] = np.log(corpus.form_counts[form] / _count(corpus, stem))
        row[2], row[3] = np.log1p(_pairs(corpus, before, stem)), np.log1p(_pairs(corpus, stem, after))
        row[4], row[5], row[6] = np.log1p(top), np.log1p(sides), np.log1p(count)
        row[7], row[8] = np.log1p(best - top), np.log1p(top - own)
        row[9] = max(np.log(share / (votes.sum() + 1e-9) + 1e-12), _ABSENT)
        row[10] = (own_share + 1e-9) / (share + 2e-9)
        row[11], row[12] = here > 0, np.log1p(best + 1 - here) if here else 0.0
        row[13] = np.count_nonzero(corpus.form_codes[form])
    rows[-1, 14] = 1
    rows[:, 15] = np.log1p(best)
    if len(totals):
        rows[:, 16] = np.log1p(min(parallels.left.max(), parallels.right.max()))
        rows[:, 17] = np.log(votes.sum())
        rows[:, 18] = parallels.same_place[totals.argmax()]
    if len(forms):
        rows[:, 19] = rows[:-1, 9].max()
        rows[:, 20] = rows[:-1, 0].max()
    rows[:, 21] = np.count_nonzero((ink > 0) & (ink <= FOREIGN))
    rows[:, 22] = np.log1p(min(_count(corpus, before), _count(corpus, after)))
    rows[:, 23] = np.log1p(max(_count(corpus, before), _count(corpus, after)))
    rows[:, 24] = np.log1p(min(_distance_to_ink(left), _distance_to_ink(right)))
    rows[:, 25] = np.log1p(max(_distance_to_ink(left), _distance_to_ink(right)))
    rows[:, 26] = np.log(len(corpus.tokens))
    rows[:, 27] = np.log1p(best) - np.log1p(left.weights[:8].sum() + right.weights[:8].sum())
    return rows
