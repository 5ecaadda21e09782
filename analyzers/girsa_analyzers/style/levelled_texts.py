"""Many texts as arrays of levelled words, and the hashes of their n-grams."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from girsa.corpus.index.numbering import numbering
from girsa.text.letters import GERESH
from girsa_analyzers.style.preparation import Block, levelled_words

COLUMNS = 1 << 21
"""A feature has no entry in any vocabulary. Its hash says which of so many columns it counts in."""

# Stored models hold their weights by column, so they depend on these two and on COLUMNS.
_HASH_MULTIPLIER = 1_000_003
_HASH_MODULUS = 2_147_483_647

Numbers = NDArray[np.int64]


class Ngrams(NamedTuple):
    """Each array has an entry for each n-gram, in the order of the texts."""

    starts: Numbers
    """Its first word."""
    texts: Numbers
    """The text that it is in."""
    hashes: Numbers

    @property
    def columns(self) -> Numbers:
        return self.hashes % COLUMNS


@dataclass
class LevelledTexts:
    """The levelled words of many texts, one after another. Each array has an entry for each."""

    count: int
    """How many texts there are."""
    vocabulary: list[str]
    words: Numbers
    """Its number in `vocabulary`."""
    texts: Numbers
    """The text that it is in."""
    written_positions: Numbers
    """The written word of that text that it came from, counted from 0."""

    @classmethod
    def of(cls, texts: Sequence[Sequence[str]]) -> Self:
        """Each text is given as the ink of its words."""
        form_numbers = numbering()
        written = np.fromiter((form_numbers[ink] for text in texts for ink in text), np.int64)

        # Each distinct form is levelled once. What they come to is laid end to end.
        word_numbers = numbering()
        levelled = []
        sizes = []
        for form in form_numbers:
            words = levelled_words(form)
            levelled += [word_numbers[word] for word in words]
            sizes.append(len(words))
        form_sizes = np.array(sizes, np.int64)

        # A written word gives as many levelled ones as its form has.
        origins = np.repeat(np.arange(len(written)), form_sizes[written])
        nth_of_origin = np.arange(len(origins)) - origins.searchsorted(origins)
        entries = _starts(form_sizes)[written[origins]] + nth_of_origin

        text_lengths = np.array([len(text) for text in texts], np.int64)
        text_numbers = np.repeat(np.arange(len(texts)), text_lengths)[origins]
        return cls(
            count=len(texts),
            vocabulary=list(word_numbers),
            words=np.array(levelled, np.int64)[entries],
            texts=text_numbers,
            written_positions=origins - _starts(text_lengths)[text_numbers],
        )

    @classmethod
    def of_blocks(cls, blocks: Sequence[Block]) -> Self:
        return cls.of([block.words for block in blocks])

    def lengths(self) -> Numbers:
        """How many levelled words each text has."""
        return np.bincount(self.texts, minlength=self.count)

    def spelled_out(self) -> NDArray[np.bool_]:
        """False for an abbreviation that could not be expanded, which is the printer's doing."""
        is_spelled_out = np.array([not word.endswith(GERESH) for word in self.vocabulary], np.bool_)
        return is_spelled_out[self.words]

    def ngrams(self, size: int, usable: NDArray[np.bool_] | None = None) -> Ngrams:
        """Every run of so many words within one text. With `usable`, only of those words."""
        text_of_last = self.texts[size - 1 :]
        text_of_first = self.texts[: len(text_of_last)]
        starts = np.flatnonzero(text_of_first == text_of_last)
        if usable is not None:
            for offset in range(size):
                starts = starts[usable[starts + offset]]

        vocabulary_hashes = np.array([crc32(word.encode()) for word in self.vocabulary], np.int64)
        word_hashes = vocabulary_hashes[self.words]
        hashes = np.full(len(starts), size, np.int64)
        for offset in range(size):
            hashes = (hashes * _HASH_MULTIPLIER + word_hashes[starts + offset]) % _HASH_MODULUS
        return Ngrams(starts, self.texts[starts], hashes)


def _starts(sizes: Numbers) -> Numbers:
    """Where each group begins when they are laid end to end."""
    return np.cumsum(sizes) - sizes
