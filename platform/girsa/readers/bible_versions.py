"""The text files in which the Peshitta and Swete's Septuagint are published, a book to a file."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from girsa.errors import InputError
from girsa.readers.document import Document, Options, Reader, has_suffix, read_text
from girsa.readers.lines import Lines, document_of
from girsa.text.references import division_named, known_title

_BYTES_TO_CLAIM_BY = 400
_PARENTHESIS = re.compile("[()]")

_PESHITTA_OPENING = re.compile(r"\W*Chapter \d+\s+\d+ \W*[\u0710-\u074f]")
_CHAPTER = re.compile(r"Chapter (?P<number>\d+)")
_VERSE = re.compile(r"(?P<number>\d+)(?: (?P<text>.*))?")
_NUMBER_OF_BOOK = re.compile(r"(?P<name>.*)_(?P<number>\d)")

_SWETE_OPENING = re.compile(r"\W*(?:\d+\.\w+\.\w+ \S+\s+){3}")
_GREEK_LETTER = re.compile("[α-ω]")
_SWETE_WORD = re.compile(r"(?P<book>\d+)\.(?P<chapter>\w+)\.(?P<verse>\w+)(?: (?P<word>.*))?")


class _SweteWord(NamedTuple):
    line: int
    ref: str
    text: str


def _opening(path: Path) -> str:
    if not has_suffix(path, ".txt"):
        return ""
    with path.open("rb") as file:
        return file.read(_BYTES_TO_CLAIM_BY).decode(errors="ignore")


def _filled_lines(path: Path, options: Options) -> Iterator[tuple[int, str]]:
    content = read_text(path, options.encoding)
    options.account.holds(content)
    for number, line in enumerate(content.split("\n"), start=1):
        if line.strip():
            yield number, line.strip()


def _edition(lines: Lines, options: Options, language: str) -> Document:
    """Their parentheses are punctuation, and any other stray sign is an error of recognition."""
    texts = {number: _PARENTHESIS.sub(" ", text) for number, text in lines.texts.items()}
    plain = replace(lines, texts=texts, sources=lines.texts)
    document = document_of(plain, options, machine_read=True)
    document.kind = "edition"
    document.language = language
    return document


def read_peshitta(path: Path, options: Options) -> Document:
    """A line `Chapter 1` is followed by numbered verses, which may take several lines."""
    numbered = _NUMBER_OF_BOOK.fullmatch(path.stem)
    name = f"{numbered['number']} {numbered['name']}" if numbered else path.stem.replace("_", " ")
    known = known_title(name)
    book = (known and division_named(known.work, name)) or ""

    lines = Lines(referenced=True)
    chapter = None
    verse_begins = None
    for number, line in _filled_lines(path, options):
        if heading := _CHAPTER.fullmatch(line):
            options.account.markup(line)
            chapter = heading["number"]
            verse_begins = None
        elif chapter and (verse := _VERSE.fullmatch(line)):
            lines.add(number, f"{book} {chapter}:{verse['number']}".strip(), verse["text"] or "")
            verse_begins = number
        elif verse_begins:
            lines.texts[verse_begins] += f" {line}"
        else:
            raise InputError("stands before the number of a chapter or of its first verse", number)
    document = _edition(lines, options, "syc")
    document.work = known.work if known else name
    document.witness = "Peshitta"
    return document


def _claims_swete(path: Path) -> bool:
    opening = _opening(path)
    return bool(_SWETE_OPENING.match(opening) and _GREEK_LETTER.search(opening))


def read_swete(path: Path, options: Options) -> Document:
    """Each line has one word, after the numbers of its book, chapter and verse."""
    lines = Lines(referenced=True)
    for ref, of_verse in groupby(_swete_words(path, options), key=lambda word: word.ref):
        words = list(of_verse)
        lines.add(words[0].line, ref, " ".join(word.text for word in words))
    document = _edition(lines, options, "grc")
    # A file is named as 20.Judith is.
    name = path.stem.rpartition(".")[2].replace("_", " ")
    # Swete prints two versions of Daniel. The one that the Greek Bible has is Theodotion's.
    is_second_version = document.work and "translatio Graeca" in name
    document.witness = "Swete Old Greek" if is_second_version else "Swete"
    document.work = document.work or name
    return document


def _swete_words(path: Path, options: Options) -> Iterator[_SweteWord]:
    for number, line in _filled_lines(path, options):
        word = _SWETE_WORD.fullmatch(line)
        if not word:
            raise InputError("does not begin with a book, chapter and verse, as in 1.2.3", number)
        options.account.markup(word["chapter"] + word["verse"])
        chapter = _swete_chapter(word["book"], word["chapter"])
        yield _SweteWord(number, f"{chapter}:{word['verse']}", word["word"] or "")


@cache
def _swete_chapter(book_number: str, chapter: str) -> str:
    """The book, if Girsa's catalogue has it, and the chapter within it."""
    table = _swete_table()
    book = table["books"].get(book_number, "")
    if chapter == "prologue":
        return f"{book} 0".strip()
    second = table["second_books"].get(book_number)
    if second and chapter.isdecimal() and int(chapter) > second["after_chapter"]:
        return f"{second['book']} {int(chapter) - second['after_chapter']}"
    return f"{book} {chapter}".strip()


@cache
def _swete_table() -> dict[str, Any]:
    return tomllib.loads((files("girsa.text") / "data" / "swete.toml").read_text("utf-8"))


PESHITTA = Reader(
    claims=lambda path: bool(_PESHITTA_OPENING.match(_opening(path))), read=read_peshitta
)
SWETE = Reader(claims=_claims_swete, read=read_swete)
