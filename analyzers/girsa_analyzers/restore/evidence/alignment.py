"""Aligns one side of a lacuna's context with the corpus, outward from a given token.

Scores are in nats. A shared word is worth its surprise, and gains and penalties alike fade with
the distance from the lacuna.
"""

import numpy as np

from girsa.compiled import compiled, compiled_inner
from girsa.corpus.index.building import BREAK, UNREAD_FORM
from girsa.corpus.index.tokens import Arrays
from girsa.text.letter_codes import fits
from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.restore.evidence.context import DAMAGED, OPEN, REACH, UNSEEN, IndexedContext

FADE = 0.88
"""What each word of the context leaves of the worth of those beyond it."""
_FADE_OVER_LOSS = 0.985
"""The same for a wholly lost word, so that the ink beyond a long loss still counts."""

_MISMATCH = 2.0
_SKIP = 4.0
"""The penalty for a word that only one of the two texts has."""
_SKIP_IN_A_GAP = 0.1
_GIVE_UP = 9.0
"""An alignment that falls this far behind the best one is dropped."""
_IMPOSSIBLE = -1e9

_LONGEST_GAP = 20
_MOST_WORDS_A_STEP = 2
"""How many words of the corpus the band may advance for one word of the context."""


@compiled
def alignment_rows() -> Floats:
    """The working memory of `align_side`, which many calls can share."""
    return np.empty((2, 2 * REACH + _LONGEST_GAP), np.float32)


@compiled_inner
def _words_before_break(corpus: Arrays, token: int, step: int, most: int) -> int:
    for distance in range(1, most + 1):
        if corpus.skeletons[token + step * distance] == BREAK:
            return distance - 1
    return most


@compiled_inner
def align_side(
    corpus: Arrays, context: IndexedContext, token: int, step: int, rows: Floats
) -> float:
    """The score of the best alignment on the side of `token` that `step` leads to.

    This is dynamic programming in a band. There is a row for each word of the context, and its
    entry `used` is the best score that uses so many words of the corpus. The band, from `low` to
    `high`, has the entries that are still worth following.
    """
    width = _words_before_break(corpus, token, step, rows.shape[1] - 1)
    previous = rows[0]
    current = rows[1]
    low = 0
    high = min(_MOST_WORDS_A_STEP, width)
    for used in range(high + 1):
        previous[used] = -_SKIP * used

    best = 0.0
    fade = 1.0
    for slot in range(context.lacuna + step, context.lacuna + step * (REACH + 1), step):
        skeleton = context.skeletons[slot]
        is_gap = skeleton == OPEN
        if is_gap and context.skeletons[slot + step] == OPEN:
            break  # This is the margin, so the context has ended.
        weight = context.weights[slot] * fade
        skip_in_context = 0.0 if is_gap else _SKIP * fade
        skip_in_corpus = _SKIP_IN_A_GAP if is_gap else _SKIP * fade
        end = min(high + (_LONGEST_GAP if is_gap else _MOST_WORDS_A_STEP), width)

        best_of_row = _IMPOSSIBLE
        for used in range(low, end + 1):
            score = previous[used] - skip_in_context if used <= high else _IMPOSSIBLE
            if used > low:
                score = max(score, current[used - 1] - skip_in_corpus)
            if not is_gap and low < used <= high + 1:
                # The two words may stand for each other. This is written out, and is not a
                # function, because it is the innermost loop of restoration.
                other = token + step * used
                if corpus.skeletons[other] == UNREAD_FORM or (skeleton == DAMAGED and weight == 0):
                    gain = 0.0
                elif skeleton == DAMAGED:
                    obeys_ink = fits(context.inks[slot], corpus.form_codes[corpus.tokens[other]])
                    gain = weight if obeys_ink else -_MISMATCH * fade / 2
                else:
                    gain = weight if corpus.skeletons[other] == skeleton else -_MISMATCH * fade
                score = max(score, previous[used - 1] + gain)
            current[used] = score
            best_of_row = max(best_of_row, score)

        best = max(best, best_of_row)
        if best_of_row < best - _GIVE_UP * fade:
            break
        while current[low] < best_of_row - _GIVE_UP:
            low += 1
        high = end
        while current[high] < best_of_row - _GIVE_UP:
            high -= 1
        previous, current = current, previous
        fade *= FADE if weight > 0 or skeleton in (UNSEEN, OPEN) else _FADE_OVER_LOSS
    return best
