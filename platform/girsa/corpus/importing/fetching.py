"""Downloads public collections, and says how to import each file."""

import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import httpx

from girsa.corpus.importing.sefaria_index import SefariaBook, SefariaIndex
from girsa.errors import GirsaError
from girsa.readers.document import LARGEST_FILE
from girsa.readers.manifest import Entry

GITHUB = "https://raw.githubusercontent.com"
PUBLIC: dict[str, dict[str, Any]] = tomllib.loads(
    (files("girsa.corpus") / "data" / "public.toml").read_text("utf-8")
)
"""The collections by their names. The head of that file says what each key means."""

_DOWNLOADS_AT_ONCE = 4
_TEXT_FABRIC = ".tf"


@dataclass(frozen=True)
class Wanted:
    """What to fetch of Sefaria."""

    titles: Sequence[str] = ()
    categories: Sequence[str] = ()
    version: str | None = None


class _Downloads(NamedTuple):
    urls: dict[Path, str]
    """By the path that each is saved at."""
    entries: list[Entry]
    """How to import them."""


class _ChosenBook(NamedTuple):
    book: SefariaBook
    style_class: str | None = None


def fetch(
    name: str,
    home: Path,
    wanted: Wanted,
    collection: str | None,
    mirror: str,
    tell: Callable[[str], None],
) -> list[Entry]:
    """Downloads a public collection to a folder under `home`, and returns what to import.

    Files keep their paths from one fetch to the next, so a changed one makes new revisions.
    """
    if name not in PUBLIC:
        choices = ", ".join(PUBLIC)
        raise GirsaError(f"there is no public collection {name!r}; the choices are {choices}")
    if name != "sefaria" and (wanted.titles or wanted.categories or wanted.version):
        raise GirsaError("--title, --category and --version are for sefaria alone")
    public = PUBLIC[name]
    tell(f"Licence: {public['licence']}\nCredit: {public['credit']}")

    collection = collection or name
    base_url = f"{mirror.rstrip('/')}/{public['base']}"
    folder = home / "downloads" / name
    folder.mkdir(parents=True, exist_ok=True)
    with httpx.Client(follow_redirects=True, timeout=60) as client:
        if "files" in public:
            downloads = _listed_files(public, base_url, folder, collection)
        else:
            _download(client, f"{base_url}/books.json", folder / "books.json")
            index = SefariaIndex(folder / "books.json", wanted.version)
            if "classes" in public:
                books = _books_of_classes(index, public["classes"], tell)
            else:
                books = _wanted_books(index, wanted)
            downloads = _sefaria_files(books, folder, collection)
        tell(f"Downloading {len(downloads.urls):,} files to {folder}.")
        _download_all(client, downloads.urls)
    return downloads.entries


def _listed_files(
    public: Mapping[str, Any], base_url: str, folder: Path, collection: str
) -> _Downloads:
    names = [f"{stem}{public['ending']}" for stem in public["files"].split()]
    urls = {folder / name: f"{base_url}/{name}" for name in names}
    # Text-Fabric's files are the features of one text, which is read as a folder.
    paths = [folder] if public["ending"] == _TEXT_FABRIC else list(urls)
    return _Downloads(urls, [_listed_entry(public, path, collection) for path in paths])


def _listed_entry(public: Mapping[str, Any], path: Path, collection: str) -> Entry:
    is_edition = "editions" in public and path.name.startswith(public["editions"])
    # Where each file is a witness, it states its own licence and credit.
    is_one_witness = "witness" in public
    return Entry(
        path,
        collection=collection,
        work=public["work"],
        witness=public["witness"] if is_one_witness else path.stem,
        kind="edition" if is_edition else "manuscript",
        licence=public["licence"] if is_one_witness else None,
        credit=public["credit"] if is_one_witness else None,
    )


def _wanted_books(index: SefariaIndex, wanted: Wanted) -> Iterator[_ChosenBook]:
    if not (wanted.titles or wanted.categories):
        raise GirsaError(
            'name what to fetch with --title or --category, such as --category "Midrash/Aggadah"'
        )
    for title in wanted.titles:
        yield _ChosenBook(index.titled(title))
    for category in wanted.categories:
        for book in index.in_category(category):
            yield _ChosenBook(book)


def _books_of_classes(
    index: SefariaIndex, classes: Mapping[str, list[str]], tell: Callable[[str], None]
) -> Iterator[_ChosenBook]:
    for style_class, patterns in classes.items():
        for pattern in patterns:
            books = index.matching(pattern)
            if not books:
                tell(
                    f"Sefaria's index has nothing like {pattern}, "
                    f"so the class {style_class} lacks it."
                )
            for book in books:
                yield _ChosenBook(book, style_class)


def _sefaria_files(books: Iterable[_ChosenBook], folder: Path, collection: str) -> _Downloads:
    """A book that is chosen twice is fetched once, with the class that it was given first."""
    urls = {}
    entries = []
    for book, style_class in books:
        path = folder / book.file_name
        if path not in urls:
            urls[path] = book.url
            entry = Entry(path, format="sefaria", collection=collection, style_class=style_class)
            entries.append(entry)
    if not urls:
        raise GirsaError("Sefaria's index has none of the texts")
    return _Downloads(urls, entries)


def _download_all(client: httpx.Client, urls: Mapping[Path, str]) -> None:
    with ThreadPoolExecutor(_DOWNLOADS_AT_ONCE) as pool:
        outcomes = pool.map(lambda path: _download(client, urls[path], path), urls)
        # Reading the outcomes raises the first error, and cancels the downloads not yet begun.
        list(outcomes)


def _download(client: httpx.Client, url: str, path: Path) -> None:
    """The file gets its name only when it is whole."""
    draft = path.with_name(f".{path.name}")
    try:
        with client.stream("GET", url) as response, draft.open("wb") as file:
            if not response.is_success:
                answer = f"{response.status_code} {response.reason_phrase}"
                raise GirsaError(f"{url} answers {answer}; nothing was imported")
            for block in response.iter_bytes():
                file.write(block)
                if file.tell() > LARGEST_FILE:
                    megabytes = LARGEST_FILE // 2**20
                    raise GirsaError(f"{url} is larger than the limit of {megabytes} MB a file")
        draft.replace(path)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        cause = str(error) or type(error).__name__
        raise GirsaError(f"{url} cannot be reached: {cause}; nothing was imported") from None
    finally:
        draft.unlink(missing_ok=True)
