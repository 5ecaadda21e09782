"""Which chapters evaluations test on. Nothing that ships with Girsa was fitted on them."""

from zlib import crc32

FOLDS = 4


def fold_of(ref: str) -> int:
    return crc32(ref.partition(":")[0].encode()) % FOLDS


def is_held_out(ref: str) -> bool:
    return fold_of(ref) == 0
