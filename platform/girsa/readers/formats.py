"""Finds the reader for a file, and the readable files in a folder."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from girsa import plugins
from girsa.errors import GirsaError, InputError
from girsa.readers.document import (
    FILE_LIMIT,
    LARGEST_FILE,
    TOO_DEEP,
    Document,
    Options,
    Reader,
    has_words,
)
from girsa.readers.xml import has_root
from girsa.text.pages import counting_order

PAGES = ("alto", "page")
"""Formats with a file for each page, of which some may be blank."""

_DESCRIPTIONS = ("metadata.xml", "doc.xml")
_NOT_A_TEXT = re.compile(
    r"""
      \.                                      # a hidden file
    | ~\$                                     # Word's and Excel's lock on an open file
    | mets\.xml $                             # eScriptorium's list of its pages
    | (?: thumbs\.db | desktop\.ini ) $       # what Windows leaves in folders
    | (?: read[-_ ]?me | licen[cs]e | copying | copyright | changelog | citation | credits )
      (?: [-_.] [a-z]{2} )? (?: \. (?: txt | md | rst | cff | docx ) )? $   # about the folder
    | .* \. (?: jpe?g | png | tiff? ) $       # an image
    """,
    re.VERBOSE | re.IGNORECASE,
)


class FileContent(NamedTuple):
    format: str
    """The name of the reader that read the file."""
    documents: list[Document]
    """One for each witness that has text in it. A blank page has none."""


def _reader(name: str) -> Reader:
    reader: Reader = plugins.load("reader", name)
    return reader


def format_of(path: Path) -> str | None:
    """The first format, in the order of their names, whose reader claims the file or folder."""
    for name in plugins.installed("reader"):
        if _reader(name).claims(path):
            return name
    return None


def is_page(path: Path, format: str | None) -> bool:
    """Whether a file is one page of a witness. `format` is the one that the user named, if any."""
    if format:
        return format in PAGES
    try:
        return any(_reader(name).claims(path) for name in PAGES)
    except InputError, OSError:
        # Reading it will say what is wrong.
        return False


def documents_in(path: Path) -> Iterator[Path]:
    """`path` itself, or for an ordinary folder all that it holds but what is never a text."""
    if not path.is_dir() or format_of(path):
        yield path
        return
    for child in sorted(path.iterdir(), key=lambda child: counting_order(child.name)):
        # A link to a folder could lead round in a circle.
        is_linked_folder = child.is_symlink() and child.is_dir()
        if not (is_linked_folder or _NOT_A_TEXT.match(child.name) or _only_accompanies(child)):
            yield from documents_in(child)


def _only_accompanies(path: Path) -> bool:
    """Beside its folder `page`, Transkribus puts a description, and the same pages as ALTO."""
    pages = path.with_name("page")
    if path.name == "alto" and path.is_dir() and pages.is_dir():
        return all((pages / file.name).exists() for file in path.iterdir())
    has_pages = path.name in _DESCRIPTIONS and (pages.is_dir() or path.with_name("alto").is_dir())
    return has_pages and has_root(path, "trpDocMetadata", "trpDoc")


def digest(path: Path) -> str:
    """A hash of a file, or of a folder's files. Refuses what is missing or too large to read."""
    content_hash = hashlib.sha256()
    try:
        for file in _files_of(path):
            if file.stat().st_size > LARGEST_FILE:
                raise InputError(f"larger than {FILE_LIMIT}", path=file)
            content_hash.update(file.read_bytes())
    except OSError as error:
        raise InputError(error.strerror or str(error), path=path) from None
    return content_hash.hexdigest()


def _files_of(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(child for child in path.iterdir() if child.is_file())


def read(path: Path, format: str | None, options: Options) -> FileContent:
    """Reads a file in the format named, or else in the one that claims it.

    Whatever is wrong with the file is raised as an InputError that names it.
    """
    try:
        format = format or _told_format(path)
        result = _reader(format).read(path, options)
    except InputError as error:
        raise error.at(path) from None
    except RecursionError:
        raise InputError(TOO_DEEP, path=path) from None
    except (GirsaError, OSError) as error:
        raise InputError(str(error), path=path) from None

    documents = result if isinstance(result, list) else [result]
    if len({document.witness for document in documents}) > 1:
        for document in documents:
            document.one_of_several = True
    with_text = [document for document in documents if has_words(document)]
    if not with_text and format not in PAGES:
        raise InputError("holds no text", path=path)
    return FileContent(format, with_text)


def _told_format(path: Path) -> str:
    format = format_of(path)
    if format is None:
        choices = ", ".join(plugins.installed("reader"))
        raise InputError(f"its format cannot be told; name one with --format: {choices}")
    return format
