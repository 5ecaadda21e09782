"""Cuts a witness into segments of up to 50 words of ink."""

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


def cut(passages: Sequence[Sequence[int]], joinable: Sequence[bool]) -> Iterator[Stretch]:
    """Segments, given the positions of each passage's ink and whether it may join the one before.

    A long passage is cut evenly. Short ones are packed whole, and only in a text of verses or lines:
    paragraphs, which in an anthology have different sources, are never joined.
    """
    short_lines = sum(map(len, passages)) < len(passages) * SEGMENT_WORDS / 2
    packed: Stretch | None = None
    for at, ink in enumerate(passages):
        if packed and not (
            short_lines and joinable[at] and packed.words + len(ink) <= SEGMENT_WORDS
        ):
            yield packed
            packed = None
        if len(ink) > SEGMENT_WORDS:
            pieces = -(-len(ink) // SEGMENT_WORDS)
            for piece in range(pieces):
                start, end = len(ink) * piece // pieces, len(ink) * (piece + 1) // pieces
                yield Stretch(at, ink[start], at, ink[end - 1], end - start)
        elif ink and packed:
            packed = Stretch(*packed[:2], at, ink[-1], packed.words + len(ink))
        elif ink:
            packed = Stretch(at, ink[0], at, ink[-1], len(ink))
    if packed:
        yield packed
