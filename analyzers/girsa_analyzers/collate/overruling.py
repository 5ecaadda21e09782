"""Makes a table obey scholars' corrections of the alignment."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from girsa import Context, Work
from girsa.corpus.texts import Place
from girsa_analyzers.collate.table import Aligned, WordTable

_REACH = 60
"""A word is not moved further than this many columns, nor across a break in its witness."""


class Correction(NamedTuple):
    """A word and its counterpart, each by passage and position. None means that it answers to no word."""

    word: tuple[int, int]
    counterpart: tuple[int, int] | None


def corrections(context: Context, work: Work) -> list[Correction]:
    found = []
    for review in context.reviews("alignment", work):
        counterpart = review["counterpart_passage_id"], review["counterpart_position"]
        found.append(
            Correction(
                (review["passage_id"], review["position"]), counterpart if counterpart[0] else None
            )
        )
    return found


def _move(table: WordTable, aligned: Aligned, token: int, target: float) -> None:
    """Words that it would pass get columns of their own beside it. A fraction makes a new column."""
    columns = aligned.columns.astype(float)
    columns[token] = target
    for step in (-1, 1):
        at = token + step
        while 0 <= at < len(columns) and -_REACH < (columns[at] - columns[at - step]) * step <= 0:
            columns[at] = columns[at - step] + step / (8 * _REACH)
            at += step
    rows = [columns if row is aligned else row.columns for row in table.rows]
    kept = np.unique(np.concatenate(rows))
    table.islands = table.islands[kept.round().astype(int).clip(0, table.width - 1)]
    for row, own in zip(table.rows, rows, strict=True):
        row.columns = kept.searchsorted(own).astype(np.int32)
    aligned.by_column = np.argsort(aligned.columns, kind="stable").astype(np.int32)


def overrule(table: WordTable, wanted: Sequence[Correction]) -> list[Place]:
    """Returns the words that lie too far from their counterparts to be moved."""
    too_far = []
    passages = {word[0] for correction in wanted for word in correction if word}
    found = {
        (passage.id, position): (aligned, token)
        for aligned in (table.rows if wanted else ())
        if not aligned.row.is_extra_layer
        for token, (passage, position) in enumerate(
            zip(aligned.row.passages, aligned.row.positions, strict=True)
        )
        if passage.id in passages
    }
    for word, counterpart in wanted:
        if word in found and (counterpart is None or counterpart in found):
            aligned, token = found[word]
            other, theirs = found[counterpart or word]
            target = other.columns[theirs] + (0 if counterpart else 0.25)
            if abs(target - aligned.columns[token]) < _REACH:
                _move(table, aligned, token, float(target))
                aligned.reviewed.append(token)
            else:
                too_far.append(aligned.row.place(token))
    return too_far
