"""Chooses texts from the index of Sefaria's export."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import NamedTuple

from girsa.errors import GirsaError
from girsa.readers.document import read_json

_MERGED = "merged"
"""Sefaria's title for the version that it makes of all the others."""
_LONGEST_FILE_NAME = 110
"""In characters. A Hebrew letter takes two of the 255 bytes that a file's name may have."""
_ABOUT_OTHER_BOOKS = re.compile(
    r"""
    (?P<category>
        .*? /
        (?: [^/]* commentar [^/]*                       # Modern Commentary on Talmud
          | (?: rishonim | acharonim ) [ ] on [ ] [^/]*
          | guides | targum
        )
    ) /
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SPELLINGS = (
    (r"\bde?['’ -]*(?=ra[bv])", "d"),  # d'Rabbi, DeRabbi
    (r"(?<=[aeiou])h\b", ""),  # Rabbah, Rabba
    (r"\W", ""),
    ("ei", "e"),
    ("[ck]h", "h"),
    ("t[sz]", "z"),
    ("q", "k"),
    (r"([a-hj-z])\1", r"\1"),  # The I of I Kings is not that of II Kings.
)


class SefariaBook(NamedTuple):
    """One Hebrew version of a title."""

    title: str
    version: str
    category: str
    """Its categories from the widest down, as in `Mishnah/Seder Zeraim`."""
    url: str

    @property
    def file_name(self) -> str:
        """The index is not trusted, so only plain characters of it get into the name."""
        name = re.sub(r"[^\w' ,()-]+", "_", f"{self.title} - {self.version}")
        return f"{name[:_LONGEST_FILE_NAME]}.json"


class SefariaCategory(NamedTuple):
    books: list[SefariaBook]
    passed_over: list[str]
    """The categories within it that hold commentaries, guides or translations."""


class SefariaIndex:
    """One Hebrew version of each title: the one asked for, or the merged one, or the first."""

    def __init__(self, path: Path, version: str | None) -> None:
        self._by_title: dict[str, SefariaBook] = {}
        for book in _hebrew_books(path):
            if version is not None and book.version != version:
                continue
            chosen = self._by_title.get(book.title)
            if chosen is None or (book.version == _MERGED and chosen.version != _MERGED):
                self._by_title[book.title] = book
        self._books = list(self._by_title.values())

    def titled(self, title: str) -> SefariaBook:
        """The book of that title, or else the only one whose title is another spelling of it."""
        for book in self._books:
            if book.title.casefold() == title.casefold():
                return book
        respelled = [book for book in self._books if _sound(book.title) == _sound(title)]
        if len(respelled) == 1:
            return respelled[0]
        alike = [book.title for book in respelled] or self._close_titles(title)
        raise GirsaError(f"Sefaria has no such Hebrew version of {title!r}{_suggestion(alike)}")

    def _close_titles(self, title: str) -> list[str]:
        by_sound = {_sound(known): known for known in self._by_title}
        return [by_sound[sound] for sound in get_close_matches(_sound(title), by_sound, n=5)]

    def category(self, name: str) -> SefariaCategory:
        """The books of a category and of those within it, but not the works written about them."""
        prefix = f"{name.strip('/')}/".casefold()
        within = [book for book in self._books if f"{book.category}/".casefold().startswith(prefix)]
        if not within:
            categories = {book.category for book in self._books}
            alike = get_close_matches(name, categories, n=5, cutoff=0.3)
            raise GirsaError(f"Sefaria has no category {name!r}{_suggestion(alike)}")
        if _ABOUT_OTHER_BOOKS.match(prefix):
            return SefariaCategory(within, passed_over=[])

        books = []
        passed_over = set()
        for book in within:
            if about := _ABOUT_OTHER_BOOKS.match(f"{book.category}/"):
                passed_over.add(about["category"])
            else:
                books.append(book)
        return SefariaCategory(books, sorted(passed_over))

    def matching(self, pattern: str) -> list[SefariaBook]:
        """A regular expression with a slash in it is for categories, and any other for titles."""
        if "/" in pattern:
            return [book for book in self._books if re.fullmatch(pattern, book.category)]
        books = [book for book in self._books if re.fullmatch(pattern, book.title)]
        return books or [book for book in self._books if _sound(book.title) == _sound(pattern)]


@cache
def _sound(title: str) -> str:
    """What is left of a title without the choices of its transliteration."""
    sound = title.casefold()
    for spellings, plain in _SPELLINGS:
        sound = re.sub(spellings, plain, sound)
    return sound


def _hebrew_books(path: Path) -> list[SefariaBook]:
    try:
        return [
            SefariaBook(
                title=str(listed["title"]),
                version=listed["versionTitle"],
                category="/".join(listed["categories"]),
                url=str(listed["json_url"]),
            )
            for listed in read_json(path)["books"]
            if listed["language"] in ("Hebrew", "he") and listed.get("json_url")
        ]
    except KeyError, TypeError, AttributeError:
        raise GirsaError("Sefaria's index does not have the form that Girsa knows") from None


def _suggestion(names: Iterable[str]) -> str:
    listed = ", ".join(names)
    return f"; try {listed}" if listed else ""
