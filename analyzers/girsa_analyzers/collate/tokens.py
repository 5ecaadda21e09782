"""Lays rows end to end as the aligner's tokens, with their references, breaks and bigrams."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.corpus.texts import StoredPassage
from girsa.text.references import division_order, numbers
from girsa_analyzers.collate.forms import AFTER, BEFORE, OPEN_EDGE, WHOLE, Forms
from girsa_analyzers.collate.rows import Row
from girsa_analyzers.collate.workspace import NONE, Flags, Integers, Tokens

_PART_OF_A_VERSE = re.compile(r"(:\d+)[a-z/(–].*")
_BIGRAM_MULTIPLIER = 0x1E3779B97F4A7C15  # large and odd, so that it scatters the first skeleton


class _VerseKey(NamedTuple):
    """Sorts references canonically. The parts of one verse have the same key."""

    division_order: int
    division: str
    numbers: tuple[int, ...]
    verse: str


def tokens_of(rows: Sequence[Row], token_forms: Integers, forms: Forms) -> Tokens:
    """`token_forms` has the form of every token of the rows, in their order."""
    passages = []
    lengths = []
    for row in rows:
        for start, end in row.passage_bounds():
            passages.append(row.passages[start])
            lengths.append(end - start)
    passage_refs = _numbered_refs(passages)
    passage_ends = np.cumsum(lengths, dtype=np.int32)
    passage_starts = passage_ends - np.array(lengths, np.int32)
    row_bounds = np.cumsum([0, *(len(row.inks) for row in rows)])

    begins_stretch = np.zeros(len(token_forms) + 1, np.bool_)
    begins_stretch[passage_starts] = _follows_a_break(passages, passage_refs)
    begins_stretch[row_bounds] = True

    by_bigram, bigram_starts = _index_bigrams(token_forms, forms, begins_stretch)
    return Tokens(
        forms=token_forms,
        refs=np.repeat(passage_refs, lengths),
        passage_ends=np.repeat(passage_ends, lengths),
        begins_stretch=begins_stretch,
        edges=_edges(token_forms, forms, begins_stretch),
        by_bigram=by_bigram,
        bigram_starts=bigram_starts,
    )


@lru_cache(maxsize=1 << 16)
def _verse_key(work: str, division: str, ref: str) -> _VerseKey:
    verse = _PART_OF_A_VERSE.sub(r"\1", ref)
    return _VerseKey(
        division_order=division_order(work, division),
        division=division,
        numbers=tuple(numbers(verse.removeprefix(division))),
        verse=verse,
    )


def _numbered_refs(passages: Sequence[StoredPassage]) -> Integers:
    """For each passage, the number of its reference among all those of the passages, or NONE."""
    keys = [
        _verse_key(passage.work, passage.division, passage.ref) if passage.referenced else None
        for passage in passages
    ]
    in_order = sorted({key for key in keys if key})
    number_of = {key: number for number, key in enumerate(in_order)}
    return np.array([number_of[key] if key else NONE for key in keys], np.int32)


def _follows_a_break(passages: Sequence[StoredPassage], refs: Integers) -> Flags:
    known_break = np.array([not passage.continues for passage in passages], np.bool_)
    # Only another witness can show that 3:1 does not follow 2:3.
    skips_a_ref = np.diff(refs, prepend=NONE) > 1
    return known_break | skips_a_ref


def _edges(token_forms: Integers, forms: Forms, begins_stretch: Flags) -> NDArray[np.uint8]:
    """Between each two tokens, the most that a break or either word says may be missing."""
    edges = np.zeros(len(begins_stretch), np.uint8)
    edges[begins_stretch] = OPEN_EDGE
    edges[:-1] = np.maximum(edges[:-1], forms.edges[token_forms, BEFORE])
    edges[1:] = np.maximum(edges[1:], forms.edges[token_forms, AFTER])
    return edges


def _index_bigrams(
    token_forms: Integers, forms: Forms, begins_stretch: Flags
) -> tuple[Integers, Integers]:
    """`Tokens.by_bigram` and `Tokens.bigram_starts`."""
    is_whole = forms.legibility[token_forms] == WHOLE
    skeletons = forms.skeletons[token_forms]
    next_runs_on = ~begins_stretch[1:-1]
    first_tokens = np.flatnonzero(is_whole[:-1] & is_whole[1:] & next_runs_on)
    bigrams = skeletons[first_tokens] * _BIGRAM_MULTIPLIER + skeletons[first_tokens + 1]
    order = np.argsort(bigrams, kind="stable")
    sorted_bigrams = bigrams[order]
    by_bigram = first_tokens[order].astype(np.int32)
    bigram_starts = np.full(len(token_forms), NONE, np.int32)
    bigram_starts[by_bigram] = sorted_bigrams.searchsorted(sorted_bigrams)
    return by_bigram, bigram_starts
