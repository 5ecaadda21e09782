import io

import openpyxl
import pytest

from girsa import GirsaError
from girsa.db.reader import Limits, limited

MARKUP = "<script>alert(1)</script>"


def test_nothing_is_shown_or_done_without_a_login_the_right_host_and_the_forms_token(
    visit, link, add, rows
):
    add("A", "שמע ישראל")
    stranger, editor = visit(), visit("editor")
    assert stranger.get("/witnesses/1").url.path == "/login"
    assert [stranger.get(path).status_code for path in ("/api/jobs", "/login?token=wrong")] == [
        401,
        403,
    ]
    assert stranger.post("/login", data={"name": "editor", "password": "wrong"}).status_code == 403
    assert editor.get("/", headers={"Host": "elsewhere.example"}).status_code == 400
    assert (
        editor.post("/passages/1/correct", data={"revision": 1, "text": "אחר"}).status_code == 403
    )
    editor.headers["Origin"] = "http://elsewhere.example"
    assert editor.submit("/passages/1/correct", text="אחר").status_code == 403
    assert rows("SELECT text FROM passages") == [("שמע ישראל",)]
    assert stranger.get(link).url.path == "/"


def test_each_role_may_do_only_its_own_work(visit, add, rows):
    add("A", "שמע [?]")
    reader, editor, admin = map(visit, ("reader", "editor", "admin"))

    def status(visitor, path, **fields):
        return visitor.post(
            path,
            data=fields | {"csrf": visitor.get("/sql").text.split('name="csrf" value="')[1][:64]},
        ).status_code

    assert status(reader, "/sql", action="run", statement="TABLE words") == 200
    assert (
        status(reader, "/passages/1/correct", revision=1, text="אחר")
        == status(reader, "/jobs/new/collate")
        == 403
    )
    assert status(editor, "/jobs/new/restore", **{"set.encoder": "/etc"}) == 403
    assert status(editor, "/accounts", action="change", name="editor", role="admin") == 403
    assert status(editor, "/witnesses/1/remove", siglum="A", corrections=0) == 403
    assert status(admin, "/accounts", action="remove", name="reader", role="reader") == 200
    assert reader.get("/").url.path == "/login"
    assert status(admin, "/witnesses/1/remove", siglum="A", corrections=0) == 200
    assert rows("TABLE witnesses") == []


def test_the_console_is_not_shared_without_accounts(girsa, cli):
    assert "make accounts" in cli("serve", "--host", "0.0.0.0", status=1).stderr
    assert "needs an admin" in cli("serve", "--url", "https://girsa.example", status=1).stderr
    assert "at least 10" in cli("user", "add", "a", input="short\n", status=1).stderr
    cli("user", "add", "a", "--role", "admin", input="a long password\n")
    assert "admin" in cli("user", "list").stdout


def test_users_text_stays_text_and_uploads_have_a_limit(visit, girsa, write):
    girsa.import_files(
        write("a.txt", "שמע ישראל"), work=MARKUP, witness=MARKUP, collection=MARKUP, credit=MARKUP
    )
    editor = visit("editor")
    editor.submit("/passages/1/correct", text=f"שמע {MARKUP[1:7]} ישראל", note=MARKUP)
    for path in (
        "/",
        "/witnesses",
        "/witnesses/1",
        "/witnesses/1/record",
        "/passages/1/correct",
        "/search?query=שמע",
    ):
        page = editor.get(path).text
        assert (MARKUP in page, "&lt;script&gt;" in page) == (False, True), path
    book = editor.submit("/sql", "/sql", action="xlsx", statement="SELECT '=1+1' AS a;")
    assert openpyxl.load_workbook(io.BytesIO(book.content)).active["A2"].data_type == "s"
    assert "limit of 2 MB" in editor.submit("/scratch", text="א" * 400_000).text


def test_the_api_takes_a_token_and_describes_itself(sample, visit, eventually):
    client, page = visit(), visit("editor").submit("/account", "/account/token").text
    client.headers["Authorization"] = page.split("<code>Authorization: ")[1].partition("<")[0]
    assert (
        client.get("/api/search", params={"query": "על שלשה דברים", "witness": "B"}).json()[0][
            "ref"
        ]
        == "Avot 1:2"
    )
    (lacuna,) = client.post(
        "/api/restore", json={"text": "משה קבל [?] מסיני", "encoder": "none"}
    ).json()
    assert lacuna["candidates"][0]["text"] == "תורה"
    job = client.post("/api/jobs", json={"analyzer": "collate", "work": ["Mishnah"]}).json()
    eventually(lambda: client.get(f"/api/jobs/{job['id']}").json()["state"] == "done")
    assert (
        len(client.get("/api/results/word_pairs", params={"witness": "B", "limit": 7}).json()) == 7
    )
    assert (
        client.post("/api/jobs", json={"analyzer": "none"})
        .json()["detail"]
        .startswith("there is no analyzer")
    )
    assert {"/api/search", "/api/restore", "/api/jobs"} <= set(
        client.get("/api/openapi.json").json()["paths"]
    )


def test_users_sql_cannot_write_read_secrets_or_escape_its_limits(girsa):
    limits = Limits(0.5, 5, 10_000)
    refused = {
        "TABLE private.account": "permission denied",
        "SELECT pg_read_file('PG_VERSION')": "permission denied",
        "SELECT set_config('role', 'girsa', false)": "permission denied",
        "WITH gone AS (DELETE FROM reviews RETURNING 1) TABLE gone": "SQL",
        "SELECT 1; SELECT 2": "multiple commands",
        "SELECT 1) q UNION SELECT * FROM (SELECT 2": "syntax error",
        "DO $$ BEGIN PERFORM pg_sleep(9); "
        "EXCEPTION WHEN query_canceled THEN NULL; END $$": "only a query",
        "SELECT set_config('statement_timeout', '0', false), pg_sleep(9)": "stopped after",
        "SELECT repeat('x', 5000000)": "larger than the limit",
    }
    for statement, message in refused.items():
        with pytest.raises(GirsaError, match=message):
            limited(girsa.database, statement, limits)
    nine_rows = "SELECT generate_series(9, 1, -1) AS q, '5%'; -- all"
    assert limited(girsa.database, nine_rows, limits) == (
        ["q", "?column?"], [(n, "5%") for n in (9, 8, 7, 6, 5)], True
    )  # fmt: skip
