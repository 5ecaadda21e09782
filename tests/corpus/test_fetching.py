import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from girsa.corpus.importing.fetching import PUBLIC


@pytest.fixture
def mirror(tmp_path):
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_sefaria_is_fetched_by_title_category_and_style_class(girsa, cli, write, rows, mirror):
    books = [
        ("Mishnah Peah", "Mishnah/Seder Zeraim", "Hebrew", "Vilna"),
        ("Mishnah Peah", "Mishnah/Seder Zeraim", "Hebrew", "merged"),
        ("Mishnah Peah", "Mishnah/Seder Zeraim", "English", "merged"),
        ("../On Peah", "Mishnah/Commentary/Seder Zeraim", "Hebrew", "merged"),
        ("Midrash Tanchuma Buber", "Midrash/Aggadah", "Hebrew", "Buber"),
    ]
    index = []
    for number, (title, path, language, version) in enumerate(books):
        index.append(
            {
                "title": title,
                "categories": path.split("/"),
                "language": language,
                "versionTitle": version,
            }
        )
        write(f"{number}.json", json.dumps(index[-1] | {"license": "CC0", "text": [["אלו דברים"]]}))
        index[-1]["json_url"] = f"{mirror}/{number}.json"
    write("Sefaria/Sefaria-Export/master/books.json", json.dumps({"books": index}))
    said = cli("fetch", "style-training", "--mirror", mirror).stderr
    assert ("Licence: " in said, "the class bavli lacks it" in said) == (True, True)
    assert rows("SELECT work, witness, style_class FROM passages ORDER BY 1") == [
        ("Midrash Tanchuma Buber", "Buber", "tanhuma"), ("Mishnah", "merged", "mishnah")
    ]  # fmt: skip
    cli("fetch", "sefaria", "--title", "mishnah peah", "--version", "Vilna", "--mirror", mirror)
    cli("fetch", "sefaria", "--category", "Mishnah/Commentary", "--mirror", mirror)
    assert rows(
        "SELECT witness, licence FROM witnesses WHERE 'sefaria' = ANY(collections) ORDER BY 1"
    ) == [
        ("Vilna", "CC0"),
        ("merged", "CC0"),
    ]
    assert (
        "try Mishnah Peah"
        in cli("fetch", "sefaria", "--title", "Mishna Pea", "--mirror", mirror, status=1).stderr
    )


def test_a_collection_of_files_goes_in_whole_or_not_at_all(girsa, cli, write, rows, mirror):
    *books, last = PUBLIC["leningrad"]["files"].split()

    def publish(book):
        write(
            f"{PUBLIC['leningrad']['base']}/{book}.xml",
            f'<osis><osisText><verse osisID="{book}.1.1"><w>בראשית</w></verse></osisText></osis>',
        )

    for book in books:
        publish(book)
    assert "answers 404" in cli("fetch", "leningrad", "--mirror", mirror, status=1).stderr
    assert rows("TABLE witnesses") == []
    publish(last)
    cli("fetch", "leningrad", "--mirror", mirror)
    assert rows("SELECT witness, words, licence FROM witnesses") == [("Leningrad", 39, "CC BY 4.0")]
