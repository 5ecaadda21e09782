"""Texts as sparse rows of hashed word and letter n-grams."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from girsa.text.letters import GERESH
from girsa_analyzers.style.preparation import levelled_words

WIDTH = 1 << 21


@dataclass
class Stream:
    """The levelled words of many texts, one after another."""

    vocabulary: list[str]
    words: NDArray[np.int64]
    texts: NDArray[np.int64]
    sources: NDArray[np.int64]
    """For each word, which word of its text it came from."""
    count: int

    @classmethod
    def of(cls, texts: Sequence[Sequence[str]]) -> "Stream":
        ids: dict[str, int] = defaultdict(count().__next__)
        forms: dict[str, int] = defaultdict(count().__next__)
        written = np.fromiter((forms[word] for text in texts for word in text), np.int64)
        expanded = [[ids[word] for word in levelled_words(form)] for form in forms]
        sizes, lengths = (
            np.array([*map(len, expanded)], np.int64),
            np.array([*map(len, texts)], np.int64),
        )
        origins = np.repeat(np.arange(len(written)), sizes[written])
        within = np.arange(len(origins)) - origins.searchsorted(origins)
        flat = np.array([word for words in expanded for word in words], np.int64)
        owners = np.repeat(np.arange(len(texts)), lengths)[origins]
        words = flat[(np.cumsum(sizes) - sizes)[written[origins]] + within]
        return cls(
            list(ids), words, owners, origins - (np.cumsum(lengths) - lengths)[owners], len(texts)
        )

    def ngrams(
        self, size: int, usable: NDArray[np.bool_] | None = None, width: int = WIDTH
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Where each n-gram begins, and its column."""
        hashes = np.array([crc32(word.encode()) for word in self.vocabulary], np.int64)[self.words]
        starts = np.flatnonzero(
            self.texts[size - 1 :] == self.texts[: max(len(self.texts) - size + 1, 0)]
        )
        columns = np.full(len(starts), size, np.int64)
        for step in range(size):
            if usable is not None:
                starts, columns = starts[usable[starts + step]], columns[usable[starts + step]]
            columns = (columns * 1_000_003 + hashes[starts + step]) % 2_147_483_647
        return starts, columns % width

    def matrix(
        self, starts: NDArray[np.int64], columns: NDArray[np.int64], width: int = WIDTH
    ) -> Any:
        return sparse.csr_array(
            (np.ones(len(starts), np.float32), (self.texts[starts], columns)), (self.count, width)
        )

    def by_word(self, describe: Callable[[str], Iterable[str]], usable: NDArray[np.bool_]) -> Any:
        """Counts of whatever `describe` says of each word."""
        described = [
            [crc32(part.encode()) % WIDTH for part in describe(word)] for word in self.vocabulary
        ]
        columns = np.fromiter((column for own in described for column in own), np.int32)
        parts = sparse.csr_array(
            (np.ones(len(columns), np.float32), columns, np.cumsum([0, *map(len, described)])),
            (len(described), WIDTH),
        )
        return self.matrix(np.flatnonzero(usable), self.words[usable], len(described)) @ parts

    @property
    def spelled_out(self) -> NDArray[np.bool_]:
        """Unexpanded abbreviations are the printer's, not the author's."""
        return np.array([not word.endswith(GERESH) for word in self.vocabulary], np.bool_)[
            self.words
        ]


def affixes(word: str) -> list[str]:
    return [f"<{word[:size]}" for size in range(1, min(len(word), 4))] + [
        f"{word[-size:]}>" for size in range(1, min(len(word), 4))
    ]


def of_paper(stream: Stream) -> Any:
    return sum(stream.matrix(*stream.ngrams(size)) for size in (1, 2, 3))


def of_girsa(stream: Stream) -> Any:
    """Which words, pairs, triples and affixes a text has."""
    usable = stream.spelled_out
    parts = [stream.matrix(*stream.ngrams(size, usable)) for size in (1, 2, 3)]
    rows = sum(parts) + 0.5 * stream.by_word(affixes, usable)
    rows.data = np.sqrt(rows.data)
    return rows
