"""MsBERT's test: each full word is masked in turn, and a guess counts if it is right but for medial vav and yod."""

import re
from collections.abc import Sequence
from random import Random

import numpy as np

from girsa.text.letters import skeleton
from girsa_analyzers.encoder.inference import REACH, Encoder

RANKS = (1, 3, 10)
_FULL_WORD = re.compile("[א-ת]{2,}")


def masked_word_accuracy(encoder: Encoder, texts: Sequence[Sequence[str]], most: int) -> dict[str, float]:
    """Percentages, on a fixed sample of the words. `texts` are unbroken stretches of ink."""
    spots = [(text, at) for text in texts for at, ink in enumerate(text) if _FULL_WORD.fullmatch(ink)]
    spots = Random(0).sample(spots, min(most, len(spots)))
    windows = [encoder.window(text[max(at - REACH, 0) : at][::-1], text[at + 1 : at + 1 + REACH]) for text, at in spots]
    ranks = []
    for number, chances in encoder.probabilities(windows):
        text, at = spots[number]
        guesses = [skeleton(encoder.words[word]) for word in np.argsort(-chances)[: RANKS[-1]]]
        ranks.append(guesses.index(skeleton(text[at])) if skeleton(text[at]) in guesses else RANKS[-1])
    shares = {f"top {n}": round(100 * float(np.mean(np.array(ranks) < n)), 1) for n in RANKS if ranks}
    return shares | {"words": len(ranks)}
