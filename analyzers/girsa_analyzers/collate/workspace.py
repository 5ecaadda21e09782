"""The arrays on which the compiled aligner works.

A *token* is one word of one row, and is numbered through all the rows. A *column* of the table
keeps its id for good. Its *rank* is its place in the table, which changes as others are put in.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa_analyzers.collate.edit_distance import Scratch, scratch_space
from girsa_analyzers.collate.forms import Forms

Integers = NDArray[np.int32]
Flags = NDArray[np.bool_]

NONE = -1
"""In place of a token, form, rank or reference, where there is none."""
ADRIFT = -1
"""In place of a block, for a token that has found no part of the table to belong to."""
MOST_READINGS = 6
"""How many distinct readings of a column a new witness is compared with."""

_MOST_SKELETON_SLOTS = 65521  # a prime, so that hashes spread evenly


class Tokens(NamedTuple):
    """The tokens of all rows, one row after another.

    A *stretch* is a part of a row that runs on without a break. A *bigram* is the skeletons of a
    token and the next.
    """

    forms: Integers
    refs: Integers
    """The number of the passage's reference, in the order of all references, or NONE."""
    passage_ends: Integers
    """The token after the last of the passage."""
    begins_stretch: Flags
    """Whether the row begins here, or its references jump. A last entry is for the end."""
    edges: NDArray[np.uint8]
    """What may be missing between this token and the one before. A last entry is for the end."""
    by_bigram: Integers
    """The tokens that begin a bigram, sorted by it, and then in their own order."""
    bigram_starts: Integers
    """Where in `by_bigram` this token's bigram begins, or NONE if either word is damaged."""


class GrowingTable(NamedTuple):
    """The table of the rows that have been added so far. Unless they say, arrays are by column."""

    order: Integers
    """The column that has each rank."""
    ranks: Integers
    column_of_token: Integers
    readings: Integers
    """The first few distinct forms in the column, and then NONE."""
    refs: Integers
    """The reference of the token that opened the column."""
    word_counts: Integers
    """How many rows have a word in the column."""
    omission_counts: Integers
    """How many rows go past the column without a word in it."""
    follows_gap: Flags
    """Whether any amount of text may be missing before the column."""
    islands: Integers
    """Text that had no counterpart when it was added is an island. No row omits another island."""
    first_rank_of_ref: Integers
    """NONE for a reference that no column has yet."""
    last_rank_of_ref: Integers


class Workspace(NamedTuple):
    """All that the steps of adding a row read and write."""

    tokens: Tokens
    forms: Forms
    table: GrowingTable
    placed: Integers
    """For each token, the rank of the column that it is to join, or NONE if it needs a new one."""
    blocks: Integers
    """For each token, the first token of its block, or ADRIFT.

    A *block* is a part of a stretch that runs on in one part of the table.
    """
    row_has_ref: Flags
    """For each reference, whether the row that is being added has it."""
    skeleton_slots: Integers
    """A hash table of skeletons. Each slot has the first token of the passage that last used it."""
    scratch: Scratch


def new_workspace(tokens: Tokens, forms: Forms) -> Workspace:
    """With an empty table, and room for every token to open a column."""
    size = len(tokens.forms)
    ref_count = int(tokens.refs.max(initial=NONE)) + 1
    table = GrowingTable(
        order=np.zeros(0, np.int32),
        ranks=np.zeros(size, np.int32),
        column_of_token=np.zeros(size, np.int32),
        readings=np.full((size, MOST_READINGS), NONE, np.int32),
        refs=np.zeros(size, np.int32),
        word_counts=np.zeros(size, np.int32),
        omission_counts=np.zeros(size, np.int32),
        follows_gap=np.zeros(size, np.bool_),
        islands=np.zeros(size, np.int32),
        first_rank_of_ref=np.full(ref_count, NONE, np.int32),
        last_rank_of_ref=np.full(ref_count, NONE, np.int32),
    )
    return Workspace(
        tokens=tokens,
        forms=forms,
        table=table,
        placed=np.full(size, NONE, np.int32),
        blocks=np.full(size, ADRIFT, np.int32),
        # The last entry is the one that NONE indexes.
        row_has_ref=np.zeros(ref_count + 1, np.bool_),
        skeleton_slots=np.full(min(8 * size + 1, _MOST_SKELETON_SLOTS), NONE, np.int32),
        scratch=scratch_space(),
    )
