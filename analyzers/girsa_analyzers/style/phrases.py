"""The phrases that drove a score."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from girsa_analyzers.style.features import Stream
from girsa_analyzers.style.model import StyleModel

_SHOWN = 4


def telling_phrases(
    model: StyleModel, stream: Stream, texts: Sequence[Sequence[str]], labels: NDArray[np.int64]
) -> list[str]:
    """For each text, as written, the n-grams that most favour its label over the other classes."""
    found = [(size, *stream.ngrams(size)) for size in (1, 2, 3)]
    starts, columns = (np.concatenate([entry[part] for entry in found]) for part in (1, 2))
    ends = starts + np.repeat(
        [size - 1 for size, _, _ in found], [len(entry[1]) for entry in found]
    )
    owners = stream.texts[starts]
    pulls = model.weights[columns, labels[owners]] - model.weights[columns].mean(1)
    order = np.lexsort((-pulls, owners))
    bounds = owners[order].searchsorted(np.arange(len(texts) + 1)).tolist()
    phrases = []
    for text, low, high in zip(texts, bounds, bounds[1:], strict=False):
        chosen: dict[str, range] = {}
        for at in order[low : min(high, low + 3 * _SHOWN)].tolist():
            words = range(stream.sources[starts[at]], stream.sources[ends[at]] + 1)
            if (
                pulls[at] > 0
                and len(chosen) < _SHOWN
                and all(set(words).isdisjoint(other) for other in chosen.values())
            ):
                chosen[" ".join(text[words.start : words.stop])] = words
        phrases.append("; ".join(chosen))
    return phrases
