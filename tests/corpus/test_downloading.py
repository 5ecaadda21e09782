"""What `girsa fetch` downloads, from a server on loopback that fails when it is told to."""

import io
import json
import threading
import time
import zipfile
from collections import Counter, defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest

from girsa import GirsaError
from girsa.corpus.importing import downloading, fetching
from girsa.corpus.importing.fetching import Wanted
from girsa.corpus.importing.public_collections import PUBLIC, listing, parts_of
from girsa.corpus.importing.sefaria_index import SefariaIndex

BEN_SIRA = PUBLIC["ben-sira"]
NEWER = "5" * 40
CONTENT = bytes(range(256)) * 40


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.begin(200, {"Content-Length": len(self.server.files[unquote(self.path)])})

    def do_GET(self):
        path = unquote(self.path).partition("?")[0]
        self.server.requests.append((path, self.headers["Range"]))
        faults = self.server.faults[path]
        fault = faults.pop(0) if faults else None
        if path not in self.server.files:
            self.begin(404, {})
        elif fault == "silence":
            time.sleep(0.3)
        elif isinstance(fault, tuple):
            self.begin(*fault)
        else:
            self.give(path, fault)

    def give(self, path, fault):
        content = self.server.files[path]
        headers = {"ETag": f'"{hash(content)}"'}
        start = 0
        if self.headers["Range"] and self.headers["If-Range"] in (None, headers["ETag"]):
            start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
            headers["Content-Range"] = f"bytes {start}-{len(content) - 1}/{len(content)}"
        self.begin(206 if start else 200, headers | {"Content-Length": len(content) - start})
        self.wfile.write(content[start : start + 1000] if fault else content[start:])
        if fault == "cut and change":
            self.server.files[path] = content[::-1]

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(downloading, "PAUSES", (0, 0, 0))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files = {}
        server.faults = defaultdict(list)
        server.requests = []
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def said():
    return []


@pytest.fixture
def fetch(server, tmp_path, said):
    def fetch(name, **wanted):
        server.requests.clear()
        return fetching.fetch(name, tmp_path, Wanted(**wanted), None, server.address, said.append)

    return fetch


def publish(server, revision, content=CONTENT):
    paths = [f"/{BEN_SIRA.repository}/{revision}/raw_files/{name}" for name in BEN_SIRA.file_names]
    server.files |= dict.fromkeys(paths, content)
    return paths


def name_newest(server, repository, branch, commit):
    """As a git server lists its branches."""
    server.files[f"/{repository}.git/info/refs"] = (
        f"001e# service=git-upload-pack\n00000155{commit} HEAD\0multi_ack\n"
        f"0044{'0' * 40} refs/heads/{branch}-old\n003d{commit} refs/heads/{branch}\n0000"
    ).encode()


def sefaria_index(books, address=""):
    listed = [
        {
            "title": title,
            "categories": category.split("/"),
            "language": "Hebrew",
            "versionTitle": "merged",
            "json_url": f"{address}/{title}.json",
        }
        for title, category in books.items()
    ]
    return json.dumps({"books": listed})


def test_passing_faults_are_tried_again(server, fetch, said, monkeypatch):
    monkeypatch.setattr(fetching, "TIMEOUT", 0.2)
    paths = publish(server, BEN_SIRA.commit)
    server.faults[paths[0]] = [(429, {"Retry-After": "1"}), (503, {}), "silence"]
    server.faults[paths[1]] = [(403, {"Retry-After": "Thu, 01 Jan 2015 00:00:00 GMT"})]
    began = time.monotonic()
    assert {entry.path.read_bytes() for entry in fetch("ben-sira")} == {CONTENT}
    assert time.monotonic() - began > 1
    assert "Downloading 9 files (0.3 MB)" in " ".join(said)
    assert "answers 429 Too Many Requests. Trying again in 1 s." in " ".join(said)


def test_a_file_goes_on_from_where_the_line_was_cut_however_often(server, fetch):
    path = publish(server, BEN_SIRA.commit)[0]
    server.faults[path] = ["cut"] * 6
    assert fetch("ben-sira")[0].path.read_bytes() == CONTENT
    ranges = [asked for asked_path, asked in server.requests if asked_path == path]
    assert ranges == [None, *(f"bytes={start}000-" for start in range(1, 7))]


def test_a_second_run_takes_only_what_the_first_lacks(server, fetch):
    *_, last = publish(server, BEN_SIRA.commit)
    server.faults[last] = ["cut", "silence", (500, {}), (500, {})]
    with pytest.raises(GirsaError, match=r"answers 500 .* nothing was imported"):
        fetch("ben-sira")
    entries = fetch("ben-sira")
    assert server.requests == [(last, "bytes=1000-")]
    assert entries[-1].path.read_bytes() == CONTENT

    entries[0].path.write_text("spoiled")
    assert fetch("ben-sira")[0].path.read_bytes() == CONTENT
    assert len(server.requests) == 1


def test_a_long_pause_or_a_refusal_is_not_waited_out(server, fetch):
    path = publish(server, BEN_SIRA.commit)[0]
    server.faults[path] = [(429, {"Retry-After": "3600"}), (401, {})]
    with pytest.raises(GirsaError, match="asks for a pause of 60 minutes"):
        fetch("ben-sira")
    with pytest.raises(GirsaError, match="answers 401"):
        fetch("ben-sira")


def test_the_commit_moves_only_on_request_and_then_stays(server, fetch):
    publish(server, BEN_SIRA.commit)
    publish(server, NEWER, b"newer")
    name_newest(server, BEN_SIRA.repository, "main", NEWER)
    assert fetch("ben-sira")[0].path.read_bytes() == CONTENT
    assert fetch("ben-sira", latest=True)[0].path.read_bytes() == b"newer"
    assert fetch("ben-sira")[0].path.read_bytes() == b"newer"


def test_a_mirror_that_has_only_the_branch_is_used_and_named(server, fetch, said):
    publish(server, "main")
    assert fetch("ben-sira")[0].path.read_bytes() == CONTENT
    assert f"does not have the commit {BEN_SIRA.commit}" in " ".join(said)
    publish(server, "main", b"newer")
    assert fetch("ben-sira")[0].path.read_bytes() == b"newer"


def test_the_geniza_is_unpacked_from_an_archive_whose_commit_is_then_pinned(server, fetch):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for name in ("s1_levi-cohen_transcription.txt", "s1_levi_translation.txt"):
            writer.writestr(f"pgp-text/00000/7/PGPID7_{name}", "שלום")
        writer.writestr("pgp-text/00000/8/PGPID8_s1_levi_transcription.txt", "\n")
    repository = PUBLIC["geniza"].repository
    server.files[f"/{repository}/archive/{NEWER}.zip"] = archive.getvalue()
    name_newest(server, repository, "main", NEWER)
    [entry] = fetch("geniza")
    assert (entry.work, entry.convention) == ("PGPID7", "geniza")
    assert entry.credit == "The Princeton Geniza Project; transcribed by Levi, Cohen"
    assert entry.path.read_text() == "שלום"
    assert fetch("geniza") == [entry]
    assert server.requests == []


def test_sefarias_texts_are_sized_and_never_pieced_together_from_two_states(server, fetch, said):
    index = sefaria_index({"Bereshit Rabbah": "Midrash/Aggadah"}, server.address)
    server.files["/Sefaria/Sefaria-Export/master/books.json"] = index.encode()
    server.files["/Bereshit Rabbah.json"] = CONTENT * 50
    server.faults["/Bereshit Rabbah.json"] = ["cut and change"]
    [entry] = fetch("sefaria", titles=["Bereishit Rabbah"])
    assert entry.path.read_bytes() == CONTENT[::-1] * 50
    assert "Sefaria spells Bereishit Rabbah as Bereshit Rabbah." in said
    assert "Downloading 1 file (0.5 MB)" in " ".join(said)

    fetch("sefaria", titles=["Bereshit Rabbah"])
    assert Counter(path for path, _ in server.requests)["/Bereshit Rabbah.json"] == 1


@pytest.fixture
def index(write):
    books = {
        "Berakhot": "Talmud/Bavli/Seder Zeraim",
        "Tractate Soferim": "Talmud/Bavli/Minor Tractates",
        "Rashi on Berakhot": "Talmud/Bavli/Rishonim on Talmud/Rashi/Seder Zeraim",
        "Notes on Soferim": "Talmud/Bavli/Commentary on Minor Tractates/Notes",
        "Mevo HaTalmud": "Talmud/Bavli/Guides",
        "Teshuvot HaRosh": "Responsa/Rishonim",
        "I Kings": "Tanakh/Prophets",
        "II Kings": "Tanakh/Prophets",
        "Eikhah Rabbah": "Midrash/Aggadah",
        "Pesikta DeRav Kahana": "Midrash/Aggadah",
    }
    return SefariaIndex(write("books.json", sefaria_index(books)), None)


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("Eichah Rabba", "Eikhah Rabbah"),
        ("Pesiqta d'Rav Kahanna", "Pesikta DeRav Kahana"),
        ("Berachot", "Berakhot"),
        ("II  Kings", "II Kings"),
    ],
)
def test_a_title_is_found_in_another_transliteration(index, typed, title):
    assert index.titled(typed).title == title


def test_a_near_miss_is_not_taken_but_names_the_close_titles(index):
    with pytest.raises(GirsaError, match="try II Kings, I Kings"):
        index.titled("III Kings")


@pytest.mark.parametrize(
    ("category", "titles"),
    [
        ("Talmud/Bavli", ["Berakhot", "Tractate Soferim"]),
        ("talmud", ["Berakhot", "Tractate Soferim"]),
        ("Talmud/Bavli/Rishonim on Talmud/Rashi", ["Rashi on Berakhot"]),
        ("Responsa", ["Teshuvot HaRosh"]),
    ],
)
def test_a_category_has_commentaries_only_if_it_is_one_of_them(index, category, titles):
    assert [book.title for book in index.category(category).books] == titles


def test_the_listing_gives_each_size_and_the_starter_that_of_its_parts():
    sizes = [line for line in listing() if line.startswith("    Size: ")]
    assert len(sizes) == len(PUBLIC)
    total = sum(part.size for part in parts_of("starter"))
    assert sizes[0] == f"    Size: over {total // 10**6} MB"
