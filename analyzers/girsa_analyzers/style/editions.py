"""Finds text that is there twice, which would otherwise be on both sides of a split."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from girsa_analyzers.style.features import Stream
from girsa_analyzers.style.preparation import Block

_SHARED = 0.25


def _phrases(blocks: Sequence[Block]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The block and the hash of each run of six words."""
    stream = Stream.of([block.words for block in blocks])
    starts, hashes = stream.ngrams(6, width=1 << 31)
    return stream.texts[starts], hashes


def is_among(blocks: Sequence[Block], others: Sequence[Block]) -> NDArray[np.bool_]:
    """Whether the others have a good part of each block, word for word."""
    owners, hashes = _phrases(blocks)
    shared = np.bincount(owners, np.isin(hashes, _phrases(others)[1]), len(blocks))
    return shared > _SHARED * np.bincount(owners, minlength=len(blocks))


def one_edition(blocks: Sequence[Block]) -> list[Block]:
    """Leaves out a witness whose text a longer one of the same class has, under whatever title."""
    witnesses: dict[tuple[str, str, str], list[Block]] = defaultdict(list)
    for block in blocks:
        witnesses[block.style_class, block.work, block.witness].append(block)
    seen: dict[str, list[tuple[str, NDArray[np.int64]]]] = defaultdict(list)
    kept = []
    for (style_class, work, _), own in sorted(witnesses.items(), key=lambda entry: -len(entry[1])):
        phrases = np.unique(_phrases(own)[1])
        shares = (
            (title, (longer.take(longer.searchsorted(phrases), mode="clip") == phrases).mean())
            for title, longer in seen[style_class]
        )
        if len(phrases) and all(
            share < (_SHARED if title == work else 3 * _SHARED) for title, share in shares
        ):
            seen[style_class].append((work, phrases))
            kept += own
    return kept
