"""MsBERT's test: each full word is masked in turn, and a guess counts if it is right but for medial vav and yod."""

import re
from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from girsa.text.letters import skeleton
from girsa_analyzers.encoder.vocabulary import REACH

if TYPE_CHECKING:
    from girsa_analyzers.encoder.inference import Encoder

RANKS = (1, 3, 10)
_FULL_WORD = re.compile("[א-ת]{2,}")

HeldOut = tuple[Sequence[str], Sequence[int]]
"""An unbroken stretch of words, and which of them may be tested."""


def masked_word_accuracy(
    encoder: "Encoder", texts: Sequence[HeldOut], most: int
) -> dict[str, float]:
    """Percentages, on a fixed sample of the words."""
    spots = [
        (text, at) for text, tested in texts for at in tested if _FULL_WORD.fullmatch(text[at])
    ]
    spots = Random(0).sample(spots, min(most, len(spots)))
    windows = [
        encoder.window(text[max(at - REACH, 0) : at][::-1], text[at + 1 : at + 1 + REACH])
        for text, at in spots
    ]
    ranks = []
    for number, chances in encoder.probabilities(windows):
        text, at = spots[number]
        guesses = [skeleton(encoder.words[word]) for word in np.argsort(-chances)[: RANKS[-1]]]
        ranks.append(
            guesses.index(skeleton(text[at])) if skeleton(text[at]) in guesses else RANKS[-1]
        )
    shares = {
        f"top {n}": round(100 * float(np.mean(np.array(ranks) < n)), 1) for n in RANKS if ranks
    }
    return shares | {"words": len(ranks)}
