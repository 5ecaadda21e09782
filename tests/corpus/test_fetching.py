"""Fetching public collections, from a server on loopback that stands in for GitHub."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from girsa import GirsaError
from girsa.corpus.importing import fetching
from girsa.corpus.importing.entries import import_entries
from girsa.corpus.importing.fetching import Wanted
from girsa.corpus.importing.public_collections import PUBLIC
from girsa.corpus.importing.sources import Allowed

SEFARIA_BOOKS = [
    ("Mishnah Peah", "Mishnah/Seder Zeraim", "Hebrew", "Vilna"),
    ("Mishnah Peah", "Mishnah/Seder Zeraim", "Hebrew", "merged"),
    ("Mishnah Peah", "Mishnah/Seder Zeraim", "English", "merged"),
    ("../On Peah", "Mishnah/Commentary/Seder Zeraim", "Hebrew", "merged"),
    ("Midrash Tanchuma Buber", "Midrash/Aggadah", "Hebrew", "Buber"),
]


@pytest.fixture
def mirror(tmp_path):
    """The address at which the test's folder is served."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def sefaria(write, mirror):
    """Puts a few books and their index on the mirror."""
    index = []
    for number, (title, category, language, version) in enumerate(SEFARIA_BOOKS):
        book = {
            "title": title,
            "categories": category.split("/"),
            "language": language,
            "versionTitle": version,
        }
        write(f"{number}.json", json.dumps(book | {"license": "CC0", "text": [["אלו דברים"]]}))
        index.append(book | {"json_url": f"{mirror}/{number}.json"})
    write("Sefaria/Sefaria-Export/master/books.json", json.dumps({"books": index}))


@pytest.fixture
def fetch(girsa, mirror):
    """Does what `girsa fetch` does, in this process."""

    def fetch(name, **wanted):
        home = girsa.database.settings.home
        entries = fetching.fetch(name, home, Wanted(**wanted), None, mirror, print)
        assert not import_entries(girsa.database, entries, Allowed()).errors

    return fetch


def test_sefaria_is_fetched_by_style_class(sefaria, cli, rows, mirror):
    said = cli("fetch", "style-training", "--mirror", mirror).stderr
    assert "Licence: " in said
    assert "the class bavli lacks it" in said
    assert rows("SELECT work, witness, style_class FROM passages ORDER BY 1") == [
        ("Midrash Tanchuma Buber", "Buber", "tanhuma"),
        ("Mishnah", "merged", "mishnah"),
    ]


def test_sefaria_is_fetched_by_title_and_category(sefaria, cli, fetch, rows, mirror):
    cli("fetch", "sefaria", "--title", "mishnah peah", "--version", "Vilna", "--mirror", mirror)
    fetch("sefaria", categories=["Mishnah/Commentary"])
    fetched = "SELECT witness, licence FROM witnesses WHERE 'sefaria' = ANY(collections) ORDER BY 1"
    assert rows(fetched) == [("Vilna", "CC0"), ("merged", "CC0")]
    with pytest.raises(GirsaError, match="try Mishnah Peah"):
        fetch("sefaria", titles=["Mishnah Pe"])


def test_a_collection_of_files_goes_in_whole_or_not_at_all(cli, fetch, write, rows, mirror):
    *books, last = PUBLIC["leningrad"].files.split()

    def publish(book):
        verse = f'<verse osisID="{book}.1.1"><w>בראשית</w></verse>'
        path = f"openscriptures/morphhb/{PUBLIC['leningrad'].commit}/wlc/{book}.xml"
        write(path, f"<osis><osisText>{verse}</osisText></osis>")

    for book in books:
        publish(book)
    assert "answers 404" in cli("fetch", "leningrad", "--mirror", mirror, status=1).stderr
    assert rows("TABLE witnesses") == []
    publish(last)
    fetch("leningrad")
    assert rows("SELECT witness, words, licence FROM witnesses") == [("Leningrad", 39, "CC BY 4.0")]
