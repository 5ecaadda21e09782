"""MsBERT's test of an encoder: full words are masked one at a time, and the encoder guesses them.

A guess counts if it is right but for medial vav and yod.
"""

import re
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from girsa.text.letters import skeleton
from girsa_analyzers.encoder.vocabulary import REACH
lazy from girsa_analyzers.encoder.inference import Encoder

RANKS = (1, 3, 10)
"""Accuracy is reported for the right word being among this many first guesses."""

_FULL_WORD = re.compile("[א-ת]{2,}")


class HeldOutStretch(NamedTuple):
    """An unbroken stretch of text that the encoder has not been trained on."""

    words: Sequence[str]
    testable: Sequence[int]
    """The positions of the words that may be tested."""


class _TestWord(NamedTuple):
    word: str
    before: Sequence[str]
    """Nearest first."""
    after: Sequence[str]


def _sample_of_words(stretches: Sequence[HeldOutStretch], most: int) -> list[_TestWord]:
    """The same sample each time, so that the scores of two checkpoints can be compared."""
    places = [
        (stretch.words, position)
        for stretch in stretches
        for position in stretch.testable
        if _FULL_WORD.fullmatch(stretch.words[position])
    ]
    sample = []
    for words, position in Random(0).sample(places, min(most, len(places))):
        before = words[max(position - REACH, 0) : position]
        after = words[position + 1 : position + 1 + REACH]
        sample.append(_TestWord(words[position], before[::-1], after))
    return sample


def masked_word_accuracy(
    encoder: Encoder, stretches: Sequence[HeldOutStretch], most: int
) -> dict[str, float]:
    """The percentage for each of `RANKS`, as "top 1" and so on, and the number of "words"."""
    sample = _sample_of_words(stretches, most)
    if not sample:
        return {"words": 0}
    windows = [encoder.window(test.before, test.after) for test in sample]
    right_within = dict.fromkeys(RANKS, 0)
    for index, probabilities in encoder.probabilities(windows):
        likeliest = np.argsort(-probabilities)[: max(RANKS)]
        guesses = [skeleton(encoder.words[number]) for number in likeliest]
        answer = skeleton(sample[index].word)
        for rank in RANKS:
            if answer in guesses[:rank]:
                right_within[rank] += 1
    scores = {f"top {rank}": round(100 * (right_within[rank] / len(sample)), 1) for rank in RANKS}
    return scores | {"words": len(sample)}
