"""Fits how much an encoder is trusted beside the corpus, on masked intact words of the corpus."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from girsa.analysis.units import CONTEXT_WORDS
from girsa.corpus.index.tokens import CorpusIndex
from girsa.text.letters import skeleton
from girsa.text.word import LOST
from girsa_analyzers.restore.damage.lacuna import LacunaInk
from girsa_analyzers.restore.damage.masking import partly_lost
from girsa_analyzers.restore.ranking.citing import words_until_break
from girsa_analyzers.restore.ranking.mixing import MixingExample, fit_mixing_weights
from girsa_analyzers.restore.ranking.words import WordRanker

MASKED_WORDS = 1200

_FEWEST_HELD_OUT_WORDS = 2000
_CONTEXT_SIZES = [8, 30, CONTEXT_WORDS]
_SHARE_PARTLY_LOST = 0.15
_SHARE_WITH_WORK_HIDDEN = 2 / 3


class _MaskedWord(NamedTuple):
    lacuna: LacunaInk
    answer: str


def weigh_encoder(ranker: WordRanker, held_out: Sequence[Sequence[str]]) -> list[float]:
    """`held_out` has the work and siglum of each witness that the encoder was not trained on."""

    def plain_skeleton(word: str) -> str:
        return skeleton(ranker.lookup.spelling(word).plain)

    masked = list(_masked_words(ranker.lookup.index, held_out))
    examples = []
    for number, evidence in ranker.evidence([word.lacuna for word in masked]):
        if evidence.mixing_features is None:
            continue
        answer = plain_skeleton(masked[number].answer)
        is_right = [plain_skeleton(word) == answer for word in evidence.words]
        is_right.append(not any(is_right))
        examples.append(MixingExample(evidence.mixing_features, np.array(is_right)))
    return fit_mixing_weights(examples)


def _masked_words(index: CorpusIndex, held_out: Sequence[Sequence[str]]) -> Iterator[_MaskedWord]:
    """Each has its witness hidden from the evidence, and most have all of its work hidden."""
    sizes = _sizes_of_witnesses(index, held_out)
    count = min(MASKED_WORDS, sum(sizes.values()))
    if not count:
        return
    random = Random(0)
    tokens = index.arrays.tokens
    # The square root keeps the longest witnesses from supplying nearly all of the words.
    weights = [size**0.5 for size in sizes.values()]
    for work, siglum in random.choices(list(sizes), weights, k=count):
        start, end = index.range_of(work, siglum)
        token = random.randrange(start, end)
        reach = random.choice(_CONTEXT_SIZES)
        answer = index.forms[tokens[token]]
        if len(answer) <= 1 or not answer.isalpha():
            continue
        forms_before = tokens[max(token - reach, start) : token].tolist()
        forms_after = tokens[token + 1 : token + 1 + reach].tolist()
        ink = partly_lost(answer, random) if random.random() < _SHARE_PARTLY_LOST else LOST
        hides_work = random.random() < _SHARE_WITH_WORK_HIDDEN
        lacuna = LacunaInk(
            ink,
            before=words_until_break(reversed(forms_before), index),
            after=words_until_break(forms_after, index),
            hidden=index.range_of(work) if hides_work else (start, end),
        )
        yield _MaskedWord(lacuna, answer)


def _sizes_of_witnesses(
    index: CorpusIndex, held_out: Sequence[Sequence[str]]
) -> dict[tuple[str, str], int]:
    """The witnesses to mask words in: the held-out ones if they are enough, or else all."""
    sizes = {}
    for _, work, siglum in index.witnesses:
        start, end = index.range_of(work, siglum)
        sizes[work, siglum] = end - start
    unseen = {
        (work, siglum): sizes[work, siglum] for work, siglum in held_out if (work, siglum) in sizes
    }
    return unseen if sum(unseen.values()) >= _FEWEST_HELD_OUT_WORDS else sizes
