"""Spares large jobs the time that Python and the C library would spend on managing their memory."""

import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def many_objects() -> Iterator[None]:
    """Keeps the cycle collector from rescanning millions of words, which would take a third of a job's time."""
    before = gc.get_threshold()
    gc.set_threshold(500_000, 20, 20)
    try:
        yield
    finally:
        gc.set_threshold(*before)


def keep_freed_memory() -> None:
    """For a process that trains: glibc would return each large tensor to the system, and fault the next one in."""
    if platform.libc_ver()[0] == "glibc":
        most_mappings, trim_threshold = -4, -1
        ctypes.CDLL(None).mallopt(most_mappings, 0)
        ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
