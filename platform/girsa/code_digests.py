"""Digests of all that numba builds into a compiled function, by which that function is cached.

They are taken from the objects in memory, and not from files, which may have changed since they
were imported. A constant that was read from a data file thus counts like any other.
"""

import dis
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from functools import cache
from hashlib import sha256
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba import types
from numba.extending import is_jitted

_DIGEST_LENGTH = 20
_PLAIN_VALUES = (type(None), int, float, complex, str, bytes, Enum, np.generic, np.dtype)
_BUILT_INTO_NUMBA = {"numba", "numpy"}
"""Packages whose functions numba has its own code for. It checks its own version itself."""


def code_digest(dispatcher: Any) -> str:
    """Changes with the function, with any that it calls, and with any constant that they read."""
    return _digest(_Describer().describe(dispatcher, attributes=()))


def signature_digest(signature: Any) -> str:
    """Changes with the arguments' types. Numba alone would miss a named tuple's fields moving."""
    return _digest(_describe_type(signature))


def _digest(parts: Iterable[object]) -> str:
    return sha256(repr(list(parts)).encode()).hexdigest()[:_DIGEST_LENGTH]


def _describe_type(numba_type: Any) -> Iterator[object]:
    yield str(numba_type)
    if isinstance(numba_type, types.BaseNamedTuple):
        yield numba_type.instance_class.__module__
        yield numba_type.fields
    if isinstance(numba_type, tuple | types.BaseTuple):
        for member in numba_type:
            yield from _describe_type(member)


@cache
def _names_loaded(code: CodeType, *operations: str) -> list[str]:
    """The names that these operations load in the code, and in its comprehensions too."""
    names = [step.argval for step in dis.get_instructions(code) if step.opname in operations]
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names += _names_loaded(constant, *operations)
    return sorted(set(names))


class _Describer:
    """Lists what a value consists of, in parts whose `repr` is the same in every process."""

    def __init__(self) -> None:
        self._functions_seen: set[FunctionType] = set()

    def describe(self, value: Any, attributes: Sequence[str]) -> Iterator[object]:
        """If the value is a module, only `attributes` count, which are those that are read."""
        if isinstance(value, _PLAIN_VALUES):
            yield value
        elif isinstance(value, np.ndarray):
            yield value.dtype, value.shape, sha256(value.tobytes()).hexdigest()
        elif isinstance(value, tuple):
            yield len(value), getattr(value, "_fields", None)
            for member in value:
                yield from self.describe(member, attributes)
        elif isinstance(value, frozenset):
            yield sorted(map(repr, value))
        elif isinstance(value, CodeType):
            yield value.co_code, value.co_names, value.co_varnames
            yield from self.describe(value.co_consts, attributes)
        elif is_jitted(value):
            yield sorted(value.targetoptions.items())
            yield from self._describe_function(value.py_func)
        elif isinstance(value, FunctionType):
            yield from self._describe_function(value)
        elif isinstance(value, ModuleType):
            yield from self._describe_module(value, attributes)
        elif isinstance(value, type):
            yield from self._describe_class(value)
        else:
            yield getattr(value, "__name__", type(value).__name__)

    def _describe_function(self, function: FunctionType) -> Iterator[object]:
        yield function.__module__, function.__qualname__
        if function in self._functions_seen or _is_built_in(function.__module__):
            return
        self._functions_seen.add(function)
        code = function.__code__
        attributes = _names_loaded(code, "LOAD_ATTR", "LOAD_METHOD")
        enclosed = tuple(cell.cell_contents for cell in function.__closure__ or ())
        yield from self.describe((code, function.__defaults__, enclosed), attributes)
        for name in _names_loaded(code, "LOAD_GLOBAL"):
            if name in function.__globals__:
                yield name
                yield from self.describe(function.__globals__[name], attributes)

    def _describe_module(self, module: ModuleType, attributes: Sequence[str]) -> Iterator[object]:
        yield module.__name__
        if _is_built_in(module.__name__):
            return
        for name in attributes:
            if name in vars(module):
                yield name
                # Modules may import each other, so no name is followed twice.
                others = [other for other in attributes if other != name]
                yield from self.describe(vars(module)[name], others)

    def _describe_class(self, class_: type) -> Iterator[object]:
        """The classes that compiled code can use are enumerations and named tuples."""
        yield class_.__module__, class_.__qualname__
        if issubclass(class_, Enum):
            yield [(name, member.value) for name, member in class_.__members__.items()]
        yield getattr(class_, "_fields", None), getattr(class_, "_field_defaults", None)


def _is_built_in(module_name: str | None) -> bool:
    package, _, _ = (module_name or "").partition(".")
    return package in _BUILT_INTO_NUMBA
