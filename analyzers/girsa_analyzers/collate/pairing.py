"""Reads two rows of the table as pairs, and decides what is a variant at all.

It begins with one pair for each column in which either row has a word. Then a word is grouped with
the several words that it stands for, and a moved word is paired with its counterpart.
"""

from collections.abc import Iterator

import numpy as np

from girsa_analyzers.collate.edit_distance import scratch_space
from girsa_analyzers.collate.equivalence import equivalence
from girsa_analyzers.collate.forms import OPEN_EDGE, UNREADABLE, WHOLE, Forms
from girsa_analyzers.collate.pairs import (
    DAMAGED,
    DIFFERENT,
    INVERSION,
    PLUS_MINUS,
    SAME,
    Pairs,
    Side,
)
from girsa_analyzers.collate.table import AlignedRow, WordTable
from girsa_analyzers.collate.transposition import FacingRows, find_transpositions
from girsa_analyzers.collate.workspace import NONE, Flags, Integers

# Two further kinds, for pairs that are left out in the end.
_UNATTESTED = 5  # the word's counterpart is lost, or was never copied
_ABSORBED = 6  # its words have gone into other pairs

_MOST_WORDS = 5
"""For how many words one may stand."""
_MARGIN = 2 * _MOST_WORDS
"""So many columns beyond either end of a row may still have words that answer to its own."""


def pair_rows(table: WordTable, first: AlignedRow, second: AlignedRow) -> Pairs:
    """The pairs of two rows. A word whose counterpart is lost, or was never copied, has none."""
    pairs = _pairs_by_column(first, second)
    if len(pairs) == 0:
        return pairs
    first_forms = _forms_of(pairs.first)
    second_forms = _forms_of(pairs.second)
    is_damaged = _is_damaged(table.forms, first_forms) | _is_damaged(table.forms, second_forms)

    kinds = pairs.kinds
    kinds[table.forms.keys[first_forms] == table.forms.keys[second_forms]] = SAME
    for side in (pairs.first, pairs.second):
        lacks_word = side.tokens == NONE
        omits = _omits(table, side.aligned, pairs.columns[lacks_word])
        kinds[lacks_word] = np.where(omits, PLUS_MINUS, _UNATTESTED)
    kinds[is_damaged & (kinds != _UNATTESTED)] = DAMAGED
    kinds[_is_gap(table.forms, first_forms) | _is_gap(table.forms, second_forms)] = _UNATTESTED

    _group_equivalents(pairs, pairs.first, pairs.second, is_damaged)
    _group_equivalents(pairs, pairs.second, pairs.first, is_damaged)
    _pair_transposed(table.forms, pairs, first_forms, second_forms)
    return pairs.only((kinds != _UNATTESTED) & (kinds != _ABSORBED))


def _pairs_by_column(first: AlignedRow, second: AlignedRow) -> Pairs:
    """A pair for each column that either row has near the other's text. All are DIFFERENT."""
    first_tokens = _tokens_near(first, second)
    second_tokens = _tokens_near(second, first)
    both = np.sort(np.concatenate([first.columns[first_tokens], second.columns[second_tokens]]))
    columns = both[np.diff(both, prepend=NONE) != 0]
    return Pairs(
        first=_side(first, first_tokens, columns),
        second=_side(second, second_tokens, columns),
        kinds=np.full(len(columns), DIFFERENT, np.uint8),
        columns=columns,
    )


def _tokens_near(row: AlignedRow, other: AlignedRow) -> Integers:
    """The row's tokens from about where the other row begins to about where it ends."""
    if len(other.columns) == 0:
        return np.zeros(0, np.int32)
    columns = row.columns[row.by_column]
    start = columns.searchsorted(other.columns[other.by_column[0]] - _MARGIN)
    end = columns.searchsorted(other.columns[other.by_column[-1]] + _MARGIN)
    return row.by_column[start:end]


def _side(row: AlignedRow, tokens: Integers, columns: Integers) -> Side:
    token_of_pair = np.full(len(columns), NONE, np.int32)
    token_of_pair[columns.searchsorted(row.columns[tokens])] = tokens
    return Side(row, token_of_pair, lengths=np.ones(len(columns), np.int32))


def _forms_of(side: Side) -> Integers:
    return np.where(side.tokens == NONE, NONE, side.aligned.forms[side.tokens])


def _is_damaged(forms: Forms, side_forms: Integers) -> Flags:
    is_damaged: Flags = (side_forms != NONE) & (forms.legibility[side_forms] != WHOLE)
    return is_damaged


def _is_gap(forms: Forms, side_forms: Integers) -> Flags:
    """Whether each is a lacuna that may hold any number of words, or none."""
    is_gap: Flags = (side_forms != NONE) & (forms.legibility[side_forms] == UNREADABLE)
    is_gap[is_gap] = (forms.edges[side_forms[is_gap]] == OPEN_EDGE).all(axis=1)
    return is_gap


def _omits(table: WordTable, row: AlignedRow, columns: Integers) -> Flags:
    """Whether the row runs past each of the columns, with legible text on both sides."""
    row_columns = row.columns[row.by_column]
    following = row_columns.searchsorted(columns)
    token_before = row.by_column[np.maximum(following - 1, 0)]
    token_after = row.by_column[np.minimum(following, len(row_columns) - 1)]
    runs_past = (token_after == token_before + 1) & row.joined[token_after]

    island = table.islands[columns]
    island_before = table.islands[row.columns[token_before]]
    island_after = table.islands[row.columns[token_after]]
    omits: Flags = runs_past & ((island == island_before) | (island == island_after))
    return omits


def _group_equivalents(pairs: Pairs, short: Side, full: Side, is_damaged: Flags) -> None:
    """Makes one pair of a word of `short` and the several words of `full` that it stands for."""
    kinds = pairs.kinds
    is_spare = (full.tokens != NONE) & (short.tokens == NONE) & ~is_damaged
    is_beside_spare = np.zeros(len(pairs), np.bool_)
    is_beside_spare[1:] = is_spare[:-1]
    is_beside_spare[:-1] |= is_spare[1:]
    for pair in np.flatnonzero((kinds == DIFFERENT) & is_beside_spare).tolist():
        word = short.aligned.row.inks[short.tokens[pair]]
        for first, last in _groups_around(pairs, pair, is_spare):
            token = int(full.tokens[first])
            length = last - first + 1
            are_consecutive = full.tokens[last] == token + length - 1
            words = tuple(full.aligned.row.inks[token : token + length])
            if are_consecutive and equivalence((word,), words):
                kinds[first : last + 1] = _ABSORBED
                kinds[pair] = DIFFERENT
                full.tokens[pair] = token
                full.lengths[pair] = length
                break


def _groups_around(pairs: Pairs, pair: int, is_spare: Flags) -> Iterator[tuple[int, int]]:
    """The first and last pair of each way to join spare words to a pair, the longest first."""
    earliest = pair
    while earliest > max(pair - _MOST_WORDS + 1, 0):
        if not is_spare[earliest - 1] or pairs.kinds[earliest - 1] == _ABSORBED:
            break
        earliest -= 1
    latest = pair
    while latest + 1 < min(pair + _MOST_WORDS, len(pairs)) and is_spare[latest + 1]:
        latest += 1
    for width in range(latest - earliest, 0, -1):
        for first in range(max(earliest, pair - width), min(pair, latest - width) + 1):
            yield first, first + width


def _pair_transposed(
    forms: Forms, pairs: Pairs, first_forms: Integers, second_forms: Integers
) -> None:
    """Pairs each moved word with its counterpart, at the place where the first row has it."""
    is_attested = pairs.kinds != _UNATTESTED
    rows = FacingRows(
        first_forms=first_forms,
        second_forms=second_forms,
        is_movable=_is_movable(pairs),
        is_attested=is_attested,
        passages=_passage_numbers(pairs.first),
    )
    partners = find_transpositions(forms, rows, scratch_space())
    moved = np.flatnonzero(partners != NONE)
    partner_of = dict(zip(moved.tolist(), partners[moved].tolist(), strict=True))

    tokens = pairs.second.tokens
    tokens_before = tokens.copy()
    tokens[moved] = tokens_before[partners[moved]]
    pairs.kinds[moved] = INVERSION
    # A word that made way takes a place that a moved word left, so that no word goes missing.
    for displaced in partner_of.keys() - partner_of.values():
        vacated = partner_of[displaced]
        while vacated in partner_of:
            vacated = partner_of[vacated]
        tokens[vacated] = tokens_before[displaced]
        pairs.kinds[vacated] = _kind(forms, pairs, vacated) if is_attested[vacated] else _ABSORBED


def _is_movable(pairs: Pairs) -> Flags:
    """Words stay where they are if they agree, are grouped, or were put there by a scholar."""
    is_movable: Flags = (pairs.kinds != SAME) & (pairs.kinds != _ABSORBED)
    for side in (pairs.first, pairs.second):
        is_movable &= side.lengths == 1
        if side.aligned.reviewed:
            is_movable &= ~np.isin(side.tokens, side.aligned.reviewed)
    return is_movable


def _passage_numbers(side: Side) -> Integers:
    """For each pair, a number for the furthest passage that the side has reached."""
    furthest_tokens = np.maximum.accumulate(side.tokens)
    numbers = np.searchsorted(side.aligned.row.passage_starts, furthest_tokens, side="right")
    return numbers.astype(np.int32)


def _kind(forms: Forms, pairs: Pairs, pair: int) -> int:
    """The kind of an attested pair that has been given another word."""
    pair_forms = [
        side.aligned.forms[side.tokens[pair]]
        for side in (pairs.first, pairs.second)
        if side.tokens[pair] != NONE
    ]
    if not pair_forms:
        return _ABSORBED
    if any(forms.legibility[form] != WHOLE for form in pair_forms):
        return DAMAGED
    if len(pair_forms) == 1:
        return PLUS_MINUS
    first, second = pair_forms
    return SAME if forms.keys[first] == forms.keys[second] else DIFFERENT
