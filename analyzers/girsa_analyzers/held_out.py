"""Which chapters evaluations test on. What they test must not have been fitted on these.

Chapters fall into folds by a checksum of their reference, so a chapter is in the same fold in
every witness, in every database and in every table of gold data.
"""

from zlib import crc32

FOLDS = 4
HELD_OUT_FOLD = 0
TRAINING_FOLDS = tuple(fold for fold in range(FOLDS) if fold != HELD_OUT_FOLD)


def chapter_of(ref: str) -> str:
    """The chapter of a reference: "Isa 40" for "Isa 40:3"."""
    return ref.partition(":")[0]


def fold_of(ref: str) -> int:
    return crc32(chapter_of(ref).encode()) % FOLDS


def is_held_out(ref: str) -> bool:
    return fold_of(ref) == HELD_OUT_FOLD
