"""The tagger, a fine-tuned encoder that says which words are quoted without knowing from where."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from girsa_analyzers.quotations.matching import Quotation, WordFlags, covered
from girsa_analyzers.reuse.query import RunningText
lazy from girsa_analyzers.encoder.inference import Encoder

TAGGER_KIND = "quotations"
LABELS = ("text", "quotation")
NOT_QUOTED = LABELS.index("text")
QUOTED = LABELS.index("quotation")

SURE = 0.5
"""A match of this score stands whatever the tagger says, and can teach it."""
TAGGED = 0.5
"""A word counts as tagged from this probability up."""
_DOUBTED = 0.2
"""A weaker match is dropped if the tagger gives its words a lower mean probability than this."""


def stretches(text: RunningText) -> list[slice]:
    """The parts of a text that run on without a break."""
    starts = [
        int(text.starts[number])
        for number, segment in enumerate(text.segments)
        if number == 0 or not segment.continues
    ]
    return [slice(start, end) for start, end in pairwise([*starts, len(text.inks)])]


def tag(tagger: Encoder, text: RunningText) -> NDArray[np.float64]:
    """The probability that each word is quoted."""
    word_lists = [text.inks[stretch] for stretch in stretches(text)]
    logits = np.concatenate(tagger.label_words(word_lists))
    return np.asarray(expit(logits[:, QUOTED] - logits[:, NOT_QUOTED]), np.float64)


def combined(
    text: RunningText, matches: Sequence[Quotation], chances: NDArray[np.float64]
) -> list[Quotation]:
    """The matches, less weak ones that the tagger doubts, and the other words that it tags."""
    quotations = [
        match
        for match in matches
        if match.score >= SURE or chances[match.first : match.last + 1].mean() >= _DOUBTED
    ]
    only_tagged = (chances >= TAGGED) & ~covered(text, quotations)
    for stretch in stretches(text):
        for start, end in _runs(only_tagged, stretch):
            score = round(float(chances[start:end].mean()), 3)
            quotations.append(Quotation(first=start, last=end - 1, score=score))
    return quotations


def _runs(flags: WordFlags, stretch: slice) -> list[tuple[int, int]]:
    """Where each run of flagged words within a stretch starts and ends."""
    changes = np.flatnonzero(np.diff(flags[stretch], prepend=False, append=False)) + stretch.start
    return [(start, end) for start, end in changes.reshape(-1, 2).tolist()]
