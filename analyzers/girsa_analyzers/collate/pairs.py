"""The pairs of two rows: which of their words answer to each other, and how."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa import Pair
from girsa_analyzers.collate.table import AlignedRow
from girsa_analyzers.collate.workspace import NONE, Flags, Integers

# The kinds of pair.
SAME = 0
DIFFERENT = 1
PLUS_MINUS = 2
INVERSION = 3
DAMAGED = 4
KIND_NAMES = ("same", "different", "plus_minus", "inversion", "damaged")
"""By kind, as the column `alignment` of the view `word_pairs` has them."""


class Side(NamedTuple):
    """What one of the two rows has in each pair."""

    aligned: AlignedRow
    tokens: Integers
    """The first of its tokens, or NONE."""
    lengths: Integers
    """How many tokens it has: 1, unless the other row has one word that stands for several."""

    def token_range(self, pair: int) -> range:
        token = int(self.tokens[pair])
        if token == NONE:
            return range(0)
        return range(token, token + int(self.lengths[pair]))

    def reading(self, pair: int) -> str:
        """The ink of its words. Differing words are classified, reviewed and stored as this."""
        token = self.tokens[pair]
        if token == NONE:
            return ""
        return " ".join(self.aligned.row.inks[token : token + self.lengths[pair]])

    def only(self, is_kept: Flags) -> Side:
        return Side(self.aligned, self.tokens[is_kept], self.lengths[is_kept])


@dataclass
class Pairs:
    """A pair is known by its index in the arrays, which are in the order of the table."""

    first: Side
    second: Side
    kinds: NDArray[np.uint8]
    columns: Integers

    def __len__(self) -> int:
        return len(self.kinds)

    def only(self, is_kept: Flags) -> Pairs:
        return Pairs(
            first=self.first.only(is_kept),
            second=self.second.only(is_kept),
            kinds=self.kinds[is_kept],
            columns=self.columns[is_kept],
        )

    def records(self) -> list[Pair]:
        """The pairs as the view `word_pairs` is to show them."""
        kinds = self.kinds.tolist()
        first_row = self.first.aligned.row
        second_row = self.second.aligned.row
        sides = zip(kinds, _words(self.first, kinds), _words(self.second, kinds), strict=True)
        return [
            Pair(KIND_NAMES[kind], first_row.place(a), word_a, second_row.place(b), word_b)
            for kind, (a, word_a), (b, word_b) in sides
        ]


def _words(side: Side, kinds: list[int]) -> Iterator[tuple[int, str]]:
    """For each pair, the side's token and its words. With no word, it is the token before."""
    row = side.aligned.row
    tokens = side.tokens.tolist()
    last_token = next((token for token in tokens if token != NONE), 0)
    for pair, token in enumerate(tokens):
        if token == NONE:
            yield last_token, ""
            continue
        last_token = token
        # What an editor supplied is no part of a reading, and must not sway its category.
        if kinds[pair] == DIFFERENT:
            yield token, side.reading(pair)
        else:
            yield token, row.unpointed(token)
