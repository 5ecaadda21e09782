"""Adds a placed row to the table: its words join their columns, and the rest get new ones."""

import numpy as np

from girsa.compiled import compiled
from girsa_analyzers.collate.forms import CLOSED_EDGE, OPEN_EDGE
from girsa_analyzers.collate.workspace import ADRIFT, NONE, GrowingTable, Integers, Workspace


@compiled
def merge_row(workspace: Workspace, start: int, end: int) -> Integers:
    """Adds the tokens from `start` up to `end`. Returns the new `order` of the table."""
    _unplace_repetitions(workspace, start, end)
    insertion_ranks = _insertion_ranks(workspace, start, end)
    _count_omissions(workspace, start, end)
    _enter_tokens(workspace, start, end, insertion_ranks)
    order = _order_with_new_columns(workspace, start, end, insertion_ranks)
    _rank_columns(workspace.table, order)
    return order


@compiled
def _unplace_repetitions(workspace: Workspace, start: int, end: int) -> None:
    """Text that a witness has twice is collated the first time, since a column takes one word."""
    placed = workspace.placed
    blocks = workspace.blocks
    is_taken = np.zeros(len(workspace.table.order), np.bool_)
    block_start = start
    while block_start < end:
        block_end = block_start
        repeated = 0
        while block_end < end and blocks[block_end] == blocks[block_start]:
            if placed[block_end] != NONE and is_taken[placed[block_end]]:
                repeated += 1
            block_end += 1
        is_mostly_repeated = 2 * repeated > block_end - block_start
        for token in range(block_start, block_end):
            rank = placed[token]
            if is_mostly_repeated or (rank != NONE and is_taken[rank]):
                placed[token] = NONE
                blocks[token] = ADRIFT
            elif rank != NONE:
                is_taken[rank] = True
        block_start = block_end


@compiled
def _insertion_ranks(workspace: Workspace, start: int, end: int) -> Integers:
    """For each token that needs a new column, the rank before which that column goes.

    The array begins with the token `start`. Unplaced tokens that follow each other stay together,
    beside the placed token that they belong with.
    """
    placed = workspace.placed
    blocks = workspace.blocks
    begins_stretch = workspace.tokens.begins_stretch
    insertion_ranks = np.full(end - start, NONE, np.int32)
    first = start
    while first < end:
        if placed[first] != NONE:
            first += 1
            continue
        # The end of a row counts as the beginning of a stretch.
        following = first + 1
        while (
            not begins_stretch[following]
            and placed[following] == NONE
            and blocks[following] == blocks[first]
        ):
            following += 1
        has_token_before = not begins_stretch[first]
        has_placed_after = not begins_stretch[following] and placed[following] != NONE
        opens_block = has_placed_after and blocks[following] == blocks[first] != blocks[first - 1]
        if opens_block or (has_placed_after and not has_token_before):
            rank = placed[following]
        elif not has_token_before:
            rank = _rank_by_reference(workspace.table, workspace.tokens.refs[first])
        elif placed[first - 1] != NONE:
            rank = placed[first - 1] + 1
        else:
            rank = insertion_ranks[first - 1 - start]
        insertion_ranks[first - start : following - start] = rank
        first = following
    return insertion_ranks


@compiled
def _rank_by_reference(table: GrowingTable, ref: int) -> int:
    """Text with no counterpart goes after the references up to its own, or without one, last."""
    if ref == NONE:
        return len(table.order)
    for earlier_ref in range(ref, -1, -1):
        if table.last_rank_of_ref[earlier_ref] != NONE:
            return int(table.last_rank_of_ref[earlier_ref]) + 1
    return 0


@compiled
def _count_omissions(workspace: Workspace, start: int, end: int) -> None:
    """Counts the row against each column that it goes past with nothing lost."""
    table = workspace.table
    blocks = workspace.blocks
    previous_rank = NONE
    for token in range(start, end):
        if workspace.tokens.edges[token] != CLOSED_EDGE or blocks[token] != blocks[token - 1]:
            previous_rank = NONE
        rank = workspace.placed[token]
        if rank == NONE:
            continue
        if previous_rank != NONE:
            for skipped_rank in range(previous_rank + 1, rank):
                table.omission_counts[table.order[skipped_rank]] += 1
        previous_rank = rank


@compiled
def _enter_tokens(workspace: Workspace, start: int, end: int, insertion_ranks: Integers) -> None:
    """Puts each token into its column. New columns take the next ids, and have no rank yet."""
    tokens = workspace.tokens
    table = workspace.table
    blocks = workspace.blocks
    next_column = len(table.order)
    for token in range(start, end):
        rank = workspace.placed[token]
        if rank != NONE:
            column = table.order[rank]
        else:
            column = next_column
            next_column += 1
            table.refs[column] = tokens.refs[token]
            table.follows_gap[column] = tokens.edges[token] == OPEN_EDGE
            runs_on = not tokens.begins_stretch[token] and blocks[token] == blocks[token - 1]
            if blocks[token] == ADRIFT:
                table.islands[column] = token
            else:
                _take_after_neighbour(table, column, insertion_ranks[token - start], runs_on)
            if runs_on:
                table.islands[column] = table.islands[table.column_of_token[token - 1]]
        table.column_of_token[token] = column
        table.word_counts[column] += 1
        _note_reading(table.readings, column, tokens.forms[token])


@compiled
def _take_after_neighbour(
    table: GrowingTable, column: int, insertion_rank: int, runs_on: bool
) -> None:
    """A word that a row adds is in its neighbour's island, and the rows there are said to omit it.

    The neighbour is the column before, if the word runs on from the one before it.
    """
    last_rank = len(table.order) - 1
    before = table.order[max(insertion_rank - 1, 0)]
    after = table.order[min(insertion_rank, last_rank)]
    neighbour = before if runs_on else after
    table.islands[column] = table.islands[neighbour]
    if not table.follows_gap[after]:
        table.omission_counts[column] = table.word_counts[neighbour]


@compiled
def _note_reading(readings: Integers, column: int, form: int) -> None:
    """Adds the form to the column's readings, if it is new and there is room."""
    for number in range(readings.shape[1]):
        if readings[column, number] == NONE or readings[column, number] == form:
            readings[column, number] = form
            break


@compiled
def _order_with_new_columns(
    workspace: Workspace, start: int, end: int, insertion_ranks: Integers
) -> Integers:
    table = workspace.table
    added = np.flatnonzero(workspace.placed[start:end] == NONE)
    # The sort is stable, so columns that go to one place keep the order of their tokens.
    added = added[np.argsort(insertion_ranks[added], kind="mergesort")]
    order = np.empty(len(table.order) + len(added), np.int32)
    old_rank = 0
    inserted = 0
    for rank in range(len(order)):
        if inserted < len(added) and insertion_ranks[added[inserted]] == old_rank:
            order[rank] = table.column_of_token[start + added[inserted]]
            inserted += 1
        else:
            order[rank] = table.order[old_rank]
            old_rank += 1
    return order


@compiled
def _rank_columns(table: GrowingTable, order: Integers) -> None:
    """Sets the rank of each column, and the first and last of each reference, from a new order."""
    table.first_rank_of_ref[:] = NONE
    table.last_rank_of_ref[:] = NONE
    for rank in range(len(order)):
        column = order[rank]
        table.ranks[column] = rank
        ref = table.refs[column]
        if ref == NONE:
            continue
        if table.first_rank_of_ref[ref] == NONE:
            table.first_rank_of_ref[ref] = rank
        table.last_rank_of_ref[ref] = rank
