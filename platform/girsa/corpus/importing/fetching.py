"""Downloads public collections, and says how to import each file."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import httpx

from girsa.corpus.importing.downloading import Downloader, RemoteFile
from girsa.corpus.importing.github import Repository, Servers
from girsa.corpus.importing.public_collections import (
    PublicCollection,
    megabytes,
    parts_of,
    size_in_words,
)
from girsa.corpus.importing.sefaria_index import SefariaBook, SefariaIndex
from girsa.errors import GirsaError
from girsa.readers.manifest import Entry

TIMEOUT: float = 60
"""The seconds of silence after which a request is made again."""

_SEFARIA_INDEX = "books.json"
_GENIZA_NAME = re.compile(r"(?P<document>PGPID\d+)_s\d+_(?P<editors>[^_]*)_")
"""The Princeton Geniza Project names a file after its document, its source and its editors."""


@dataclass(frozen=True)
class Wanted:
    """What to fetch. All but `latest` are for Sefaria."""

    titles: Sequence[str] = ()
    categories: Sequence[str] = ()
    version: str | None = None
    latest: bool = False
    """Whether to take a repository's newest commit in place of the pinned one."""


class _ChosenBook(NamedTuple):
    book: SefariaBook
    style_class: str | None = None


def fetch(
    name: str,
    home: Path,
    wanted: Wanted,
    collection: str | None,
    mirror: str | None,
    tell: Callable[[str], None],
) -> list[Entry]:
    """Downloads a public collection to a folder under `home`, and returns what to import.

    Files keep their paths from one fetch to the next, so a changed one makes new revisions.
    """
    parts = parts_of(name)
    _check_choice(name, wanted)
    if len(parts) > 1:
        tell(f"{name} has {len(parts)} parts, of {size_in_words(name)} in all.")
    servers = Servers.at(mirror)
    entries = []
    downloaders = []
    with httpx.Client(follow_redirects=True, timeout=TIMEOUT) as client:
        for public in parts:
            tell(f"{public.name}: {public.about}")
            tell(f"Licence: {public.licence}\nCredit: {public.credit}")
            downloader = Downloader(client, home / "downloads" / public.name, tell)
            downloaders.append(downloader)
            part = _Part(public, collection or public.name, servers, downloader, tell)
            entries += part.fetch(wanted)
    for downloader in downloaders:
        downloader.finish()
    return entries


def _check_choice(name: str, wanted: Wanted) -> None:
    if name != "sefaria" and (wanted.titles or wanted.categories or wanted.version):
        raise GirsaError("--title, --category and --version are for sefaria alone")
    if name == "sefaria" and not (wanted.titles or wanted.categories):
        raise GirsaError(
            'name what to fetch with --title or --category, such as --category "Midrash/Aggadah"'
        )


@dataclass
class _Part:
    """The fetching of one collection."""

    public: PublicCollection
    collection: str
    servers: Servers
    downloader: Downloader
    tell: Callable[[str], None]

    def fetch(self, wanted: Wanted) -> list[Entry]:
        if self.public.is_from_sefaria:
            return self._from_sefaria(wanted)
        repository = Repository(self.public, self.servers, self.downloader, self.tell)
        try:
            paths = repository.download(wanted.latest)
        except GirsaError as error:
            raise _unfinished(error) from None
        if self.public.format == "text-fabric":
            # Its files are the features of one text, which is read as a folder.
            paths = [self.downloader.folder]
        return [self._entry(path) for path in paths]

    def _entry(self, path: Path) -> Entry:
        public = self.public
        entry = Entry(
            path,
            format=public.format,
            collection=self.collection,
            work=public.work,
            witness=public.witness,
            convention=public.convention,
            language=public.language,
        )
        if not public.credited_in_files:
            entry = replace(entry, licence=public.licence, credit=public.credit)
        if public.editions:
            kind = "edition" if path.stem.startswith(public.editions) else "manuscript"
            entry = replace(entry, witness=path.stem, kind=kind)
        if named := _GENIZA_NAME.match(path.name):
            # Several transcriptions of one document are witnesses of one work.
            entry = replace(entry, work=named["document"])
            if editors := named["editors"].title().replace("-", ", "):
                entry = replace(entry, credit=f"{public.credit}; transcribed by {editors}")
        return entry

    def _from_sefaria(self, wanted: Wanted) -> list[Entry]:
        index = self._sefaria_index(wanted.version)
        chosen: dict[str, _ChosenBook] = {}
        for choice in (*self._wanted_books(index, wanted), *self._listed_books(index)):
            # A book that is chosen twice keeps the class that it was given first.
            chosen.setdefault(choice.book.file_name, choice)
        if not chosen:
            raise GirsaError("Sefaria's index has none of the texts")

        files = [RemoteFile(choice.book.url, name) for name, choice in chosen.items()]
        size = self.downloader.size_of(files)
        in_words = "the server does not say how large" if size is None else megabytes(size)
        self.downloader.announce(files, in_words)
        self._download(files)
        return [
            Entry(
                self.downloader.folder / name,
                format="sefaria",
                collection=self.collection,
                style_class=choice.style_class,
            )
            for name, choice in chosen.items()
        ]

    def _sefaria_index(self, version: str | None) -> SefariaIndex:
        """It is always the newest, since the texts that it points to have no commits."""
        url = self.servers.address(self.public, self.public.branch, _SEFARIA_INDEX)
        self.tell("Reading Sefaria's index.")
        self._download([RemoteFile(url, _SEFARIA_INDEX)])
        path = self.downloader.folder / _SEFARIA_INDEX
        try:
            return SefariaIndex(path, version)
        finally:
            # A run that takes up from this one must not look for texts that have since moved.
            path.unlink()

    def _download(self, files: Iterable[RemoteFile]) -> None:
        try:
            self.downloader.download(files)
        except GirsaError as error:
            raise _unfinished(error) from None

    def _wanted_books(self, index: SefariaIndex, wanted: Wanted) -> Iterator[_ChosenBook]:
        for title in wanted.titles:
            book = index.titled(title)
            if book.title.casefold() != title.casefold():
                self.tell(f"Sefaria spells {title} as {book.title}.")
            yield _ChosenBook(book)
        for name in wanted.categories:
            category = index.category(name)
            if category.passed_over:
                names = ", ".join(category.passed_over)
                self.tell(f"These are taken only if --category names them: {names}.")
            yield from map(_ChosenBook, category.books)

    def _listed_books(self, index: SefariaIndex) -> Iterator[_ChosenBook]:
        for style_class, patterns in self.public.classes.items():
            for book in self._matching(index, patterns, f"the class {style_class}"):
                yield _ChosenBook(book, style_class)
        yield from map(_ChosenBook, self._matching(index, self.public.titles, self.public.name))

    def _matching(
        self, index: SefariaIndex, patterns: Iterable[str], wanted_for: str
    ) -> Iterator[SefariaBook]:
        for pattern in patterns:
            books = index.matching(pattern)
            if not books:
                self.tell(f"Sefaria's index has nothing like {pattern}, so {wanted_for} lacks it.")
            yield from books


def _unfinished(error: GirsaError) -> GirsaError:
    return GirsaError(f"{error}; nothing was imported. The same command goes on from here")
