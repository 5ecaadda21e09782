"""Finds the reader for a file, and the readable files in a folder."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from girsa import plugins
from girsa.errors import GirsaError, InputError
from girsa.readers.document import LARGEST_FILE, TOO_DEEP, Document, Options, Reader
from girsa.text.pages import counting_order

PAGES = ("alto", "page")
"""Formats with a file for each page, of which some may be blank."""
_BESIDE_TEXTS = re.compile(
    r"[.]|~\$|(mets\.xml|thumbs\.db|desktop\.ini|.*\.(jpe?g|png|tiff?))$", re.IGNORECASE
)


def _reader(name: str) -> Reader:
    reader: Reader = plugins.load("reader", name)
    return reader


def format_of(path: Path) -> str | None:
    return next((name for name in plugins.installed("reader") if _reader(name).claims(path)), None)


def is_page(path: Path, format: str | None) -> bool:
    try:
        return format in PAGES if format else any(_reader(name).claims(path) for name in PAGES)
    except (InputError, OSError):
        return False  # reading it will say why


def documents_in(path: Path) -> Iterator[Path]:
    """`path` itself, or for an ordinary folder all that it holds but hidden files and images."""
    if not path.is_dir() or format_of(path):
        yield path
        return
    for entry in sorted(path.iterdir(), key=lambda entry: counting_order(entry.name)):
        if not _BESIDE_TEXTS.match(entry.name) and not (entry.is_symlink() and entry.is_dir()):
            yield from documents_in(entry)


def digest(path: Path) -> str:
    """A hash of a file, or of a folder's files. Refuses what is missing or too large to read."""
    whole = hashlib.sha256()
    try:
        for file in sorted(p for p in path.iterdir() if p.is_file()) if path.is_dir() else [path]:
            if file.stat().st_size > LARGEST_FILE:
                raise InputError(
                    f"larger than the limit of {LARGEST_FILE >> 20} MB a file", path=file
                )
            whole.update(file.read_bytes())
    except OSError as error:
        raise InputError(error.strerror or str(error), path=path) from None
    return whole.hexdigest()


def read(path: Path, format: str | None, options: Options) -> tuple[str, list[Document]]:
    """The name of the file's format, and each witness that it holds."""
    try:
        format = format or format_of(path)
        if format is None:
            choices = ", ".join(plugins.installed("reader"))
            raise InputError(f"its format cannot be told; name one with --format: {choices}")
        found = _reader(format).read(path, options)
    except InputError as error:
        raise InputError(error.cause, error.line, error.path or path) from None
    except RecursionError:
        raise InputError(TOO_DEEP, path=path) from None
    except (GirsaError, OSError) as error:
        raise InputError(str(error), path=path) from None
    named = found if isinstance(found, list) else [found]
    for each in named:
        each.one_of_several |= len(named) > 1
    documents = [each for each in named if any(p.words for p in each.passages)]
    if not documents and format not in PAGES:
        raise InputError("holds no text", path=path)
    return format, documents
