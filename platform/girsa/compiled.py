"""Numba's decorator, with Girsa's options and with types kept."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    return cast(Function, njit(cache=True, nogil=True)(function))


def compiled_inner(function: Function) -> Function:
    """For a function of an inner loop that makes no array. It is spared counting references to its arguments."""
    return cast(Function, njit(cache=True, nogil=True, _nrt=False)(function))
