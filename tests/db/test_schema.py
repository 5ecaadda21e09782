import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from girsa import Girsa, GirsaError
from girsa.corpus.storing.terms import loose
from girsa.db.database import connect, known_revisions, schema_revision
from girsa.db.schema import upgrade
from girsa.text.letters import key_table, normalise


def test_plain_alembic_builds_exactly_the_declared_tables(empty_database):
    for command in (["upgrade", "head"], ["check"]):
        done = subprocess.run(
            [sys.executable, "-m", "alembic", *command],
            cwd=Path(__file__).parents[2],
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
    assert "No new upgrade operations" in done.stdout


@pytest.mark.parametrize("old", known_revisions()[:-1])
def test_an_older_schema_is_upgraded_and_keeps_its_rows(empty_database, old):
    upgrade(empty_database, old)
    with connect(empty_database) as connection:
        connection.execute("INSERT INTO store.work (name) VALUES ('W')")
        connection.execute(
            """INSERT INTO store.witness (work_id, siglum, kind, language)
               VALUES (1, 'A', 'edition', 'he')"""
        )
        assert Girsa().sql("SELECT work, witness FROM witnesses") == [{"work": "W", "witness": "A"}]
        assert schema_revision(connection) == known_revisions()[-1]


def test_a_newer_schema_is_refused(girsa):
    with girsa.database.connect() as connection:
        connection.execute("UPDATE store.alembic_version SET version_num = '9999'")
    with pytest.raises(GirsaError, match="newer Girsa"):
        Girsa().sql("SELECT 1")


def test_every_column_of_every_view_has_a_comment(rows):
    columns = rows(
        """SELECT relname, attname, col_description(c.oid, attnum)
           FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
           WHERE relnamespace = 'public'::regnamespace AND relkind = 'v'"""
    )
    assert {"words", "restorations"} <= {view for view, _, _ in columns}
    assert [row for row in columns if not row[2]] == []


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text([*key_table(), *"אב a\\"], min_size=30))
def test_the_normaliser_and_its_sql_twin_agree(rows, text):
    # Each character by itself too, since those of Hebrew texts take a quicker way.
    texts = [text, *text, ""]
    keys = rows("SELECT normalise(t) FROM unnest(%s::text[]) t", texts)
    assert keys == [(normalise(text),) for text in texts]


def test_they_agree_on_every_character(rows):
    table = key_table()
    assert dict(rows("SELECT c, normalise(c) FROM unnest(%s::text[]) c", list(table))) == table


def test_loose_spelling_and_its_sql_twin_agree(rows):
    keys = normalise(
        "כיא ליי הואה ידכה מלכה להמה אומרין כולן אדון ראוש שמאי עקיבא ויויו לו ו "
        "εἶδον κρίσει ἐστιν οὐδὲν ἀλλ᾽ ΘΣ ἐνγύς ܘܟܘܠܗ ܕܐܝܣܪܐܝܠ مدينة على Caelum michi adfero "
        "שלוםv ወዐጽፉሰ ܡܖ̈ܐ dno"
    ).split()
    assert rows("SELECT skeleton(levelled(k)) FROM unnest(%s::text[]) k", keys) == [
        (loose(key),) for key in keys
    ]


def test_texts_stored_before_search_existed_become_searchable(empty_database):
    upgrade(empty_database, "0003")
    with connect(empty_database) as connection:
        connection.execute(
            """INSERT INTO store.work (name) VALUES ('W');
               INSERT INTO store.witness (work_id, siglum, kind, language)
               VALUES (1, 'A', 'edition', 'he');
               INSERT INTO store.source (witness_id, path, digest, request, format, referenced)
               VALUES (1, 'a', 'a', 'a', 'text', true);
               INSERT INTO store.passage
                   (witness_id, source_id, ordinal, division, ref, continues, revision,
                    word_count, ink)
               VALUES (1, 1, 1, '', '1', false, 1, 1, 'בני'),
                      (1, 1, 2, '', '2', true, 1, 1, 'אדם');
               INSERT INTO store.word
                   (passage_id, position, letters, state, deleted, added, surplus)
               VALUES (1, 1, 'בני', 'extant', false, false, false),
                      (2, 1, 'אדם', 'extant', false, false, false)"""
        )
    assert [hit["match"] for hit in Girsa().search("בני אדם")] == ["בני אדם"]


def test_a_locale_without_hebrew_trigrams_is_refused(server):
    with connect(server) as connection:
        connection.execute("CREATE DATABASE ascii TEMPLATE template0 LC_CTYPE 'C'")
    with pytest.raises(GirsaError, match="LC_CTYPE"):
        Girsa(server.rpartition("/")[0] + "/ascii").sql("SELECT 1")


def test_an_ordinary_owner_works_once_the_administrator_has_run_the_script(
    server, cli, write, monkeypatch
):
    with connect(server) as connection:
        connection.execute("CREATE ROLE scholar LOGIN PASSWORD 'secret'")
        connection.execute("CREATE DATABASE institute OWNER scholar")
    monkeypatch.setenv(
        "GIRSA_DATABASE_URL", f"postgresql://scholar:secret@{server.split('@')[1][:-5]}institute"
    )
    assert "girsa db setup" in cli("sql", "SELECT 1", status=1).stderr
    with connect(server.rpartition("/")[0] + "/institute") as administrator:
        administrator.execute(cli("db", "setup").stdout)
    cli("import", write("a.txt", "שמע ישראל\nשמע יש[?]"), "--convention", "djd")
    cli("run", "restore", "--set", "encoder=none")
    assert "ישראל" in cli("sql", "SELECT candidate FROM restorations WHERE rank = 1").stdout
