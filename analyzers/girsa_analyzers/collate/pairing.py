"""Reads two rows of the table as pairs: which words answer to each other, and what is a variant at all."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa_analyzers.collate.equivalence import equivalence
from girsa_analyzers.collate.similarity import LOST_WORD, OPEN_EDGE, WHOLE
from girsa_analyzers.collate.state import Integers
from girsa_analyzers.collate.table import Aligned, WordTable
from girsa_analyzers.collate.transposition import find_transpositions

SAME, DIFFERENT, PLUS_MINUS, INVERSION, DAMAGED, UNATTESTED, ABSORBED = range(7)
NAMES = ("same", "different", "plus_minus", "inversion", "damaged")
_MOST_WORDS = 5


class Side(NamedTuple):
    tokens: Integers
    """For each pair, the row's token, or -1."""
    lengths: Integers


@dataclass
class Pairs:
    """In the order of the table. UNATTESTED words, whose counterpart is lost or not copied, are left out."""

    first: Side
    second: Side
    kinds: NDArray[np.uint8]
    columns: Integers


def reading(row: Aligned, side: Side, pair: int) -> str:
    token = side.tokens[pair]
    return " ".join(row.row.inks[token : token + side.lengths[pair]]) if token >= 0 else ""


def _within(row: Aligned, other: Aligned) -> Integers:
    """The row's tokens that are in or near the stretches that the other row has."""
    own, theirs = row.columns[row.by_column], other.columns[other.by_column]
    near = slice(
        own.searchsorted(theirs[0] - 2 * _MOST_WORDS),
        own.searchsorted(theirs[-1] + 2 * _MOST_WORDS),
    )
    return row.by_column[near]


def _omits(table: WordTable, row: Aligned, columns: Integers) -> NDArray[np.bool_]:
    """Whether the row runs past each column with legible text on both sides."""
    own = row.columns[row.by_column]
    at = own.searchsorted(columns)
    before, after = (
        row.by_column[np.maximum(at - 1, 0)],
        row.by_column[np.minimum(at, len(own) - 1)],
    )
    island = table.islands[columns]
    at_home = (table.islands[row.columns[before]] == island) | (
        table.islands[row.columns[after]] == island
    )
    omits: NDArray[np.bool_] = (after == before + 1) & row.joined[after] & at_home
    return omits


def pair_rows(table: WordTable, first: Aligned, second: Aligned) -> Pairs:
    if not len(first.forms) or not len(second.forms):
        nothing = np.zeros(0, np.int32)
        return Pairs(
            Side(nothing, nothing), Side(nothing, nothing), nothing.astype(np.uint8), nothing
        )
    rows, near = (first, second), (_within(first, second), _within(second, first))
    merged = np.sort(
        np.concatenate([row.columns[own] for row, own in zip(rows, near, strict=True)])
    )
    columns = merged[np.diff(merged, prepend=-1) != 0]
    sides = [
        Side(np.full(len(columns), -1, np.int32), np.ones(len(columns), np.int32)) for _ in rows
    ]
    for row, own, side in zip(rows, near, sides, strict=True):
        side.tokens[columns.searchsorted(row.columns[own])] = own
    forms = [
        np.where(side.tokens >= 0, row.forms[side.tokens], -1)
        for row, side in zip(rows, sides, strict=True)
    ]
    present = [form >= 0 for form in forms]
    damaged = [
        here & (table.forms.kinds[form] != WHOLE) for here, form in zip(present, forms, strict=True)
    ]

    kinds = np.full(len(columns), DIFFERENT, np.uint8)
    kinds[table.forms.keys[forms[0]] == table.forms.keys[forms[1]]] = SAME
    for row, here in zip(rows, present, strict=True):
        kinds[~here] = np.where(_omits(table, row, columns[~here]), PLUS_MINUS, UNATTESTED)
    kinds[(damaged[0] | damaged[1]) & (kinds != UNATTESTED)] = DAMAGED
    for form, here in zip(forms, present, strict=True):
        is_gap = (table.forms.kinds[form] == LOST_WORD) & (
            table.forms.edges[form] == OPEN_EDGE
        ).all(1)
        kinds[here & is_gap] = UNATTESTED

    pairs = Pairs(sides[0], sides[1], kinds, columns)
    _group_equivalents(rows, pairs, present, damaged[0] | damaged[1])
    _pair_transposed(table, rows, pairs, forms)
    kept = kinds < UNATTESTED
    one, two = (Side(side.tokens[kept], side.lengths[kept]) for side in sides)
    return Pairs(one, two, kinds[kept], columns[kept])


def _group_equivalents(
    rows: tuple[Aligned, Aligned],
    pairs: Pairs,
    present: list[NDArray[np.bool_]],
    damaged: NDArray[np.bool_],
) -> None:
    """Makes one pair of a word and the several words that it stands for."""
    kinds, sides = pairs.kinds, (pairs.first, pairs.second)
    for one, many in ((0, 1), (1, 0)):
        lone = np.concatenate([[False], present[many] & ~present[one] & ~damaged, [False]])
        for at in np.flatnonzero((kinds == DIFFERENT) & (lone[:-2] | lone[2:])).tolist():
            word = (rows[one].row.inks[sides[one].tokens[at]],)
            low = high = at
            while lone[low] and kinds[low - 1] != ABSORBED and at - low < _MOST_WORDS - 1:
                low -= 1
            while lone[high + 2] and high - at < _MOST_WORDS - 1:
                high += 1
            spans = [
                (start, end)
                for start in range(low, at + 1)
                for end in range(at, high + 1)
                if start < end
            ]
            for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
                token, length = int(sides[many].tokens[start]), end - start + 1
                words = tuple(rows[many].row.inks[token : token + length])
                if sides[many].tokens[end] == token + length - 1 and equivalence(word, words):
                    kinds[start : end + 1], kinds[at] = ABSORBED, DIFFERENT
                    sides[many].tokens[at], sides[many].lengths[at] = token, length
                    break


def _pair_transposed(
    table: WordTable, rows: tuple[Aligned, Aligned], pairs: Pairs, forms: list[Integers]
) -> None:
    """Pairs a moved word with its counterpart, at the first row's place."""
    kinds, first, second = pairs.kinds, pairs.first.tokens, pairs.second.tokens
    single = (
        (pairs.first.lengths == 1)
        & (pairs.second.lengths == 1)
        & (kinds != ABSORBED)
        & (kinds != SAME)
    )
    for row, tokens in zip(rows, (first, second), strict=True):
        if row.reviewed:
            single &= ~np.isin(tokens, row.reviewed)
    attested = kinds != UNATTESTED
    passages = np.searchsorted(rows[0].row.starts, np.maximum.accumulate(first), "right").astype(
        np.int32
    )
    partners = find_transpositions(table.forms, forms[0], forms[1], single, attested, passages)
    moved = np.flatnonzero(partners >= 0)
    # Words that made way take the places that moved words left, so that no word goes missing.
    source_of = dict(zip(moved.tolist(), partners[moved].tolist(), strict=True))
    before, vacated = second.copy(), []
    for start in source_of.keys() - source_of.values():
        end = source_of[start]
        while end in source_of:
            end = source_of[end]
        second[end] = before[start]
        vacated.append(end)
    second[moved], kinds[moved] = before[partners[moved]], INVERSION
    for at in vacated:
        words = [
            row.forms[token]
            for row, token in zip(rows, (first[at], second[at]), strict=True)
            if token >= 0
        ]
        if not words or not attested[at]:
            kinds[at] = ABSORBED
        elif any(table.forms.kinds[words] != WHOLE):
            kinds[at] = DAMAGED
        elif len(words) == 1:
            kinds[at] = PLUS_MINUS
        else:
            kinds[at] = (
                SAME if table.forms.keys[words[0]] == table.forms.keys[words[1]] else DIFFERENT
            )
