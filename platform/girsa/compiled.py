"""Numba's decorator, with Girsa's options and a cache that cannot go stale.

Compiled code has the functions that it calls and the constants that it reads built in, but numba
checks only the file of the function itself. So each function is cached here in a folder that is
named after a digest of all that goes into it. After any change, the old code is simply not found.
"""

import os
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import numba
from filelock import FileLock
from numba.core.compiler_lock import global_compiler_lock
from platformdirs import user_cache_path

from girsa.code_digests import code_digest, signature_digest
from girsa.errors import GirsaError


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """Compiles a function when it is first called. It lets other threads run meanwhile."""
    return _compiled_with(function)


def compiled_inner[Function: Callable[..., Any]](function: Function) -> Function:
    """For a function of an inner loop that makes no array: it counts no references.

    Otherwise every call counts one to each array in its arguments, those in named tuples included,
    which makes the loops of restoration up to five times as slow. The option is private to numba,
    but inlining, which is public, recovers little of that time.
    """
    return _compiled_with(function, _nrt=False)


def _compiled_with[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    dispatcher = numba.njit(nogil=True, **options)(function)
    # With NUMBA_DISABLE_JIT=1, as for a debugger, the function stays as it is.
    if dispatcher is not function:
        dispatcher.compile = _SafelyCached(dispatcher).compile
    return cast(Function, dispatcher)


class _SafelyCached:
    """Chooses the folder of numba's cache whenever a function is to be compiled or loaded.

    That cannot be done when the function is defined, since what it calls may be defined later.
    """

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher
        self._load_or_compile = dispatcher.compile

    def compile(self, signature: Any) -> Any:
        if signature in self._dispatcher.signatures:
            return self._load_or_compile(signature)
        function_folder = _folder_for(self._dispatcher.py_func)
        # A process that needs what another is compiling waits, and then loads it. Numba's own lock
        # comes first, as it does when one function's compilation calls for another's.
        with global_compiler_lock, FileLock(function_folder / "lock", is_singleton=True):
            version_folder = function_folder / code_digest(self._dispatcher)
            _remove_other_versions(version_folder)
            self._cache_in(version_folder / signature_digest(signature))
            return self._load_or_compile(signature)

    def _cache_in(self, folder: Path) -> None:
        """Numba has one setting for all functions, but reads it only as caching is enabled."""
        usual_folder = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(folder)
        try:
            self._dispatcher.enable_caching()
        finally:
            numba.config.CACHE_DIR = usual_folder


def _folder_for(function: Callable[..., Any]) -> Path:
    """It lies in NUMBA_CACHE_DIR, beside the source or in the user's cache: the first that can."""
    source = Path(function.__code__.co_filename)
    roots = [source.parent / "__pycache__", user_cache_path("girsa")]
    if numba.config.CACHE_DIR:
        roots.insert(0, Path(numba.config.CACHE_DIR))
    name = f"{function.__module__}.{function.__qualname__}.{sys.implementation.cache_tag}"
    for root in roots:
        folder = root / "compiled" / name
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
    raise GirsaError("compiled code cannot be cached; set NUMBA_CACHE_DIR to a writable folder")


def _remove_other_versions(version_folder: Path) -> None:
    for path in version_folder.parent.iterdir():
        if path.is_dir() and path != version_folder:
            shutil.rmtree(path, ignore_errors=True)
