"""Which blocks are kept out of training, to calibrate a model or to test it.

Neighbouring blocks share their subject, and one would give the other away. So blocks are held out
in *runs* of 2,000 words, which are chosen by a hash and are the same every time.
"""

from collections.abc import Iterable, Sequence
from itertools import compress
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from girsa_analyzers.style.levelled_texts import Numbers
from girsa_analyzers.style.preparation import Block

RUN_BLOCKS = 40


def _run_hash(block: Block) -> int:
    return crc32(f"{block.work} {block.witness} {block.number // RUN_BLOCKS}".encode())


def for_testing(blocks: Sequence[Block]) -> NDArray[np.bool_]:
    """Picks a fifth of the runs, none of which is among the tenth that calibrates."""
    return np.array([_run_hash(block) % 5 == 1 for block in blocks], np.bool_)


def for_calibration(blocks: Sequence[Block], labels: Numbers) -> NDArray[np.bool_]:
    """Picks a tenth of the runs. If that leaves a class out of either side, every fifth block."""
    is_held_out = np.array([_run_hash(block) % 10 == 0 for block in blocks], np.bool_)
    classes = set(labels)
    if set(labels[is_held_out]) == classes and set(labels[~is_held_out]) == classes:
        return is_held_out

    is_held_out = np.zeros(len(blocks), np.bool_)
    for label in classes:
        members = np.flatnonzero(labels == label)
        # From the second, so that a class of two blocks has one on each side.
        is_held_out[members] = np.arange(len(members)) % 5 == 1
    return is_held_out


def chosen_blocks(blocks: Iterable[Block], is_chosen: NDArray[np.bool_]) -> list[Block]:
    return list(compress(blocks, is_chosen))


def labels_of(blocks: Iterable[Block], classes: Sequence[str]) -> Numbers:
    """The number of each block's class."""
    return np.array([classes.index(block.style_class) for block in blocks], np.int64)
