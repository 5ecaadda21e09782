"""What a reader is given and what it returns, and the limits that every reader keeps to.

`Reader`, `Options`, `Document` and its parts are what plugins build on.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from girsa.errors import InputError
from girsa.text.account import LetterAccount
from girsa.text.word import Word

_MEGABYTE = 2**20
LARGEST_FILE = 256 * _MEGABYTE
LONGEST_PASSAGE = 1_000_000
FILE_LIMIT = f"the limit of {LARGEST_FILE // _MEGABYTE} MB a file"
TOO_DEEP = "nested deeper than the limit of 250 levels"

_BYTE_ORDER_MARK = "\ufeff"


class Point(NamedTuple):
    """From the top left corner of an image."""

    x: float
    y: float


class PageImage(NamedTuple):
    name: str | None = None
    address: str | None = None
    """On the web."""
    width: float | None = None
    height: float | None = None
    unit: str = "pixel"
    """What its size and the coordinates on it count."""


class LineLayout(NamedTuple):
    """Where a line stands on the image of its page. The ids are those that its file gives."""

    line_id: str | None = None
    region_id: str | None = None
    polygon: tuple[Point, ...] = ()
    baseline: tuple[Point, ...] = ()
    confidence: float | None = None
    """How sure the program was that read it."""
    image: PageImage = PageImage()


class Passage(NamedTuple):
    """A verse, paragraph or line, as a reader finds it."""

    ref: str
    """In the file's own form. The import brings it to Girsa's."""
    source: str
    """The passage exactly as the file gives it."""
    words: list[Word]
    after_break: bool = False
    """Whether it begins another fragment, whatever its reference suggests."""
    layout: LineLayout | None = None


@dataclass(frozen=True)
class Manuscript:
    """What a file says about the manuscript that it transcribes."""

    library: str | None = None
    shelfmarks: tuple[str, ...] = ()
    date: str | None = None
    image: str | None = None
    """The address of an image of it."""


@dataclass
class Document:
    """One file's passages, and whatever it says about itself."""

    passages: list[Passage]
    referenced: bool = True
    """False where the references only count lines or paragraphs."""
    work: str | None = None
    witness: str | None = None
    one_of_several: bool = False
    """Whether the file names other witnesses too, even ones without text."""
    kind: str = "manuscript"
    """Either that or "edition"."""
    language: str | None = None
    convention: str | None = None
    """The name of the convention by which its signs were read."""
    licence: str | None = None
    credit: str | None = None
    manuscript: Manuscript = field(default_factory=Manuscript)
    former_witness: str | None = None
    """The siglum that the file may have been stored under before, which it then keeps."""


@dataclass(frozen=True)
class Options:
    """What the user has said about a file. A reader heeds what applies to its format."""

    convention: str | None = None
    encoding: str | None = None
    language: str | None = None
    account: LetterAccount = field(default_factory=LetterAccount)
    """Where the reader says what became of the file's letters."""


class Reader(NamedTuple):
    """One format. An entry point in `girsa.readers` names it."""

    claims: Callable[[Path], bool]
    """Whether a file or folder is in this format."""
    read: Callable[[Path, Options], Document | list[Document]]
    """Several documents are several witnesses, and each names its own."""


def has_suffix(path: Path, *suffixes: str) -> bool:
    """Whether `path` is a file whose name ends in one of the suffixes, in either case."""
    return path.suffix.lower() in suffixes and path.is_file()


def has_words(document: Document) -> bool:
    return any(passage.words for passage in document.passages)


def read_text(path: Path, encoding: str | None = None) -> str:
    """A file's text, without any byte order mark. It is UTF-8 unless an encoding is named."""
    try:
        text = path.read_text(encoding or "utf-8")
    except UnicodeDecodeError as error:
        raise InputError(
            f"not {encoding or 'UTF-8'} text; "
            "name its encoding with --encoding, such as cp1255 or utf-16",
            line=error.object.count(b"\n", 0, error.start) + 1,
        ) from None
    except LookupError:
        raise InputError(f"there is no encoding named {encoding!r}") from None
    if "\0" in text:
        raise InputError("holds NUL characters; if it is UTF-16, say so with --encoding")
    return text.removeprefix(_BYTE_ORDER_MARK)


def read_json(path: Path, encoding: str | None = None) -> Any:
    try:
        return json.loads(read_text(path, encoding))
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error.msg}", line=error.lineno) from None
    except RecursionError, ValueError:
        raise InputError(TOO_DEEP) from None


def check_length(passage: str, line: int | None = None) -> None:
    """Refuses a passage, line or cell that is longer than `LONGEST_PASSAGE`."""
    if len(passage) > LONGEST_PASSAGE:
        raise InputError(
            f"a passage is longer than the limit of {LONGEST_PASSAGE:,} characters", line
        )
