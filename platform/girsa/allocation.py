"""Spares large jobs the time that Python and the C library would spend on managing memory."""

import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager

# Python looks for cycles after so many new objects, and in each older generation after so many
# looks at the younger one.
_NEW_OBJECTS = 500_000
_YOUNGER_COLLECTIONS = 20

# The options of glibc's mallopt, as malloc.h numbers them.
_M_TRIM_THRESHOLD = -1
_M_MMAP_MAX = -4
_LARGEST_C_INT = 2**31 - 1


@contextmanager
def many_objects() -> Iterator[None]:
    """Makes the cycle collector run seldom.

    It would otherwise scan millions of words again and again, which takes a third of a job's time.
    It takes a quarter of the time of importing torch and transformers, too.
    """
    usual_thresholds = gc.get_threshold()
    gc.set_threshold(_NEW_OBJECTS, _YOUNGER_COLLECTIONS, _YOUNGER_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual_thresholds)


def keep_freed_memory() -> None:
    """Has this process reuse the memory that it frees, from now on. It is meant for training.

    Otherwise glibc returns each large tensor to the system, and must fault the next one in.
    """
    library_name, _ = platform.libc_ver()
    if library_name != "glibc":
        return
    libc = ctypes.CDLL(None)
    libc.mallopt(_M_MMAP_MAX, 0)
    libc.mallopt(_M_TRIM_THRESHOLD, _LARGEST_C_INT)
