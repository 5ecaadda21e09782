"""Downloads public collections, and says how to import each file."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path
from typing import Any

import httpx

from girsa.errors import GirsaError
from girsa.readers.document import LARGEST_FILE, read_json
from girsa.readers.manifest import Entry

GITHUB = "https://raw.githubusercontent.com"
PUBLIC: dict[str, dict[str, Any]] = tomllib.loads(
    (files("girsa.corpus") / "data" / "public.toml").read_text("utf-8")
)
_AT_ONCE = 4


@dataclass(frozen=True)
class Wanted:
    """Of Sefaria."""

    titles: Sequence[str] = ()
    categories: Sequence[str] = ()
    version: str | None = None


def _download(client: httpx.Client, url: str, path: Path) -> None:
    draft = path.with_name(f".{path.name}")
    try:
        with client.stream("GET", url) as response, draft.open("wb") as file:
            if not response.is_success:
                raise GirsaError(
                    f"{url} answers {response.status_code} {response.reason_phrase}; nothing was imported"
                )
            for block in response.iter_bytes():
                if file.write(block) and file.tell() > LARGEST_FILE:
                    raise GirsaError(
                        f"{url} is larger than the limit of {LARGEST_FILE >> 20} MB a file"
                    )
        draft.replace(path)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise GirsaError(
            f"{url} cannot be reached: {error or type(error).__name__}; nothing was imported"
        ) from None
    finally:
        draft.unlink(missing_ok=True)


def _books(index: Path, version: str | None) -> dict[str, dict[str, Any]]:
    """By title, the Hebrew version that is asked for, or else Sefaria's merged one, or else its first."""
    versions = defaultdict(list)
    try:
        for book in read_json(index)["books"]:
            if (
                book["language"] in ("Hebrew", "he")
                and book.get("json_url")
                and version in (None, book["versionTitle"])
            ):
                versions[str(book["title"])].append(book | {"path": "/".join(book["categories"])})
    except (KeyError, TypeError, AttributeError):
        raise GirsaError("Sefaria's index does not have the form that Girsa knows") from None
    return {
        title: min(own, key=lambda book: book["versionTitle"] != "merged")
        for title, own in versions.items()
    }


def _chosen(
    books: dict[str, dict[str, Any]], wanted: Wanted
) -> Iterator[tuple[dict[str, Any], None]]:
    if not (wanted.titles or wanted.categories):
        raise GirsaError(
            'name what to fetch with --title or --category, such as --category "Midrash/Aggadah"'
        )
    for title in wanted.titles:
        if not (
            found := [book for name, book in books.items() if name.casefold() == title.casefold()]
        ):
            near = ", ".join(get_close_matches(title, books, 5))
            raise GirsaError(
                f"Sefaria has no such Hebrew version of {title!r}" + f"; try {near}" * bool(near)
            )
        yield found[0], None
    for category in wanted.categories:
        if not (
            found := [
                b
                for b in books.values()
                if f"{b['path']}/".casefold().startswith(f"{category.strip('/')}/".casefold())
            ]
        ):
            near = ", ".join(
                get_close_matches(category, {book["path"] for book in books.values()}, 5, 0.3)
            )
            raise GirsaError(f"Sefaria has no category {category!r}" + f"; try {near}" * bool(near))
        yield from ((book, None) for book in found)


def _classed(
    books: dict[str, dict[str, Any]], classes: dict[str, list[str]], tell: Callable[[str], None]
) -> Iterator[tuple[dict[str, Any], str]]:
    for style_class, patterns in classes.items():
        for pattern in patterns:
            if not (
                found := [
                    b
                    for title, b in books.items()
                    if re.fullmatch(pattern, b["path"] if "/" in pattern else title)
                ]
            ):
                tell(
                    f"Sefaria's index has nothing like {pattern}, so the class {style_class} lacks it."
                )
            yield from ((book, style_class) for book in found)


def fetch(
    name: str,
    home: Path,
    wanted: Wanted,
    collection: str | None,
    mirror: str,
    tell: Callable[[str], None],
) -> list[Entry]:
    """Files keep their paths from one fetch to the next, so a changed one makes new revisions."""
    if (public := PUBLIC.get(name)) is None:
        raise GirsaError(
            f"there is no public collection {name!r}; the choices are {', '.join(PUBLIC)}"
        )
    if name != "sefaria" and (wanted.titles or wanted.categories or wanted.version):
        raise GirsaError("--title, --category and --version are for sefaria alone")
    tell(f"Licence: {public['licence']}\nCredit: {public['credit']}")
    base, folder, collection = (
        f"{mirror.rstrip('/')}/{public['base']}",
        home / "downloads" / name,
        collection or name,
    )
    folder.mkdir(parents=True, exist_ok=True)
    with httpx.Client(follow_redirects=True, timeout=60) as client:
        if "files" in public:
            urls = {
                folder / f"{file}{public['ending']}": f"{base}/{file}{public['ending']}"
                for file in public["files"].split()
            }
            terms = {key: public[key] for key in ("licence", "credit") if "witness" in public}
            entries = [
                Entry(
                    path,
                    None,
                    collection,
                    public["work"],
                    public.get("witness", path.stem),
                    "edition" if path.name[0] == public.get("editions") else "manuscript",
                    **terms,
                )
                for path in ([folder] if public["ending"] == ".tf" else urls)
            ]
        else:
            _download(client, f"{base}/books.json", folder / "books.json")
            books, urls, entries = _books(folder / "books.json", wanted.version), {}, []
            for book, style_class in (
                _classed(books, public["classes"], tell)
                if "classes" in public
                else _chosen(books, wanted)
            ):
                path = folder / (
                    re.sub(r"[^\w' ,()-]+", "_", f"{book['title']} - {book['versionTitle']}")[:110]
                    + ".json"
                )
                if path not in urls:
                    urls[path] = str(book["json_url"])
                    entries.append(Entry(path, "sefaria", collection, style_class=style_class))
        if not urls:
            raise GirsaError("Sefaria's index has none of the texts")
        tell(f"Downloading {len(urls):,} files to {folder}.")
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            list(pool.map(lambda path: _download(client, urls[path], path), urls))
    return entries
