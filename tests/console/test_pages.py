import html
import io
import re
from urllib.parse import parse_qsl

from PIL import Image

from girsa import Selection
from girsa.analysis.planning import submit
from girsa.console.saved_queries import examples
from girsa_analyzers.tour import STEPS


def test_every_linked_page_and_cookbook_query_answers_before_and_after_the_analyzers_run(
    sample, visit
):
    admin = visit("admin")

    def crawl():
        seen, waiting = {}, ["/", "/search?query=תורה"]
        while waiting:
            path = waiting.pop()
            if (kind := re.sub(r"\d+|=[^&]*", "", path)) not in seen:
                seen[kind] = (page := admin.get(path)).status_code
                links = (
                    re.findall(r'(?:href|src)="(/[^"#]*)', page.text)
                    if "html" in page.headers["content-type"]
                    else []
                )
                waiting += [link.replace("&amp;", "&") for link in links]
        assert set(seen.values()) == {200}, seen
        return seen

    before = crawl()
    for step in STEPS:
        sample.run(step.analyzer, step.parameters, work=step.works)
    assert {"/stemma.svg?work&run", "/synopsis/", "/jobs/"} <= crawl().keys() - before.keys()
    assert len(examples()) == 20
    for question, statement in examples().items():
        assert re.search(
            r">[1-9]\d* rows\.<",
            admin.submit("/sql", "/sql", action="run", statement=statement).text,
        ), question
    assert (
        "Deut 6:5"
        in admin.submit(
            "/scratch", action="restore", convention="djd", text="ואהבת את [?] אלהיך בכל לבבך"
        ).text
    )
    assert "<rect" in admin.get("/witnesses/4/style").text


def test_two_editors_cannot_overwrite_each_other_unawares(visit, add, rows):
    add("A", "1:1\tשמע [?] יהוה אלהינו")
    first, second = visit("editor", "first"), visit("editor", "second")
    reader, reading = "/witnesses/1?passage=1&position=2", "/passages/1/reading"
    opened = [second.get(path) for path in (reader, "/passages/1/correct", "/witnesses/1/record")]
    first.submit(reader, reading, typed="ישראל")
    assert (
        "first gave the reading ישראל here a moment ago"
        in second.submit(reader, reading, opened[0], typed="עמי").text
    )
    assert rows("SELECT accepted, accepted_by FROM lacunae") == [("ישראל", "first")]

    first.submit("/passages/1/correct", text="שמע [?] יהוה אלהינו אחד")
    late = second.submit("/passages/1/correct", page=opened[1], text="שמעו נא")
    assert (late.status_code, "שמעו נא</textarea>" in late.text) == (409, True)
    assert rows("SELECT author, value, outdated FROM reviews") == [("first", "ישראל", False)]
    assert rows("SELECT accepted FROM lacunae") == [("ישראל",)]

    record = {"siglum": "A", "kind": "manuscript", "language": "he", "collections": "x; y"}
    first.submit("/witnesses/1/record", **record, shelfmarks="T-S 1; T-S 2")
    assert second.submit("/witnesses/1/record", page=opened[2], **record).status_code == 409
    assert rows("SELECT collections, shelfmarks FROM witnesses") == [
        (["x", "y"], ["T-S 1", "T-S 2"])
    ]


def test_an_uploaded_image_stands_beside_the_text(visit, add):
    add("A", "שמע ישראל")
    editor, image = visit("editor"), io.BytesIO()
    Image.new("RGB", (4, 4)).save(image, "PNG")
    token = {"csrf": editor.get("/sql").text.split('name="csrf" value="')[1][:64]}
    assert (
        editor.post(
            "/witnesses/1/image", data=token, files={"file": ("a.png", b"<svg/>")}
        ).status_code
        == 400
    )
    editor.post("/witnesses/1/image", data=token, files={"file": ("a.png", image.getvalue())})
    assert '<img src="/witnesses/1/image"' in editor.get("/witnesses/1").text
    assert editor.get("/witnesses/1/image").content == image.getvalue()


def test_a_plugin_gets_a_form_and_its_failed_run_can_be_retried(plugins, visit, girsa, add, write):
    add("A", "רע מאד")
    editor, trap = visit("editor"), write("trap", "")
    assert "log: Field required" in editor.submit("/jobs/new/fitted").text
    assert editor.submit("/jobs/new/faulty", **{"set.trap": str(trap)}).url.path == "/jobs/1"
    girsa.wait(1)
    assert "ValueError: a bad row" in editor.get("/jobs/1").text
    trap.unlink()
    editor.submit("/jobs/1", "/jobs/1/retry")
    assert girsa.wait(1).state == "done"


def test_the_synopsis_outlives_a_new_siglum_and_a_correction(visit, girsa, add):
    add("A", "Sir 1:1ab\tויאמר המלך אל עבדיו הטובים", work="Ben Sira")
    add("B", "Sir 1:1ab\tויאמר השר אל עבדיו", work="Ben Sira")
    girsa.run("collate", {"base": "A"}, witness=["A", "B"])
    editor = visit("editor")
    editor.submit(
        "/witnesses/1/record", siglum="M", kind="manuscript", language="he", collections="x"
    )
    editor.submit("/passages/2/correct", text="ויאמר הנגיד אל עבדיו")
    assert 'href="/synopsis/1"' in editor.get("/collations").text
    assert "הנגיד" in editor.get("/synopsis/1?ref=1:1").text


def test_a_saved_query_is_replaced_only_once_it_is_opened(visit):
    reader = visit("reader")
    saved = reader.submit("/sql", "/sql", action="save", name="q", statement="SELECT 1; /* one */")
    assert (
        reader.submit("/sql", "/sql", action="save", name="q", statement="SELECT 2").status_code
        == 400
    )
    assert (
        "SELECT 3"
        in reader.submit("/sql", "/sql", saved, action="save", name="q", statement="SELECT 3").text
    )
    assert (
        ">1 rows"
        in reader.submit("/sql", "/sql", action="run", statement="SELECT 1; /* c */ -- d").text
    )


def test_a_queued_run_gets_a_worker_while_no_page_is_open(
    plugins, link, add, connection, rows, eventually
):
    add("A", "טוב מאד")
    submit(connection, "faulty", Selection(), {})
    eventually(lambda: rows("SELECT state FROM runs") == [("done",)])


def test_the_reader_says_what_is_void_and_its_button_renews_it(visit, girsa, add, run_here, rows):
    add("A", "1:1\tוילך האיש מן הכפר [?] וישב תחת העץ")
    add("B", "1:1\tוילך האיש מן הכפר הקטן וישב תחת העץ")
    run_here("restore", {"encoder": "none"})
    editor, reader = visit("editor"), "/witnesses/1?passage=1&position=5"
    editor.submit("/passages/2/correct", text="וילך האיש מן הכפר הגדול וישב תחת העץ")
    for path in (reader, "/results", "/jobs/1"):
        assert "a text that it cites has changed: B, 1:1" in editor.get(path).text
    assert 'action="/refresh"' not in visit("reader").get(reader).text
    editor.submit(reader, "/refresh")
    girsa.wait(2)
    assert rows("SELECT candidate FROM restorations WHERE rank = 1") == [("הגדול",)]
    assert 'action="/refresh"' not in editor.get(reader).text


def test_an_upload_asks_before_it_withdraws_much_and_says_what_it_did(visit, add, rows):
    add("A", "1:1\tאלף בית\n1:2\tגימל דלת\n1:3\tהא ויו")
    editor = visit("editor")
    token = {"csrf": editor.get("/sql").text.split('name="csrf" value="')[1][:64]}
    fields = {"work": "W", "replace": "on"}
    preview = editor.post(
        "/upload", data=token | fields, files={"file": ("A.txt", "1:1\tאלף בית".encode())}
    )
    question = editor.submit("/upload", page=preview, action="import", **fields)
    assert "lacks 2 of the 3 passages" in question.text and 'name="withdraw"' in question.text
    assert (
        "Withdrawn: 2."
        in editor.submit("/upload", page=question, action="import", withdraw="on", **fields).text
    )


def test_the_export_of_a_tree_is_of_the_witnesses_that_its_page_shows(
    sample, visit, run_here, rows
):
    run_here("stemma", witness=["A", "B", "C"], range="Avot 1")
    reader = visit("reader")
    link = html.unescape(
        re.search(r'href="(/export/newick[^"]*)"', reader.get("/stemma?work=Mishnah").text)[1]
    )
    exported = reader.submit(link, **dict(parse_qsl(link.partition("?")[2])))
    assert [(exported.text.strip(),)] == rows("SELECT newick FROM stemmata")
