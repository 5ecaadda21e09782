"""Adds a placed row to the table: its words join their columns, and the rest get new ones."""

import numpy as np

from girsa.compiled import compiled
from girsa_analyzers.collate.placing import ADRIFT
from girsa_analyzers.collate.similarity import OPEN_EDGE
from girsa_analyzers.collate.state import Columns, Integers, Tokens


@compiled
def _one_word_a_column(
    placed: Integers, blocks: Integers, start: int, end: int, width: int
) -> None:
    """Text that a witness has twice is collated the first time."""
    taken = np.zeros(width, np.bool_)
    first = start
    while first < end:
        last, clashes = first, 0
        while last < end and blocks[last] == blocks[first]:
            clashes += placed[last] >= 0 and taken[placed[last]]
            last += 1
        for token in range(first, last):
            if 2 * clashes > last - first or (placed[token] >= 0 and taken[placed[token]]):
                placed[token], blocks[token] = -1, ADRIFT
            elif placed[token] >= 0:
                taken[placed[token]] = True
        first = last


@compiled
def _by_reference(columns: Columns, ref: int) -> int:
    for earlier in range(ref, -1, -1):
        if columns.ref_ranges[earlier, 1] >= 0:
            return int(columns.ref_ranges[earlier, 1]) + 1
    return len(columns.order) if ref < 0 else 0


@compiled
def _slots(
    tokens: Tokens, columns: Columns, placed: Integers, blocks: Integers, start: int, end: int
) -> Integers:
    """For each token, twice the rank before which its new column goes, or one more than twice its own rank."""
    slots = np.full(end - start, -1, np.int32)
    first = start
    while first < end:
        if placed[first] >= 0:
            slots[first - start] = 2 * placed[first] + 1
            first += 1
            continue
        last = first + 1
        while (
            last < end
            and placed[last] < 0
            and not tokens.begins_stretch[last]
            and blocks[last] == blocks[first]
        ):
            last += 1
        follows = not tokens.begins_stretch[first]
        leads = last < end and not tokens.begins_stretch[last] and placed[last] >= 0
        if leads and (not follows or blocks[first] == blocks[last] != blocks[first - 1]):
            slot = 2 * placed[last]
        elif follows:
            slot = slots[first - start - 1] + slots[first - start - 1] % 2
        else:
            slot = 2 * _by_reference(columns, tokens.refs[first])
        slots[first - start : last - start] = slot
        first = last
    return slots


@compiled
def merge_row(
    tokens: Tokens, columns: Columns, placed: Integers, blocks: Integers, start: int, end: int
) -> Integers:
    """Returns the new order of the columns."""
    order, width = columns.order, len(columns.order)
    of_token, readings, islands, passed = (
        columns.of_token,
        columns.readings,
        columns.islands,
        columns.passed,
    )
    refs, open_before, filled = columns.refs, columns.open_before, columns.filled
    _one_word_a_column(placed, blocks, start, end, width)
    slots = _slots(tokens, columns, placed, blocks, start, end)
    count, last_rank = width, -1
    for token in range(start, end):
        rank, runs_on = (
            placed[token],
            not tokens.begins_stretch[token] and blocks[token] == blocks[token - 1],
        )
        if not runs_on or tokens.edges[token]:
            last_rank = -1
        if rank >= 0:
            column = order[rank]
            if last_rank >= 0:
                for skipped in order[last_rank + 1 : rank]:
                    passed[skipped] += 1
            last_rank = rank
        else:
            column, count = count, count + 1
            refs[column], open_before[column] = tokens.refs[token], tokens.edges[token] == OPEN_EDGE
            if blocks[token] == ADRIFT:
                islands[column] = islands[of_token[token - 1]] if runs_on else token
            elif width:
                beside = order[min(max(slots[token - start] // 2 - runs_on, 0), width - 1)]
                islands[column] = islands[of_token[token - 1]] if runs_on else islands[beside]
                passed[column] = (
                    0
                    if open_before[order[min(slots[token - start] // 2, width - 1)]]
                    else filled[beside]
                )
        of_token[token] = column
        filled[column] += 1
        for at in range(readings.shape[1]):
            if readings[column, at] < 0 or readings[column, at] == tokens.forms[token]:
                readings[column, at] = tokens.forms[token]
                break
    merged, copied, length = np.empty(count, np.int32), 0, 0
    added = np.flatnonzero(placed[start:end] < 0)
    for at in added[np.argsort(slots[added], kind="mergesort")]:
        upto = slots[at] // 2
        merged[length : length + upto - copied] = order[copied:upto]
        length, copied = length + upto - copied + 1, upto
        merged[length - 1] = of_token[start + at]
    merged[length:] = order[copied:]
    _rank(merged, refs, columns.ranks, columns.ref_ranges)
    return merged


@compiled
def _rank(order: Integers, refs: Integers, ranks: Integers, ref_ranges: Integers) -> None:
    ref_ranges[:] = -1
    for rank in range(len(order)):
        ranks[order[rank]] = rank
        ref = refs[order[rank]]
        if ref >= 0:
            if ref_ranges[ref, 0] < 0:
                ref_ranges[ref, 0] = rank
            ref_ranges[ref, 1] = rank
