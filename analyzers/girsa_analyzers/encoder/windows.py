"""Cuts text into windows, which are the rows of tokens that an encoder reads at once."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from girsa_analyzers.encoder.vocabulary import LARGE_GAP, REACH, Vocabulary, with_gap_tokens


class Window(NamedTuple):
    tokens: list[int]
    places: Sequence[int] = ()
    """The positions of the tokens about which the encoder is asked."""


def _visible_words(vocabulary: Vocabulary, inks: Sequence[str]) -> list[str]:
    """The words on one side of a mask, nearest first.

    An encoder that has no token for a large gap is shown nothing beyond one.
    """
    words = list(with_gap_tokens(inks[:REACH]))
    if LARGE_GAP in words and not vocabulary.knows_gaps:
        return words[: words.index(LARGE_GAP)]
    return words


def window_around_mask(
    vocabulary: Vocabulary, room: int, before: Sequence[str], after: Sequence[str]
) -> Window:
    """A window with `room` tokens at most between its opening and closing ones.

    Each side of the mask gets half of the room, and whatever the other side does not need.
    """
    left = vocabulary.tokens(_visible_words(vocabulary, before)[::-1])
    right = vocabulary.tokens(_visible_words(vocabulary, after))
    context_room = room - 1
    left_size = min(len(left), max(context_room // 2, context_room - len(right)))
    opening = vocabulary.opening + left[len(left) - left_size :]
    closing = right[: context_room - left_size] + vocabulary.closing
    return Window([*opening, vocabulary.mask, *closing], places=[len(opening)])


def windows_covering(
    vocabulary: Vocabulary, room: int, words: Sequence[str], overlap: bool
) -> Iterator[tuple[int, Window]]:
    """Windows of whole words, each after the index of its first word. There is always one.

    A window's places are the first token of each of its words. With `overlap`, each window begins
    in the middle of the one before.
    """
    # A word for which the tokenizer gives nothing still needs a place.
    pieces = [vocabulary.pieces(word)[:room] or [vocabulary.mask] for word in words]
    tokens_before = np.cumsum([0, *map(len, pieces)])
    start = 0
    while True:
        end = int(tokens_before.searchsorted(tokens_before[start] + room, "right")) - 1
        tokens = [*vocabulary.opening, *chain.from_iterable(pieces[start:end]), *vocabulary.closing]
        places = tokens_before[start:end] - tokens_before[start] + len(vocabulary.opening)
        yield start, Window(tokens, places.tolist())
        if end == len(words):
            return
        start = (start + end + 1) // 2 if overlap else end
