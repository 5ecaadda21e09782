"""Finds the reader for a file, and the readable files in a folder."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from girsa import plugins
from girsa.errors import GirsaError, InputError
from girsa.readers.document import LARGEST_FILE, Document, Options, Reader


def _reader(name: str) -> Reader:
    reader: Reader = plugins.load("reader", name)
    return reader


def format_of(path: Path) -> str | None:
    return next((name for name in plugins.installed("reader") if _reader(name).claims(path)), None)


def documents_in(path: Path) -> Iterator[Path]:
    """`path` itself, or for an ordinary folder all that it holds but hidden files."""
    if not path.is_dir() or format_of(path):
        yield path
        return
    for entry in sorted(path.iterdir()):
        if not entry.name.startswith((".", "~$")) and not (entry.is_symlink() and entry.is_dir()):
            yield from documents_in(entry)


def digest(path: Path) -> str:
    """A hash of a file, or of a folder's files. Refuses what is missing or too large to read."""
    whole = hashlib.sha256()
    try:
        for file in sorted(p for p in path.iterdir() if p.is_file()) if path.is_dir() else [path]:
            if file.stat().st_size > LARGEST_FILE:
                raise InputError(f"larger than the limit of {LARGEST_FILE >> 20} MB a file", path=file)
            whole.update(file.read_bytes())
    except OSError as error:
        raise InputError(error.strerror or str(error), path=path) from None
    return whole.hexdigest()


def read(path: Path, format: str | None, options: Options) -> tuple[str, Document]:
    """The name of the file's format, and its contents."""
    try:
        format = format or format_of(path)
        if format is None:
            choices = ", ".join(plugins.installed("reader"))
            raise InputError(f"its format cannot be told; name one with --format: {choices}")
        document = _reader(format).read(path, options)
    except InputError as error:
        raise InputError(error.cause, error.line, error.path or path) from None
    except (GirsaError, OSError) as error:
        raise InputError(str(error), path=path) from None
    if not any(passage.words for passage in document.passages):
        raise InputError("holds no text", path=path)
    return format, document
