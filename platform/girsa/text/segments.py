"""Cuts a witness into segments of up to 50 words of ink."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

SEGMENT_WORDS = 50


class Stretch(NamedTuple):
    """From a word of one passage to a word of another. Passages are given by index."""

    first_passage: int
    first_position: int
    last_passage: int
    last_position: int
    words: int
    """How many words of ink it has."""


def cut(passages: Sequence[Sequence[int]], joinable: Sequence[bool]) -> Iterator[Stretch]:
    """Segments, given the positions of each passage's ink and whether it may join the one before.

    A long passage is cut evenly. Short ones are packed whole, and only in a text of verses or
    lines: paragraphs, which in an anthology have different sources, are never joined.
    """
    has_short_lines = sum(map(len, passages)) < len(passages) * SEGMENT_WORDS / 2
    packed: Stretch | None = None
    for passage, positions in enumerate(passages):
        if packed:
            has_room = packed.words + len(positions) <= SEGMENT_WORDS
            if not (has_short_lines and joinable[passage] and has_room):
                yield packed
                packed = None
        if not positions:
            continue
        if len(positions) > SEGMENT_WORDS:
            yield from _cut_evenly(passage, positions)
        elif packed:
            packed = _extended(packed, passage, positions)
        else:
            packed = _within_passage(passage, positions)
    if packed:
        yield packed


def _cut_evenly(passage: int, positions: Sequence[int]) -> Iterator[Stretch]:
    pieces = math.ceil(len(positions) / SEGMENT_WORDS)
    for piece in range(pieces):
        start = len(positions) * piece // pieces
        end = len(positions) * (piece + 1) // pieces
        yield _within_passage(passage, positions[start:end])


def _within_passage(passage: int, positions: Sequence[int]) -> Stretch:
    return Stretch(passage, positions[0], passage, positions[-1], len(positions))


def _extended(stretch: Stretch, passage: int, positions: Sequence[int]) -> Stretch:
    words = stretch.words + len(positions)
    return Stretch(stretch.first_passage, stretch.first_position, passage, positions[-1], words)
