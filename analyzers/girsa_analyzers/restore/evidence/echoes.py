"""A text as evidence for itself: a formula that recurs near the lacuna may have its word."""

import numpy as np

from girsa.compiled import compiled
from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.restore.evidence.context import LEFT, MARGIN, RIGHT, IndexedContext

_COMPARED_WORDS = 5
_FADE_AFTER_MATCH = 0.85
_FADE_AFTER_MISMATCH = 0.45


@compiled
def find_echoes(context: IndexedContext) -> Floats:
    """For each word of the context, how far its own neighbours repeat the lacuna's, in nats."""
    skeletons = context.skeletons
    echoes = np.zeros(len(skeletons), np.float32)
    for slot in range(MARGIN, len(skeletons) - MARGIN):
        for step in (LEFT, RIGHT):
            fade = 1.0
            for distance in range(1, _COMPARED_WORDS + 1):
                neighbour = context.lacuna + step * distance
                skeleton = skeletons[neighbour]
                if skeleton > 0 and skeleton == skeletons[slot + step * distance]:
                    echoes[slot] += fade * context.weights[neighbour]
                    fade *= _FADE_AFTER_MATCH
                else:
                    fade *= _FADE_AFTER_MISMATCH
    echoes[context.lacuna] = 0
    return echoes
