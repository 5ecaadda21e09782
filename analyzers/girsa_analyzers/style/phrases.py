"""The phrases that drove a score."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from girsa_analyzers.style.features import NGRAM_SIZES
from girsa_analyzers.style.levelled_texts import LevelledTexts, Numbers
from girsa_analyzers.style.model import StyleModel

SEPARATOR = "; "
_MOST_SHOWN = 4
# The strongest n-grams often overlap, so more are tried than are shown.
_MOST_TRIED = 3 * _MOST_SHOWN


def telling_phrases(
    model: StyleModel, texts: LevelledTexts, written: Sequence[Sequence[str]], labels: Numbers
) -> list[str]:
    """For each text, the n-grams that most favour its label over the other classes.

    They are given as they are in `written`, which has the words that `texts` was made from.
    """
    by_size = {size: texts.ngrams(size) for size in NGRAM_SIZES}
    firsts = np.concatenate([ngrams.starts for ngrams in by_size.values()])
    lasts = np.concatenate([ngrams.starts + size - 1 for size, ngrams in by_size.items()])
    columns = np.concatenate([ngrams.columns for ngrams in by_size.values()])
    text_numbers = texts.texts[firsts]
    pulls = model.weights[columns, labels[text_numbers]] - model.weights[columns].mean(axis=1)

    # The n-grams that favour the label at all, by text, and within one from the strongest.
    ranked = np.lexsort((-pulls, text_numbers))
    ranked = ranked[pulls[ranked] > 0]
    text_starts = text_numbers[ranked].searchsorted(np.arange(texts.count + 1)).tolist()

    phrases = []
    for words, (start, end) in zip(written, pairwise(text_starts), strict=True):
        strongest = ranked[start:end][:_MOST_TRIED]
        first_positions = texts.written_positions[firsts[strongest]].tolist()
        last_positions = texts.written_positions[lasts[strongest]].tolist()
        bounds = zip(first_positions, last_positions, strict=True)
        extents = [range(first, last + 1) for first, last in bounds]
        phrases.append(SEPARATOR.join(_separate_phrases(words, extents)))
    return phrases


def _separate_phrases(words: Sequence[str], extents: Sequence[range]) -> list[str]:
    """The wording of the first few extents that overlap no earlier one."""
    chosen: dict[str, range] = {}
    for extent in extents:
        if all(set(extent).isdisjoint(other) for other in chosen.values()):
            chosen[" ".join(words[extent.start : extent.stop])] = extent
        if len(chosen) == _MOST_SHOWN:
            break
    return list(chosen)
