"""Chooses texts from the index of Sefaria's export."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from girsa.errors import GirsaError
from girsa.readers.document import read_json

_MERGED = "merged"
"""Sefaria's title for the version that it makes of all the others."""
_LONGEST_FILE_NAME = 110
"""In characters. A Hebrew letter takes two of the 255 bytes that a file's name may have."""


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
        for book in self._books:
            if book.title.casefold() == title.casefold():
                return book
        alike = get_close_matches(title, self._by_title, n=5)
        raise GirsaError(f"Sefaria has no such Hebrew version of {title!r}{_suggestion(alike)}")

    def in_category(self, category: str) -> list[SefariaBook]:
        """The books of a category, with those of the categories within it."""
        prefix = f"{category.strip('/')}/".casefold()
        books = [book for book in self._books if f"{book.category}/".casefold().startswith(prefix)]
        if books:
            return books
        categories = {book.category for book in self._books}
        alike = get_close_matches(category, categories, n=5, cutoff=0.3)
        raise GirsaError(f"Sefaria has no category {category!r}{_suggestion(alike)}")

    def matching(self, pattern: str) -> list[SefariaBook]:
        """A regular expression with a slash in it is for categories, and any other for titles."""
        if "/" in pattern:
            return [book for book in self._books if re.fullmatch(pattern, book.category)]
        return [book for book in self._books if re.fullmatch(pattern, book.title)]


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
