"""Aligns any number of witnesses into one table, the same whatever order they come in."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count, pairwise

import numpy as np
from numpy.typing import NDArray

from girsa.text.references import division_order, numbers
from girsa_analyzers.collate.merging import merge_row
from girsa_analyzers.collate.placing import ADRIFT, place_stretch
from girsa_analyzers.collate.rows import Row
from girsa_analyzers.collate.similarity import OPEN_EDGE, WHOLE, Forms, describe, scratch_space
from girsa_analyzers.collate.state import READINGS, Columns, Integers, Tokens

_PART_OF_A_VERSE = re.compile(r"(:\d+)[a-z/(–].*")


@dataclass
class Aligned:
    """A row in the table. Its columns increase, except where it has whole passages in another order."""

    row: Row
    forms: Integers
    columns: Integers
    joined: NDArray[np.bool_]
    """Whether each token follows the one before with certainly nothing lost between."""
    by_column: Integers
    """Its tokens in the order of the table."""
    reviewed: list[int] = field(default_factory=list)
    """Tokens whose column a scholar has chosen."""


@dataclass
class WordTable:
    rows: list[Aligned]
    """The witness with most ink first."""
    inks: list[str]
    forms: Forms
    islands: Integers
    """One for each column."""

    @property
    def width(self) -> int:
        return len(self.islands)


@lru_cache(maxsize=1 << 16)
def _ref_key(work: str, division: str, ref: str) -> tuple[int, str, tuple[int, ...], str]:
    verse = _PART_OF_A_VERSE.sub(r"\1", ref)
    return (
        division_order(work, division),
        division,
        tuple(numbers(verse.removeprefix(division))),
        verse,
    )


def _tokens(rows: Sequence[Row], form_ids: Integers, forms: Forms) -> tuple[Tokens, int]:
    passages = [row.passages[start] for row in rows for start in row.starts]
    lengths = [end - start for row in rows for start, end in pairwise([*row.starts, len(row.inks)])]
    keys = [_ref_key(p.work, p.division, p.ref) if p.referenced else None for p in passages]
    ranks = {key: rank for rank, key in enumerate(sorted(set(filter(None, keys))))}
    ends = np.cumsum(lengths, dtype=np.int32)
    begins = np.zeros(len(form_ids) + 1, np.bool_)
    refs = np.array([ranks[key] if key else -1 for key in keys], np.int32)
    # Only another witness can show that 3:1 does not follow 2:3.
    jumps = np.diff(refs, prepend=-1) > 1
    begins[ends - np.array(lengths, np.int32)] = jumps | [
        not passage.continues for passage in passages
    ]
    begins[np.cumsum([0, *(len(row.inks) for row in rows)])] = True
    edges = begins * np.uint8(OPEN_EDGE)
    np.maximum(edges[:-1], forms.edges[form_ids, 0], out=edges[:-1])
    np.maximum(edges[1:], forms.edges[form_ids, 1], out=edges[1:])

    whole, stems = forms.kinds[form_ids] == WHOLE, forms.stems[form_ids]
    paired = np.flatnonzero(whole[:-1] & whole[1:] & ~begins[1:-1])
    hashes = stems[paired] * 0x1E3779B97F4A7C15 + stems[paired + 1]
    order = np.argsort(hashes, kind="stable")
    by_pair, pair_starts = paired[order].astype(np.int32), np.full(len(form_ids), -1, np.int32)
    pair_starts[by_pair] = hashes[order].searchsorted(hashes[order])
    return Tokens(
        form_ids,
        np.repeat(refs, lengths),
        np.repeat(ends, lengths),
        begins,
        edges,
        by_pair,
        pair_starts,
    ), len(ranks)


def align(rows: Sequence[Row]) -> WordTable:
    """Rows are added one by one, in an order that depends only on their text."""
    ids: dict[str, int] = defaultdict(count().__next__)
    numbered = [
        (row, np.fromiter(map(ids.__getitem__, row.inks), np.int32, len(row.inks))) for row in rows
    ]
    forms = describe(list(ids))
    numbered.sort(
        key=lambda entry: (
            entry[0].is_extra_layer,
            -np.count_nonzero(forms.kinds[entry[1]] == WHOLE),
            entry[0].inks,
            entry[0].siglum,
        )
    )
    form_ids = np.concatenate([own for _, own in numbered])
    tokens, ref_count = _tokens([row for row, _ in numbered], form_ids, forms)
    size = len(form_ids)

    def integers(*shape: int, value: int = 0) -> Integers:
        return np.full(shape, value, np.int32)

    columns = Columns(
        of_token=integers(size),
        order=integers(0),
        ranks=integers(size),
        readings=integers(size, READINGS, value=-1),
        refs=integers(size),
        filled=integers(size),
        passed=integers(size),
        open_before=np.zeros(size, np.bool_),
        islands=integers(size),
        ref_ranges=integers(ref_count, 2, value=-1),
        claimed=np.zeros(ref_count + 1, np.bool_),
    )
    placed, blocks = integers(size, value=-1), integers(size, value=ADRIFT)
    seen, scratch = integers(min(8 * size + 1, 65521), value=-1), scratch_space()
    bounds = list(pairwise(np.cumsum([0, *(len(own) for _, own in numbered)]).tolist()))
    for start, end in bounds:
        if start:
            columns.claimed[:] = False
            columns.claimed[tokens.refs[start:end]] = True
            for first, last in pairwise(
                (np.flatnonzero(tokens.begins_stretch[start : end + 1]) + start).tolist()
            ):
                place_stretch(
                    tokens, forms, columns, (first, last, start), placed, blocks, seen, scratch
                )
        columns = columns._replace(order=merge_row(tokens, columns, placed, blocks, start, end))

    ranks = columns.ranks[columns.of_token]
    joined = (tokens.edges[:-1] == 0) & (blocks == np.roll(blocks, 1))
    aligned = [
        Aligned(
            row,
            own,
            ranks[start:end],
            joined[start:end],
            np.argsort(ranks[start:end], kind="stable").astype(np.int32),
        )
        for (row, own), (start, end) in zip(numbered, bounds, strict=True)
    ]
    return WordTable(aligned, list(ids), forms, columns.islands[columns.order])
