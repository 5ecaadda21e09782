"""The arrays on which the compiled aligner works."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int32]
READINGS = 6
"""How many distinct readings of a column a new witness is compared with."""


class Tokens(NamedTuple):
    """The tokens of all rows, one row after another."""

    forms: Integers
    refs: Integers
    """The rank of the passage's reference among all references, or -1 if it has none."""
    passage_ends: Integers
    begins_stretch: NDArray[np.bool_]
    """Whether the row begins here, or its references jump."""
    edges: NDArray[np.uint8]
    """Whether text may be missing between this token and the one before. A last entry is for the end."""
    by_pair: Integers
    """Tokens sorted by their stem and the next one's."""
    pair_starts: Integers
    """Where in `by_pair` the tokens like this one begin, or -1 if either word is damaged."""


class Columns(NamedTuple):
    """The table so far. A column keeps its id, while its rank changes as others are put in."""

    of_token: Integers
    order: Integers
    ranks: Integers
    readings: Integers
    refs: Integers
    filled: Integers
    passed: Integers
    """How many rows go past the column without a word in it."""
    open_before: NDArray[np.bool_]
    islands: Integers
    """Text that had no counterpart when it was added is an island. Nobody is said to omit another island."""
    ref_ranges: Integers
    """The first and last rank of each reference's columns, or -1."""
    claimed: NDArray[np.bool_]
    """The references that the row being added has."""
